"""A page known only by its pixels: where its ink looks like type, and where like rules and drawings."""

import math

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray

from manualqa.layout.geometry import contains, gap_x, gap_y, grown, height, shifted
from manualqa.layout.limits import MAX_OCR_PIXELS
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import MAX_RULE_POINTS, Mark, Paint
from manualqa.layout.source.visibility import MIN_INK_CONTRAST
from manualqa.schemas.regions import Box

INK_PIXELS_PER_POINT = 1.5
GLYPH_POINTS = (2.0, 60.0)
MIN_GLYPHS_IN_ROW = 3
MIN_RULE_POINTS = 25
MIN_SHAPE_POINTS = 3.0
STRAY_REACH_EMS = 4.0
STRAY_HEIGHT_EMS = 2.7
MIN_INKED_SHARE = 0.35
BULLET_EMS = 0.55

cv2.setNumThreads(1)  # each parser has one core


def render_grey(
    display_list: pymupdf.DisplayList, pixels_per_point: float, clip: Box | None = None
) -> tuple[NDArray[np.uint8], float]:
    """The pixels of the page or of a part of it, and the scale that the pixel limit allowed."""
    page = pymupdf.Rect(clip or display_list.rect)
    scale = min(pixels_per_point, math.sqrt(MAX_OCR_PIXELS / ((page.width + 1) * (page.height + 1))))
    pixmap = display_list.get_pixmap(
        matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY, clip=page
    )
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width), scale


def erase(pixels: cv2.typing.MatLike, boxes: list[Box], shown: Box, scale: float) -> None:
    """Clear the boxes in a picture of the part `shown` of a page."""
    for box in boxes:
        moved = shifted(grown(box, 1), -shown[0], -shown[1])
        x0, y0, x1, y1 = (max(0, round(value * scale)) for value in moved)
        pixels[y0:y1, x0:x1] = 0


def without_stray_letters(marks: list[Mark], lines: list[Line]) -> list[Mark]:
    """A scan's own text layer fits its ink only roughly, and what it leaves uncovered is no icon."""

    def is_stray(box: Box, line: Line) -> bool:
        em = line.style.size
        if gap_y(box, line.box) > em / 2 or gap_x(box, line.box) > STRAY_REACH_EMS * em:
            return False
        return height(box) <= STRAY_HEIGHT_EMS * em

    def is_bullet(box: Box, near: list[Line]) -> bool:
        em = near[0].style.size
        is_dot = max(_sides(box)) < BULLET_EMS * em and max(_sides(box)) < 1.5 * min(_sides(box))
        level = [line for line in near if gap_y(box, line.box) < 0]
        return is_dot and bool(level) and all(line.box[0] - box[2] > em / 2 for line in level)

    kept = []
    for mark in marks:
        near = [line for line in lines if is_stray(mark.box, line)] if mark.paint is Paint.SHAPE else []
        if not near or is_bullet(mark.box, near):
            kept.append(mark)
    return kept


class Ink:
    """The page, or a part of it, in two tones."""

    def __init__(self, display_list: pymupdf.DisplayList, clip: Box | None = None) -> None:
        self._shown: Box = clip or tuple(display_list.rect)
        grey, self._scale = render_grey(display_list, INK_PIXELS_PER_POINT, clip)
        paper = int(np.median(grey[::4, ::4]))
        contrast = cv2.absdiff(grey, np.full_like(grey, paper))
        level, _ = cv2.threshold(contrast, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
        self._ink = (contrast > max(level * 0.7, MIN_INK_CONTRAST)).astype(np.uint8)
        # Outlines rather than solids, so that a shaded cell has edges just as a ruled one does.
        steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        self._outlines = (steps > MIN_INK_CONTRAST).astype(np.uint8)
        self._text: list[Box] = []

    def erase(self, boxes: list[Box]) -> None:
        erase(self._ink, boxes, self._shown, self._scale)
        self._text += boxes

    def rejoined(self, lines: list[Line]) -> list[Line]:
        """A scan's own words may be set narrower than they are printed, which breaks their line apart."""
        joined = lines[:1]
        for line in lines[1:]:
            last = joined[-1]
            is_next = last.turns == line.turns == 0 and 2 * gap_y(last.box, line.box) < -height(line.box)
            if is_next and self._is_inked((last.box[2], line.box[1], line.box[0], line.box[3])):
                joined[-1] = last.joined(line)
            else:
                joined.append(line)
        return joined

    def _is_inked(self, gap: Box) -> bool:
        """Whether letters fill a gap, but for a word space."""
        x0, y0, x1, y1 = (
            max(0, round(v * self._scale)) for v in shifted(gap, -self._shown[0], -self._shown[1])
        )
        inked = self._ink[y0:y1, x0:x1].any(axis=0)
        return bool(inked.size) and bool(inked.mean() >= MIN_INKED_SHARE)

    def glyph_sizes(self) -> list[float]:
        """The heights in points of the blots that stand in rows, as letters do, upright or sideways."""
        blots = [
            box for box in self._blots(self._ink) if GLYPH_POINTS[0] <= max(_sides(box)) <= GLYPH_POINTS[1]
        ]
        return max(
            _heights_in_rows(blots), _heights_in_rows([(b[1], b[0], b[3], b[2]) for b in blots]), key=len
        )

    def marks(self) -> list[Mark]:
        """What is left once the text is erased."""
        length = round(MIN_RULE_POINTS * self._scale) | 1
        rest, marks = self._outlines.copy(), []
        erase(rest, self._text, self._shown, self._scale)
        for shape in ((1, length), (length, 1)):
            # Rules are looked for with the text in place, since a text's box may overlap them.
            runs = cv2.morphologyEx(self._outlines, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
            for box in self._blots(runs):
                # A scan is never quite straight, so a long rule's box is thicker than its ink.
                is_thin = min(_sides(box)) <= MAX_RULE_POINTS + max(_sides(box)) / 100
                if is_thin and not any(contains(text, box, 1) for text in self._text):
                    marks.append(Mark(box, Paint.RULE))
                    erase(rest, [box], self._shown, self._scale)
        shapes = (box for box in self._blots(rest) if max(_sides(box)) >= MIN_SHAPE_POINTS)
        return marks + [Mark(box, Paint.SHAPE) for box in shapes]

    def _blots(self, ink: cv2.typing.MatLike) -> list[Box]:
        stats = cv2.connectedComponentsWithStats(ink)[2][1:, :4] / self._scale
        return [shifted((x, y, x + w, y + h), *self._shown[:2]) for x, y, w, h in stats.tolist()]


def _sides(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def _heights_in_rows(blots: list[Box]) -> list[float]:
    rows: dict[int, list[Box]] = {}
    for box in sorted(blots):
        rows.setdefault(round(box[3] / 2), []).append(box)
    heights: list[float] = []
    for row in rows.values():
        run: list[Box] = []
        for box in (*row, (math.inf, 0.0, math.inf, 0.0)):
            tall = box[3] - box[1]
            if run and not (box[0] - run[-1][2] < 1.5 * tall and 0.5 < (run[-1][3] - run[-1][1]) / tall < 2):
                heights += [glyph[3] - glyph[1] for glyph in run] if len(run) >= MIN_GLYPHS_IN_ROW else []
                run = []
            run.append(box)
    return heights
