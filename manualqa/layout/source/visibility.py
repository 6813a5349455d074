"""Text that a reader cannot see. Geometry names the suspects, and pixels decide."""

import math

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from manualqa.layout.drafts import colours_differ
from manualqa.layout.geometry import area, grown, holds_centre, intersection, touches, union
from manualqa.layout.limits import MAX_CROP_PIXELS
from manualqa.layout.source.lines import Line, Word
from manualqa.layout.source.marks import WHITE, Mark, Paint, Painting, run_display_list
from manualqa.schemas.regions import Box

MIN_COVER_POINTS = 4.0
# Out of 255, in the channel that differs most.
MIN_CONTRAST = 12
# Of the pixels in a word's box; its letters ink a fifth or more.
MAX_TRACE_SHARE = 0.05
PIXELS_PER_POINT = 1.5
SCAN_IMAGE_SHARE = 0.5
_SOLID = (Paint.FILL, Paint.SHAPE, Paint.IMAGE)


def split_hidden(
    display_list: pymupdf.DisplayList, lines: list[Line], painting: Painting
) -> tuple[list[Line], list[Line]]:
    """The visible lines, and the words that are painted over or have their background's colour."""
    solids = [
        mark
        for mark in painting.marks
        if mark.paint in _SOLID
        and min(mark.box[2] - mark.box[0], mark.box[3] - mark.box[1]) > MIN_COVER_POINTS
    ]
    covered = _covered_areas(solids, painting.text_blocks)
    # A bar behind white type is often one thick stroke, which cannot be told from a frame by its box.
    backdrops = solids + [mark for mark in painting.marks if mark.paint in (Paint.FRAME, Paint.STROKE)]
    colours = {word.style.colour for line in lines for word in line.words}
    camouflage = {colour: _camouflage(colour, solids) for colour in colours}
    suspects = []
    for line in lines:
        covers = [box for box in covered if touches(box, line.box)]
        for word in line.words:
            if (covers and any(holds_centre(box, word.box) for box in covers)) or (
                camouflage[word.style.colour] and _blends_in(word, camouflage[word.style.colour], backdrops)
            ):
                suspects.append(word)
    hidden = _without_effect(display_list, suspects) if suspects else set()
    if not hidden:
        return lines, []
    parts = [(line, [word for word in line.words if word not in hidden]) for line in lines]
    rest = [(line, [word for word in line.words if word in hidden]) for line in lines]
    return [line.with_words(words) for line, words in parts if words], [
        line.with_words(words) for line, words in rest if words
    ]


def scan_layer(display_list: pymupdf.DisplayList, unseen: list[Line], marks: list[Mark]) -> list[Line]:
    """The unseen lines that transcribe a scan: they lie where a picture of the page has ink."""
    images = [mark.box for mark in marks if mark.paint is Paint.IMAGE]
    page: Box = tuple(display_list.rect)
    if not unseen or sum(map(area, images)) < SCAN_IMAGE_SHARE * area(page):
        return []
    picture = _Picture(display_list, page, with_text=True)
    return [
        line
        for line in unseen
        if any(holds_centre(image, line.box) for image in images)
        and np.ptp(picture.at(line.box), axis=(0, 1)).max() > 4 * MIN_CONTRAST
    ]


def _covered_areas(solids: list[Mark], text_blocks: list[tuple[Box, int]]) -> list[Box]:
    if not solids or not text_blocks:
        return []
    marks = np.array([(*mark.box, mark.order) for mark in solids])
    areas = []
    for box, order in text_blocks:
        if order > solids[-1].order:
            break
        over = (marks[:, 4] > order) & (marks[:, :2] < box[2:]).all(1) & (marks[:, 2:4] > box[:2]).all(1)
        areas += [intersection(box, solids[index].box) for index in np.flatnonzero(over)]
    return areas


def _alike(colour: int, other: int) -> bool:
    return not colours_differ(colour, other, MIN_CONTRAST)


def _camouflage(colour: int, solids: list[Mark]) -> list[Mark]:
    """The grounds on which text of this colour would vanish; the paper is one of them for white."""
    alike = {other for other in {mark.colour for mark in solids} if _alike(colour, other)}
    paper = [Mark((-math.inf, -math.inf, math.inf, math.inf), Paint.FILL, WHITE, -1)]
    fills = [mark for mark in solids if mark.paint is Paint.FILL and mark.colour in alike]
    return paper + fills if _alike(colour, WHITE) else fills


def _blends_in(word: Word, grounds: list[Mark], backdrops: list[Mark]) -> bool:
    ground = max((mark.order for mark in grounds if holds_centre(mark.box, word.box)), default=None)
    return ground is not None and not any(
        mark.order > ground and holds_centre(mark.box, word.box) for mark in backdrops
    )


def _without_effect(display_list: pymupdf.DisplayList, words: list[Word]) -> set[Word]:
    """The words whose removal changes next to no pixel."""
    region = grown(union(word.box for word in words), 1)
    shown, culled = (_Picture(display_list, region, with_text=flag) for flag in (True, False))
    return {word for word in words if _changed_share(shown.at(word.box), culled.at(word.box)) <= _trace(word)}


def _changed_share(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> float:
    changed = np.abs(before.astype(np.int16) - after).max(axis=2) >= MIN_CONTRAST
    return float(changed.mean()) if changed.size else 0.0


def _trace(word: Word) -> float:
    """The tips of covered letters, or the tails of visible neighbours, may show; a full stop is no more."""
    return MAX_TRACE_SHARE if any(map(str.isalnum, word.text)) else 0.0


class _Picture:
    """Part of the page in pixels, with or without its text."""

    def __init__(self, display_list: pymupdf.DisplayList, region: Box, *, with_text: bool) -> None:
        self._scale = min(PIXELS_PER_POINT, math.sqrt(MAX_CROP_PIXELS / max(area(region), 1)))
        matrix = mupdf.FzMatrix(self._scale, 0, 0, self._scale, 0, 0)
        pixmap = pymupdf.Pixmap(pymupdf.csRGB, (pymupdf.Rect(region) * self._scale).irect, False)
        pixmap.clear_with(255)
        drawing = mupdf.fz_new_draw_device(matrix, pixmap.this)
        clip = mupdf.FzRect(*region)
        if with_text:
            run_display_list(display_list, drawing, clip)
        else:
            run_display_list(display_list, mupdf.fz_new_culling_device_with_rects(drawing, 1, clip), clip)
            mupdf.fz_close_device(drawing)
        self._origin = pixmap.x, pixmap.y
        self._pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)

    def at(self, box: Box) -> NDArray[np.uint8]:
        x0, y0, x1, y1 = (max(0, int(box[i] * self._scale) - self._origin[i % 2]) for i in range(4))
        return self._pixels[y0 : y1 + 1, x0 : x1 + 1]
