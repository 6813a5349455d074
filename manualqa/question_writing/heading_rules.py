"""The question that a heading and the text under it answer."""

import re
from collections.abc import Iterator

from manualqa.answering.blocks import cut_blocks
from manualqa.layout.sentences import count_words, ends_sentence
from manualqa.question_writing import lexicon
from manualqa.question_writing.english import ADDRESS, with_subject
from manualqa.question_writing.phrasing import bare, be, do, unmarked
from manualqa.question_writing.sections import Section
from manualqa.question_writing.symptoms import symptom_question
from manualqa.question_writing.tasks import task_of
from manualqa.retrieval.words import sentences, terms
from manualqa.schemas.faq import Draft, Kind
from manualqa.schemas.regions import Role

# An answer takes whole blocks from the top of its section until it has this many words.
ANSWER_WORDS = 60
MIN_ANSWER_WORDS = 6

_ASKS = re.compile(r"(?i)(?:what|how|where|when|why|which|can|do|does|is|are|should) .*\?")
_BOX = re.compile(
    r"(?i)(?:package|box|carton) contents?|contents of the (?:package|box)|packing list|in the box"
)
_COMPLAINS = re.compile(r"(?i)\b(?:not|no|cannot|unable|\w+n['’]t|fails?|too)\b")
_EXPLAINS = re.compile(r"(?i)(?:this|it|allows|lets|enables|sets|adjusts|displays|shows|you can)\b")


def heading_questions(section: Section) -> Iterator[Draft]:
    if not section.numbers(Role.HEADING):
        return
    heading, steps = bare(section.headings[-1]), _steps(section)
    opening = _opening(section)
    text = " ".join(section.regions[number].text for number in opening)
    if not heading or count_words(text) < MIN_ANSWER_WORDS:
        return
    phrasing = section.phrasing
    if _ASKS.fullmatch(heading):
        question = (
            heading[0] + phrasing.cased(heading)[1:] if heading.isupper() or heading.istitle() else heading
        )
        yield section.draft(question, "asked", "fact", opening, 1.0)
    elif _BOX.search(heading):
        yield section.draft("What comes in the box?", "contents", "fact", opening, 0.9)
    elif (section.is_troubleshooting or _COMPLAINS.search(heading)) and (
        question := symptom_question(heading, phrasing, must_be_clause=True) or ""
    ):
        yield section.draft(question, "symptom", "procedure", opening, 0.95)
    elif task := task_of(heading, phrasing):
        if sources := steps or _instructions(section):
            yield section.draft(
                f"How do I {task}?", "steps" if steps else "task", "procedure", sources, 1.0 if steps else 0.9
            )
    elif (topic := section.topic) and (asked := _about(section, topic, text, bool(steps))):
        question, rule, kind, usefulness = asked
        yield section.draft(question, rule, kind, steps if kind == "procedure" else opening, usefulness)


def _about(section: Section, topic: str, text: str, has_steps: bool) -> tuple[str, str, Kind, float] | None:
    """For a heading that names a thing."""
    thing, first = section.phrasing.definite(topic), unmarked(text)
    is_feature = lexicon.is_among(topic, lexicon.FEATURES)
    if (
        has_steps
        and re.search(r"(?i)maint|clean|care", " ".join(section.headings[:-1]))
        and lexicon.is_among(topic, lexicon.PARTS)
    ):
        return f"How do I look after {thing}?", "upkeep", "procedure", 0.85
    if has_steps:
        question = f"How do I use {thing}?" if is_feature else f"What are the steps for {thing}?"
        return question, "named_steps", "procedure", 0.75
    if (
        lexicon.is_among(topic, lexicon.ATTRIBUTES | {"specification", "requirement"})
        and re.search(r"\d ?[a-zA-Z°%]", first)
        and " " in topic
    ):
        return f"What {be(topic)} {thing}?", "quantity", "table" if section.numbers(Role.ROW) else "fact", 0.7
    if not ends_sentence(sentences(first)[0] if first else ""):
        return None
    if lexicon.is_among(topic, frozenset({"setting", "option"})) and lexicon.is_plural(topic):
        return f"What can I change in {thing}?", "settings", "fact", 0.55
    if is_feature:
        return f"How {do(topic)} {thing} work?", "feature", "fact", 0.65
    if _EXPLAINS.match(first) and not lexicon.is_plural(topic):
        return f"What {be(topic)} {thing} for?", "feature", "fact", 0.55
    if set(terms(topic)) <= set(terms(text)):
        return f"What should I know about {thing}?", "topic", "fact", 0.4
    return None


def _steps(section: Section) -> list[int]:
    """The first procedure, whole, if it has instructions and is not just a numbered list."""
    steps = section.numbers(Role.STEP)
    unit = [n for n, r in section.regions.items() if steps and r.unit == section.regions[steps[0]].unit]
    return unit if len(steps) > 1 and any(_instructs(section.regions[n].text) for n in unit) else []


def _opening(section: Section, start: int = 0) -> list[int]:
    numbers: list[int] = []
    size = 0
    for block in cut_blocks(section.regions, {}, wants_steps=True):
        if max(block.regions) >= start:
            numbers += block.regions
            size += block.words
            if size >= ANSWER_WORDS and not block.is_lead_in:
                break
    return numbers


def _instructions(section: Section) -> list[int]:
    """The section's opening if that says what to do, or else the text from the first paragraph that does."""
    body = section.numbers(Role.PARAGRAPH, Role.ITEM, Role.STEP)
    first = next((n for n in body if _instructs(section.regions[n].text)), None)
    if first is None:
        return []
    return opening if first in (opening := _opening(section)) else _opening(section, first)


def _instructs(text: str) -> bool:
    addressed = (with_subject(sentence).lower() for sentence in sentences(unmarked(text)))
    return any(re.search(rf"{ADDRESS} (?!not)|[>→]", sentence) for sentence in addressed)
