"""A page known only by its pixels: where its ink looks like type, and where like rules and drawings."""

import math

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray

from manualqa.layout.geometry import grown
from manualqa.layout.limits import MAX_OCR_PIXELS
from manualqa.layout.source.marks import MAX_RULE_POINTS, Mark, Paint
from manualqa.layout.source.visibility import MIN_INK_CONTRAST
from manualqa.schemas.regions import Box

INK_PIXELS_PER_POINT = 1.5
GLYPH_POINTS = (2.0, 60.0)
MIN_GLYPHS_IN_ROW = 3
MIN_RULE_POINTS = 25
MIN_SHAPE_POINTS = 3.0

cv2.setNumThreads(1)  # each parser has one core


def render_grey(
    display_list: pymupdf.DisplayList, pixels_per_point: float
) -> tuple[NDArray[np.uint8], float]:
    """The page's pixels, and the scale that the pixel limit allowed."""
    page = display_list.rect
    scale = min(pixels_per_point, math.sqrt(MAX_OCR_PIXELS / ((page.width + 1) * (page.height + 1))))
    pixmap = display_list.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width), scale


class Ink:
    """The page in two tones."""

    def __init__(self, display_list: pymupdf.DisplayList) -> None:
        grey, self._scale = render_grey(display_list, INK_PIXELS_PER_POINT)
        paper = int(np.median(grey[::4, ::4]))
        contrast = cv2.absdiff(grey, np.full_like(grey, paper))
        level, _ = cv2.threshold(contrast, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
        self._ink = (contrast > max(level * 0.7, MIN_INK_CONTRAST)).astype(np.uint8)
        # Outlines rather than solids, so that a shaded cell has edges just as a ruled one does.
        steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        self._outlines = (steps > MIN_INK_CONTRAST).astype(np.uint8)

    def erase(self, boxes: list[Box]) -> None:
        for box in boxes:
            x0, y0, x1, y1 = (max(0, round(value * self._scale)) for value in grown(box, 1))
            self._ink[y0:y1, x0:x1] = self._outlines[y0:y1, x0:x1] = 0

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
        for shape in ((1, length), (length, 1)):
            runs = cv2.morphologyEx(self._outlines, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
            for box in self._blots(runs):
                # A scan is never quite straight, so a long rule's box is thicker than its ink.
                if min(_sides(box)) <= MAX_RULE_POINTS + max(_sides(box)) / 100:
                    marks.append(Mark(box, Paint.RULE))
                    x0, y0, x1, y1 = (max(0, round(value * self._scale)) for value in grown(box, 1))
                    rest[y0:y1, x0:x1] = 0
        shapes = (box for box in self._blots(rest) if max(_sides(box)) >= MIN_SHAPE_POINTS)
        return marks + [Mark(box, Paint.SHAPE) for box in shapes]

    def _blots(self, ink: cv2.typing.MatLike) -> list[Box]:
        stats = cv2.connectedComponentsWithStats(ink)[2][1:, :4] / self._scale
        return [(x, y, x + w, y + h) for x, y, w, h in stats.tolist()]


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
