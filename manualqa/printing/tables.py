"""Rows as a table with its header."""

from collections.abc import Sequence
from itertools import groupby

from manualqa.printing.escaping import bold, paragraph
from manualqa.printing.lines import Line
from manualqa.schemas.regions import GROUP_COLUMN, Cell


def table(rows: Sequence[Line]) -> list[str]:
    """Markdown blocks for rows of one table."""
    blocks = []
    for group, members in groupby(rows, _group):
        blocks += [bold(group)] if group else []
        blocks.append(_grid(list(members)))
    return blocks


def cells_from_text(row: str, header: str) -> list[Cell]:
    """For a row that was stored without its cells. None are found unless the header names them."""
    names = [name.rstrip(":：. ") for name in header.split(" | ")]
    cells: list[Cell] = []
    for place, part in enumerate(row.split(" | ")):
        name, colon, text = part.partition(": ")
        first = cells[-1].column + 1 if cells else 0
        columns = _columns_named(name.rstrip(". "), names, first) if colon else []
        if columns:
            cells += [Cell(column, names[column], text) for column in columns]
        elif place == 0:
            cells.append(Cell(GROUP_COLUMN, "", part))
        else:
            return []
    return cells if cells[-1].column != GROUP_COLUMN else []


def cells_without_header(row: str) -> list[Cell]:
    """The same for a table that has no header. There, two cells are written as "name: value"."""
    *before, last = parts = row.split(" | ")
    if len(parts) > 2:
        return [Cell(column, "", text) for column, text in enumerate(parts)]
    name, colon, value = last.partition(": ")
    groups = [Cell(GROUP_COLUMN, "", group) for group in before]
    return [*groups, Cell(0, "", name), Cell(1, "", value)] if colon else []


def without_lone_bullet(text: str) -> str:
    return text.removeprefix("• ") if text.count("•") == 1 else text


def _columns_named(name: str, names: Sequence[str], first: int) -> list[int]:
    """A cell that spans columns has all their names."""
    wanted = [name] if name in names[first:] else name.split(" / ")
    return [names.index(one, first) for one in wanted] if set(wanted) <= set(names[first:]) else []


def _group(row: Line) -> str:
    return next((cell.text for cell in row.cells if cell.column == GROUP_COLUMN), "")


def _grid(rows: Sequence[Line]) -> str:
    """Columns in which none of the rows has anything are left out."""
    headers = {cell.column: cell.header for row in rows for cell in row.cells if cell.column != GROUP_COLUMN}
    columns = sorted(headers)
    texts = [{cell.column: cell.text for cell in row.cells} for row in rows]
    body = [[row.get(column, "") for column in columns] for row in texts]
    if not any(headers.values()) and len(columns) == 1:
        return "\n\n".join(paragraph(text) for [text] in body)
    if not any(headers.values()) and len(columns) == 2 and len(body) == 1:
        [[name, value]] = body
        return f"{bold(name.rstrip(':： ') + ':')} {value}"
    lines = [[headers[column] for column in columns], ["---"] * len(columns), *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
