"""CSV, TSV and one question a line."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from manualqa.questions.decoding import decode
from manualqa.questions.table import (
    MAX_FILE_BYTES,
    MAX_HEADER_ROW,
    LaterHeaders,
    Table,
    header_fit,
    missing_header,
)
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns

_DELIMITERS = ",;\t|"
# Splits nothing: in a file of one column, a comma is part of the question.
_NO_DELIMITER = "\0"
# str.splitlines would also break at form feeds and Unicode separators, which pasted text holds.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_QUOTING_ADVICE = 'Put the cell in double quotes, and write a quote inside it as "".'


def read_delimited(data: bytes, columns: Columns) -> Table:
    return _delimited(decode(data), columns)


def read_lines(data: bytes, columns: Columns) -> Table:
    text = decode(data)
    first = next((line for line in _lines(text) if line.strip()), "")
    has_header = header_fit(_split(first), columns) > 0
    if has_header and len(_split(first)) > 1:  # spreadsheets export tab-separated text as .txt
        return _delimited(text, columns)
    rows = ((number, [line]) for number, line in enumerate(_lines(text), 1) if line.strip())
    return Table([columns.question], islice(rows, int(has_header), None), "line")


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _cells(line: str, delimiter: str) -> list[str]:
    # The default limit would turn one over-long question into a failure of the whole file.
    csv.field_size_limit(MAX_FILE_BYTES)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _split(line: str) -> list[str]:
    return max((_cells(line, delimiter) for delimiter in _DELIMITERS), key=len)


def _delimited(text: str, columns: Columns) -> Table:
    top = list(islice(_lines(text), MAX_HEADER_ROW))
    candidates = [
        (number, delimiter, _cells(line, delimiter))
        for number, line in enumerate(top, 1)
        for delimiter in _DELIMITERS
    ]
    best = max(candidates, key=lambda candidate: header_fit(candidate[2], columns), default=None)
    if best is None or not header_fit(best[2], columns):
        raise missing_header([_split(line) for line in top], columns)
    number, delimiter, header = best
    rows = _rows(text, number, delimiter if len(header) > 1 else _NO_DELIMITER, header, columns)
    return Table(header, rows, "line")


def _rows(
    text: str, header_line: int, delimiter: str, header: list[str], columns: Columns
) -> Iterator[tuple[int, list[str]]]:
    width = len(header)
    later_headers = LaterHeaders(header, columns)
    body = islice(_lines(text), header_line, None)
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    first_line_by_width: dict[int, int] = {}
    try:
        for cells in reader:
            last_line = header_line + reader.line_num
            if last_line > line and any(_holds_rows(cell, delimiter, width) for cell in cells):
                raise ManualQAError(
                    f"the quote opened on line {line} is closed on line {last_line}, and the lines between "
                    f"look like rows of their own. {_QUOTING_ADVICE}"
                )
            if later_headers.match(cells):
                width = len(cells)
                first_line_by_width.clear()
                yield line, cells
            elif len(cells) == 1 < width and later_headers.match(_split(cells[0].partition("\n")[0])):
                raise ManualQAError(
                    f"a second header begins at line {line}, with another separator than {delimiter!r}. "
                    "Export both files in the same way."
                )
            elif any(cells):
                first_line_by_width.setdefault(len(cells), line)
                widest = max(first_line_by_width)
                # Spare empty cells are harmless only when every row has them.
                if widest > width and (len(first_line_by_width) > 1 or "".join(cells[width:]).strip()):
                    raise ManualQAError(
                        f"line {first_line_by_width[widest]} has {widest} cells but the header has {width}, "
                        f"probably because of a {delimiter!r} inside a cell. {_QUOTING_ADVICE}"
                    )
                yield line, cells
            line = last_line + 1
    except csv.Error:
        raise ManualQAError(
            f"a quote opened on line {line} is not closed at the end of its cell. {_QUOTING_ADVICE}"
        ) from None


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Two stray quotes make valid CSV of the rows between them. Prose has a space after its commas."""
    later_lines = [line for line in _lines(cell) if line.strip()][1:]
    tight = re.compile(re.escape(delimiter) + r"\S")
    return (
        bool(later_lines)
        and all(tight.search(line) for line in later_lines)
        and all(line.count(delimiter) >= width - 1 for line in later_lines[:-1])
    )
