"""Pictures of a page and of its regions."""

import math
import struct
import zlib

import pymupdf

from manualqa.layout.limits import MAX_CROP_PIXELS
from manualqa.layout.pdf import display_list_of, opened_page
from manualqa.schemas.regions import Box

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
        return bytes(picture.tobytes("jpeg", jpg_quality=JPEG_QUALITY))

    def render(self, pixels_per_point: float, clip: Box | None = None) -> pymupdf.Pixmap:
        matrix = pymupdf.Matrix(pixels_per_point, pixels_per_point)
        picture: pymupdf.Pixmap = self._display_list.get_pixmap(matrix=matrix, alpha=False, clip=clip)
        return picture


def encode_png(picture: pymupdf.Pixmap) -> bytes:
    """MuPDF's own encoder has no setting for speed; this one deflates lightly, and grey as one channel."""
    samples, width = picture.samples, picture.width
    red = samples[0::3]
    grey = red == samples[1::3] and red == samples[2::3]
    pixels, stride = (red, width) if grey else (samples, 3 * width)
    rows = b"\0" + b"\0".join(pixels[start : start + stride] for start in range(0, len(pixels), stride))
    header = struct.pack(">IIBBBBB", width, picture.height, 8, 0 if grey else 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
