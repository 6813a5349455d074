"""The text that a page's content stream draws."""

import math
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

import pymupdf

from manualqa.layout.source.glyphs.corrections import find_corrections
from manualqa.layout.source.glyphs.extraction import PageText
from manualqa.layout.source.lines import Line, RawLine, Span
from manualqa.layout.source.marks import Mark
from manualqa.layout.source.typesetting.overprints import without_repeated_lines
from manualqa.layout.source.typesetting.strikeouts import remove_struck_out
from manualqa.layout.source.typesetting.words import plain_runs, runs_of_words

ECHO_POINTS = 0.5

_TURNS = {(1.0, 0.0): 0, (0.0, 1.0): 1, (-1.0, 0.0): 2, (0.0, -1.0): 3}


def read_text_layer(
    page: pymupdf.Page, display_list: pymupdf.DisplayList, marks: list[Mark]
) -> tuple[list[Line], list[Line]]:
    """The lines that are painted, and those that are transparent, as a scan's recognised text is."""
    painted: list[Line] = []
    transparent: list[Line] = []
    text, corrections = PageText(page), find_corrections(display_list)
    remove_struck_out(text, page, marks)
    for raw in _without_lone_echoes(text):
        turns, spans = _turns(raw["dir"]), raw["spans"]
        runs = (
            plain_runs(spans, text.words(raw), corrections) if turns == 0 and _may_be_plain(spans) else None
        )
        if runs is not None:
            for words in runs:
                painted.append(Line(words, len(painted)))
            continue
        text.load_characters(raw)
        for lines, opaque in ((painted, True), (transparent, False)):
            if spans := [span for span in raw["spans"] if bool(span["alpha"]) is opaque and span["chars"]]:
                for words in runs_of_words(_without_echo(spans) if turns == 0 else spans, turns, corrections):
                    lines.append(Line(words, len(lines), turns))
    return without_repeated_lines(painted), without_repeated_lines(transparent)


def _may_be_plain(spans: list[Span]) -> bool:
    """Not if its characters were needed already, or if it opens with what may be an echo."""
    opening = spans[0].get("text", "")
    if len(opening) == 1 and len(spans) > 1:
        opening += spans[1]["text"]
    # Spaces and leader dots come in long rows, and an echo only once.
    return bool(opening) and (opening[0] != opening[1:2] or opening[0] in " .")


@lru_cache(maxsize=64)
def _turns(direction: tuple[float, float]) -> int | None:
    # Rounding to fifths forgives the slight skew of a scan's text.
    return _TURNS.get((round(direction[0] * 5) / 5, round(direction[1] * 5) / 5))


def _without_echo(spans: list[Span]) -> list[Span]:
    """A bullet with replacement text is reported twice, the second time to the left of the first."""
    opening = [character for span in spans[:2] for character in span["chars"][:2]]
    if (
        len(opening) > 1
        and opening[0]["c"] == opening[1]["c"]
        and opening[1]["bbox"][0] < opening[0]["bbox"][0]
        and unicodedata.bidirectional(opening[0]["c"]) not in ("R", "AL")
    ):
        return [spans[0] | {"chars": spans[0]["chars"][1:]}, *spans[1:]]
    return spans


def _without_lone_echoes(text: PageText) -> Iterator[RawLine]:
    """The first report of such a bullet may also be a line of its own."""
    lines = [line for line in text.lines if line["spans"]]
    for line, following in zip_longest(lines, lines[1:]):
        span = line["spans"][0]
        sign = span.get("text", "")
        is_lone = len(sign) == 1 == len(line["spans"]) and not sign.isalnum()
        if is_lone and following and following["spans"][0].get("text", "").startswith(sign):
            text.load_characters(following)
            first = following["spans"][0]["chars"][0]
            if math.dist((first["bbox"][2], first["origin"][1]), span["origin"]) < ECHO_POINTS:
                continue
        yield line
