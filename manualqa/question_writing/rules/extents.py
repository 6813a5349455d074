"""Which of a section's regions answer a question about its heading."""

import re

from manualqa.answering.units import is_lead_in
from manualqa.question_writing.english.parser import ADDRESS, with_subject
from manualqa.question_writing.english.phrasing import unmarked
from manualqa.question_writing.rules.blocks import cut_blocks
from manualqa.question_writing.sections import Section
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words
from manualqa.text.words import sentences

MIN_ANSWER_WORDS = 6
# An answer takes whole blocks until it has this many words.
ANSWER_WORDS = 70
# More steps than this are a numbered list of rules.
MAX_STEPS = 20


def procedures(section: Section) -> list[list[int]]:
    """Each run of numbered steps, whole, that gives instructions and is not just a list."""
    found = []
    for unit in section.units(Role.STEP):
        steps = [section.regions[n].text for n in unit if section.regions[n].role == Role.STEP]
        if 1 < len(steps) <= MAX_STEPS and 3 * sum(map(instructs, steps)) >= len(steps):
            found.append(unit)
    return found


def opening(section: Section, start: int = 0) -> list[int]:
    """The first blocks, from the one that holds region `start`."""
    numbers: list[int] = []
    size = 0
    for block in cut_blocks(section.regions):
        if block[-1] >= start:
            numbers += block
            size += sum(count_words(section.regions[number].text) for number in block)
            if size >= ANSWER_WORDS and not is_lead_in(section.regions[block[-1]]):
                break
    return numbers


def instructions(section: Section) -> list[int]:
    """The section's opening if that says what to do, or else the text from the first paragraph that does."""
    body = section.numbers(Role.PARAGRAPH, Role.ITEM, Role.STEP)
    first = next((n for n in body if instructs(section.regions[n].text)), None)
    if first is None:
        return []
    return top if first in (top := opening(section)) else opening(section, first)


def instructs(text: str) -> bool:
    addressed = (with_subject(sentence).lower() for sentence in sentences(unmarked(text)))
    return any(re.search(rf"{ADDRESS} (?!not|refer)|[>→]", sentence) for sentence in addressed)
