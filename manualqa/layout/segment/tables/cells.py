"""What a table's cell says, and how its row looks."""

from manualqa.layout.drafts import ICON, Cell, RegionFeatures
from manualqa.layout.segment.joining import printed_rows
from manualqa.layout.sentences import join_lines
from manualqa.layout.source.lines import Line, icon_boxes


def cell_text(lines: list[Line]) -> str:
    if all(line.turns for line in lines):
        return join_lines([line.text for line in lines])
    return join_lines([" ".join(line.text for line in row) for row in printed_rows(lines)])


def cell_of(lines: list[Line], columns: range) -> Cell:
    text = cell_text(lines)
    if ICON not in text:
        return Cell(text, columns)
    return Cell(text, columns, icons=icon_boxes(line for row in printed_rows(lines) for line in row))


def look_of(cells: list[list[Line]], shading: int | None) -> RegionFeatures:
    """The plainest type in the row, since a bold first column does not make a header."""
    styles = [line.style for cell in cells for line in cell if line.text != ICON] or [cells[0][0].style]
    return RegionFeatures(
        round(styles[-1].size), min(style.weight for style in styles), styles[-1].colour, shading
    )
