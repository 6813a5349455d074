"""Puts the value of a form's field next to its label. A form draws all of its values last."""

from manualqa.layout.geometry import centre_y, contains, height, holds_centre, width
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark
from manualqa.schemas.regions import Box

MAX_LABEL_GAP_POINTS = 250.0
BORDER_POINTS = 2.0
# Text this close after a field goes on with it, as a unit does.
UNIT_GAP_EMS = 1.0


def place_values(lines: list[Line], marks: list[Mark], fields: list[Box]) -> tuple[list[Line], list[Mark]]:
    """The marks come back without the fields' own borders and shading."""
    lines = list(lines)
    marks = [mark for mark in marks if not any(_is_border(mark.box, field) for field in fields)]
    for field in sorted(fields):
        values = [line for line in lines if holds_centre(field, line.box) and not line.turns]
        level = [
            line
            for line in lines
            if field[1] < centre_y(line.box) < field[3] and line not in values and not line.turns
        ]
        left = (line for line in level if field[0] - line.box[0] > 0 and _reaches(line, field))
        label = max(left, key=lambda line: line.box[2], default=None)
        if not values or not label:
            continue
        others = (other for other in fields if other != field and other[1] < centre_y(field) < other[3])
        is_table_row = _is_walled_off(label.box, field, marks) or (
            any(others) and not label.text.endswith((":", "："))
        )
        placed = [Line(value.words, label.order) for value in values]
        if is_table_row:
            placed.insert(0, label)
        else:
            units = [line for line in level if abs(line.box[0] - field[2]) < UNIT_GAP_EMS * line.style.size]
            units = [unit for unit in units if not unit.text.endswith((":", "："))]
            placed[0] = label.joined(placed[0])
            placed[-1] = placed[-1].joined(units[0]) if units else placed[-1]
            values += units[:1]
        lines = [new for line in lines if line not in values for new in (placed if line is label else [line])]
    return lines, marks


def _reaches(label: Line, field: Box) -> bool:
    return field[0] - label.box[2] < MAX_LABEL_GAP_POINTS


def _is_border(mark: Box, field: Box) -> bool:
    return contains(field, mark, BORDER_POINTS) and width(mark) > width(field) / 2


def _is_walled_off(label: Box, field: Box, marks: list[Mark]) -> bool:
    """Whether the side of a table's cell stands between the two."""
    return any(
        mark.box[1] < centre_y(field) < mark.box[3]
        and height(mark.box) >= height(field) - BORDER_POINTS
        and any(label[2] < x < field[0] + BORDER_POINTS for x in (mark.box[0], mark.box[2]))
        for mark in marks
    )
