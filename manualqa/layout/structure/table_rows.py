"""Turns each row of a table into text that can be understood without the rest of the table."""

import re
from dataclasses import dataclass, field

from manualqa.layout.drafts import ICON, Cell, Row, Table, colours_differ
from manualqa.layout.geometry import union, width
from manualqa.layout.sentences import comparable, ends_sentence, has_letters
from manualqa.layout.structure.entries import Entry
from manualqa.layout.structure.row_cells import icons_of, on_page, row_cells
from manualqa.schemas.regions import Box, Role
from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import count_words

MAX_HEADER_WORDS = 9
MAX_HEADER_ROWS = 3
MAX_GROUP_WORDS = 8
SAME_WIDTH_RATIO = 1.15
# Zebra stripes repeat the first row's look; a header's look is rare.
MAX_LOOKALIKE_SHARE = 0.25

_COLUMN_NAME = re.compile(cue_in_any_language("layout.column_name"), re.IGNORECASE)


@dataclass(slots=True)
class Heads:
    """What a table's rows inherit, and what its continuation on the next page inherits too."""

    table: Table
    names: list[str]
    group: str = ""
    last_cells: tuple[Cell, ...] = field(default=())
    # The cells that the names were made of.
    header: tuple[Cell, ...] = ()


def table_entries(table: Table, page: int, previous: Heads | None) -> tuple[list[Entry], Heads, bool]:
    """The rows, their heads, and whether this continues `previous`, the table right before it."""
    title, rows = _split_title([on_page(row, page) for row in table.rows])
    may_continue = previous is not None and _same_shape(previous.table, table)
    count = _header_rows(rows, table.columns, guess=not may_continue)
    names = _column_names(rows[:count], table.columns)
    continues = may_continue and previous is not None and (not count or _same_names(names, previous.names))
    heads = Heads(table, names, header=tuple(cell for row in rows[:count] for cell in row.cells))
    if continues and previous:
        heads = Heads(table, previous.names, previous.group, previous.last_cells, previous.header)
    entries = []
    if count:
        header = [*title, *rows[:count]]
        text = " | ".join(cell.text for row in header for cell in row.cells if not cell.carried)
        entries.append(Entry(page, union(row.box for row in header), text, Role.HEADER_ROW, table))
        heads.group = title[0].cells[0].text if title else heads.group
    body = rows[count:] if count else title + rows
    pending: list[Box] = []
    for index, row in enumerate(body):
        if _is_group(row, table, body[index + 1 : index + 2]):
            heads.group, heads.last_cells, pending = row.cells[0].text, (), [row.box]
            continue
        # A group that is only the first line of a ruled band ends with that band.
        if index and row.ruled_off and not body[index - 1].ruled_off:
            heads.group = ""
        cells = _with_blank_key_filled(row.cells, heads.last_cells)
        box = union([*pending, row.box])
        if _is_step(cells, heads):
            text = " ".join(cell.text for cell in cells)
            entries.append(Entry(page, box, text, Role.STEP, table, icons=icons_of(cells)))
        else:
            by_column = row_cells(cells, heads.names, heads.header, heads.group)
            entries.append(Entry(page, box, _row_text(cells, heads), Role.ROW, table, cells=by_column))
        heads.last_cells, pending = cells, []
    return entries, heads, continues


def _split_title(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    has_title = len(rows) > 2 and len(rows[0].cells) == 1 and rows[0].cells[0].columns.start == 0
    return (rows[:1], rows[1:]) if has_title else ([], rows)


def _same_shape(a: Table, b: Table) -> bool:
    widths = sorted((width(a.box), width(b.box)))
    return a.columns == b.columns and widths[1] < SAME_WIDTH_RATIO * widths[0]


def _same_names(a: list[str], b: list[str]) -> bool:
    return list(map(comparable, a)) == list(map(comparable, b))


def _header_rows(rows: list[Row], columns: int, guess: bool) -> int:
    if len(rows) < 2 or (len(rows[0].cells) == 1 and rows[0].cells[0].columns.start == 0):
        return 0
    if any(count_words(cell.text) > MAX_HEADER_WORDS for cell in rows[0].cells):
        return 0
    first = rows[0]
    # Cells that span down from the first row, or columns that it leaves undivided, mean a second tier.
    count = 1
    while (
        count < min(MAX_HEADER_ROWS, len(rows) - 1)
        and rows[count].look == first.look
        and len(rows[count].cells) > len(rows[count - 1].cells)
        and any(len(cell.columns) > 1 for cell in rows[count - 1].cells)
    ):
        count += 1
    others = [row.look for row in rows[count:] if len(row.cells) > 1]
    plainer = [
        look
        for look in others
        if look.weight < first.look.weight
        or colours_differ(look.colour, first.look.colour)
        or (first.look.shading is not None and look.shading != first.look.shading)
    ]
    if len(plainer) >= max(1, (1 - MAX_LOOKALIKE_SHARE) * len(others)):
        return count
    texts = [cell.text for cell in first.cells]
    if any(_COLUMN_NAME.fullmatch(text) for text in texts[1:]):
        return 1
    plain_names = all(
        has_letters(text) and not ends_sentence(text) and not text[0].isdigit() for text in texts
    )
    return int(guess and columns > 2 and plain_names and len(texts) >= columns - 1)


def _column_names(header: list[Row], columns: int) -> list[str]:
    return [
        " ".join(
            cell.text for row in header for cell in row.cells if column in cell.columns and not cell.carried
        )
        for column in range(columns)
    ]


def _is_group(row: Row, table: Table, following: list[Row]) -> bool:
    """A lone short cell that names the rows under it."""
    if len(row.cells) != 1 or not following or len(following[0].cells) < 2:
        return False
    cell = row.cells[0]
    set_apart = (
        len(cell.columns) == table.columns or row.look != following[0].look or not following[0].ruled_off
    )
    return (
        cell.columns.start == 0
        and set_apart
        and count_words(cell.text) <= MAX_GROUP_WORDS
        and cell.text != ICON
    )


def _with_blank_key_filled(cells: tuple[Cell, ...], above: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """A blank first cell means "as above", in tables that draw every rule and in rows cut by a page break."""
    if cells[0].columns.start and above and above[0].columns.start == 0 and len(above) > 1:
        return (above[0], *cells)
    return cells


def _is_step(cells: tuple[Cell, ...], heads: Heads) -> bool:
    """A table of "Step" and "Action" is a procedure, which is quoted whole rather than by the row."""
    return comparable(heads.names[0]) in ("step", "steps") and len(cells) > 1 and cells[0].text[0].isdigit()


def _row_text(cells: tuple[Cell, ...], heads: Heads) -> str:
    parts: list[str] = []
    last_name = ""
    for cell in cells:
        spans_all = len(cell.columns) == len(heads.names)
        name = (
            ""
            if spans_all
            else " / ".join(dict.fromkeys(filter(None, (heads.names[c] for c in cell.columns))))
        )
        parts.append(cell.text if name == last_name else _labelled(name, cell.text))
        last_name = name
    if len(parts) == 2 and not any(heads.names):
        parts = [_labelled(*parts)]
    return " | ".join(filter(None, (heads.group, *parts)))


def _labelled(name: str, text: str) -> str:
    return (
        f"{name.rstrip(':：. ') if count_words(name) > 2 else name.rstrip(':： ')}: {text}" if name else text
    )
