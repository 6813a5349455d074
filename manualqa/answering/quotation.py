"""The text of a selection."""

import re
from collections.abc import Sequence
from itertools import groupby

from manualqa.answering.selection import MAX_WORDS, Selection
from manualqa.answering.units import UNQUOTED
from manualqa.layout.markers import FOOTNOTE_OPENING
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.schemas.answers import OMISSION, QuotedLine
from manualqa.schemas.regions import Region, Role
from manualqa.text.cues import cue_languages, whole_cue
from manualqa.text.languages import ENGLISH, language
from manualqa.text.scripts import count_words
from manualqa.text.words import sentences, terms

# A paragraph longer than a whole quotation should be is cut down to this, around its best sentence.
EXCERPT_WORDS = MAX_WORDS // 2
# Skipping these leaves no gap in the text.
_BESIDE_THE_TEXT = (*UNQUOTED, Role.CAPTION)

# Not `\b`, since no space stands before a code in Chinese or Japanese.
_MODEL_CODE = re.compile(r"(?<![A-Za-z\d])[A-Z]+-?\d{2,}")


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
        headings = [heading for heading in path[-2:] if _limits_section(heading, texts[0], index)][-1:]
        if len(sections) > 1 or not any(texts):
            headings += path[-1:]
        noted = _headings_with_footnotes(numbers[0], index)
        shown = (noted.get(heading, heading) for heading in path if heading in headings or heading in noted)
        lines += [(None, heading) for heading in dict.fromkeys(shown) if heading not in texts] + body
    return [{"manual": index.name, "region": number, "text": text} for number, text in lines if text]


def text_of(lines: Sequence[QuotedLine]) -> str:
    return "\n".join(line["text"] for line in lines)


def _limits_section(heading: str, text_below: str, index: ManualIndex) -> bool:
    """As "(Model X200)", "Pro models only" and "if fitted" do."""
    # Not every language, since "solo" limits nothing in an English manual.
    languages = {*cue_languages(f"{heading} {text_below}"), *map(language, index.languages)}
    cues = (whole_cue(one, "reading.qualifier") for one in (ENGLISH, *languages) if one.data)
    return any(cue.search(heading) for cue in (_MODEL_CODE, *cues))


def _headings_with_footnotes(number: int, index: ManualIndex) -> dict[str, str]:
    """From each heading over this region that cites a footnote, to its text with the note."""
    path = index.regions[number].headings
    noted: dict[str, str] = {}
    for depth, title in enumerate(path, 1):
        if FOOTNOTE_OPENING.search(title):
            # The path has the title as it is printed. Only the heading's own region has the note.
            earlier = (index.regions[n] for n in range(number, -1, -1) if n in index.regions)
            own = next((r for r in earlier if r.role == Role.HEADING and r.headings == path[:depth]), None)
            if own and own.text != title:
                noted[title] = own.text
    return noted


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
