"""Ticks, crosses and dots that are drawn as strokes, fills or small images."""

import numpy as np
import pymupdf

from manualqa.layout.frames import Frame
from manualqa.layout.geometry import grown, height, width
from manualqa.layout.markers import COMPARISONS
from manualqa.layout.segment.artwork import Drawing
from manualqa.layout.source.glyphs.references import closest_of
from manualqa.layout.source.glyphs.shapes import shape_of
from manualqa.layout.source.glyphs.signs import TRIANGLES, recognise_sign
from manualqa.layout.source.visibility import MIN_INK_CONTRAST, Picture, greatest_channel

MAX_MARKS = 6
MAX_SIGN_POINTS = 26.0
MAX_ASPECT = 1.9
SIGN_PIXELS = 32
MARGIN_POINTS = 1.0
MIN_SCORE = 0.93


def drawn_sign(display_list: pymupdf.DisplayList, frame: Frame, drawing: Drawing) -> str | None:
    short, long = sorted((width(drawing.box), height(drawing.box)))
    if len(drawing.marks) > MAX_MARKS or long > min(MAX_SIGN_POINTS, MAX_ASPECT * short):
        return None
    box = frame.to_view(grown(drawing.box, MARGIN_POINTS))
    picture = Picture(display_list, box, with_text=False, scale=SIGN_PIXELS / long)
    pixels = np.rot90(picture.at(box), frame.turns).astype(np.float32)
    if not pixels.size:
        return None
    # Three corners at least show the paper or the cell's shading.
    corners = np.sort(pixels[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0)
    contrast = greatest_channel(np.abs(pixels - corners[2]))
    shape = shape_of(contrast / contrast.max()) if contrast.max() >= MIN_INK_CONTRAST else None
    if shape is None:
        return None
    if sign := recognise_sign(shape):
        return None if sign in TRIANGLES else sign  # drawn ones are arrowheads
    sign, score = closest_of(shape, "+±" + "".join(COMPARISONS))
    return sign if score >= MIN_SCORE else None
