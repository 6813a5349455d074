"""The question that a table row answers, told by the names of its columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from manualqa.layout.markers import BULLETS
from manualqa.question_writing.english import lexicon
from manualqa.question_writing.english.phrasing import Phrasing, bare, be
from manualqa.question_writing.english.symptoms import symptom_question
from manualqa.question_writing.rules.labels import label_question
from manualqa.question_writing.sections import Section
from manualqa.schemas.faq import Draft, Kind
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words
from manualqa.text.words import terms

MAX_COLUMN_NAME_WORDS = 8
MAX_KEY_WORDS = 5

_NUMBERING = re.compile(r"(?i)(?:s(?:r|l)?\.? ?)?no\.?|#|\W*\w{0,2}\W*|\[icon\]")
_PROBLEM = re.compile(r"(?i)\b(?:problem|fault|symptom|issue|trouble)s?\b")
_MESSAGE = re.compile(r"(?i)\b(?:code|error|message|warning|alarm)s?\b")
_CODE = re.compile(r"(?i:err(?:or)?) ?\d{1,3}|[A-Z][A-Za-z]?[-:]?\d{1,3}")
_COLOUR = re.compile(
    r"(?i)\b(?:red|green|blue|amber|white|yellow|orange|light|alternate\w*|slow\w*|quick\w*)\b"
)
_BLINKS = re.compile(r"(?i)\b(?:(?:flash|blink)(?:es|s|ing)?|steady|solid)\b")
_DESCRIBES = re.compile(r"(?i)descri|function|explan|purpose|usage|detail|action|operation|use\b|navigation")
_SPECIFIES = re.compile(r"(?i)spec|technical|\bvalues?\b|parameters")
_OF_PRODUCT = lexicon.word_set("weight height width depth length dimensions size")
_KINDS = lexicon.word_set("button key option setting mode cycle program programme port parameter")


class Cell(NamedTuple):
    column: str
    text: str


class Asked(NamedTuple):
    question: str
    rule: str
    usefulness: float
    # Needs to be told which part of the product it is about.
    is_vague: bool = False


def row_questions(section: Section) -> Iterator[Draft]:
    """Rows that ask the same, such as one symptom's causes, make one answer."""
    rows = section.numbers(Role.ROW)
    if _SPECIFIES.search(" ".join(section.headings)):
        # Specifications are often set as a list of "Name: value".
        rows = sorted(rows + section.numbers(Role.ITEM, Role.PARAGRAPH))
    asked = ((_ask(_cells(section.regions[n].text.lstrip(f"{BULLETS} ")), section, n), n) for n in rows)
    for question, group in groupby(asked, key=lambda pair: pair[0]):
        if question:
            kind: Kind = "figure" if question.rule == "part" else "table"
            draft = section.draft(
                question.question, question.rule, kind, [n for _, n in group], question.usefulness
            )
            yield replace(draft, is_vague=question.is_vague)


def _cells(row: str) -> list[Cell]:
    cells = []
    for part in row.split(" | "):
        column, colon, text = part.partition(": ")
        is_named = colon and count_words(column) <= MAX_COLUMN_NAME_WORDS
        cells.append(Cell(column, text) if is_named else Cell("", part))
    return cells


def _ask(cells: list[Cell], section: Section, number: int) -> Asked | None:
    phrasing, group = section.phrasing, ""
    if len(cells) > 1 and not cells[0].column and cells[1].column:
        group, cells = cells[0].text, cells[1:]
    if len(cells) == 1 and cells[0].column and not _NUMBERING.fullmatch(cells[0].text):
        cells = [Cell("", cells[0].column), Cell("", cells[0].text)]
    is_keyed = bool(section.regions[number].figures) and bool(_NUMBERING.fullmatch(cells[0].text))
    if _NUMBERING.fullmatch(cells[0].text) and not _is_code(cells[0], section):
        cells = cells[1:]
    if not cells:
        return None
    key, others = cells[0], cells[1:]
    if len(cells) == 1 and re.fullmatch(r"(?i)meaning", key.column) and phrasing.name(key.text):
        return Asked(f'Which icon means "{bare(key.text)}"?', "icon", 0.45)
    if others and (asked := _trouble(key, others, section)):
        return asked
    if is_keyed or (others and _describes(key, others[0], section)):
        noun = lexicon.singular(key.column) if lexicon.singular(key.column) in _KINDS else ""
        labelled = label_question(key.text, " ".join(c.text for c in others), is_keyed, phrasing, noun)
        return Asked(*labelled) if labelled else None
    if (len(others) == 1 and (not key.column or _SPECIFIES.search(others[0].column))) or (
        others and re.fullmatch(r"(?i)model(?: name)?|items?|features?|parameters?|description", key.column)
    ):
        return _specification(key.text, others[0], group, section)
    return _lookup(key, others, phrasing)


