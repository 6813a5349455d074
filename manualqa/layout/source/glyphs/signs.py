"""Recognises ticks, crosses, dots, boxes and ringed numbers by their geometry."""

import string
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from manualqa.layout.markers import CROSS, TICK, circled
from manualqa.layout.source.glyphs.references import closest_of
from manualqa.layout.source.glyphs.shapes import GRID, INKED, Ink, Shape, shape_of

DOT, RING, SQUARE, BOX, CROSSED_BOX = "●", "○", "■", "□", "☒"
TRIANGLES = "▲►▼◄"
WARNING_SIGN, INCH = "⚠", "″"
MIN_PIXELS = 5
MIN_RINGED_SCORE = 0.8
MIN_CROSS_SCORE = 0.85
MIN_TRIANGLE_SCORE = 0.98
MIN_SYMMETRY = 0.97
SECTORS = 16
RADIAL_BANDS = 12

_RINGED = string.digits + string.ascii_uppercase + "i!?+"


def recognise_sign(shape: Shape) -> str | None:
    if min(shape.ink.shape) < MIN_PIXELS or not 0.55 < shape.aspect < 1.9:
        return None
    return _framed_sign(shape) or _tick_or_cross(shape) or _triangle(shape)


def is_hazard_triangle(shape: Shape) -> bool:
    """A triangle with something in it. An A is open at its foot, and a delta is empty."""
    rows, columns = shape.ink.shape
    if not 0.9 < shape.aspect < 1.4 or rows < 2 * MIN_PIXELS or shape.ink[-2].mean() < 0.7:
        return False
    inked = shape.ink > INKED
    spans = 1 - (inked.argmax(1) + inked[:, ::-1].argmax(1)) / columns
    is_triangle = np.abs(spans - np.linspace(0.05, 1.05, rows)).mean() < 0.08
    return bool(is_triangle and _runs(inked.T).max() > 2)


def is_symmetric(shape: Shape) -> bool:
    return float(shape.features @ shape.features.reshape(GRID, GRID)[:, ::-1].ravel()) > MIN_SYMMETRY


def is_inch_sign(shape: Shape) -> bool:
    """Two short strokes side by side, high above the baseline."""
    inked = shape.ink > INKED
    is_placed = shape.bottom > 0.3 and 0.15 < shape.top - shape.bottom < 0.45 and shape.aspect < 1.6
    return bool(is_placed and (_runs(inked) == 2).mean() > 0.8 and not (_runs(inked) > 2).any())


def _tick_or_cross(shape: Shape) -> str | None:
    inked = shape.ink > INKED
    if _is_tick(inked):
        return TICK
    if shape.aspect > 1.4 or not _is_forked(inked):
        return None
    # A cross that looks handwritten leans, so it is off the diagonals.
    return CROSS if _is_on_diagonals(inked) or closest_of(shape, "✗✘").score >= MIN_CROSS_SCORE else None


def _triangle(shape: Shape) -> str | None:
    if not 0.45 < shape.ink.mean() < 0.58:
        return None
    for turns, triangle in enumerate(TRIANGLES):
        turned = shape_of(np.rot90(shape.ink, turns))
        if turned and closest_of(turned, "▲").score >= MIN_TRIANGLE_SCORE:
            return triangle
    return None


def _runs(inked: NDArray[np.bool_]) -> NDArray[np.int_]:
    """How many separate strokes each row crosses."""
    counts: NDArray[np.int_] = (inked[:, 1:] & ~inked[:, :-1]).sum(1) + inked[:, 0]
    return counts


