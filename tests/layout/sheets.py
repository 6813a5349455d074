"""Draws the small PDFs that the layout tests read."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pymupdf
from numpy.typing import NDArray

from manualqa.layout.manual import assemble
from manualqa.layout.page import read_page
from manualqa.layout.pdf import read_outline
from manualqa.schemas.regions import Box, Region, Role

BLACK, WHITE, GREY, RED = (0, 0, 0), (1, 1, 1), (0.85, 0.85, 0.85), (1, 0, 0)
LEADING_EMS = 1.25
ROW_POINTS = 22
SENTENCE = "Keep the appliance dry and store it in a cool place."


class Sheet:
    """One more page of a document, 500 by 700 points."""

    def __init__(self, document: pymupdf.Document) -> None:
        self._document, self._number = document, document.new_page(width=500, height=700).number

    @property
    def page(self) -> pymupdf.Page:
        return self._document[self._number]  # adding a page invalidates the earlier page objects

    def text(self, x: float, y: float, *lines: str, size: float = 10, font: str = "helv", **options) -> None:
        """The first baseline is at y."""
        page = self.page
        for index, line in enumerate(lines):
            page.insert_text(
                (x, y + index * LEADING_EMS * size), line, fontsize=size, fontname=font, **options
            )

    def heading(self, x: float, y: float, title: str, size: float = 14, **options) -> None:
        self.text(x, y, title, size=size, font="hebo", **options)

    def html(self, box: Box, markup: str) -> None:
        """For characters that the built-in fonts lack."""
        self.page.insert_htmlbox(box, markup, css="* {font-size: 10px; font-family: sans-serif}")

    def item(self, x: float, y: float, marker: str, *lines: str) -> None:
        self.text(x, y, marker)
        self.text(x + 18, y, *lines)

    def line(self, x0: float, y0: float, x1: float, y1: float) -> None:
        self.page.draw_line((x0, y0), (x1, y1), width=0.5)

    def fill(self, box: Box, colour: tuple[float, float, float] = GREY) -> None:
        self.page.draw_rect(box, color=None, fill=colour)

    def drawing(self, box: Box) -> None:
        """Line art that just fills the box."""
        x0, y0, x1, y1 = box
        self.page.draw_oval(box)
        self.page.draw_polyline([(x0, y1), ((x0 + x1) / 2, y0), (x1, y1)])

    def photo(self, box: Box) -> None:
        pixels = np.random.default_rng(0).integers(0, 255, (8, 8, 3), np.uint8)
        picture = pymupdf.Pixmap(pymupdf.csRGB, 8, 8, pixels.tobytes(), False)
        self.page.insert_image(box, pixmap=picture, keep_proportion=False)

    def table(
        self,
        top: float,
        xs: Sequence[float],
        rows: Sequence[Sequence[str | None]],
        rules: str,
        header: bool = True,
    ) -> None:
        """Rules are "grid", "rows" or "none". A cell of None is spanned by the one above it."""
        for index, row in enumerate(rows):
            y = top + index * ROW_POINTS
            for (left, right), cell in zip(pairwise(xs), row, strict=True):
                if cell:
                    self.text(left + 4, y + 15, cell, font="hebo" if header and not index else "helv")
                if cell is not None and rules != "none":
                    self.line(left, y, right, y)
        bottom = top + len(rows) * ROW_POINTS
        if rules != "none":
            self.line(xs[0], bottom, xs[-1], bottom)
        for x in xs if rules == "grid" else ():
            self.line(x, top, x, bottom)

    def raw(self, operators: str) -> None:
        """Appends to the content stream, where y counts from the bottom."""
        page = self.page
        page.draw_line((0, 0), (0, 0), width=0, stroke_opacity=0)
        self._document.update_stream(page.get_contents()[-1], operators.encode("latin-1"))


def regions_of(document: pymupdf.Document) -> list[Region]:
    with pymupdf.open(stream=document.tobytes()) as saved:
        drafts = [read_page(saved, number + 1) for number in range(saved.page_count)]
        return assemble(drafts, read_outline(saved))


def texts(regions: Sequence[Region], *roles: Role) -> list[str]:
    return [region.text for region in regions if not roles or region.role in roles]


def find(regions: Sequence[Region], words: str) -> Region:
    (found,) = (region for region in regions if words in region.text)
    return found


def figures_of(regions: Sequence[Region]) -> list[int]:
    return [number for number, region in enumerate(regions) if region.role is Role.FIGURE]


def pixels_of(image: bytes) -> NDArray[np.uint8]:
    picture = pymupdf.Pixmap(pymupdf.csRGB, pymupdf.Pixmap(image))
    return np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width, 3)
