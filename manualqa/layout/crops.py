"""Pictures of a page and of its regions."""

import io
import math

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from manualqa.layout.limits import MAX_CROP_PIXELS
from manualqa.layout.pdf import display_list_of, opened_page
from manualqa.schemas.regions import Box
from manualqa.schemas.report import PICTURE_MARK

CROP_PIXELS_PER_POINT = 2.0
CROP_MARGIN_POINTS = 3.0
ROUNDING_ROOM = 0.99  # a picture is rounded out to whole pixels
PAGE_IMAGE_PIXELS = 700
JPEG_QUALITY = 70


class PageRenderer:
    """Interprets a page once, and draws any part of it."""

    def __init__(self, document: pymupdf.Document, number: int) -> None:
        with opened_page(document, number) as page:
            self._display_list = display_list_of(page)
        self.size: tuple[float, float] = (self._display_list.rect.width, self._display_list.rect.height)

    def crop(self, bbox: Box) -> bytes:
        width, height = self.size
        # Clamping each edge keeps a pixel to draw, even for a box that is empty or off the page.
        x0 = min(max(bbox[0] - CROP_MARGIN_POINTS, 0), width - 1)
        y0 = min(max(bbox[1] - CROP_MARGIN_POINTS, 0), height - 1)
        x1 = max(min(bbox[2] + CROP_MARGIN_POINTS, width), x0 + 1)
        y1 = max(min(bbox[3] + CROP_MARGIN_POINTS, height), y0 + 1)
        scale = min(
            CROP_PIXELS_PER_POINT, ROUNDING_ROOM * math.sqrt(MAX_CROP_PIXELS / ((x1 - x0) * (y1 - y0)))
        )
        return encode_png(self.render(scale, (x0, y0, x1, y1)))

    def page_image(self) -> bytes:
        picture = self.render(PAGE_IMAGE_PIXELS / max(self.size))
        return _encoded(picture, "JPEG", quality=JPEG_QUALITY, comment=PICTURE_MARK)

    def square(self, side: int) -> NDArray[np.uint8]:
        """The page stretched to [side, side, RGB]."""
        picture = _as_image(self.render(2 * side / max(self.size)))
        return np.asarray(picture.resize((side, side), Image.Resampling.BILINEAR))

    def shares(self, bbox: Box) -> Box:
        (width, height), (x0, y0, x1, y1) = self.size, bbox
        return x0 / width, y0 / height, x1 / width, y1 / height

    def render(self, pixels_per_point: float, clip: Box | None = None) -> pymupdf.Pixmap:
        matrix = pymupdf.Matrix(pixels_per_point, pixels_per_point)
        picture: pymupdf.Pixmap = self._display_list.get_pixmap(matrix=matrix, alpha=False, clip=clip)
        return picture


def encode_png(picture: pymupdf.Pixmap) -> bytes:
    mark = PngInfo()
    mark.add_text("Comment", PICTURE_MARK)
    return _encoded(picture, "PNG", compress_level=1, pnginfo=mark)


def _as_image(picture: pymupdf.Pixmap) -> Image.Image:
    return Image.frombytes("RGB", (picture.width, picture.height), picture.samples_mv)


def _encoded(picture: pymupdf.Pixmap, kind: str, **options: object) -> bytes:
    """Pillow's encoders are several times as fast as MuPDF's, and faster still on one grey channel."""
    image = _as_image(picture)
    red, green, blue = image.split()
    file = io.BytesIO()
    (red if red == green == blue else image).save(file, kind, **options)
    return file.getvalue()
