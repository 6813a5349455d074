"""XLSX files."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from manualqa.questions.table import (
    CELL_BYTES,
    MAX_HEADER_ROW,
    Table,
    UnpackedSize,
    cell_text,
    header_fit,
    missing_header,
)
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns

# In a workbook's XML: where a shared text starts, and the number of the one that a cell shows.
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>\s*(\d{1,9})""")


def read_spreadsheet(data: bytes, columns: Columns) -> Table:
    tables = {}
    sheets = _visible_sheets(data)
    for name, rows in sheets.items():
        fits = [header_fit(row, columns) for row in rows[:MAX_HEADER_ROW]]
        if any(fits):
            top = fits.index(max(fits))
            header = [cell_text(cell) for cell in rows[top]]
            tables[name] = Table(header, enumerate(rows[top + 1 :], top + 2), "row")
    if len(tables) > 1:
        raise ManualQAError(
            f"the sheets {', '.join(map(repr, tables))} each have a '{columns.question}' column. "
            "Merge them, or hide all but one."
        )
    if not tables:
        raise missing_header([row for rows in sheets.values() for row in rows[:MAX_HEADER_ROW]], columns)
    return tables.popitem()[1]


def _visible_sheets(data: bytes) -> dict[str, Sequence[Sequence[object]]]:
    size = UnpackedSize()
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _measure(zipfile.ZipFile(io.BytesIO(data)), size)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True), size)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise ManualQAError(
            "it is not a readable spreadsheet: it is damaged, has a password or the wrong suffix, or has "
            "a stray cell far from the rest. Copy the questions to a new XLSX file."
        ) from None


def _measure(archive: zipfile.ZipFile, size: UnpackedSize) -> None:
    """A text is stored once however many cells show it, and the reader copies it into each of them."""
    size.check(sum(member.file_size for member in archive.infolist()))

    def content(member: zipfile.ZipInfo) -> bytes:
        with archive.open(member) as file:
            return file.read(member.file_size)

    members = [member for member in archive.infolist() if member.filename.lower().endswith(".xml")]
    texts = b"".join(content(m) for m in members if m.filename.lower().endswith("sharedstrings.xml"))
    starts = [found.start() for found in _SHARED_TEXT.finditer(texts)]
    lengths = [end - start for start, end in pairwise([*starts, len(texts)])]
    for member in members:
        used = (int(found[1]) for found in _SHARED_TEXT_USE.finditer(content(member)))
        size.add(sum(lengths[number] for number in used if number < len(lengths)))


def _rows(sheet: CalamineSheet, size: UnpackedSize) -> Sequence[Sequence[object]]:
    last_row, last_column = sheet.end or (0, 0)
    size.add(CELL_BYTES * (last_row + 1) * (last_column + 1))
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    filled = [any(cell != "" for cell in row) for row in rows]
    # A manual's name merged down beside several questions is stored only in the top cell.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for number in range(top + 1, min(bottom + 1, len(rows))):
            if filled[number] and left < len(rows[top]):
                rows[number][left] = rows[top][left]
    return rows
