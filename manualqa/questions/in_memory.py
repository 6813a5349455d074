"""Questions that are Python objects, and results in the same form as the questions came in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from manualqa.questions.rows import questions_in
from manualqa.questions.table import Table, name_text
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Question


def questions_from(data: Any, columns: Columns) -> list[Question]:
    """One for each row, even an empty one, so that results line up with what was given."""
    header, rows = _cells(data, columns)
    if not rows:
        return []
    # A file's empty rows are skipped. A filled cell that nobody reads keeps these.
    table = Table([*header, ""], [(number, [*row, "-"]) for number, row in enumerate(rows, 1)], "row")
    try:
        questions = questions_in([table], columns)
    except ManualQAError as error:
        raise ManualQAError(f"Cannot read the questions: {error}") from None
    if len(questions) != len(rows):
        raise ManualQAError("Cannot read the questions: one of the rows repeats the header.")
    return questions


def scope_text(manual: Any) -> str:
    """A `manual` that was passed by itself, read as a cell would be: None and NaN name no manual."""
    if isinstance(manual, list | tuple):
        return "|".join(map(scope_text, manual))
    # Pandas' own missing values are the only objects of that library that fit into a cell.
    return "" if _library_of(manual) == "pandas" and not isinstance(manual, Iterable) else name_text(manual)


def shaped_like(data: Any, records: Sequence[Mapping[str, Any]], schema: pa.Schema) -> Any:
    if isinstance(data, str | Mapping):
        return records[0]
    library = _library_of(data)
    if library == "pandas":
        import pandas

        return pandas.DataFrame(list(records), data.index, schema.names)
    return pa.Table.from_pylist(records, schema) if library == "pyarrow" else list(records)


def _library_of(data: Any) -> str:
    return type(data).__module__.partition(".")[0]


def _cells(data: Any, columns: Columns) -> tuple[list[str], list[Sequence[object]]]:
    library = _library_of(data)
    if library == "pandas":
        # Pandas has several kinds of missing value, and none of them is text.
        data = data.astype(object).where(data.notna(), None)
        items = data.to_dict("records") if data.ndim == 2 else data.tolist()
    elif library == "pyarrow":
        items = data.to_pylist()
    elif isinstance(data, str | Mapping):
        items = [data]
    elif isinstance(data, list | tuple | Iterator) or library == "numpy":
        items = list(data)
    else:
        raise ManualQAError("questions must be a string, a list, an Arrow table or a pandas DataFrame")
    records = [item if isinstance(item, Mapping) else {columns.question: item} for item in items]
    names = list(dict.fromkeys(name for record in records for name in record))
    return list(map(str, names)), [[record.get(name) for name in names] for record in records]
