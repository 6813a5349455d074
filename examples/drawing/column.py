"""Sets text, tables and figures down one column, and says where each landed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import pymupdf

from drawing.sketch import Sketch
from drawing.style import GREY, INK, WHITE, Colour, Style, wrap, write

LEADING = 1.35
CELL_PADDING = 4


@dataclass(frozen=True)
class Placed:
    page: int
    label: str
    bbox: pymupdf.Rect
    words: int


class Column:
    def __init__(self, page: pymupdf.Page, style: Style, frame: pymupdf.Rect, outline: list[list]) -> None:
        self.page, self.style, self.frame, self.outline = page, style, frame, outline
        self.y = frame.y0

    def _lines(
        self, text: str, x0: float, x1: float, y: float, bold: bool = False, colour: Colour = INK
    ) -> pymupdf.Rect:
        font, size = self.style.bold_font if bold else self.style.body_font, self.style.body_size
        bounds = pymupdf.Rect()
        for number, line in enumerate(wrap(text, font, size, x1 - x0)):
            bounds |= write(self.page, x0, y + number * LEADING * size, line, font, size, colour)
        return bounds

    def _place(self, label: str, bounds: pymupdf.Rect, text: str, gap: float = 8) -> Placed:
        if bounds.y1 > self.frame.y1:
            raise ValueError(f"page {self.page.number + 1} overflows at {text[:40]!r}")
        self.y = bounds.y1 + gap
        return Placed(self.page.number + 1, label, bounds, len(text.split()))

    def heading(self, text: str) -> Placed:
        self.outline.append([2, text, self.page.number + 1])
        top = self.y + (6 if self.y > self.frame.y0 else 0)
        style = self.style
        bounds = write(
            self.page, self.frame.x0, top, text, style.bold_font, style.body_size + 3, style.accent
        )
        return self._place("title", bounds, text, gap=5)

    def paragraph(self, text: str) -> Placed:
        return self._place("text", self._lines(text, self.frame.x0, self.frame.x1, self.y), text)

    def entry(self, mark: str, text: str) -> Placed:
        """One step, bullet or legend entry, with its mark hanging to the left."""
        bounds = self._lines(mark, self.frame.x0, self.frame.x1, self.y, bold=True)
        bounds |= self._lines(text, self.frame.x0 + 16, self.frame.x1, self.y)
        return self._place("text", bounds, f"{mark} {text}", gap=4)

    def entries(self, marks: Sequence[str], texts: Sequence[str]) -> list[Placed]:
        placed = [self.entry(mark, text) for mark, text in zip(marks, texts, strict=True)]
        self.y += 5
        return placed

    def steps(self, *texts: str, first: int = 1) -> Placed:
        marks = [self.style.step_format.format(first + i) for i in range(len(texts))]
        placed = self.entries(marks, texts)
        bounds = pymupdf.Rect()
        for step in placed:
            bounds |= step.bbox
        return Placed(placed[0].page, "text", bounds, sum(step.words for step in placed))

    def bullets(self, *texts: str) -> list[Placed]:
        return self.entries("•" * len(texts), texts)

    def notice(self, signal: str, text: str) -> Placed:
        x0, x1 = self.frame.x0 + 9, self.frame.x1 - 7
        bounds = self._lines(signal, x0, x1, self.y + 6, bold=True, colour=self.style.accent)
        bounds |= self._lines(text, x0, x1, bounds.y1 + 2)
        panel = pymupdf.Rect(self.frame.x0, self.y, self.frame.x1, bounds.y1 + 6)
        if self.style.warnings == "frame":
            self.page.draw_rect(panel, color=INK, width=1)
        elif self.style.warnings == "bar":
            self.page.draw_line(panel.tl, panel.bl, color=self.style.accent, width=3)
        else:
            self.page.draw_rect(panel, color=None, fill=self.style.tint, overlay=False)
        return self._place("text", bounds, f"{signal} {text}", gap=16)

    def table(self, shares: Sequence[float], *rows: str) -> dict[str, Placed]:
        """Rows are cells joined by " | ", the header first; each comes back under its first cell."""
        edges = [self.frame.x0 + self.frame.width * s / sum(shares) for s in accumulate([0, *shares])]
        placed = {}
        for number, row in enumerate(rows):
            cells, top = row.split(" | "), self.y
            spans = [(edges[i], edges[i + 1]) for i in range(len(cells))]
            bottom = CELL_PADDING + max(
                self._lines(cell, x0 + CELL_PADDING, x1 - CELL_PADDING, top + CELL_PADDING, number == 0).y1
                for cell, (x0, x1) in zip(cells, spans, strict=True)
            )
            band = pymupdf.Rect(edges[0], top, edges[-1], bottom)
            if self.style.tables == "grid":
                fill = WHITE if number else self.style.tint
                for x0, x1 in spans:
                    self.page.draw_rect(
                        (x0, top, x1, bottom), color=GREY, fill=fill, width=0.5, overlay=False
                    )
            elif self.style.tables == "rules":
                for y in (bottom,) if number else (top, bottom):
                    self.page.draw_line((band.x0, y), (band.x1, y), color=INK, width=0.3 if number else 0.9)
            placed[cells[0]] = self._place("table", band, " ".join(cells), gap=0)
        self.y += 10
        return placed

    def figure(
        self, draw: Callable[[Sketch], None], label: str = "illustration", caption: str = ""
    ) -> Placed:
        """`draw` works on a canvas 240 units wide, centred in the column."""
        scale = min(self.frame.width / 240, 1.2)
        origin = (self.frame.x0 + self.frame.width / 2 - 120 * scale, self.y + 2)
        sketch = Sketch(self.page, self.style, origin, scale)
        draw(sketch)
        placed = self._place(label, sketch.bounds, " ".join(sketch.words), gap=10)
        if caption:
            self.y = self._lines(caption, self.frame.x0, self.frame.x1, self.y - 3, colour=GREY).y1 + 9
        return placed
