"""Pictures of a page and of its regions."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from manualqa.layout.geometry import grown
from manualqa.layout.pdf import display_list_of, opened_page
from manualqa.schemas.regions import Box
from manualqa.schemas.report import PICTURE_MARK

# In pixels. Round coordinates must not fall on a pixel's edge, where the least error changes the picture.
GRID_OFFSET = 0.0371
PAGE_IMAGE_PIXELS = 700
# The longer side of a figure that a language model is shown.
THUMBNAIL_PIXELS = 512
JPEG_QUALITY = 70

PixelBox = tuple[int, int, int, int]


class PageRenderer:
    """Interprets a page once, and draws any part of it."""

    def __init__(self, document: pymupdf.Document, number: int) -> None:
        with opened_page(document, number) as page:
            self._display_list = display_list_of(page)
        self.size: tuple[float, float] = (self._display_list.rect.width, self._display_list.rect.height)

    def surroundings(self, box: Box, scale: float, margin: float) -> tuple[Image.Image, PixelBox]:
        """The box with a margin, and where the box is in that picture.

        The grid of pixels starts at the box's corner, so the box looks the same anywhere on a page.
        """
        width, height = self.size
        # Clamping each edge keeps a pixel to draw, even for a box that is empty or off the page.
        least = 2 / scale
        x0, y0 = max(min(box[0], width - least), 0), max(min(box[1], height - least), 0)
        x1, y1 = max(min(box[2], width), x0 + least), max(min(box[3], height), y0 + least)
        matrix = pymupdf.Matrix(scale, 0, 0, scale, GRID_OFFSET - x0 * scale, GRID_OFFSET - y0 * scale)
        clip = grown((x0, y0, x1, y1), margin + least)
        picture = self._display_list.get_pixmap(matrix=matrix, alpha=False, clip=clip)
        right = min(math.ceil((x1 - x0) * scale + GRID_OFFSET) - picture.x, picture.width)
        bottom = min(math.ceil((y1 - y0) * scale + GRID_OFFSET) - picture.y, picture.height)
        return as_image(picture), (-picture.x, -picture.y, right, bottom)

    def thumbnail(self, box: Box) -> bytes:
        side = max(box[2] - box[0], box[3] - box[1], 1.0)
        return encode_png(self.surroundings(box, THUMBNAIL_PIXELS / side, margin=0)[0])

    def page_image(self, pixels: int = PAGE_IMAGE_PIXELS) -> bytes:
        picture = grey_if_colourless(as_image(self.render(pixels / max(self.size))))
        return _encoded(picture, "JPEG", quality=JPEG_QUALITY, comment=PICTURE_MARK)

    def square(self, side: int) -> NDArray[np.uint8]:
        """The page stretched to [side, side, RGB]."""
        picture = as_image(self.render(2 * side / max(self.size)))
        return np.asarray(picture.resize((side, side), Image.Resampling.BILINEAR))

    def shares(self, bbox: Box) -> Box:
        (width, height), (x0, y0, x1, y1) = self.size, bbox
        return x0 / width, y0 / height, x1 / width, y1 / height

    def render(self, pixels_per_point: float, clip: Box | None = None) -> pymupdf.Pixmap:
        matrix = pymupdf.Matrix(pixels_per_point, pixels_per_point)
        picture: pymupdf.Pixmap = self._display_list.get_pixmap(matrix=matrix, alpha=False, clip=clip)
        return picture


@contextmanager
def unsmoothed() -> Iterator[None]:
    """Switches off the anti-aliasing of lines and shapes, which MuPDF sets for the whole process."""
    usual = pymupdf.mupdf.fz_graphics_aa_level()
    pymupdf.mupdf.fz_set_graphics_aa_level(0)
    try:
        yield
    finally:
        pymupdf.mupdf.fz_set_graphics_aa_level(usual)


def encode_png(picture: Image.Image) -> bytes:
    mark = PngInfo()
    mark.add_text("Comment", PICTURE_MARK)
    return _encoded(picture, "PNG", compress_level=1, pnginfo=mark)


def as_image(picture: pymupdf.Pixmap) -> Image.Image:
    return Image.frombytes("RGB", (picture.width, picture.height), picture.samples_mv)


def grey_if_colourless(picture: Image.Image) -> Image.Image:
    """One grey channel is several times as fast to encode."""
    red, green, blue = picture.split()
    return red if red == green == blue else picture


def _encoded(picture: Image.Image, kind: str, **options: object) -> bytes:
    """Pillow's encoders are several times as fast as MuPDF's."""
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
