"""CSV files that a spreadsheet opens as text."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

# Spreadsheets skip leading blanks, and some locales take the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]")


def write_spreadsheet(path: Path, columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    # Without the byte order mark, Excel reads the CSV in a legacy encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Quoted throughout, so that no cell is split where the separator is a semicolon.
        table = csv.writer(file, quoting=csv.QUOTE_ALL)
        table.writerow(columns)
        table.writerows([as_text("" if cell is None else str(cell)) for cell in row] for row in rows)


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """Takes off the apostrophe of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
