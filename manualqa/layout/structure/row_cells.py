"""What a region keeps besides its text, so that it can be printed: a row's cells, and where the icons are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from manualqa.layout import drafts
from manualqa.layout.drafts import ICON, Row
from manualqa.layout.frames import Frame
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import GROUP_COLUMN, Area, Cell


def on_page(row: Row, page: int) -> Row:
    return replace(row, cells=tuple(cell._replace(page=page) if cell.icons else cell for cell in row.cells))


def icons_of(cells: Iterable[drafts.Cell]) -> tuple[Area, ...]:
    return tuple(Area(cell.page, box) for cell in cells for box in cell.icons)


def row_cells(
    cells: Sequence[drafts.Cell], names: Sequence[str], header: Sequence[drafts.Cell], group: str
) -> tuple[Cell, ...]:
    """None for a row that is one cell across the table, which is printed as a paragraph."""
    if len(cells[0].columns) == len(names):
        return ()
    found = [Cell(GROUP_COLUMN, "", group)] if group else []
    for cell in cells:
        # Its text is repeated only under columns that have names of their own.
        named = {names[column]: column for column in reversed(cell.columns) if names[column]}
        for column in sorted(named.values()) or cell.columns[:1]:
            above = [name for name in header if name.icons and column in name.columns and not name.carried]
            found.append(Cell(column, names[column], cell.text, icons_of([*above, cell]), cell.carried))
    return tuple(found)


def viewed_icons(entry: Entry, frames: Mapping[int, Frame]) -> tuple[Area, ...]:
    icons = [Area(entry.page, box) for box in entry.paragraph.icons] if entry.paragraph else entry.icons
    return _viewed(icons, entry.text, frames)


def viewed_cells(entry: Entry, frames: Mapping[int, Frame]) -> tuple[Cell, ...]:
    """None if a later stage has changed the text, since they would no longer say the same."""
    if not all(cell.text in entry.text for cell in entry.cells):
        return ()
    return tuple(
        cell._replace(icons=_viewed(cell.icons, cell.header + cell.text, frames)) for cell in entry.cells
    )


def _viewed(icons: Sequence[Area], text: str, frames: Mapping[int, Frame]) -> tuple[Area, ...]:
    """None unless there is one for each `[icon]`, or else a wrong one might be shown."""
    if not icons or len(icons) != text.count(ICON):
        return ()
    return tuple(Area(page, frames[page].to_view(box)) for page, box in icons)
