"""Reads what the placing of a page's words means, once the page is upright."""

from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark
from manualqa.layout.source.typesetting.bars import read_bars
from manualqa.layout.source.typesetting.overprints import without_overprinted_words
from manualqa.layout.source.typesetting.raised import read_raised


def read_typesetting(lines: list[Line], marks: list[Mark]) -> tuple[list[Line], list[Mark]]:
    """The lines as they are quoted, and the marks that are not part of them."""
    lines, marks = read_bars(without_overprinted_words(lines), marks)
    return read_raised(lines), marks
