"""Rows of solid shapes that stand where a line of the page's text would. Found by their boxes alone."""

from itertools import groupby
from typing import NamedTuple

from manualqa.layout.geometry import (
    centre_x,
    centre_y,
    contains,
    distance,
    gap_x,
    gap_y,
    grown,
    height,
    holds_centre,
    merge_intervals,
    touches,
    union,
    width,
)
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark, Paint
from manualqa.schemas.regions import Box

# The height of a line's ink.
LINE_POINTS = (4.0, 36.0)
LINE_EMS = (0.6, 1.4)
# Against that height: the length of about six letters, and the widest space between two words.
MIN_ASPECT = 3.0
SPACE_RATIO = 1.0
# How far other letters may reach above and below the first ones found.
OVERHANG_RATIO = 0.4
# How far the nearest line of the same column, or the rest of the same line, may be.
NEIGHBOUR_EMS = 2.0
MARGIN_EMS = 2.5
# Logos stand in this share of the page's top and foot.
RIM_SHARE = 0.07
# A page with more rows than this has them in its drawings.
MAX_RUNS = 150

# Letters such as l and I are plain rectangles, and so is the dot of an i.
_PLAIN_PAINTS = (Paint.FILL, Paint.RULE)


class Run(NamedTuple):
    box: Box
    marks: list[Mark]
    neighbour: Line  # a typed line of its column


def runs_among_text(lines: list[Line], marks: list[Mark], page: Box) -> list[Run]:
    starts = [
        (box, colour)
        for box, colour in _on_one_baseline(marks)
        if LINE_POINTS[0] <= height(box) <= width(box) / MIN_ASPECT
        and RIM_SHARE * page[3] < centre_y(box) < (1 - RIM_SHARE) * page[3]
        and contains(page, box)
    ]
    if not 0 < len(starts) <= MAX_RUNS:
        return []
    rows: dict[Box, list[Mark]] = {}
    for start, colour in starts:
        if not any(holds_centre(box, start) for box in rows) and (own := _whole_row(start, colour, marks)):
            rows[union(mark.box for mark in own)] = own
    boxes = [box for box in rows if not any(touches(line.box, _core(box)) for line in lines)]
    places = [(line.box, line) for line in lines if line.turns == 0 and any(map(str.isalpha, line.text))]
    runs: dict[Box, Run] = {}
    # The neighbour may be outlined too, so the search spreads from the runs that were found.
    while places:
        found = {box: line for box in boxes if box not in runs and (line := _neighbour(box, places))}
        runs |= {box: Run(box, rows[box], line) for box, line in found.items()}
        places = list(found.items())
    return sorted(runs.values(), key=lambda run: run.box[1])


def _on_one_baseline(marks: list[Mark]) -> list[tuple[Box, int]]:
    """A line may be one shape, or a shape for each word or letter. Each row comes with its colour."""
    shapes = sorted(
        (colour, round(box[3]), box)
        for box, paint, colour, _ in marks
        if paint is Paint.SHAPE and LINE_POINTS[0] / 2 <= box[3] - box[1] <= LINE_POINTS[1]
    )
    rows: list[tuple[Box, int]] = []
    for (colour, _), level in groupby(shapes, key=lambda shape: shape[:2]):
        row, *others = (box for _, _, box in level)
        for box in others:
            if gap_x(row, box) < SPACE_RATIO * max(height(row), height(box)):
                row = union((row, box))
            else:
                rows.append((row, colour))
                row = box
        rows.append((row, colour))
    return rows


def _whole_row(start: Box, colour: int, marks: list[Mark]) -> list[Mark]:
    """All the letters to its left and right, with their dots and tails.

    None if they touch anything but a background, as the parts of a drawing do.
    """
    tall = height(start)
    top, bottom = start[1] - OVERHANG_RATIO * tall, start[3] + OVERHANG_RATIO * tall
    level = [mark for mark in marks if mark.box[1] < start[3] and mark.box[3] > start[1]]
    letters = {
        mark
        for mark in level
        if mark.colour == colour
        and top < mark.box[1]
        and mark.box[3] < bottom
        and (mark.paint is Paint.SHAPE or (mark.paint in _PLAIN_PAINTS and width(mark.box) < 2 * tall))
    }
    stretches = merge_intervals([(mark.box[0], mark.box[2]) for mark in letters], SPACE_RATIO * tall)
    stretches = [(left, right) for left, right in stretches if left < start[2] and right > start[0]]
    own = [mark for mark in level if mark in letters and any(a <= mark.box[0] <= b for a, b in stretches)]
    if not own:
        return []
    box = union(mark.box for mark in own)
    others = (mark.box for mark in level if mark not in letters)
    return [] if any(touches(other, _core(box)) and not contains(other, box) for other in others) else own


def _core(box: Box) -> Box:
    """Without the rim, which the boxes of closely set lines overlap."""
    return grown(box, -height(box) / 3)


def _neighbour(box: Box, places: list[tuple[Box, Line]]) -> Line | None:
    """The line above comes first, since the run follows it in the order of writing."""
    near = [(place, line) for place, line in places if _continues(box, place, line.style.size)]
    return min(near, key=lambda pair: (pair[0][1] > box[3], distance(pair[0], box)))[1] if near else None


def _continues(box: Box, place: Box, size: float) -> bool:
    """Whether it is as tall as type of this size, and in the same column or the same line as `place`."""
    if gap_y(box, place) > NEIGHBOUR_EMS * size or not LINE_EMS[0] <= height(box) / size <= LINE_EMS[1]:
        return False
    if gap_y(box, place) < -height(box) / 2:
        return gap_x(box, place) < NEIGHBOUR_EMS * size
    is_centred = abs(centre_x(box) - centre_x(place)) < size
    return is_centred or abs(box[0] - place[0]) < MARGIN_EMS * size
