"""A cheap test of whether an image is printed text, so that OCR is not spent on photos and drawings."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from manualqa.layout.source.scans import INK_PIXELS_PER_POINT, MIN_RULE_POINTS, erase, render_grey
from manualqa.schemas.regions import Box

# Out of 255: paper stays this close to its usual shade, and ink is this far from its surroundings.
PAPER_NOISE = 20
INK_CONTRAST = 50
MIN_PAPER_SHARE = 0.45
# The height of a word, from about 6-point type. The text of most screenshots is smaller.
WORD_POINTS = (4.0, 30.0)
MIN_USUAL_WORD_POINTS = 5.5
LETTER_GAP_POINTS = 3.3
MIN_WORD_ASPECT = 1.6
# Of a word's box, once the gaps between its letters are closed.
MIN_WORD_FILL = 0.4
# All words laid end to end, against their height: about 15 letters, and 100 among pictures.
MIN_TEXT_ASPECT = 10.0
MIN_BODY_ASPECT = 50.0
MIN_TEXT_SHARE = 0.8  # of the ink that is not in rules
MIN_COVERED_SHARE = 0.04  # of the image
# The smaller letters of a word, against its full height.
GLYPH_RATIO = 0.6


def print_in(display_list: pymupdf.DisplayList, box: Box, typed: list[Box], is_body: bool) -> float | None:
    """The height of the letters in points, or None if this part of the page is no printed text.

    The body of a page may hold pictures and wide margins too.
    """
    with _without_colour_profiles():
        grey, scale = render_grey(display_list, INK_PIXELS_PER_POINT, box)
    if (paper := _paper_shade(grey)) is None:
        return None
    ink = _ink_without_rules(grey, paper, scale)
    erase(ink, typed, box, scale)
    height = _word_height(ink, scale, is_body) or _word_height(cv2.transpose(ink), scale, is_body)
    return GLYPH_RATIO * height if height else None


@contextmanager
def _without_colour_profiles() -> Iterator[None]:
    """Exact colours do not matter here, and take a fifth of the time."""
    mupdf.fz_disable_icc()
    try:
        yield
    finally:
        mupdf.fz_enable_icc()


def _paper_shade(grey: NDArray[np.uint8]) -> int | None:
    """The median shade, if enough of the picture has it."""
    sample = grey[::3, ::3]
    counts = np.bincount(sample.ravel(), minlength=256)
    median = int(np.searchsorted(counts.cumsum(), sample.size / 2))
    paper = counts[max(0, median - PAPER_NOISE + 1) : median + PAPER_NOISE].sum()
    return median if sample.size and paper >= MIN_PAPER_SHARE * sample.size else None


def _ink_without_rules(grey: NDArray[np.uint8], paper: int, scale: float) -> cv2.typing.MatLike:
    """Ink is what differs from the paper. Shaded cells are long in one direction, and go with the rules."""
    _, ink = cv2.threshold(cv2.absdiff(grey, np.full_like(grey, paper)), INK_CONTRAST, 1, cv2.THRESH_BINARY)
    length = round(MIN_RULE_POINTS * scale) | 1
    across, down = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=(0,))
        for shape in ((1, length), (length, 1))
    )
    return cv2.subtract(ink, cv2.dilate(cv2.max(across, down), np.ones((3, 3), np.uint8)))


def _word_height(ink: cv2.typing.MatLike, scale: float, is_body: bool) -> float | None:
    gap = np.ones((1, round(LETTER_GAP_POINTS * scale) | 1), np.uint8)
    closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, gap)
    # Measuring blots takes time for each pixel, so blank rows are left out, but for one after each blot.
    inked = closed.any(axis=1)
    closed = closed[inked | np.roll(inked, 1)]
    if not closed.size:
        return None
    blots = cv2.connectedComponentsWithStatsWithAlgorithm(closed, 8, cv2.CV_32S, cv2.CCL_BBDT)[2][1:]
    widths, heights, areas = blots[:, 2], blots[:, 3], blots[:, 4]
    type_sized = (heights >= WORD_POINTS[0] * scale) & (heights <= WORD_POINTS[1] * scale)
    is_type = type_sized & (areas >= MIN_WORD_FILL * widths * heights)
    is_word = is_type & (widths >= MIN_WORD_ASPECT * heights)
    aspects = widths[is_word] / heights[is_word]
    if aspects.sum() < MIN_TEXT_ASPECT:
        return None
    usual = float(np.median(heights[is_word])) / scale
    is_all_text = areas[is_type].sum() >= MIN_TEXT_SHARE * areas.sum()
    if is_body:
        is_print = is_all_text or aspects.sum() >= MIN_BODY_ASPECT
    else:
        is_print = is_all_text and (widths * heights)[is_type].sum() >= MIN_COVERED_SHARE * ink.size
    return usual if is_print and usual >= MIN_USUAL_WORD_POINTS else None
