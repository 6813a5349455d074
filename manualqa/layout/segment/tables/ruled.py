"""Finds tables by their horizontal edges: a stack of equally long ones, with columns of text between them."""

from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from manualqa.layout.drafts import ICON, UNKNOWN_FONT, Table
from manualqa.layout.geometry import (
    area,
    centre_y,
    contains,
    gutters,
    height,
    holds_centre,
    intersection,
    touches,
)
from manualqa.layout.markers import CELL_SIGNS
from manualqa.layout.segment.artwork import Drawing
from manualqa.layout.segment.joining import is_bare_marker, join_running_text, printed_rows
from manualqa.layout.segment.tables.edges import Edge, Edges
from manualqa.layout.segment.tables.grid import read_grid
from manualqa.layout.segment.tables.spanning_cells import SNAP_POINTS
from manualqa.layout.source.lines import Line, Word, body_size
from manualqa.schemas.regions import Box

MIN_TABLE_POINTS = 60.0
MIN_GUTTER_POINTS = 5.0
HAIRLINE_BAND_POINTS = 7.0
HEADING_SIZE_RATIO = 1.2
MAX_SPANNING_LINES = 3
# Two columns that each have this many lines of prose between the same two rules are the page's columns.
PAGE_COLUMN_LINES = 10
OPEN_ROW_EMS = 1.6
CELL_ICON_POINTS = 45.0
MAX_PICTURE_SHARE = 0.4
# A scanned drawing falls into fragments, which cover less than it does.
MAX_SCANNED_PICTURE_SHARE = 0.1
# Smaller type is the lettering on a drawn keypad or connector panel.
MIN_TYPE_POINTS = 4.2


class _Kind(Enum):
    COLUMNS = auto()
    SPANNING = auto()  # one cell, which is a row only if it has rows around it
    OUTSIDE = auto()


class _Band(NamedTuple):
    box: Box
    kind: _Kind
    lines: list[Line]
    walled: bool  # by any vertical edge
    divided: bool  # by a vertical edge inside it


