"""The visible horizontal and vertical edges of a page: its rules, and the sides of its frames and fills."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from manualqa.layout.geometry import centre_x, centre_y, contains, height, merge_intervals, union, width
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark, Paint

SAME_LINE_POINTS = 2.0
# Rules are often drawn cell by cell, with a break at each gutter.
BREAK_POINTS = (6.0, 2.5)
MIN_EDGE_POINTS = 6.0
ABUTTING_POINTS = 0.3
UNDERLINE_EMS = 0.25


class Edge(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start <= position <= self.end


class Edges(NamedTuple):
    horizontal: list[Edge]
    vertical: list[Edge]
    fills: list[Mark]


def find_edges(straight: list[Mark], lines: list[Line]) -> Edges:
    horizontal, vertical = [], []
    fills = _merged_fills([mark for mark in straight if mark.paint is Paint.FILL])
    for mark in fills + [mark for mark in straight if mark.paint is not Paint.FILL]:
        x0, y0, x1, y1 = mark.box
        if mark.paint is not Paint.RULE:
            horizontal += [Edge(y0, x0, x1), Edge(y1, x0, x1)]
            vertical += [Edge(x0, y0, y1), Edge(x1, y0, y1)]
        elif width(mark.box) > height(mark.box):
            horizontal.append(Edge(centre_y(mark.box), x0, x1))
        else:
            vertical.append(Edge(centre_x(mark.box), y0, y1))
    rules = _without_underlines(_merged(horizontal, BREAK_POINTS[0]), lines)
    return Edges(rules, _merged(vertical, BREAK_POINTS[1]), fills)


def _merged_fills(fills: list[Mark]) -> list[Mark]:
    """Word processors shade a cell and then each line in it, which leaves seams that nobody sees."""
    merged: list[Mark] = []
    for fill in fills:
        for index in range(len(merged) - 1, max(-1, len(merged) - 5), -1):
            box = merged[index].box
            stacked = all(abs(box[side] - fill.box[side]) < 1 for side in (0, 2))
            if merged[index].colour == fill.colour and (
                contains(box, fill.box, 1) or (stacked and abs(fill.box[1] - box[3]) < ABUTTING_POINTS)
            ):
                merged[index] = fill._replace(box=union((box, fill.box)))
                break
        else:
            merged.append(fill)
    return merged


def _merged(edges: list[Edge], reach: float) -> list[Edge]:
    groups: list[list[Edge]] = []
    for edge in sorted(edges):
        if groups and edge.at - groups[-1][0].at <= SAME_LINE_POINTS:
            groups[-1].append(edge)
        else:
            groups.append([edge])
    return [
        Edge((group[0].at + group[-1].at) / 2, start, end)
        for group in groups
        for start, end in merge_intervals([(edge.start, edge.end) for edge in group], reach)
        if end - start >= MIN_EDGE_POINTS
    ]


def _without_underlines(edges: list[Edge], lines: list[Line]) -> list[Edge]:
    """The edges are sorted from top to bottom."""
    levels = [edge.at for edge in edges]
    underlines = set()
    for line in lines if edges else ():
        (left, top, right, _), size = line.box, line.style.size
        level = edges[bisect_right(levels, top) : bisect_left(levels, line.baseline + UNDERLINE_EMS * size)]
        for edge in level:
            if left - 1 < edge.start and edge.end < right + size / 2:
                underlines.add(edge)
    return [edge for edge in edges if edge not in underlines]
