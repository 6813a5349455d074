"""Fills a table's grid with text, merging the slots that no edge parts."""

from bisect import bisect
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from manualqa.layout.drafts import Cell, Row
from manualqa.layout.geometry import centre_x, centre_y, holds_centre
from manualqa.layout.segment.tables.cells import cell_of, look_of
from manualqa.layout.segment.tables.edges import Edge
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark

# Edges this close together are one.
SNAP_POINTS = 4.0

_Slot = tuple[int, int]  # row, column


class Divider(NamedTuple):
    x: float
    walls: list[Edge]  # none where only blank space divides


def index_between(bounds: list[float], position: float) -> int:
    return min(max(bisect(bounds, position) - 1, 0), len(bounds) - 2)


def grid_rows(
    xs: list[float],
    ys: list[float],
    rules: list[Edge],
    dividers: list[Divider],
    lines: list[Line],
    fills: list[Mark],
) -> list[Row]:
    owners = _owners(xs, ys, rules, dividers, lines)
    members: dict[_Slot, list[Line]] = {}
    for line in lines:
        slot = index_between(ys, centre_y(line.box)), index_between(xs, centre_x(line.box))
        members.setdefault(owners[slot], []).append(line)
    filled = {owner: cell_of(cell, range(0)) for owner, cell in members.items()}
    rows: list[Row] = []
    for row, (top, bottom) in enumerate(pairwise(ys)):
        cells, own, start = [], [], 0
        for owner, slots in groupby(owners[row, column] for column in range(len(xs) - 1)):
            columns = range(start, start := start + len(list(slots)))
            if owner in filled:
                cells.append(filled[owner]._replace(columns=columns, carried=owner[0] < row))
                own += [members[owner]] if owner[0] == row else []
        if rows and cells and _adds_only_a_remark(cells, rows[-1]):
            rows[-1] = _extended(rows[-1], bottom, [cell for cell in cells if not cell.carried])
        elif own:
            shading = next((f.colour for f in reversed(fills) if holds_centre(f.box, own[-1][0].box)), None)
            rows.append(Row((xs[0], top, xs[-1], bottom), tuple(cells), look_of(own, shading)))
    return rows


def _adds_only_a_remark(cells: list[Cell], above: Row) -> bool:
    """Where only the last column is divided, its parts are remarks on one and the same case."""
    is_same_case = len(cells) == len(above.cells) > 1 or cells[-1].carried
    return is_same_case and all(cell.carried for cell in cells[:-1])


def _extended(row: Row, bottom: float, remarks: list[Cell]) -> Row:
    parts = [row.cells[-1], *remarks]
    icons = tuple(icon for part in parts for icon in part.icons)
    last = parts[0]._replace(text=" ".join(part.text for part in parts), icons=icons)
    return replace(row, box=(*row.box[:3], bottom), cells=(*row.cells[:-1], last))


def _owners(
    xs: list[float], ys: list[float], rules: list[Edge], dividers: list[Divider], lines: list[Line]
) -> dict[_Slot, _Slot]:
    """For each slot of the grid, the top left slot of the cell that it is part of."""
    owners: dict[_Slot, _Slot] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        above = [rule for rule in rules if abs(rule.at - top) <= SNAP_POINTS]
        boxes = [line.box for line in lines if top < centre_y(line.box) <= bottom]
        for column, (left, right) in enumerate(pairwise(xs)):
            walls = dividers[column - 1].walls
            crossed = any(box[0] < left - 1 and box[2] > left + 1 for box in boxes)
            unwalled = bool(walls) and not any(wall.covers((top + bottom) / 2) for wall in walls)
            # A wall may be drawn in only some rows; text on both sides of its line still makes two cells.
            parted = any(xs[column - 1] < box[2] <= left for box in boxes) and any(
                left <= box[0] < right for box in boxes
            )
            if row and not any(rule.covers((left + right) / 2) for rule in above):
                owners[row, column] = owners[row - 1, column]
            elif column and (crossed or (unwalled and not parted)):
                owners[row, column] = owners[row, column - 1]
            else:
                owners[row, column] = row, column
    return owners
