"""The text of a selection."""

import re
from collections.abc import Sequence
from itertools import groupby

from manualqa.answering.selection import MAX_WORDS, Selection
from manualqa.answering.units import UNQUOTED
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.schemas.answers import OMISSION, QuotedLine
from manualqa.schemas.regions import Region, Role
from manualqa.text.languages import ENGLISH
from manualqa.text.scripts import count_words
from manualqa.text.words import sentences, terms

# A paragraph longer than a whole quotation should be is cut down to this, around its best sentence.
EXCERPT_WORDS = MAX_WORDS // 2
# Skipping these leaves no gap in the text.
_BESIDE_THE_TEXT = (*UNQUOTED, Role.CAPTION)

# "(Model X200)", "Pro models only", "if fitted": a heading like this limits what stands under it.
_QUALIFIER = re.compile(rf"\b{ENGLISH.cue('reading.qualifier')}\b|(?-i:\b[A-Z]+-?\d{{2,}})", re.IGNORECASE)


def quote(selection: Selection, index: ManualIndex, question: str) -> list[QuotedLine]:
    """Text from several sections stands under each one's heading, so that it does not read as one."""
    sections = [list(own) for _, own in groupby(selection.quoted, lambda n: index.regions[n].section)]
    has_steps = any(index.regions[number].role == Role.STEP for number in selection.quoted)
    focus = None if has_steps else f"{question} {selection.focus}"
    lines: list[tuple[int | None, str]] = []
    for numbers in sections:
        body = _lines(numbers, index, focus)
        texts = [text for _, text in body]
        path = index.regions[numbers[0]].headings
        headings = [heading for heading in path[-2:] if _QUALIFIER.search(heading)][-1:]
        if len(sections) > 1 or not any(texts):
            headings += path[-1:]
        lines += [(None, heading) for heading in dict.fromkeys(headings) if heading not in texts] + body
    return [{"manual": index.name, "region": number, "text": text} for number, text in lines if text]


def text_of(lines: Sequence[QuotedLine]) -> str:
    return "\n".join(line["text"] for line in lines)


def _lines(numbers: Sequence[int], index: ManualIndex, focus: str | None) -> list[tuple[int | None, str]]:
    """Without a focus, no paragraph is cut."""
    lines: list[tuple[int | None, str]] = []
    for previous, number in zip([numbers[0], *numbers], numbers, strict=False):
        region = index.regions[number]
        skipped = (index.regions[n] for n in range(previous + 1, number))
        if region.role != Role.ROW and any(other.role not in _BESIDE_THE_TEXT for other in skipped):
            lines.append((None, OMISSION))
        is_long = region.role == Role.PARAGRAPH and count_words(region.text) > MAX_WORDS
        lines.append((number, _excerpt(region, index, focus) if is_long and focus else region.text))
    return lines


def _excerpt(region: Region, index: ManualIndex, focus: str) -> str:
    rarity, found = index.lexical.rarity, sentences(region.text)
    wanted = set(terms(focus))
    overlaps = [sum(map(rarity, sorted(set(terms(sentence)) & wanted))) for sentence in found]
    if not any(overlaps):
        return region.text
    first = last = overlaps.index(max(overlaps))
    while count_words(" ".join(found[first : last + 1])) < EXCERPT_WORDS and last - first + 1 < len(found):
        backwards = last + 1 == len(found) or (first > 0 and overlaps[first - 1] > overlaps[last + 1])
        first, last = (first - 1, last) if backwards else (first, last + 1)
    return " ".join([OMISSION] * (first > 0) + found[first : last + 1] + [OMISSION] * (last + 1 < len(found)))