def _is_code(key: Cell, section: Section) -> bool:
    return bool(_CODE.fullmatch(key.text) and (section.is_troubleshooting or _MESSAGE.search(key.column)))


def _trouble(key: Cell, others: list[Cell], section: Section) -> Asked | None:
    name = bare(key.text)
    is_short = 0 < count_words(name) <= MAX_KEY_WORDS + 2
    if _is_code(key, section):
        code = key.text if key.text.lower().startswith("error") else f"error code {key.text}"
        return Asked(f"What does {code} mean?", "error_code", 0.95)
    if section.is_troubleshooting and (cited := re.search(r"(?i)\berror (?:code )?[A-Z]?\d+\b", key.text)):
        return Asked(f"What does e{cited[0][1:]} mean?", "error_code", 0.95)
    if _MESSAGE.search(key.column) and section.is_troubleshooting and is_short:
        return Asked(f'What does the message "{name}" mean?', "error_code", 0.9)
    if _PROBLEM.search(key.column) or (section.is_troubleshooting and not key.column):
        question = symptom_question(key.text, section.phrasing, must_be_clause=not key.column)
        return Asked(question, "symptom", 0.95) if question else None
    if is_short and _COLOUR.search(name) and _BLINKS.search(name):
        return Asked(f'What does the light signal "{name}" mean?', "light", 0.7)
    lamp = section.phrasing.name(key.text)
    if lamp and re.fullmatch(r"(?i)warning (?:lamp|light)s?", key.column):
        noun = "" if lexicon.is_among(lamp, lexicon.PARTS | {"warning"}) else " warning light"
        return Asked(f"What does the {lamp}{noun} mean?", "light", 0.8)
    return None


def _describes(key: Cell, value: Cell, section: Section) -> bool:
    if value.column:
        return bool(_DESCRIBES.search(value.column))
    return not key.column and value.text.endswith(".") and not _SPECIFIES.search(" ".join(section.headings))


def _specification(key: str, value: Cell, group: str, section: Section) -> Asked | None:
    phrasing = section.phrasing
    name = phrasing.name(re.sub(r"(?i)\b(max|min)\b\.?", r"\1imum", key.partition(" when ")[0]))
    if not name or (lexicon.EMPTY_WORDS.issuperset(name.lower().split()) and name != "type"):
        return None
    owner = phrasing.topic(group) or section.topic or ""
    is_owner = phrasing.is_thing(owner) and not lexicon.is_among(
        owner, lexicon.ATTRIBUTES | lexicon.ABSTRACTIONS
    )
    is_news = (
        is_owner
        and set(terms(owner)).isdisjoint(terms(name))
        and not _SPECIFIES.search(owner)
        and " and " not in owner
    )
    of_owner = f" for {phrasing.definite(owner)}" if is_news else ""
    is_listed = _SPECIFIES.search(" ".join((value.column, *section.headings)))
    has_number = re.search(r"\d", value.text)
    if name.lower() in _OF_PRODUCT and not of_owner and not group:
        is_part = section.topic and not re.search(r"(?i)dimension|weight|physical|spec", section.topic)
        of_owner = "" if is_part else " of the product"
    is_vague = not of_owner and " " not in name
    if lexicon.is_among(name, lexicon.ATTRIBUTES):
        if (has_number or is_listed) and (of_owner or name != "type"):
            return Asked(f"What {be(name)} the {name}{of_owner}?", "specification", 0.7, is_vague)
    elif is_listed and (has_number or phrasing.is_thing(name)) and not re.search("ed$|^model|/", name):
        wanted = f"specification of the {name}" if lexicon.is_plural(name) else f"{name} specification"
        return Asked(f"What is the {wanted}{of_owner}?", "specification", 0.5)
    return None


def _lookup(key: Cell, others: list[Cell], phrasing: Phrasing) -> Asked | None:
    """A row of a wider table is asked for the first quantity in it."""
    subject, kind = bare(key.text), phrasing.name(key.column)
    if not kind or not phrasing.name(subject) or (kind not in _KINDS and " " not in subject):
        return None
    for cell in others:
        column = phrasing.name(cell.column)
        if (
            column
            and column != kind
            and lexicon.is_among(column, lexicon.ATTRIBUTES)
            and re.search(r"\d", cell.text)
        ):
            named = (
                f"the {subject} {kind}" if kind in _KINDS and kind not in subject.lower() else f'"{subject}"'
            )
            return Asked(
                f"What {be(column)} the {column} for {named}?", "lookup", 0.5, is_vague=kind not in _KINDS
            )
    return None
