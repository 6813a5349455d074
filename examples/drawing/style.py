"""What sets one maker's manuals apart from another's, and how a line of text is put on a page."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import pymupdf

Colour = tuple[float, float, float]
INK: Colour = (0.1, 0.1, 0.1)
GREY: Colour = (0.45, 0.45, 0.45)
PALE: Colour = (0.9, 0.9, 0.9)
WHITE: Colour = (1, 1, 1)


@dataclass(frozen=True)
class Style:
    page_size: tuple[float, float]
    margin: float
    body_font: str
    bold_font: str
    body_size: float
    accent: Colour
    tint: Colour
    chapters: Literal["band", "underline", "plain"]
    warnings: Literal["frame", "bar", "tint"]
    tables: Literal["grid", "rules", "unruled"]
    step_format: str


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


def text_width(text: str, font: str, size: float) -> float:
    return float(_font(font).text_length(text, size))


def wrap(text: str, font: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", font, size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def write(
    page: pymupdf.Page, x: float, top: float, text: str, font: str, size: float, colour: Colour = INK
) -> pymupdf.Rect:
    # The standard PDF fonts are not embedded, which keeps the files small; they take Windows-1252 codes.
    codes = text.encode("cp1252").decode("latin-1")
    page.insert_text((x, top + 0.95 * size), codes, fontname=font, fontsize=size, color=colour)
    return pymupdf.Rect(x, top, x + text_width(text, font, size), top + 1.2 * size)
