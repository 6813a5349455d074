"""Questions about what a manual labels: a figure's legend and call-outs, and "Name: what it does" lists."""

import re
from collections.abc import Iterator

from manualqa.question_writing.english import lexicon
from manualqa.question_writing.english.parser import verb_of_gerund
from manualqa.question_writing.english.phrasing import Phrasing, bare, be, do, unmarked
from manualqa.question_writing.sections import Section
from manualqa.schemas.faq import Draft
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words

MAX_LABEL_WORDS = 5
MIN_DESCRIPTION_WORDS = 4
CALLOUTS_PER_FIGURE = 2

_LABELLED = re.compile(r"(?P<label>[^:.]{3,45}?)(?: ?: | [-–—] )(?P<description>.+)")
_CHOOSES = re.compile(
    r"(?i)(?:set|select|change|choose|adjust|turn|enable|view|allow|manage|customi[sz]e)s?\b"
)
_OWN_KIND = lexicon.word_set("option setting mode menu")
_SERVES = re.compile(r"(?i)(?:this|used|you can|to|for|when (?:on|enabled|selected))\b")


def label_questions(section: Section) -> Iterator[Draft]:
    phrasing = section.phrasing
    for numbers, text in section.paragraphs((Role.LEGEND, Role.ITEM, Role.PARAGRAPH)):
        is_legend = section.regions[numbers[0]].role == Role.LEGEND
        entry = _LABELLED.fullmatch(unmarked(text))
        label, description = entry.groups() if entry else (text, "")
        if (entry or is_legend) and (asked := label_question(label, description, is_legend, phrasing)):
            question, rule, usefulness = asked
            yield section.draft(question, rule, "figure" if is_legend else "fact", numbers, usefulness)
    for number in section.numbers(Role.FIGURE):
        # One word is too little to go on.
        labels = section.regions[number].text.split("; ")
        callouts = (text for text in labels if count_words(text) > 1)
        questions = [asked for text in callouts if (asked := label_question(text, "", True, phrasing))]
        for question, _, usefulness in questions[:CALLOUTS_PER_FIGURE]:
            yield section.draft(question, "callout", "figure", [number], usefulness - 0.1)


def label_question(
    label: str, description: str, is_in_figure: bool, phrasing: Phrasing, noun: str = ""
) -> tuple[str, str, float] | None:
    """The question, its rule and its usefulness. `noun` is what the label names, such as "button"."""
    name = phrasing.name(label)
    is_part = name is not None and lexicon.is_among(name, lexicon.PARTS)
    if name and is_part and is_in_figure:
        return f"Where {be(name)} {phrasing.definite(name)}?", "part", 0.65
    written = bare(label)
    if (
        not name
        or count_words(name) > MAX_LABEL_WORDS
        or lexicon.EMPTY_WORDS.issuperset(name.lower().split())
    ):
        return None
    if count_words(description) < MIN_DESCRIPTION_WORDS or not re.match(r"[A-Z].*[A-Za-z]{2}", written):
        return None
    if verb_of_gerund(name.partition(" ")[0]) and (not is_part or lexicon.is_plural(name)):
        return None  # an activity: "Moving panels"
    if noun and noun not in name.lower() and not is_part:
        return f"What is the {written} {noun} for?", "control", 0.55
    if not _serves(description) and not noun and not (is_part and "." in description):
        return None
    if is_part:
        return f"What {do(name)} {phrasing.definite(name)} do?", "control", 0.6
    if name.lower().endswith((" options", " settings")):
        return f"What are the {written} for?", "option", 0.45
    if _CHOOSES.match(unmarked(description)) and not lexicon.is_among(name, _OWN_KIND):
        return f'What is the "{written}" option for?', "option", 0.45
    return f'What is "{written}" for?', "option", 0.45


def _serves(description: str) -> bool:
    """It says what the labelled thing does, rather than, say, giving its value."""
    text = unmarked(description)
    verbs = lexicon.INSTRUCTION_VERBS | {"indicate"}
    first = text.partition(" ")[0].lower()
    return bool(_SERVES.match(text)) or first in verbs or lexicon.singular(first) in verbs
