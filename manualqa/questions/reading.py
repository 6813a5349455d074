"""From the bytes of a question or gold file to its records."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from manualqa.questions.json_files import read_json
from manualqa.questions.rows import gold_in, question_error, questions_in
from manualqa.questions.spreadsheets import read_spreadsheet
from manualqa.questions.table import MAX_FILE_BYTES, Table, UnpackedSize, cell_text
from manualqa.questions.text_files import read_delimited, read_lines
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Gold, Question, column_key

__all__ = ["errors_naming", "question_error", "read_cells", "read_gold", "read_questions", "read_table"]


def _read_parquet(data: bytes, columns: Columns) -> Table:
    # Arrow takes long to import, and most files do not need it.
    from manualqa.questions.parquet_files import parquet_table

    return parquet_table(data, UnpackedSize(), {})


_READERS: dict[str, Callable[[bytes, Columns], Table]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".json": read_json,
    ".parquet": _read_parquet,
    ".xlsx": read_spreadsheet,
    ".txt": read_lines,
    "": read_lines,
}


def read_questions(name: str, data: bytes, columns: Columns) -> list[Question]:
    """One record for every row that is not wholly empty. The suffix of `name` gives the format."""
    with errors_naming(name):
        return questions_in([read_table(name, data, columns)], columns)


def read_gold(name: str, data: bytes, columns: Columns) -> list[Gold]:
    with errors_naming(name):
        return gold_in([read_table(name, data, columns)], columns)


def read_cells(name: str, data: bytes, required: Sequence[str]) -> list[dict[str, str]]:
    """The filled rows of any table that has the required columns. Each cell is under its `column_key`."""
    with errors_naming(name):
        table = read_table(name, data, Columns(question=",".join(required)))
        keys = list(map(column_key, table.header))
        for column in required:
            if keys.count(column) != 1:
                raise ManualQAError(f"it needs exactly one column named '{column}'.")
        rows = (dict(zip(keys, map(cell_text, cells), strict=False)) for _, cells in table.rows)
        return [row for row in rows if any(row.values())]


@contextmanager
def errors_naming(name: str) -> Iterator[None]:
    try:
        yield
    except ManualQAError as error:
        raise ManualQAError(f"Cannot read {name}: {error}") from None


def read_table(name: str, data: bytes, columns: Columns) -> Table:
    reader = _READERS.get(PurePosixPath(name).suffix.lower())
    if reader is None:
        raise ManualQAError(f"its suffix is none of {', '.join(filter(None, _READERS))}.")
    if len(data) > MAX_FILE_BYTES:
        raise ManualQAError(f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Split it.")
    if not data:
        raise ManualQAError("it holds no questions.")
    return reader(data, columns)
