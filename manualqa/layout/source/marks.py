"""Everything painted on a page other than text, as clipped boxes in painting order."""

import math
import re
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from pymupdf import mupdf

from manualqa.layout.geometry import area
from manualqa.layout.limits import MAX_IMAGE_PIXELS, MAX_PAGE_CHARACTERS, MAX_PAGE_DRAWINGS
from manualqa.schemas.errors import BadManual
from manualqa.schemas.regions import Box

MAX_RULE_POINTS = 3.2
# A see-through image over this much of the page, laid on top of the text, is a watermark.
WATERMARK_SHARE = 0.6
# Text still shows through an image that is nowhere as opaque as this.
HIDING_OPACITY = 0.7
WHITE_LEVEL = 250
WHITE = 0xFFFFFF

_FLAGS = pymupdf.TEXT_CLIP | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_PRESERVE_IMAGES
_THINNED = -1.0  # no real mitre limit is negative
_VECTOR = re.compile(r"<vector (\w+), color: #(\w+), alpha: (\d+), is-rect: (\w+)")
_IMAGE = re.compile(r"width: (\d+), height: (\d+)")


class Paint(Enum):
    RULE = auto()  # a horizontal or vertical line
    FRAME = auto()  # the outline of a rectangle
    FILL = auto()  # a solid rectangle
    STROKE = auto()  # any other outline
    SHAPE = auto()  # any other solid
    IMAGE = auto()  # a raster image or a gradient


SOLID_PAINTS = (Paint.FILL, Paint.SHAPE, Paint.IMAGE)


class Mark(NamedTuple):
    box: Box
    paint: Paint
    colour: int = 0
    order: int = 0

    @property
    def is_white(self) -> bool:
        return is_white(self.colour)


class Painting(NamedTuple):
    marks: list[Mark]
    # Each block of text with its place in the painting order.
    text_blocks: list[tuple[Box, int]]
    # Watermarks are no figures, but their opaque parts may hide text.
    veils: list[Mark]


@lru_cache(maxsize=1024)
def is_white(colour: int) -> bool:
    return min(colour.to_bytes(3)) >= WHITE_LEVEL


def read_painting(display_list: pymupdf.DisplayList, number: int) -> Painting:
    survey = _Survey()
    run_display_list(display_list, survey, mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE))
    _check_limit(number, survey.largest_image_pixels, MAX_IMAGE_PIXELS, "pixels in one image")
    page_area = display_list.rect.get_area()
    # The dictionary form would decode every image; this form only describes them.
    blocks = pymupdf.TextPage(display_list.get_textpage(_FLAGS)).extractBLOCKS()
    survey.restore_strokes()
    painting, characters = Painting([], [], []), 0
    for x0, y0, x1, y1, description, order, kind in blocks:
        box = x0, y0, x1, y1
        if kind == mupdf.FZ_STEXT_BLOCK_TEXT:
            painting.text_blocks.append((box, order))
            characters += len(description)
        elif kind == mupdf.FZ_STEXT_BLOCK_IMAGE:
            columns, rows = _IMAGE.findall(description)[-1]
            see_through = survey.see_through.get((int(columns), int(rows)))
            if not (see_through and area(box) > WATERMARK_SHARE * page_area and painting.text_blocks):
                painting.marks.append(Mark(box, Paint.IMAGE, 0, order))
            elif max(_greatest_opacity(*image) for image in see_through) >= HIDING_OPACITY:
                painting.veils.append(Mark(box, Paint.IMAGE, 0, order))
        elif vector := _parse_vector(description):
            paint, colour = vector
            wide, tall = x1 - x0, y1 - y0
            short, long = (wide, tall) if wide < tall else (tall, wide)
            if short <= MAX_RULE_POINTS and long > 2 * short and paint is not Paint.SHAPE:
                paint = Paint.RULE
            painting.marks.append(Mark(box, paint, colour, order))
    _check_limit(number, len(painting.marks), MAX_PAGE_DRAWINGS, "drawings")
    _check_limit(number, characters, MAX_PAGE_CHARACTERS, "characters")
    return painting


def _greatest_opacity(image: Any, alpha: float) -> float:
    if not image.mask or alpha < HIDING_OPACITY:
        return alpha
    mask = mupdf.FzImage(mupdf.ll_fz_keep_image(image.mask)).fz_get_unscaled_pixmap_from_image()
    return alpha * int(np.frombuffer(mupdf.fz_pixmap_samples_memoryview(mask), np.uint8).max()) / 255


def _check_limit(number: int, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadManual(f"page {number} has {count:,} {what}, over the limit of {limit:,}")


@lru_cache(maxsize=4096)
def _parse_vector(description: str) -> tuple[Paint, int] | None:
    action, colour, alpha, is_rectangle = _VECTOR.findall(description)[0]
    if alpha == "0":
        return None
    if action == "stroked":
        return Paint.FRAME if is_rectangle == "true" else Paint.STROKE, int(colour, 16)
    return Paint.FILL if is_rectangle == "true" else Paint.SHAPE, int(colour, 16)


class _Survey(mupdf.FzDevice2):  # type: ignore[misc]
    """A first pass over the display list, for what MuPDF's structured text gets wrong or leaves out."""

    def __init__(self) -> None:
        super().__init__()
        self.use_virtual_stroke_path()
        self.use_virtual_fill_image()
        self.use_virtual_fill_image_mask()
        self._originals: list[tuple[Any, float, int, float]] = []
        self.largest_image_pixels = 0
        # Each such image with its own opacity, by its size in pixels.
        self.see_through: dict[tuple[int, int], list[tuple[Any, float]]] = {}

    def stroke_path(self, *arguments: Any) -> None:
        """MuPDF pads a stroke's box by up to twenty line widths, and before scaling; so thin it for now."""
        _context, _path, stroke, matrix, *_ = arguments
        if stroke.miterlimit != _THINNED:  # strokes share their states
            self._originals.append((stroke, stroke.linewidth, stroke.linejoin, stroke.miterlimit))
            stroke.linewidth *= min(1.0, math.hypot(matrix.a, matrix.b)) / 2
            stroke.linejoin, stroke.miterlimit = mupdf.FZ_LINEJOIN_ROUND, _THINNED

    def restore_strokes(self) -> None:
        for stroke, *original in self._originals:
            stroke.linewidth, stroke.linejoin, stroke.miterlimit = original

    def fill_image(self, *arguments: Any) -> None:
        _context, image, _matrix, alpha, _ = arguments
        self.largest_image_pixels = max(self.largest_image_pixels, image.w * image.h)
        if image.mask or alpha < 1:
            self.see_through.setdefault((image.w, image.h), []).append((image, alpha))
        if image.mask:
            self.largest_image_pixels = max(self.largest_image_pixels, image.mask.w * image.mask.h)

    def fill_image_mask(self, *arguments: Any) -> None:
        _context, image, *_ = arguments
        self.largest_image_pixels = max(self.largest_image_pixels, image.w * image.h)


def run_display_list(display_list: pymupdf.DisplayList, device: mupdf.FzDevice, clip: mupdf.FzRect) -> None:
    mupdf.fz_run_display_list(display_list.this, device, mupdf.FzMatrix(), clip, mupdf.FzCookie())
    mupdf.fz_close_device(device)
