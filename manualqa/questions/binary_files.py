"""Parquet files and spreadsheets."""

import io
import zipfile
from collections.abc import Iterator, Sequence

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from manualqa.questions.table import (
    MAX_FILE_BYTES,
    MAX_HEADER_ROW,
    Table,
    cell_text,
    header_fit,
    missing_header,
)
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns

MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES


def read_parquet(data: bytes, columns: Columns) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    damaged = ManualQAError("it is not a readable Parquet file. Export it again, or correct its suffix.")
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
    except (pa.ArrowException, OSError):
        raise damaged from None
    _check_unpacked(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))

    def rows() -> Iterator[Sequence[object]]:
        try:
            for batch in file.iter_batches():
                # Python's datetime cannot hold the nanoseconds that pandas writes.
                arrays = [a.cast(pa.string()) if pa.types.is_temporal(a.type) else a for a in batch.columns]
                yield from zip(*(array.to_pylist() for array in arrays), strict=True)
        except (pa.ArrowException, OSError, ValueError):
            raise damaged from None

    return Table(file.schema_arrow.names, enumerate(rows(), 1), "row")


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
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_unpacked(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, OSError):
        raise ManualQAError(
            "it is not a readable spreadsheet: it is damaged, has a password or the wrong suffix, or has "
            "a stray cell far from the rest. Copy the questions to a new XLSX file."
        ) from None


def _rows(sheet: CalamineSheet) -> Sequence[Sequence[object]]:
    rows = sheet.to_python(skip_empty_area=False)
    filled = [any(cell != "" for cell in row) for row in rows]
    # A manual's name merged down beside several questions is stored only in the top cell.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for number in range(top + 1, min(bottom + 1, len(rows))):
            if filled[number] and left < len(rows[top]):
                rows[number][left] = rows[top][left]
    return rows


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ManualQAError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB. Split it.")
