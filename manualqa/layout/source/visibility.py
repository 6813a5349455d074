"""Text that a reader cannot see. Geometry names the suspects, and pixels decide."""

import math
from collections import defaultdict
from itertools import groupby
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from manualqa.layout.drafts import colours_differ
from manualqa.layout.geometry import area, centre_y, grown, height, holds_centre, intersection, touches, union
from manualqa.layout.limits import MAX_CROP_PIXELS
from manualqa.layout.source.lines import Line, Word
from manualqa.layout.source.marks import SOLID_PAINTS, WHITE, Mark, Paint, Painting, run_display_list
from manualqa.schemas.regions import Box

MIN_COVER_POINTS = 4.0
MAX_BAR_EMS = 3.5
# Out of 255, in the channel that differs most.
MIN_CONTRAST = 12
MIN_INK_CONTRAST = 40
# Of the pixels in a word's box; its letters ink a fifth or more.
MAX_TRACE_SHARE = 0.05
PIXELS_PER_POINT = 1.5
SCAN_IMAGE_SHARE = 0.5
MAX_PAIRS = 1_000_000
_OUTLINES = (Paint.FRAME, Paint.STROKE)


def split_hidden(
    display_list: pymupdf.DisplayList, lines: list[Line], painting: Painting
) -> tuple[list[Line], list[Line]]:
    """The visible lines, and the words that are painted over or have their background's colour."""
    solids = [
        mark
        for mark in painting.marks
        if mark.box[2] - mark.box[0] > MIN_COVER_POINTS
        and mark.box[3] - mark.box[1] > MIN_COVER_POINTS
        and mark.paint in SOLID_PAINTS
    ]
    covered = _covered_areas(solids, painting.text_blocks)
    covered += _covered_areas(painting.veils, painting.text_blocks)
    # Many marks cover the same block of text.
    covered = list(set(covered))
    colours = {word.style.colour for line in lines for word in line.words}
    camouflage = {colour: _camouflage(colour, solids) for colour in colours}
    is_camouflaged = any(camouflage.values())
    outlines = [mark for mark in painting.marks if mark.paint in _OUTLINES] if is_camouflaged else []
    suspects = []
    for line in lines if covered or is_camouflaged else ():
        covers = [box for box in covered if touches(box, line.box)]
        for word in line.words if covers or is_camouflaged else ():
            grounds = camouflage[word.style.colour]
            if (covers and any(holds_centre(box, word.box) for box in covers)) or (
                grounds and _blends_in(word, grounds, solids, outlines)
            ):
                suspects.append(word)
    hidden = _without_effect(display_list, suspects) | _replaced(suspects) if suspects else set()
    if not hidden:
        return lines, []
    runs = [
        (unseen, line.with_words(list(words)))
        for line in lines
        for unseen, words in groupby(line.words, hidden.__contains__)
    ]
    return [line for unseen, line in runs if not unseen], [line for unseen, line in runs if unseen]


def scan_layer(display_list: pymupdf.DisplayList, unseen: list[Line], marks: list[Mark]) -> list[Line]:
    """The unseen lines that transcribe a scan: they lie where a picture of the page has ink."""
    images = [mark.box for mark in marks if mark.paint is Paint.IMAGE]
    page: Box = tuple(display_list.rect)
    if not unseen or sum(map(area, images)) < SCAN_IMAGE_SHARE * area(page):
        return []
    picture = Picture(display_list, page, with_text=True)
    return [
        line
        for line in unseen
        if any(holds_centre(image, line.box) for image in images)
        and np.ptp(picture.at(line.box), axis=(0, 1)).max() >= MIN_INK_CONTRAST
    ]


