"""The glyphs that a page paints, by font. MuPDF's text extraction reports only their characters."""

import ctypes
import math
import sys
from bisect import bisect
from collections.abc import Container, Iterator
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from manualqa.layout.source.marks import run_display_list

MAX_STEP_EMS = 0.8

# MuPDF's fz_text_item. Its wrapper takes a microsecond for each glyph, so the array is read whole.
_ITEM = np.dtype([("x", "f4"), ("y", "f4"), ("adv", "f4"), ("gid", "i4"), ("ucs", "i4"), ("cid", "i4")])
_KEY_BITS = 21
_KEY_MASK = (1 << _KEY_BITS) - 1
_KEY_WEIGHTS = np.array([1 << 2 * _KEY_BITS, 1 << _KEY_BITS, 1], np.int64)


class Glyph(NamedTuple):
    number: int  # in its font
    claim: str  # the character that the font maps it to
    code: int  # in the page's content


class PaintedFont:
    """Valid only while its display list lives."""

    def __init__(self, font: Any, flipped: bool, size: float) -> None:
        self.font, self.flipped, self._size = font, flipped, size
        self.spans: list[tuple[bytes, Any]] = []

    def glyph_keys(self) -> set[int]:
        """One number for each distinct glyph, which is quicker to compare than its parts."""
        items = self._items()
        # A ligature's further characters have no glyph, and its first would not look like its claim.
        if items["gid"].min() < 0:
            has_glyph = items["gid"] >= 0
            items = items[has_glyph & np.append(has_glyph[1:], True)]
        return set(_keys(items))

    def spells_words(self) -> bool:
        """Whether three of its glyphs ever stand side by side, which pictures seldom do."""
        items = self._items()
        steps = np.hypot(np.diff(items["x"]), np.diff(items["y"]))
        follows = (steps < MAX_STEP_EMS * self._size) & (items["ucs"][:-1] != 32) & (items["ucs"][1:] != 32)
        return bool((follows[:-1] & follows[1:]).any())

    def _items(self) -> NDArray[Any]:
        return np.frombuffer(b"".join([items for items, _ in self.spans]), _ITEM)

    def places(self, keys: Container[int]) -> Iterator[tuple[int, float, float]]:
        """Each use of these glyphs, with its origin on the page."""
        items = self._items()
        ends = list(accumulate(len(span) // _ITEM.itemsize for span, _ in self.spans))
        for index, key in enumerate(_keys(items)):
            if key in keys:
                x, y = items[index].tolist()[:2]
                a, b, c, d, e, f = self.spans[bisect(ends, index)][1]
                yield key, a * x + c * y + e, b * x + d * y + f


def _keys(items: NDArray[Any]) -> list[int]:
    """The three numbers of each glyph, packed into one."""
    keys: list[int] = ((items.view(np.int32).reshape(-1, 6)[:, 3:] & _KEY_MASK) @ _KEY_WEIGHTS).tolist()
    return keys


def claim_code(key: int) -> int:
    return key >> _KEY_BITS & _KEY_MASK


def with_claim(key: int, claim: str) -> int:
    """The same glyph, as if its font mapped it to this character."""
    return key & ~(_KEY_MASK << _KEY_BITS) | ord(claim) << _KEY_BITS


def glyph_of(key: int) -> Glyph:
    claim = claim_code(key)
    return Glyph(key >> 2 * _KEY_BITS, chr(claim) if claim <= sys.maxunicode else "\ufffd", key & _KEY_MASK)


def painted_fonts(display_list: pymupdf.DisplayList) -> list[PaintedFont]:
    _check_item_layout()
    device = _FontCollector()
    run_display_list(display_list, device, mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE))
    return [font for font in device.fonts.values() if font.spans]


class _FontCollector(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.use_virtual_fill_text()
        self.fonts: dict[int, PaintedFont] = {}

    def fill_text(self, _context: Any, text: Any, ctm: Any, *_: Any) -> None:
        matrix = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
        span = text.head
        while span is not None:
            font = span.font
            painted = self.fonts.get(address := int(font.this))
            if painted is None:
                # The page's y runs down and a font's runs up, so upright text has a negative determinant.
                flipped = _determinant(span.trm) * _determinant(ctm) > 0
                painted = self.fonts[address] = PaintedFont(font, flipped, math.hypot(span.trm.a, span.trm.b))
            if count := span.len:
                painted.spans.append((_item_bytes(span.items, count), matrix))
            span = span.next


def _determinant(matrix: Any) -> float:
    return float(matrix.a * matrix.d - matrix.b * matrix.c)


def _item_bytes(first: Any, count: int) -> bytes:
    return ctypes.string_at(int(first.this), count * _ITEM.itemsize)


@cache
def _check_item_layout() -> None:
    """Stop with a clear error if a later MuPDF lays its items out differently."""
    names = _ITEM.names or ()
    fields = {name for name, value in vars(mupdf.fz_text_item).items() if isinstance(value, property)}
    if fields - {"thisown"} == set(names):
        item = mupdf.fz_text_item()
        for value, name in enumerate(names):
            setattr(item, name, value)
        if np.frombuffer(_item_bytes(item, 1), _ITEM)[0].tolist() == tuple(range(len(names))):
            return
    raise ImportError(f"manualqa cannot read the glyphs of PyMuPDF {pymupdf.__version__}; install 2.2")
