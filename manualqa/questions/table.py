"""The shape that every file format is read into, and what the formats share."""

import datetime
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from python_calamine import CellError

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, column_key

MAX_FILE_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES
# What a row and a cell count for beside their text. A packed file can hold millions of empty ones.
ROW_BYTES = 100
CELL_BYTES = 8
# How far down a header is looked for, below titles and notes.
MAX_HEADER_ROW = 50

_NAME_LIKE = re.compile(r"([^\W\d][\w#/-]{0,29}(?: [\w#/-]{1,15}){0,2})?")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
# A failed formula, as a spreadsheet exports it to text.
_SPREADSHEET_ERROR = re.compile(
    r"#(?:N/A|NAME\?|GETTING_DATA|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|ERROR)!)"
    r"|Err:5\d\d"
)
# Longer cells are not compared with the names of columns.
_MAX_NAME_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    # Each row with its number, as an editor shows it. A row may be shorter than the header.
    rows: Iterable[tuple[int, Sequence[object]]]
    # What those numbers count: "line", "row" or "record".
    unit: str


class UnpackedSize:
    """A running total of what a packed file, or a folder of them, holds."""

    def __init__(self) -> None:
        self._total = 0

    def check(self, size: int) -> None:
        if self._total + size > MAX_UNPACKED_BYTES:
            raise ManualQAError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB. Split it.")

    def add(self, size: int) -> None:
        self.check(size)
        self._total += size


class LaterHeaders:
    """Recognises the header of an export that was appended to another, whatever its columns' order."""

    def __init__(self, header: Sequence[str], columns: Columns) -> None:
        self._keys = {column_key(name) for name in header} - {""}
        self._question = set(map(column_key, question_columns(header, columns)))
        self._first_word = min(self._question).partition("_")[0]

    def match(self, row: Sequence[object]) -> bool:
        # Every row comes here, and this quick test turns nearly all of them away.
        for cell in row:
            if isinstance(cell, str) and self._first_word in cell[:_MAX_NAME_CHARACTERS].casefold():
                return self._is_header(row)
        return False

    def _is_header(self, row: Sequence[object]) -> bool:
        short = (cell for cell in row if isinstance(cell, str) and len(cell) <= _MAX_NAME_CHARACTERS)
        shared = self._keys.intersection(map(column_key, short))
        if not self._question <= shared:
            return False
        # A ticket may have the type "question" or the topic "manual", so most cells must be names.
        filled = sum(1 for cell in row if cell_text(cell))
        is_mostly_names = len(shared) >= min(2, len(self._keys)) and 2 * len(shared) > filled
        return is_mostly_names or (len(shared) > 1 and shared == self._keys)


def spreadsheet_error(cell: object) -> str | None:
    if isinstance(cell, str):
        return cell.strip() if _SPREADSHEET_ERROR.fullmatch(cell.strip()) else None
    return cell.value if isinstance(cell, CellError) else None


def name_text(cell: object) -> str:
    """A cell that names a file. It is only trimmed, since a file's name may hold any character."""
    return _LONE_SURROGATE.sub("\ufffd", cell.strip()) if isinstance(cell, str) else cell_text(cell)


def cell_text(cell: object) -> str:
    """A cell as a person would type it, so that every format gives the same text."""
    if isinstance(cell, str):
        if cell.isprintable():
            return cell.strip()
        text = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").replace("\0", "").strip()
        # JSON can spell half a character, which no output file could hold.
        return _LONE_SURROGATE.sub("\ufffd", text)
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bytes):
        return cell_text(cell.decode(errors="replace"))
    if isinstance(cell, list | dict | bool):
        return cell_text(json.dumps(cell, ensure_ascii=False, default=str))
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return str(cell)


def question_columns(header: Sequence[str], columns: Columns) -> list[str]:
    """The names in an option such as "subject,body". A comma may also be part of a name in the header."""
    keys = set(map(column_key, header))
    pieces = columns.question.split(",")
    names = []
    while pieces:
        counts = range(len(pieces), 0, -1)
        count = next((count for count in counts if column_key(",".join(pieces[:count])) in keys), 1)
        names.append(",".join(pieces[:count]).strip())
        del pieces[:count]
    return [name for name in dict.fromkeys(names) if name] or [columns.question]


def header_fit(cells: Sequence[object], columns: Columns) -> int:
    """How many of the wanted columns a row names; zero unless it has all those of the question."""
    names = [cell for cell in cells if isinstance(cell, str)]
    keys = set(map(column_key, names))
    question = set(map(column_key, question_columns(names, columns)))
    if not question <= keys:
        return 0
    return len(keys & {*question, *map(column_key, (columns.id, columns.manual, *columns.keep))})


def missing_column(name: str, option: str, header: Sequence[str]) -> ManualQAError:
    found = f" Its columns are: {', '.join(filter(None, header))}." if any(header) else ""
    return ManualQAError(f"there is no column named '{name}'.{found} Add that header, or correct {option}.")


def missing_header(top_rows: Sequence[Sequence[object]], columns: Columns) -> ManualQAError:
    """Names the likely header, unless it may be customer data in a file that has no header."""
    rows = [texts for row in top_rows if any(texts := [cell_text(cell) for cell in row])]
    if not rows:
        return ManualQAError("it holds no questions.")
    likely = next((row for row in rows if sum(map(bool, row)) > 1), rows[0])
    quotable = all(_NAME_LIKE.fullmatch(cell) for cell in likely)
    keys = set(map(column_key, likely))
    absent = (name for name in question_columns(likely, columns) if column_key(name) not in keys)
    return missing_column(next(absent, columns.question), "--question-column", likely if quotable else ())
