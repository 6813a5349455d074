"""The ink of one glyph or small drawing, in a form that can be compared with others."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pymupdf import mupdf

PIXELS_PER_EM = 40
MAX_GLYPH_EMS = 8
GRID = 14
# The grid has a blank border, or else all solid shapes would have the same features.
BORDER_CELLS = 1.5
BLUR_CELLS = 0.8
INKED = 0.3

Ink = NDArray[np.float32]  # from 0 for paper to 1, row by row from the top

_REACH = MAX_GLYPH_EMS * PIXELS_PER_EM
_SCISSOR = mupdf.FzIrect(-_REACH, -_REACH, _REACH, _REACH)
_MATRICES = {
    flipped: mupdf.FzMatrix(PIXELS_PER_EM, 0, 0, PIXELS_PER_EM if flipped else -PIXELS_PER_EM, 0, 0)
    for flipped in (False, True)
}


class Shape(NamedTuple):
    ink: Ink  # cut to its bounds
    # A blurred copy on a square grid, of length 1. The dot product of two tells how alike they are.
    features: Ink
    # In ems above the baseline.
    top: float
    bottom: float

    @property
    def aspect(self) -> float:
        rows, columns = self.ink.shape
        return float(columns / rows)


def glyph_shape(font: mupdf.FzFont, glyph: int, flipped: bool = False) -> Shape | None:
    """None for a blank glyph. A flipped glyph is stored upside down, as some Type 3 fonts have it."""
    pixmap = mupdf.fz_render_glyph_pixmap(font, glyph, _MATRICES[flipped], _SCISSOR, 8)
    raw = pixmap.m_internal
    if not raw or not raw.w or not raw.h:
        return None
    samples = np.frombuffer(mupdf.fz_pixmap_samples_memoryview(pixmap), np.uint8)
    alpha = samples.reshape(raw.h, raw.w, raw.n)[:, :, -1]
    return shape_of(alpha * np.float32(1 / 255), baseline_row=-raw.y)


def shape_of(ink: Ink, baseline_row: int = 0) -> Shape | None:
    # Searching bytes is quicker than NumPy is on so few values.
    inked = ink > INKED
    rows, columns = np.logical_or.reduce(inked, 1).tobytes(), np.logical_or.reduce(inked, 0).tobytes()
    first, last = rows.find(1), rows.rfind(1) + 1
    if first < 0:
        return None
    ink = ink[first:last, columns.find(1) : columns.rfind(1) + 1]
    features = (_resampler(ink.shape[0]) @ ink @ _resampler(ink.shape[1]).T).ravel()
    features -= np.add.reduce(features) / features.size
    features /= math.sqrt(features @ features)
    return Shape(ink, features, (baseline_row - first) / PIXELS_PER_EM, (baseline_row - last) / PIXELS_PER_EM)


@lru_cache(maxsize=1024)
def _resampler(pixels: int) -> Ink:
    """The matrix that stretches this many pixels over the grid, and blurs them."""
    cells_per_pixel = (GRID - 2 * BORDER_CELLS) / pixels
    centres = BORDER_CELLS + (np.arange(pixels) + 0.5) * cells_per_pixel
    distances = np.arange(GRID)[:, None] + 0.5 - centres
    blur = max(BLUR_CELLS, cells_per_pixel / 2)
    return np.exp(-0.5 * (distances / blur) ** 2).astype(np.float32)
