"""Puts the value of a form's field next to its label. A form draws all of its values last."""

from functools import reduce

from manualqa.layout.document.forms import Field, FieldKind
from manualqa.layout.geometry import centre_y, contains, gap_x, height, holds_centre, width
from manualqa.layout.source.lines import Line, Word
from manualqa.layout.source.marks import Mark
from manualqa.schemas.regions import Box

MAX_LABEL_GAP_POINTS = 250.0
BORDER_POINTS = 2.0
# Text this close after a field goes on with it, as a unit does, or is a check box's label.
AFTER_GAP_EMS = 1.2

_SIGNS = {FieldKind.TICKED: "✓", FieldKind.UNTICKED: "☐"}
_COLONS = (":", "：")


def place_values(lines: list[Line], marks: list[Mark], fields: list[Field]) -> tuple[list[Line], list[Mark]]:
    """The marks come back without the fields' own borders, shading and ticks."""
    marks = [mark for mark in marks if not any(_is_part_of(mark.box, field) for field in fields)]
    for field in sorted(fields):
        inside = [line for line in lines if holds_centre(field.box, line.box) and not line.turns]
        level = [
            line
            for line in lines
            if field.box[1] < centre_y(line.box) < field.box[3] and line not in inside and not line.turns
        ]
        before, after = _neighbours(field, level)
        label = before or after
        if label is None or (field.kind is FieldKind.TEXT and not inside):
            continue
        words = [Word(field.box, _SIGNS[field.kind], label.style)] if field.kind in _SIGNS else None
        value = Line(words or reduce(Line.joined, inside).words, label.order)
        if before and _is_table_cell(field, before, fields, marks):
            used, placed = [before], [before, value]
        else:
            used = [line for line in (before, after) if line]
            joined = reduce(Line.joined, [line for line in (before, value, after) if line])
            placed = [Line(joined.words, label.order)]
        kept = (line for line in lines if line is label or line not in (*inside, *used))
        lines = [new for line in kept for new in (placed if line is label else [line])]
    return lines, marks


def _neighbours(field: Field, level: list[Line]) -> tuple[Line | None, Line | None]:
    """The text before the field and after it that belongs to it."""
    box = field.box
    left = (line for line in level if line.box[0] < box[0] and gap_x(line.box, box) < MAX_LABEL_GAP_POINTS)
    before = max(left, key=lambda line: line.box[2], default=None)
    close = (line for line in level if abs(line.box[0] - box[2]) < AFTER_GAP_EMS * line.style.size)
    after = next((line for line in close if not line.text.endswith(_COLONS)), None)
    return before, after


def _is_part_of(mark: Box, field: Field) -> bool:
    is_border = width(mark) > width(field.box) / 2
    return contains(field.box, mark, BORDER_POINTS) and (is_border or field.kind is not FieldKind.TEXT)


def _is_table_cell(field: Field, label: Line, fields: list[Field], marks: list[Mark]) -> bool:
    """Whether a cell's side stands between label and value, or the row has several values for one label."""
    box = field.box
    is_walled_off = any(
        mark.box[1] < centre_y(box) < mark.box[3]
        and height(mark.box) >= height(box) - BORDER_POINTS
        and any(label.box[2] < x < box[0] + BORDER_POINTS for x in (mark.box[0], mark.box[2]))
        for mark in marks
    )
    in_row = [other for other in fields if other.box[1] < centre_y(box) < other.box[3]]
    has_own_label = label.text.endswith(_COLONS) or field.kind is not FieldKind.TEXT
    return is_walled_off or (len(in_row) > 1 and not has_own_label)
