"""From the bytes of a question or gold file to its records."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from manualqa.questions.binary_files import read_parquet, read_spreadsheet
from manualqa.questions.json_files import read_json
from manualqa.questions.labels import gold_record
from manualqa.questions.table import MAX_FILE_BYTES, Table, cell_text, missing_column
from manualqa.questions.text_files import read_delimited, read_lines
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Gold, Question, column_key

__all__ = ["MAX_FILE_BYTES", "MAX_QUESTION_CHARACTERS", "question_error", "read_gold", "read_questions"]

MAX_QUESTION_CHARACTERS = 2000

_READERS: dict[str, Callable[[bytes, Columns], Table]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".json": read_json,
    ".parquet": read_parquet,
    ".xlsx": read_spreadsheet,
    ".txt": read_lines,
    "": read_lines,
}
_LABEL_COLUMNS = ("answer", "pages", "regions", "facts")


def question_error(text: str) -> str | None:
    """Why this text cannot be asked, or None if it can."""
    length = len(text.strip())
    if not length:
        return "the question is empty"
    if length > MAX_QUESTION_CHARACTERS:
        return f"the question has {length:,} characters, and the limit is {MAX_QUESTION_CHARACTERS:,}"
    return None


def read_questions(name: str, data: bytes, columns: Columns) -> list[Question]:
    """One record for every row that is not wholly empty. The suffix of `name` gives the format."""
    with _errors_naming(name):
        return [question for question, _, _ in _questions(_table(name, data, columns), columns)]


def read_gold(name: str, data: bytes, columns: Columns) -> list[Gold]:
    with _errors_naming(name):
        table = _table(name, data, columns)
        if all(_position(table, label) is None for label in _LABEL_COLUMNS):
            raise ManualQAError(f"a gold file needs one of the columns {', '.join(_LABEL_COLUMNS)}.")
        keys = [column_key(column) for column in table.header]
        return [
            gold_record(
                question,
                {key: cell_text(cell) for key, cell in zip(keys, cells, strict=False) if key},
                f"{table.unit} {number}",
            )
            for question, number, cells in _questions(table, columns)
        ]


@contextmanager
def _errors_naming(name: str) -> Iterator[None]:
    try:
        yield
    except ManualQAError as error:
        raise ManualQAError(f"Cannot read {name}: {error}") from None


def _table(name: str, data: bytes, columns: Columns) -> Table:
    reader = _READERS.get(PurePosixPath(name).suffix.lower())
    if reader is None:
        raise ManualQAError(f"its suffix is none of {', '.join(filter(None, _READERS))}.")
    if len(data) > MAX_FILE_BYTES:
        raise ManualQAError(f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Split it.")
    if not data:
        raise ManualQAError("it holds no questions.")
    return reader(data, columns)


def _position(table: Table, name: str, required_by: str | None = None) -> int | None:
    found = [i for i, column in enumerate(table.header) if column_key(column) == column_key(name)]
    if len(found) > 1:
        spellings = " and ".join(repr(table.header[i]) for i in found)
        raise ManualQAError(f"the columns {spellings} have the same name. Rename or remove one.")
    if not found and required_by:
        raise missing_column(name, required_by, table.header)
    return found[0] if found else None


def _questions(table: Table, columns: Columns) -> Iterator[tuple[Question, int, Sequence[object]]]:
    """Each question with its row's number and cells."""
    default = Columns()
    question_at = _position(table, columns.question, "--question-column")
    id_at = _position(table, columns.id, "--id-column" if columns.id != default.id else None)
    manual_option = "--manual-column" if columns.manual != default.manual else None
    manual_at = _position(table, columns.manual, manual_option)
    kept_at = {name: _position(table, name, "--keep-columns") for name in columns.keep}
    header = list(table.header)
    number_by_id: dict[str, int] = {}

    for number, row in table.rows:
        cells = row if len(row) >= len(header) else [*row, *[None] * (len(header) - len(row))]
        asked = _cell(cells, question_at)
        text = unicodedata.normalize("NFC", cell_text(asked))
        # Exports that were joined end to end repeat their header.
        if cells == header or not (text or any(map(cell_text, cells))):
            continue
        position = len(number_by_id) + 1
        identifier = str(position) if id_at is None else cell_text(cells[id_at]) or f"row-{position}"
        if identifier in number_by_id:
            raise ManualQAError(
                f"the id {identifier[:80]!r} is on {table.unit} {number_by_id[identifier]} and again on "
                f"{table.unit} {number}. Give every question its own id."
            )
        number_by_id[identifier] = number
        scope = _cell(cells, manual_at)
        manual = "|".join(map(cell_text, scope)) if isinstance(scope, list) else cell_text(scope)
        extra = {name: cell_text(_cell(cells, at)) for name, at in kept_at.items()}
        error = "the question is not text" if isinstance(asked, list | dict) else question_error(text)
        yield Question(identifier, text, manual, extra, error), number, cells
    if not number_by_id:
        raise ManualQAError("it holds no questions.")


def _cell(cells: Sequence[object], position: int | None) -> object:
    return None if position is None else cells[position]
