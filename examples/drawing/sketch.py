"""Vector drawings in their own coordinates, with call-outs."""

import math

import pymupdf

from drawing.style import INK, WHITE, Colour, Style, text_width, write

Spot = tuple[float, float]


class Sketch:
    def __init__(self, page: pymupdf.Page, style: Style, origin: Spot, scale: float) -> None:
        self.page, self.style, self.scale = page, style, scale
        self.matrix = pymupdf.Matrix(scale, 0, 0, scale, *origin)
        self.bounds = pymupdf.Rect()
        self.words: list[str] = []

    def _rect(self, x0: float, y0: float, x1: float, y1: float) -> pymupdf.Rect:
        rect = pymupdf.Rect(x0, y0, x1, y1) * self.matrix
        self.bounds |= rect
        return rect

    def box(
        self, x0: float, y0: float, x1: float, y1: float, fill: Colour | None = None, corner: float = 0
    ) -> None:
        radius = (corner / (x1 - x0), corner / (y1 - y0)) if corner else None
        self.page.draw_rect(self._rect(x0, y0, x1, y1), color=INK, fill=fill, width=0.8, radius=radius)

    def oval(self, x: float, y: float, rx: float, ry: float = 0, fill: Colour | None = None) -> None:
        ry = ry or rx
        self.page.draw_oval(self._rect(x - rx, y - ry, x + rx, y + ry), color=INK, fill=fill, width=0.8)

    def line(self, *spots: Spot, fill: Colour | None = None, dashed: bool = False) -> None:
        for x, y in spots:
            self._rect(x - 0.5, y - 0.5, x + 0.5, y + 0.5)
        points = [pymupdf.Point(spot) * self.matrix for spot in spots]
        self.page.draw_polyline(
            points,
            color=INK,
            fill=fill,
            width=0.7,
            closePath=bool(fill),
            dashes="[3 2] 0" if dashed else None,
        )

    def arrow(self, *spots: Spot) -> None:
        self.line(*spots)
        (x0, y0), (x, y) = spots[-2:]
        angle = math.atan2(y - y0, x - x0)
        barbs = [(x - 7 * math.cos(angle + turn), y - 7 * math.sin(angle + turn)) for turn in (-0.4, 0.4)]
        self.line((x, y), *barbs, fill=self.style.accent)

    def text(self, x: float, y: float, text: str, colour: Colour = INK) -> None:
        """Centred on the spot."""
        size = self.style.body_size - 1.5
        centre = pymupdf.Point(x, y) * self.matrix
        left = centre.x - text_width(text, "helv", size) / 2
        self.bounds |= write(self.page, left, centre.y - 0.6 * size, text, "helv", size, colour)
        self.words += text.split()

    def callout(self, mark: str, at: Spot, target: Spot) -> None:
        """A number or letter in a disc, which a legend explains."""
        self.line(at, target)
        self.oval(*at, 7 / self.scale, fill=self.style.accent)
        self.text(*at, mark, WHITE)

    def label(self, name: str, at: Spot, target: Spot) -> None:
        """A part's name at the end of a leader line."""
        self.line((at[0], at[1] + math.copysign(7 / self.scale, target[1] - at[1])), target)
        self.text(*at, name)
