"""Text with a line through it, which its writer has withdrawn."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import pymupdf
from pymupdf import mupdf

from manualqa.layout.geometry import distance, holds_centre, union
from manualqa.layout.source.glyphs.extraction import PageText
from manualqa.layout.source.lines import Character, RawLine
from manualqa.layout.source.marks import SOLID_PAINTS, Mark, Paint

# Above the baseline. An underline is below this, and a bar over the letters is above it.
HEIGHT_EMS = (0.14, 0.52)
MAX_THICKNESS_EMS = 0.2
MIN_LENGTH_EMS = 0.4
OVERHANG_EMS = 0.7


class _Stroke(NamedTuple):
    at: float  # across the text
    start: float
    end: float
    thickness: float
    mark: Mark


def remove_struck_out(text: PageText, page: pymupdf.Page, marks: list[Mark]) -> None:
    rules = [mark for mark in marks if mark.paint is Paint.RULE and not mark.is_white]
    rules += [Mark(box, Paint.RULE, order=sys.maxsize) for box in _annotated_strokes(page)]
    struck = [character for along in (0, 1) if rules for character in _struck(text, rules, marks, along)]
    for character in struck:
        character["struck"] = True
    for line in text.lines if struck else ():
        if line["spans"] and "chars" in line["spans"][0]:
            _close_up(line)


def _struck(text: PageText, rules: list[Mark], marks: list[Mark], along: int) -> Iterator[Character]:
    """Of the text that runs along this axis."""
    level = [line for line in text.lines if abs(line["dir"][along]) > 0.99]
    strokes, across = [], 1 - along
    for rule in rules if level else ():
        box = rule.box
        thickness = box[across + 2] - box[across]
        if thickness < box[along + 2] - box[along]:
            strokes.append(_Stroke(box[across] + thickness / 2, box[along], box[along + 2], thickness, rule))
    strokes.sort(key=attrgetter("at"))
    for stroke, lines in _crossed_lines(level, strokes, along).items():
        size = max(span["size"] for line in lines for span in line["spans"])
        if not _ends_with_text(stroke, lines, along, size):
            continue
        for line in lines:
            text.load_characters(line)
        under = [character for line in lines for character in _characters_under(stroke, line, along)]
        if (
            under
            and _ends_with_text(stroke, under, along, size)
            and not _is_covered(stroke.mark, under, marks)
        ):
            yield from under


def _annotated_strokes(page: pymupdf.Page) -> Iterator[tuple[float, float, float, float]]:
    # PyMuPDF's own test for a first annotation is slow.
    if not mupdf.pdf_first_annot(mupdf.pdf_page_from_fz_page(page.this)).m_internal:
        return
    for annotation in page.annots((pymupdf.PDF_ANNOT_STRIKE_OUT, pymupdf.PDF_ANNOT_LINE)):
        if annotation.flags & (pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW):
            continue
        points = [pymupdf.Point(point) * page.rotation_matrix for point in annotation.vertices or ()]
        if len(points) == 2:
            yield tuple(pymupdf.Rect(*points).normalize())
        # Each four points are the corners of some struck text: its top left and right, then its bottom.
        for index in range(0, len(points) - 3, 4):
            top_left, top_right, bottom_left, bottom_right = points[index : index + 4]
            yield tuple(
                pymupdf.Rect((top_left + bottom_left) / 2, (top_right + bottom_right) / 2).normalize()
            )


def _crossed_lines(lines: list[RawLine], strokes: list[_Stroke], along: int) -> dict[_Stroke, list[RawLine]]:
    crossed: dict[_Stroke, list[RawLine]] = {}
    levels = [stroke.at for stroke in strokes]
    for line in lines if strokes else ():
        box = line["bbox"]
        if bisect_left(levels, box[1 - along]) == bisect_left(levels, box[3 - along]):
            continue
        upward = _upward(line, along)
        for span in line["spans"]:
            if not span["alpha"]:
                continue
            size, baseline = span["size"], span["origin"][1 - along]
            low, high = baseline + upward * HEIGHT_EMS[0] * size, baseline + upward * HEIGHT_EMS[1] * size
            low, high = (low, high) if low < high else (high, low)
            for stroke in strokes[bisect_left(levels, low) : bisect_right(levels, high)]:
                if (
                    stroke.start < span["bbox"][along + 2]
                    and stroke.end > span["bbox"][along]
                    and stroke.thickness <= MAX_THICKNESS_EMS * size
                    and stroke.end - stroke.start >= MIN_LENGTH_EMS * size
                ):
                    crossed.setdefault(stroke, []).append(line)
    return crossed


def _upward(line: RawLine, along: int) -> float:
    """1 or -1: the way in which its letters point, on the axis across it."""
    return float(-line["dir"][0] if along == 0 else line["dir"][1])


def _characters_under(stroke: _Stroke, line: RawLine, along: int) -> Iterator[Character]:
    for span in line["spans"]:
        for character in span["chars"] if span["alpha"] and span["size"] else ():
            box = character["bbox"]
            rise = _upward(line, along) * (stroke.at - character["origin"][1 - along]) / span["size"]
            if (
                HEIGHT_EMS[0] <= rise <= HEIGHT_EMS[1]
                and stroke.start < (box[along] + box[along + 2]) / 2 < stroke.end
            ):
                yield character


def _ends_with_text(stroke: _Stroke, text: list[RawLine | Character], along: int, size: float) -> bool:
    """A table's rule or a leader line that happens to cross some text runs on past it."""
    box = union(piece["bbox"] for piece in text)
    return max(box[along] - stroke.start, stroke.end - box[along + 2]) < OVERHANG_EMS * size


def _is_covered(rule: Mark, under: list[Character], marks: list[Mark]) -> bool:
    """A label often stands on a patch that hides the line behind it."""
    patches = (mark for mark in marks if mark.order > rule.order and mark.paint in SOLID_PAINTS)
    return any(holds_centre(patch.box, character["bbox"]) for patch in patches for character in under)


def _close_up(line: RawLine) -> None:
    """A neighbour takes over the struck text's room, or else the gap would cut the sentence in two."""
    characters = [character for span in line["spans"] for character in span["chars"]]
    kept = [index for index, c in enumerate(characters) if "struck" not in c and not c["c"].isspace()]
    for is_struck, run in groupby(range(len(characters)), lambda index: "struck" in characters[index]):
        if is_struck and kept:
            indices = list(run)
            room = union(characters[index]["bbox"] for index in indices)
            neighbour = characters[kept[max(bisect_left(kept, indices[0]) - 1, 0)]]
            if distance(neighbour["bbox"], room) < line["spans"][0]["size"]:
                neighbour["bbox"] = union((neighbour["bbox"], room))
    for span in line["spans"]:
        # Struck spaces stay, since they may be all that parts the words on either side.
        span["chars"] = [c for c in span["chars"] if "struck" not in c or c["c"].isspace()]
