"""The text of a selection."""

import re
from collections.abc import Sequence

from manualqa.answering.blocks import UNQUOTED
from manualqa.answering.selection import Selection
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.schemas.answers import OMISSION, QuotedLine
from manualqa.schemas.regions import Region, Role
from manualqa.text.languages import ENGLISH
from manualqa.text.scripts import count_words
from manualqa.text.words import sentences, terms

# A longer paragraph is cut down to the sentences around its best one.
LONG_PARAGRAPH_WORDS = 90
EXCERPT_WORDS = 60

# "(Model X200)", "Pro models only", "if fitted": a heading like this limits what stands under it.
_QUALIFIER = re.compile(rf"\b{ENGLISH.cue('reading.qualifier')}\b|(?-i:\b[A-Z]+-?\d{{2,}})", re.IGNORECASE)


def quote(selection: Selection, index: ManualIndex, question: str) -> list[QuotedLine]:
    regions = [index.regions[number] for number in selection.quoted]
    lines: list[tuple[int | None, str]] = []
    for previous, number, region in zip([None, *selection.quoted], selection.quoted, regions, strict=False):
        skipped = (index.regions[n] for n in range(number if previous is None else previous + 1, number))
        if region.role != Role.ROW and any(other.role not in UNQUOTED for other in skipped):
            lines.append((None, OMISSION))
        lines.append((number, _excerpt(region, index, question)))
    qualifiers = [heading for heading in regions[0].headings[-2:] if _QUALIFIER.search(heading)]
    if qualifiers and all(text != qualifiers[-1] for _, text in lines):
        lines.insert(0, (None, qualifiers[-1]))
    return [{"manual": index.name, "region": number, "text": text} for number, text in lines]


def text_of(lines: Sequence[QuotedLine]) -> str:
    return "\n".join(line["text"] for line in lines)


def _excerpt(region: Region, index: ManualIndex, question: str) -> str:
    if region.role != Role.PARAGRAPH or count_words(region.text) <= LONG_PARAGRAPH_WORDS:
        return region.text
    rarity, found = index.lexical.rarity, sentences(region.text)
    asked = set(terms(question))
    overlaps = [sum(map(rarity, sorted(set(terms(sentence)) & asked))) for sentence in found]
    if not any(overlaps):
        return region.text
    first = last = overlaps.index(max(overlaps))
    while count_words(" ".join(found[first : last + 1])) < EXCERPT_WORDS and last - first + 1 < len(found):
        backwards = last + 1 == len(found) or (first > 0 and overlaps[first - 1] > overlaps[last + 1])
        first, last = (first - 1, last) if backwards else (first, last + 1)
    return " ".join([OMISSION] * (first > 0) + found[first : last + 1] + [OMISSION] * (last + 1 < len(found)))
