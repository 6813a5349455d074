"""The shape that every file format is read into, and what the formats share."""

import datetime
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, column_key

MAX_FILE_BYTES = 512 * 2**20
# How far down a header is looked for, below titles and notes.
MAX_HEADER_ROW = 50

_NAME_LIKE = re.compile(r"([^\W\d][\w#/-]{0,29}(?: [\w#/-]{1,15}){0,2})?")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    # Each row with its number, as an editor shows it. A row may be shorter than the header.
    rows: Iterable[tuple[int, Sequence[object]]]
    # What those numbers count: "line", "row" or "record".
    unit: str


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
    if isinstance(cell, bytes):
        return cell_text(cell.decode(errors="replace"))
    if isinstance(cell, list | dict | bool):
        return cell_text(json.dumps(cell, ensure_ascii=False, default=str))
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return str(cell)


def header_fit(cells: Sequence[object], columns: Columns) -> int:
    """How many of the wanted columns a row names; zero unless the question column is one of them."""
    keys = {column_key(cell) for cell in cells if isinstance(cell, str)}
    if column_key(columns.question) not in keys:
        return 0
    return len(keys & {column_key(n) for n in (columns.question, columns.id, columns.manual, *columns.keep)})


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
    return missing_column(columns.question, "--question-column", likely if quotable else ())