def find_ruled_tables(
    lines: list[Line], edges: Edges, drawings: list[Drawing]
) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are in none."""
    tables: list[Table] = []
    for stack in _stacks(edges.horizontal):
        left, right = min(edge.start for edge in stack), max(edge.end for edge in stack)
        walls = [edge for edge in edges.vertical if left - SNAP_POINTS < edge.at < right + SNAP_POINTS]
        levels = _levels(stack, walls)
        boxes = [(left, top, right, bottom) for top, bottom in pairwise(levels)]
        bands = [_band(box, lines, walls, drawings) for box in boxes]
        for run in _runs(bands):
            box = _with_open_rows(run, lines)
            if any(touches(table.box, box, -SNAP_POINTS) for table in tables):
                continue
            inside = [line for line in lines if holds_centre(box, line.box)]
            pictures = [drawing.box for drawing in drawings if holds_centre(box, drawing.box)]
            pictured = sum(area(intersection(box, drawing.box)) for drawing in drawings)
            is_scan = all(line.style.font == UNKNOWN_FONT for line in inside)
            share = MAX_SCANNED_PICTURE_SHARE if is_scan else MAX_PICTURE_SHARE
            if pictured > share * area(box) or body_size(inside) < MIN_TYPE_POINTS or not inside:
                continue
            icons = [_icon_line(picture, inside) for picture in pictures if _is_icon(picture, inside)]
            if table := read_grid(box, inside + icons, edges):
                tables.append(table)
                lines = [line for line in lines if not holds_centre(box, line.box)]
    return tables, lines


def _stacks(horizontal: list[Edge]) -> list[list[Edge]]:
    stacks: list[list[Edge]] = []
    for edge in horizontal:
        if edge.end - edge.start >= MIN_TABLE_POINTS:
            for stack in stacks:
                if max(abs(stack[0].start - edge.start), abs(stack[0].end - edge.end)) <= SNAP_POINTS:
                    stack.append(edge)
                    break
            else:
                stacks.append([edge])
    # Widest first, since the rules that stop at a spanning cell form a narrower stack of their own.
    return sorted(
        (stack for stack in stacks if len(stack) > 1), key=lambda stack: stack[0].start - stack[0].end
    )


def _levels(stack: list[Edge], walls: list[Edge]) -> list[float]:
    """A row that a page break cut, or whose corner cell is blank, has walls but no full rule."""
    levels = [edge.at for edge in stack]
    above = sorted(wall.start for wall in walls if wall.start < levels[0] - HAIRLINE_BAND_POINTS < wall.end)
    below = sorted(wall.end for wall in walls if wall.start < levels[-1] + HAIRLINE_BAND_POINTS < wall.end)
    return above[1:2] + levels + below[-2:-1]


def _band(box: Box, lines: list[Line], walls: list[Edge], drawings: list[Drawing]) -> _Band:
    left, top, right, bottom = box
    crossing = [
        wall.at for wall in walls if wall.start < top + SNAP_POINTS and wall.end > bottom - SNAP_POINTS
    ]
    inner = [x for x in crossing if left + 2 * SNAP_POINTS < x < right - 2 * SNAP_POINTS]
    walled = len(inner) < len(crossing)
    inside = [
        line
        for line in lines
        if line.box[0] < right and line.box[2] > left and top < centre_y(line.box) <= bottom
    ]
    icons = [drawing.box for drawing in drawings if contains(box, drawing.box, 1)]
    if any(line.box[0] < left - 2 * SNAP_POINTS or line.box[2] > right + 2 * SNAP_POINTS for line in inside):
        kind = _Kind.OUTSIDE
    elif not inside:
        kind = _Kind.SPANNING if crossing or height(box) < HAIRLINE_BAND_POINTS else _Kind.OUTSIDE
    else:
        cells = inside if inner else [line for line in inside if not _opens_list_entry(line)]
        gaps = inner or [x for x, _ in gutters([line.box for line in cells] + icons, MIN_GUTTER_POINTS)]
        prose = [line.box[0] for line in inside if line.is_prose]
        sides = (min(sum(start < x for start in prose), sum(start > x for start in prose)) for x in gaps)
        if max(sides, default=0) >= PAGE_COLUMN_LINES and len(inner) < 2:
            kind = _Kind.OUTSIDE
        elif gaps:
            kind = _Kind.COLUMNS
        else:
            kind = _Kind.SPANNING if walled or len(inside) <= MAX_SPANNING_LINES else _Kind.OUTSIDE
    return _Band(box, kind, inside, bool(crossing), bool(inner))


def _opens_list_entry(line: Line) -> bool:
    return is_bare_marker(line.text) and not line.text[-1].isdigit() and line.text not in CELL_SIGNS


def _runs(bands: list[_Band]) -> list[list[_Band]]:
    sizes = sorted(line.style.size for band in bands if band.kind is _Kind.COLUMNS for line in band.lines)
    if not sizes:
        return []
    heading_size = HEADING_SIZE_RATIO * sizes[len(sizes) // 2]
    runs: list[list[_Band]] = [[]]
    for band in bands:
        after_walls = bool(runs[-1]) and runs[-1][-1].walled and band.kind is _Kind.SPANNING and band.lines
        has_heading = any(line.style.size > heading_size for line in band.lines)
        if band.kind is _Kind.OUTSIDE or (not band.walled and (after_walls or has_heading)):
            runs.append([])
        else:
            runs[-1].append(band)
    return [trimmed for run in runs if (trimmed := _trimmed(run))]


def _trimmed(run: list[_Band]) -> list[_Band]:
    def is_row(band: _Band) -> bool:
        return band.kind is _Kind.COLUMNS or (band.walled and 0 < len(band.lines) <= MAX_SPANNING_LINES)

    rows = [index for index, band in enumerate(run) if is_row(band)]
    split = [band for band in run if band.kind is _Kind.COLUMNS]
    if not split or (len(split) == 1 and not split[0].divided):
        return []
    return run[rows[0] : rows[-1] + 1]


def _with_open_rows(run: list[_Band], lines: list[Line]) -> Box:
    """Without walls, the header may stand above the first rule and the last row below the last one."""
    left, top, right, bottom = run[0].box[0], run[0].box[1], run[0].box[2], run[-1].box[3]
    if run[0].walled and run[-1].walled:
        return left, top, right, bottom
    gaps = gutters(
        [line.box for band in run if band.kind is _Kind.COLUMNS for line in band.lines], MIN_GUTTER_POINTS
    )
    column = [line for line in lines if left < line.box[2] and line.box[0] < right]
    above = printed_rows([line for line in column if centre_y(line.box) < top])[::-1]
    below = printed_rows([line for line in column if centre_y(line.box) > bottom])
    for rows, limit in ((above[:1], top), (below, bottom)):
        taken: list[Line] = []
        for row in rows:
            near = (
                min(abs(row[0].box[1] - limit), abs(row[0].box[3] - limit)) < OPEN_ROW_EMS * row[0].style.size
            )
            crosses = any(line.box[0] < start and line.box[2] > end for line in row for start, end in gaps)
            if crosses or not near or not gaps or not (taken or len(join_running_text(row)) > 1):
                break
            taken, limit = taken + row, row[0].box[3] - row[0].style.size * (OPEN_ROW_EMS - 1)
        top = min([top, *(line.box[1] for line in taken)])
        bottom = max([bottom, *(line.box[3] for line in taken)])
    return left, top, right, bottom


def _is_icon(box: Box, lines: list[Line]) -> bool:
    return SNAP_POINTS < height(box) < CELL_ICON_POINTS and not any(
        holds_centre(box, line.box) for line in lines
    )


def _icon_line(box: Box, lines: list[Line]) -> Line:
    return Line([Word(box, ICON, lines[-1].style)], lines[-1].order)