def _is_tick(inked: NDArray[np.bool_]) -> bool:
    """One stroke that falls from half height to a point left of the middle, then rises to the top right."""
    rows, columns = inked.shape
    if inked.mean() > 0.55 or not inked.any(0).all() or (_runs(inked.T) > 1).mean() > 0.15:
        return False
    tops, bottoms = inked.argmax(0) / rows, 1 - inked[::-1].argmax(0) / rows
    point = int(np.flatnonzero(bottoms == bottoms.max()).mean())
    if not 0.1 < point / columns < 0.5:
        return False
    left_top, halfway = tops[:point].min(), (point + columns) // 2
    has_notch = tops[point // 2 : halfway].max() > left_top + 0.06
    rises_evenly = 0.2 < (tops[halfway] + bottoms[halfway]) / 2 < 0.7 and bottoms[-1] < 0.4
    return bool(left_top > 0.2 and bottoms[0] < 0.93 and has_notch and rises_evenly)


def _is_forked(inked: NDArray[np.bool_]) -> bool:
    """Whether it has two arms at each side, which meet in the middle."""
    for strokes in (_runs(inked), _runs(inked.T)):
        part = max(1, 2 * len(strokes) // 5)
        has_arms = (strokes[:part] == 2).any() and (strokes[-part:] == 2).any()
        if not has_arms or not (strokes[part - 1 : -part + 1 or None] == 1).any():
            return False
        if not strokes.all() or (strokes > 2).mean() > 0.1:
            return False
    return True


def _is_on_diagonals(inked: NDArray[np.bool_]) -> bool:
    y, x = _coordinates(*inked.shape)
    if inked.mean() > 0.75 or inked[np.abs(np.abs(x) - np.abs(y)) > 0.75].sum() > 0.02 * inked.size:
        return False
    corners = [inked[(x * across > 0.45) & (y * down > 0.45)] for across in (-1, 1) for down in (-1, 1)]
    return bool(min(corner.mean() for corner in corners) >= 0.1 and inked[np.hypot(x, y) < 0.25].any())


@lru_cache(maxsize=256)
def _coordinates(rows: int, columns: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each pixel's y and x, from -1 to 1."""
    y, x = np.indices((rows, columns)) + 0.5
    return 2 * y / rows - 1, 2 * x / columns - 1


@lru_cache(maxsize=256)
def _polar_coordinates(
    rows: int, columns: int
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.int_]]:
    """Each pixel's radius in a circle, its radius in a square with slightly round corners, and its sector."""
    y, x = _coordinates(rows, columns)
    sectors = ((np.arctan2(y, x) / np.pi + 1) * SECTORS / 2).astype(int) % SECTORS
    return np.hypot(x, y), (x**10 + y**10) ** 0.1, sectors


def _framed_sign(shape: Shape) -> str | None:
    """A circle or a square, outlined or solid, with whatever stands in it."""
    rows, columns = shape.ink.shape
    across, down = shape.ink[rows // 2], shape.ink[:, columns // 2]
    if min(end.max() for line in (across, down) for end in (line[:3], line[-3:])) < INKED:
        return None
    _, x = _coordinates(rows, columns)
    round_radius, square_radius, sectors = _polar_coordinates(rows, columns)
    is_round = shape.ink[round_radius > 1.12].sum() < 0.005 * shape.ink.size
    radius = round_radius if is_round else square_radius
    rim = (shape.ink > INKED) & (radius > 0.8) & (radius < 1.1)
    if not np.bincount(sectors[rim], minlength=SECTORS).all():
        return None
    # Two wide digits take much of a solid frame's ink, but never that above and below them.
    is_solid = shape.ink[(radius > 0.7) & (radius < 0.85) & (np.abs(x) < 0.5)].mean() > 0.6
    inside = _inside(1 - shape.ink if is_solid else shape.ink, radius)
    if inside is None:
        if not 0.85 < shape.aspect < 1.18:
            return None
        return (DOT if is_solid else RING) if is_round else (SQUARE if is_solid else BOX)
    if inside.ink.shape[0] < max(MIN_PIXELS, 0.3 * shape.ink.shape[0]):
        return None
    if is_solid and inside.aspect > 0.45 and _is_blob(inside.ink > INKED):
        # The hole of a thick ring, or of a bold O.
        return RING if is_round and 0.85 < inside.aspect < 1.18 else None
    if sign := _tick_or_cross(inside):
        # A cross in a box may mean "chosen" as well as "no", so it stays what it is.
        return CROSSED_BOX if sign == CROSS and not is_round and not is_solid else sign
    return _ringed(inside)


def _is_blob(inked: NDArray[np.bool_]) -> bool:
    return bool(
        inked.mean() > 0.6 and (_runs(inked) == 1).mean() > 0.9 and (_runs(inked.T) == 1).mean() > 0.9
    )


def _inside(ink: Ink, radius: NDArray[np.float64]) -> Shape | None:
    """What is left when the frame is peeled off, band by band."""
    bands = (radius * RADIAL_BANDS).astype(int).ravel()
    cover = np.bincount(bands, ink.ravel()) / np.maximum(np.bincount(bands), 1)
    outer = np.arange(RADIAL_BANDS // 2, RADIAL_BANDS - 1)
    clearest = outer[::-1][cover[outer][::-1].argmin()]
    inner = np.where(radius < (clearest + 0.5) / RADIAL_BANDS, ink, 0).astype(np.float32)
    return shape_of(inner) if (inner > 0.5).mean() > 0.01 else None


def _ringed(inside: Shape) -> str | None:
    token, score = closest_of(inside, _RINGED)
    columns = inside.ink.sum(0)
    start = len(columns) // 4
    cut = start + int(columns[start : len(columns) - start].argmin())
    if columns[cut] < INKED or inside.aspect > 0.9:
        halves = shape_of(inside.ink[:, :cut]), shape_of(inside.ink[:, cut:])
        digits = [closest_of(half, string.digits) for half in halves if half]
        pair = "".join(digit.character for digit in digits), min(digit.score for digit in digits)
        token, score = pair if columns[cut] < INKED or pair[1] > score else (token, score)
    if score < MIN_RINGED_SCORE or token in "iIO" or token[0] == "0":
        return None
    return circled(token) if circled(token) != token else None
