"""What printing looks up in a manual's regions: the regions in a box, headers, captions, section numbers."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from manualqa.layout.geometry import contains
from manualqa.schemas.answers import RegionHit
from manualqa.schemas.regions import Region, Role

# An answer's boxes are rounded to a tenth of a point.
ROUNDING_POINTS = 0.1

_SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?(?: +|$)")


class Manual:
    def __init__(self, regions: Mapping[int, Region]) -> None:
        self.regions = regions
        self._pages: dict[int, list[int]] = defaultdict(list)
        self._headers: dict[int, list[int]] = defaultdict(list)
        self._captions: dict[int, int] = {}
        for number, region in regions.items():
            self._pages[region.page].append(number)
            if region.role is Role.HEADER_ROW:
                self._headers[region.unit].append(number)
            elif region.role is Role.CAPTION:
                for figure in region.figures:
                    self._captions.setdefault(figure, number)

    def shown_by(self, hit: RegionHit) -> list[int]:
        """The regions that an answer's box was made of."""
        x0, y0, x1, y1 = hit["bbox"]
        inside = [
            number
            for number in self._pages[hit["page"]]
            if self.regions[number].label == hit["label"]
            and contains((x0, y0, x1, y1), self.regions[number].bbox, ROUNDING_POINTS)
        ]
        # One figure may lie inside another.
        whole = [n for n in inside if contains(self.regions[n].bbox, (x0, y0, x1, y1), ROUNDING_POINTS)]
        return whole[:1] or inside

    def header_of(self, row: int) -> int | None:
        """The last header of its table before a row. It may be on an earlier page."""
        return max((n for n in self._headers[self.regions[row].unit] if n <= row), default=None)

    def caption_of(self, figure: int) -> int | None:
        return self._captions.get(figure)

    def without_section_number(self, text: str, region: Region | None) -> str:
        """`region` is None for a heading that is given by its text alone."""
        match = _SECTION_NUMBER.match(text)
        if not match or text[match.end() :][:1].islower():
            return text
        number = _parts(match[1])
        if region is None or region.role is Role.HEADING:
            # The "2.4" of "2.4 GHz networks" has no 2.3 or 2.5 beside it.
            is_section = bool(_neighbours(number) & self._heading_numbers)
        else:
            # A clause's number goes on from that of its heading.
            is_section = len(number) > 1 and number[:-1] in map(_opening_number, region.headings)
            is_section = is_section and bool(_neighbours(number) & self._numbers)
        return text[match.end() :] if is_section else text

    @cached_property
    def _heading_numbers(self) -> set[tuple[int, ...]]:
        return {_opening_number(r.text) for r in self.regions.values() if r.role is Role.HEADING}

    @cached_property
    def _numbers(self) -> set[tuple[int, ...]]:
        return {_opening_number(region.text) for region in self.regions.values()}


def _parts(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split(".")))


def _opening_number(text: str) -> tuple[int, ...]:
    match = _SECTION_NUMBER.match(text)
    return _parts(match[1]) if match else ()


def _neighbours(number: tuple[int, ...]) -> set[tuple[int, ...]]:
    """The numbers that may come just before and after it."""
    *parent, last = number
    before = (*parent, last - 1) if last > 1 or not parent else tuple(parent)
    return {before, (*parent, last + 1)}