def _covered_areas(solids: list[Mark], text_blocks: list[tuple[Box, int]]) -> list[Box]:
    if not solids or not text_blocks:
        return []
    blocks = [block for block in text_blocks if block[1] < solids[-1].order]
    if not blocks:
        return []
    marks = np.array([(*mark.box, mark.order) for mark in solids]).T
    areas = []
    # All pairs at once would take too much memory on a crowded page.
    for start in range(0, len(blocks), step := max(1, MAX_PAIRS // len(solids))):
        texts = np.array([(*box, order) for box, order in blocks[start : start + step]]).T[:, :, None]
        over = (marks[4] > texts[4]) & (marks[0] < texts[2]) & (marks[1] < texts[3])
        over &= (marks[2] > texts[0]) & (marks[3] > texts[1])
        areas += [intersection(blocks[start + i][0], solids[j].box) for i, j in np.argwhere(over).tolist()]
    return areas


def _alike(colour: int, other: int) -> bool:
    return not colours_differ(colour, other, MIN_CONTRAST)


def _camouflage(colour: int, solids: list[Mark]) -> list[Mark]:
    """The grounds on which text of this colour would vanish; the paper is one of them for white."""
    alike = {other for other in {mark.colour for mark in solids} if _alike(colour, other)}
    paper = [Mark((-math.inf, -math.inf, math.inf, math.inf), Paint.FILL, WHITE, -1)]
    fills = [mark for mark in solids if mark.paint is Paint.FILL and mark.colour in alike]
    return paper + fills if _alike(colour, WHITE) else fills


def _blends_in(word: Word, grounds: list[Mark], solids: list[Mark], outlines: list[Mark]) -> bool:
    ground = max((mark.order for mark in grounds if holds_centre(mark.box, word.box)), default=None)
    if ground is None or any(mark.order > ground and holds_centre(mark.box, word.box) for mark in solids):
        return False
    # A bar behind white type is often one thick stroke, which has the same box as a low frame.
    return not any(
        holds_centre(mark.box, word.box)
        and height(mark.box) < MAX_BAR_EMS * word.style.size
        and not _alike(mark.colour, word.style.colour)
        for mark in outlines
    )


def _replaced(suspects: list[Word]) -> set[Word]:
    """Covered words with a correction printed on the patch, whose ink would be taken for theirs."""
    later: dict[int, list[Box]] = defaultdict(list)
    replaced = set()
    for word in reversed(suspects):
        row = round(centre_y(word.box) / MIN_COVER_POINTS)
        level = (box for step in (-1, 0, 1) for box in later[row + step])
        if any(area(intersection(box, word.box)) > area(word.box) / 3 for box in level):
            replaced.add(word)
        later[row].append(word.box)
    return replaced


def _without_effect(display_list: pymupdf.DisplayList, words: list[Word]) -> set[Word]:
    """The words whose removal changes next to no pixel."""
    region = grown(union(word.box for word in words), 1)
    shown, culled = (Picture(display_list, region, with_text=flag) for flag in (True, False))
    return {word for word in words if _changed_share(shown.at(word.box), culled.at(word.box)) <= _trace(word)}


def _changed_share(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> float:
    changed = greatest_channel(np.abs(before.astype(np.int16) - after)) >= MIN_INK_CONTRAST
    return np.count_nonzero(changed) / changed.size if changed.size else 0.0


def greatest_channel(pixels: NDArray[Any]) -> NDArray[Any]:
    """Many times as quick as `max(axis=2)`."""
    greatest: NDArray[Any] = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    return greatest


def _trace(word: Word) -> float:
    """The tips of covered letters, or the tails of visible neighbours, may show; a full stop is no more."""
    return MAX_TRACE_SHARE if any(map(str.isalnum, word.text)) else 0.0


class Picture:
    """Part of the page in pixels, with or without its text."""

    def __init__(
        self,
        display_list: pymupdf.DisplayList,
        region: Box,
        *,
        with_text: bool,
        scale: float = PIXELS_PER_POINT,
    ) -> None:
        self._scale = min(scale, math.sqrt(MAX_CROP_PIXELS / max(area(region), 1)))
        matrix = mupdf.FzMatrix(self._scale, 0, 0, self._scale, 0, 0)
        clip = mupdf.FzRect(*region)
        bounds = mupdf.fz_round_rect(mupdf.fz_transform_rect(clip, matrix))
        # `pymupdf.Pixmap` would make MuPDF imitate printing inks, which a viewer does not do.
        pixmap = mupdf.fz_new_pixmap_with_bbox(pymupdf.csRGB.this, bounds, mupdf.FzSeparations(), 0)
        mupdf.fz_clear_pixmap_with_value(pixmap, 255)
        drawing = mupdf.fz_new_draw_device(matrix, pixmap)
        if with_text:
            run_display_list(display_list, drawing, clip)
        else:
            # Only glyphs that lie mostly inside this are left out.
            culled = mupdf.fz_bound_display_list(display_list.this)
            run_display_list(display_list, mupdf.fz_new_culling_device_with_rects(drawing, 1, culled), clip)
            mupdf.fz_close_device(drawing)
        self._origin = bounds.x0, bounds.y0
        samples = bytes(mupdf.fz_pixmap_samples_memoryview(pixmap))
        self._pixels = np.frombuffer(samples, np.uint8).reshape(pixmap.h(), pixmap.w(), 3)

    def at(self, box: Box) -> NDArray[np.uint8]:
        x0, y0, x1, y1 = (max(0, int(box[i] * self._scale) - self._origin[i % 2]) for i in range(4))
        return self._pixels[y0 : y1 + 1, x0 : x1 + 1]
