"""Cutting boxes out of a page, so that the pixels depend only on what is in the box."""

import hashlib
import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from manualqa.layout.crops import PageRenderer, grey_if_colourless, unsmoothed
from manualqa.layout.geometry import height, width
from manualqa.layout.limits import MAX_CROP_PIXELS
from manualqa.schemas.regions import Area

TEXT_PIXELS_PER_POINT = 2.0
# A help centre's column is about 700 CSS pixels wide, and screens have two pixels for each.
FIGURE_WIDTH_PIXELS = 1400
MAX_FIGURE_PIXELS_PER_POINT = 7.0
# Markdown cannot give an image a size, so an icon is drawn about as high as a line of text is shown.
ICON_HEIGHT_PIXELS = 24
# A lower icon, such as a dash, is enlarged only as much as one of this height.
MIN_ICON_POINTS = 8.0
HASHED_PIXELS_PER_POINT = 2.0
HASHED_ICON_PIXELS_PER_POINT = 4.0
# Scales come in steps, so that a tiny difference in a box's size does not change every pixel.
SCALE_STEPS_PER_DOUBLING = 8
BORDER_POINTS = 3.0
# A box is only an estimate. Its edge moves this far out, or else in, to reach blank paper.
OUTWARD_POINTS = 3.0
INWARD_POINTS = 1.5
# Half of a table's rule lies outside the box of its row.
RULE_POINTS = 0.5
# Out of 255: the most that the pixels of a blank line differ.
BLANK_CONTRAST = 24

_WHITE = (255, 255, 255)


class Kind(Enum):
    TEXT = auto()
    ROWS = auto()
    FIGURE = auto()
    ICON = auto()


class Crop(NamedTuple):
    kind: Kind
    # Shown one above the other, such as a table's header and one of its rows.
    areas: tuple[Area, ...]


def cut_out(crop: Crop, renderer_of: Callable[[int], PageRenderer]) -> Image.Image:
    """In one grey channel, unless it has colour."""
    scale = _scale(crop)
    picture = _drawn(crop, renderer_of, scale)
    if crop.kind is not Kind.ICON:
        # The border is painted on, because the page's own would show a part of the neighbours.
        colour = _commonest_colour(picture) if crop.kind is Kind.TEXT else _WHITE
        picture = ImageOps.expand(picture, round(BORDER_POINTS * scale), colour)
    return grey_if_colourless(picture)


def pixel_hash(crop: Crop, renderer_of: Callable[[int], PageRenderer]) -> str:
    """The same wherever the same print stands, on any page of any PDF.

    It is taken from a drawing without smoothed edges. Smoothing would show even the rounding errors
    of a figure's coordinates, which change whenever the figure moves.
    """
    scale = (
        HASHED_ICON_PIXELS_PER_POINT if crop.kind is Kind.ICON else min(_scale(crop), HASHED_PIXELS_PER_POINT)
    )
    with unsmoothed():
        picture = _drawn(crop, renderer_of, scale)
    digest = hashlib.sha256(f"{crop.kind.name} {picture.size}".encode())
    digest.update(picture.tobytes())
    return digest.hexdigest()[:32]


def _drawn(crop: Crop, renderer_of: Callable[[int], PageRenderer], scale: float) -> Image.Image:
    parts = [_cut(renderer_of(area.page), area, scale, crop.kind) for area in crop.areas]
    return parts[0] if len(parts) == 1 else _stacked(parts)


def _scale(crop: Crop) -> float:
    """In pixels to the point."""
    across = max(round(max(width(area.box) for area in crop.areas), 1), 1)
    down = max(round(sum(height(area.box) for area in crop.areas), 1), 1)
    wanted = TEXT_PIXELS_PER_POINT
    if crop.kind is Kind.FIGURE:
        wanted = min(max(FIGURE_WIDTH_PIXELS / across, wanted), MAX_FIGURE_PIXELS_PER_POINT)
    elif crop.kind is Kind.ICON:
        wanted = max(ICON_HEIGHT_PIXELS / max(down, MIN_ICON_POINTS), wanted)
    room = 2 * (OUTWARD_POINTS + BORDER_POINTS + 1) * len(crop.areas)
    limit = math.sqrt(MAX_CROP_PIXELS / ((across + room) * (down + room)))
    steps = min(
        math.ceil(SCALE_STEPS_PER_DOUBLING * math.log2(wanted)),
        math.floor(SCALE_STEPS_PER_DOUBLING * math.log2(limit)),
    )
    return float(2 ** (steps / SCALE_STEPS_PER_DOUBLING))


def _cut(renderer: PageRenderer, area: Area, scale: float, kind: Kind) -> Image.Image:
    picture, (left, top, right, bottom) = renderer.surroundings(area.box, scale, OUTWARD_POINTS)
    grey = np.asarray(picture.convert("L"))
    # Lines are judged a little beyond the box, or else a frame around it would count as blank.
    beyond = math.ceil(scale)
    rows = grey[:, max(left - beyond, 0) : right + beyond]
    columns = grey[max(top - beyond, 0) : bottom + beyond].T
    spare = math.ceil(RULE_POINTS * scale) if kind is Kind.ROWS else 0
    top, bottom = _blank_edges(rows, top, bottom, scale, spare)
    if kind is Kind.ROWS:
        # A header and its row must keep their columns in line.
        left, right = max(left - beyond, 0), min(right + beyond, picture.width)
    else:
        left, right = _blank_edges(columns, left, right, scale, spare)
    return picture.crop((left, top, right, bottom))


def _blank_edges(
    lines: NDArray[np.uint8], start: int, stop: int, scale: float, spare: int
) -> tuple[int, int]:
    """`start` and `stop`, each moved to the nearest blank line, or else `spare` lines outwards."""
    inward = min(round(INWARD_POINTS * scale), (stop - start) // 4)
    offsets = [*range(int(OUTWARD_POINTS * scale)), *range(-1, -inward - 1, -1)]

    def is_blank(line: int) -> bool:
        return not 0 <= line < len(lines) or int(np.ptp(lines[line])) <= BLANK_CONTRAST

    before = next((offset for offset in offsets if is_blank(start - 1 - offset)), spare)
    after = next((offset for offset in offsets if is_blank(stop + offset)), spare)
    return max(start - before, 0), min(stop + after, len(lines))


def _stacked(parts: Sequence[Image.Image]) -> Image.Image:
    picture = Image.new("RGB", (max(p.width for p in parts), sum(p.height for p in parts)), _WHITE)
    top = 0
    for part in parts:
        picture.paste(part, (0, top))
        top += part.height
    return picture


def _commonest_colour(picture: Image.Image) -> tuple[int, ...]:
    sample = picture.resize((32, 8), Image.Resampling.NEAREST)
    colours, counts = np.unique(np.asarray(sample).reshape(-1, 3), axis=0, return_counts=True)
    return tuple(colours[counts.argmax()].tolist())
