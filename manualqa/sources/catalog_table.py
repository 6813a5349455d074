"""The table that `--catalog` names, in any format that a question file may have."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import fields
from typing import Any, NamedTuple

from manualqa.catalog.revisions import successors_in
from manualqa.infra.folder import Location
from manualqa.infra.storage import read_file
from manualqa.questions.reading import errors_naming, read_table
from manualqa.questions.table import MAX_FILE_BYTES, cell_text, spreadsheet_error
from manualqa.retrieval.routing.scope import bare_name, folded_name
from manualqa.schemas.catalog import CatalogRow
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, column_key

COLUMNS = tuple(field.name for field in fields(CatalogRow))

# `inspect` writes it before a cell that a spreadsheet would run as a formula.
_TEXT_MARK = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")


class CatalogTable(NamedTuple):
    rows: dict[str, CatalogRow]
    # Names in the `manual` column that the source does not hold.
    unmatched: list[str]


def load_catalog(location: Location, manuals: Collection[str]) -> CatalogTable:
    """Several rows for one manual, such as one for each SKU, are joined."""
    names = _ManualNames(manuals)
    values: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with errors_naming(str(location)):
        for where, cells in _rows(location):
            if not cells["manual"]:
                raise ManualQAError(f"{where} names no manual.")
            for name in names.of(cells["manual"]):
                for column in cells.keys() - {"manual"}:
                    values[name][column] += _values(column, cells[column], names)
        rows = {name: _joined(name, columns) for name, columns in values.items()}
        successors_in(rows)  # Refuses a circle before any manual is read.
    unmatched = sorted(rows.keys() - set(manuals))
    if rows and manuals and len(unmatched) == len(rows):
        raise ManualQAError(
            f"{location} names none of the manuals; its `manual` column needs names such as {min(manuals)!r}"
        )
    return CatalogTable({name: row for name, row in rows.items() if name in manuals}, unmatched)


class _ManualNames:
    def __init__(self, manuals: Collection[str]) -> None:
        self._manuals = manuals
        self._by_folded = {folded_name(name): name for name in manuals}

    def of(self, cell: str) -> list[str]:
        """A name that the source does not hold stays as it was written. A bar may be part of a name."""
        cell = unicodedata.normalize("NFC", cell)
        pieces = [cell] if self._find(cell) else cell.split("|")
        return [self._find(piece) or bare_name(piece) for piece in pieces if piece.strip()]

    def _find(self, written: str) -> str | None:
        exact = next((name for name in (written, bare_name(written)) if name in self._manuals), None)
        return exact or self._by_folded.get(folded_name(bare_name(written)))


def _rows(location: Location) -> Iterator[tuple[str, dict[str, str]]]:
    data = read_file(location, MAX_FILE_BYTES)
    try:
        table = read_table(str(location), data, Columns(question="manual", keep=COLUMNS))
    except ManualQAError as error:
        # The readers speak of question files.
        cause = str(error).replace(", or correct --question-column", "").replace("questions", "rows")
        raise ManualQAError(cause) from None
    keys = list(map(column_key, table.header))
    places = {key: place for place, key in enumerate(keys) if key in ("manual", *COLUMNS)}
    if "manual" not in places or len(places) == 1:
        raise ManualQAError(f"it needs the column manual, and one of {', '.join(COLUMNS)}.")
    if repeated := [key for key in places if keys.count(key) > 1]:
        raise ManualQAError(f"it has two columns named {repeated[0]}. Join several values by |.")
    for number, row in table.rows:
        cells = {key: row[place] if place < len(row) else None for key, place in places.items()}
        if error_value := next(filter(None, map(spreadsheet_error, cells.values())), None):
            raise ManualQAError(f"{table.unit} {number} holds the spreadsheet error {error_value}.")
        texts = {key: _text(cell) for key, cell in cells.items()}
        if any(texts.values()):
            yield f"{table.unit} {number}", texts


def _text(cell: object) -> str:
    return "|".join(map(cell_text, cell)) if isinstance(cell, list) else _TEXT_MARK.sub("", cell_text(cell))


def _values(column: str, cell: str, names: _ManualNames) -> list[str]:
    if column == "supersedes":
        return names.of(cell)
    pieces = [cell] if column == "product_id" else cell.split("|")
    return [piece.strip() for piece in pieces if piece.strip()]


def _joined(name: str, columns: dict[str, list[str]]) -> CatalogRow:
    distinct: dict[str, Any] = {column: tuple(dict.fromkeys(cells)) for column, cells in columns.items()}
    ids = distinct.pop("product_id", ())
    if len(ids) > 1:
        raise ManualQAError(f"{name} has more than one product_id.")
    return CatalogRow(**distinct, product_id="".join(ids))
