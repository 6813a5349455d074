"""The part of a manual that a language model is shown: numbered regions under their headings."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from manualqa.answering.selection import MAX_WORDS
from manualqa.retrieval.passages import HEADING_LEVELS, MAX_TITLE_CHARACTERS, pieces_of
from manualqa.schemas.regions import Region, Role
from manualqa.text.scripts import count_words

MAX_CALL_OUT_CHARACTERS = 200
_KINDS = {Role.FIGURE: "(figure) ", Role.ROW: "(table) ", Role.LEGEND: "(label) ", Role.WARNING: "(warning) "}
_GAP = "..."

# Gives a PNG file of a region of the named manual.
DrawFigure = Callable[[str, Region], bytes]


class Line(NamedTuple):
    region: int
    # The region's text, or a piece of a very long paragraph.
    text: str


@dataclass(frozen=True)
class NumberedExcerpt:
    manual: str
    # In reading order. The model knows each by its place here, counted from one.
    lines: Sequence[Line]
    text: str
    # Best first.
    figures: Sequence[int]

    @property
    def regions(self) -> set[int]:
        return {line.region for line in self.lines}

    def lines_numbered(self, numbers: Iterable[float]) -> list[Line]:
        # To JSON, 3.0 is an integer too.
        return [self.lines[int(number) - 1] for number in sorted(set(numbers))]

    def number_of(self, region: int) -> int:
        return [line.region for line in self.lines].index(region) + 1


def numbered_excerpt(
    manual: str, runs: Iterable[Sequence[int]], regions: Mapping[int, Region], max_words: float = math.inf
) -> NumberedExcerpt:
    """Takes the runs of regions, best first, as far as they fit. Numbers and headings count as words."""
    chosen: dict[int, list[Line]] = {}
    sections: set[int] = set()
    room = max_words
    for run in runs:
        new = {number: _lines(number, regions[number]) for number in run if number not in chosen}
        first = regions[run[0]]
        words = sum(count_words(_printed(0, line, regions)) for lines in new.values() for line in lines)
        words += 1 if first.section in sections else count_words(_title(first))
        if new and (words <= room or not chosen):
            chosen |= new
            sections.add(first.section)
            room -= words
    lines = [line for number in sorted(chosen) for line in chosen[number]]
    figures = [number for number in chosen if regions[number].role == Role.FIGURE]
    return NumberedExcerpt(manual, lines, _text(lines, regions), figures)


def _lines(number: int, region: Region) -> list[Line]:
    # On one line, so that no text can pose as a heading or another region.
    text = " ".join(region.text.split())
    if region.role == Role.FIGURE:
        return [Line(number, text[:MAX_CALL_OUT_CHARACTERS])]
    is_long = region.role == Role.PARAGRAPH and count_words(text) > MAX_WORDS
    return [Line(number, piece) for piece in (pieces_of(text) if is_long else [text])]


def _text(lines: Sequence[Line], regions: Mapping[int, Region]) -> str:
    blocks = []
    for _, group in groupby(enumerate(lines, 1), key=lambda item: regions[item[1].region].section):
        own = list(group)
        previous = own[0][1].region
        printed = [_title(regions[previous])]
        for place, line in own:
            skipped = (regions[number] for number in range(previous + 1, line.region))
            if any(region.role != Role.HEADER_ROW for region in skipped):
                printed.append(_GAP)
            printed.append(_printed(place, line, regions))
            previous = line.region
        blocks.append("\n".join(printed))
    return "\n\n".join(blocks)


def _printed(place: int, line: Line, regions: Mapping[int, Region]) -> str:
    return f"[{place}] {_KINDS.get(regions[line.region].role, '')}{line.text}".rstrip()


def _title(region: Region) -> str:
    titles = (" ".join(title.split())[:MAX_TITLE_CHARACTERS] for title in region.headings[-HEADING_LEVELS:])
    return f"# {' > '.join(titles)} (p.{region.page})"
