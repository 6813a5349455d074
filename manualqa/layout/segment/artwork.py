"""Sorts a page's marks into the panels behind its text, its straight lines, and its drawings."""

from collections import defaultdict
from typing import NamedTuple

from manualqa.layout.geometry import area, cluster, contains, height, holds_centre, touches, union, width
from manualqa.layout.source.lines import LETTERING_RATIO, Line, body_size
from manualqa.layout.source.marks import Mark, Paint
from manualqa.schemas.regions import Box

# Printers' marks and edge tabs lie wholly within this share of the page's shorter side from an edge.
MARGIN_SHARE = 0.062
BACKGROUND_SHARE = 0.85
BORDER_SHARE = 0.4
SPANNING_SHARE = 0.6
SEAM_POINTS = 0.5
PANEL_PROSE_SHARE = 0.14
BANNER_HEIGHT_EMS = 3.4
BANNER_WIDTH_EMS = 9.0
MIN_PANEL_POINTS = (30.0, 7.0)
# Straight marks shorter than this are details of a drawing, not the rules or cells of a table.
DETAIL_POINTS = 14.0
DRAWING_REACH_POINTS = 1.5


class Drawing(NamedTuple):
    """Marks that touch each other."""

    box: Box
    marks: list[Mark]


class Artwork(NamedTuple):
    panels: list[Mark]
    # Rules, frames and fills: parts of tables, of figures, or of neither.
    straight: list[Mark]
    drawings: list[Drawing]


def sort_marks(marks: list[Mark], lines: list[Line], page_size: tuple[float, float]) -> Artwork:
    page_width, page_height = page_size
    margin = MARGIN_SHARE * min(page_size)
    lines = without_lettering(lines)
    panels, straight, free = [], [], []
    for mark in marks:
        x0, y0, x1, y1 = mark.box
        paint = mark.paint
        if x1 < margin or y1 < margin or x0 > page_width - margin or y0 > page_height - margin:
            continue
        if mark.is_white and paint in (Paint.FILL, Paint.SHAPE):
            continue
        if paint is not Paint.RULE and x1 - x0 > MIN_PANEL_POINTS[0] and y1 - y0 > MIN_PANEL_POINTS[1]:
            is_background = (x1 - x0) * (y1 - y0) > BACKGROUND_SHARE * page_width * page_height
            if is_background and (paint is not Paint.IMAGE or any(line.is_prose for line in lines)):
                continue
            if paint is Paint.STROKE and _is_border(mark.box, lines, marks, page_size):
                continue
            if is_panel(mark.box, lines):
                panels.append(mark)
                if paint is not Paint.IMAGE:
                    straight.append(mark)
                continue
        is_straight = paint in (Paint.RULE, Paint.FRAME, Paint.FILL)
        is_detail = max(x1 - x0, y1 - y0) < DETAIL_POINTS
        if is_straight and (paint is Paint.RULE or not is_detail):
            straight.append(mark)
        if not is_straight or is_detail:
            free.append(mark)
    groups = cluster([mark.box for mark in free], DRAWING_REACH_POINTS)
    drawings = [Drawing(box, [free[index] for index in members]) for box, members in groups]
    drawings = [drawing for drawing in drawings if _is_drawn(drawing) and not _is_seam(drawing, straight)]
    return Artwork(panels, straight, drawings)


def _is_border(box: Box, lines: list[Line], marks: list[Mark], page_size: tuple[float, float]) -> bool:
    """A line with round corners around a page's body. Text or a table fills it from side to side."""
    if area(box) < BORDER_SHARE * page_size[0] * page_size[1] or is_panel(box, lines):
        return False
    inside = [line for line in lines if contains(box, line.box)]
    spanning = [line.box for line in inside if line.is_prose]
    levels: dict[int, list[Box]] = defaultdict(list)
    for mark in marks:
        if mark.paint is Paint.RULE and contains(box, mark.box):
            levels[round(mark.box[1])].append(mark.box)
    rules = [
        union(level) for level in levels.values() if sum(map(width, level)) > SPANNING_SHARE * width(box)
    ]
    if len(rules) > 2 and sum(holds_centre(union(rules), line.box) for line in inside) > len(rules):
        return True
    return sum(width(other) > SPANNING_SHARE * width(box) for other in spanning) > 1


def _is_seam(drawing: Drawing, straight: list[Mark]) -> bool:
    """A cell's border in the colour of its shading. It has slanted ends, so it is no rectangle."""
    box = drawing.box
    if len(drawing.marks) > 2 or width(box) > height(box) / 2:
        return False
    return any(
        fill.paint is Paint.FILL
        and all(mark.colour == fill.colour for mark in drawing.marks)
        and touches(fill.box, box, SEAM_POINTS)
        and abs(height(fill.box) - height(box)) < 2 * width(box)
        for fill in straight
    )


def _is_drawn(drawing: Drawing) -> bool:
    """Dashes and slivers of cell shading are no drawing, though a small square may be a bullet."""
    solid = [mark for mark in drawing.marks if mark.paint is not Paint.RULE]
    if len(solid) == 1 and solid[0].paint is Paint.FILL:
        return 0.8 < width(drawing.box) / max(height(drawing.box), 0.1) < 1.25
    return bool(solid)


def without_lettering(lines: list[Line]) -> list[Line]:
    smallest = LETTERING_RATIO * body_size(lines)
    return [line for line in lines if line.style.size >= smallest]


def is_panel(box: Box, lines: list[Line]) -> bool:
    """Whether this is a setting for text, such as a note's box or a heading's bar, rather than a picture."""
    _, top, _, bottom = box
    level = [line for line in lines if line.box[3] > top and line.box[1] < bottom]
    inside = [
        line for line in level if holds_centre(box, line.box) and contains(box, line.box, line.style.size)
    ]
    if not inside:
        return False
    size = max(line.style.size for line in inside)
    if height(box) < BANNER_HEIGHT_EMS * size and width(box) > BANNER_WIDTH_EMS * size:
        return any(len(line.text) > len("10") for line in inside)
    return sum(area(line.box) for line in inside if line.is_prose) > PANEL_PROSE_SHARE * area(box)
