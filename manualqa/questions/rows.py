"""From the rows of tables to question and gold records."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from manualqa.questions.labels import gold_record
from manualqa.questions.table import (
    LaterHeaders,
    Table,
    cell_text,
    missing_column,
    name_text,
    question_columns,
    spreadsheet_error,
)
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Gold, Question, column_key

# Far above any real thread. Long messages are trimmed later, when they are cleaned.
MAX_QUESTION_CHARACTERS = 1_000_000

_LABEL_COLUMNS = ("answer", "pages", "regions", "facts")


@dataclass(frozen=True, slots=True)
class _Layout:
    """Where the wanted columns are in the rows below one header."""

    keys: list[str]
    question: list[int]
    id: int | None
    manual: int | None
    kept: dict[str, int | None]


def question_error(text: str) -> str | None:
    """Why this text cannot be asked, or None if it can."""
    length = len(text.strip())
    if not length:
        return "the question is empty"
    if length > MAX_QUESTION_CHARACTERS:
        return f"the question has {length:,} characters, and the limit is {MAX_QUESTION_CHARACTERS:,}"
    return None


def questions_in(tables: Sequence[Table], columns: Columns) -> list[Question]:
    return [question for question, _, _, _ in _questions(tables, columns, ())]


def gold_in(tables: Sequence[Table], columns: Columns) -> list[Gold]:
    if all(_position(tables[0].header, label) is None for label in _LABEL_COLUMNS):
        raise ManualQAError(f"a gold file needs one of the columns {', '.join(_LABEL_COLUMNS)}.")
    labels = (*_LABEL_COLUMNS, "gold_manual")
    records = []
    for question, place, layout, cells in _questions(tables, columns, labels):
        texts = {}
        for key, cell in zip(layout.keys, cells, strict=False):
            if key in labels and (error := spreadsheet_error(cell)):
                raise ManualQAError(f"{place}: '{key}' is the spreadsheet error {error}. Correct the row.")
            if key:
                texts[key] = name_text(cell) if key == "gold_manual" else cell_text(cell)
        records.append(gold_record(question, texts, place))
    return records


def _questions(
    tables: Sequence[Table], columns: Columns, labels: Sequence[str]
) -> Iterator[tuple[Question, str, _Layout, Sequence[object]]]:
    """Each question with its row's place, layout and cells."""
    place_by_id: dict[str, str] = {}
    for place, layout, cells in _filled_rows(tables, columns, labels):
        position = len(place_by_id) + 1
        if layout.id is None:
            identifier = str(position)
        else:
            written = "" if spreadsheet_error(cells[layout.id]) else cell_text(cells[layout.id])
            identifier = written or f"row-{position}"
        if identifier in place_by_id:
            raise ManualQAError(
                f"the id {identifier[:80]!r} is on {place_by_id[identifier]} and again on {place}. "
                "Give every question its own id."
            )
        place_by_id[identifier] = place
        text, error = _question_text([cells[at] for at in layout.question])
        scope = _cell(cells, layout.manual)
        manual = "|".join(map(name_text, scope)) if isinstance(scope, list) else name_text(scope)
        if not error and spreadsheet_error(scope):
            error = f"the manual is the spreadsheet error {manual}"
        extra = {name: cell_text(_cell(cells, at)) for name, at in layout.kept.items()}
        yield Question(identifier, text, manual, extra, error), place, layout, cells
    if not place_by_id:
        raise ManualQAError("it holds no questions.")


def _question_text(cells: Sequence[object]) -> tuple[str, str | None]:
    """The question, and why it cannot be asked."""
    # A spreadsheet turns a subject that starts with "-" or "=" into an error. The body can still be asked.
    parts = [part for cell in cells if not spreadsheet_error(cell) and (part := cell_text(cell))]
    if not parts and (error := next(filter(None, map(spreadsheet_error, cells)), None)):
        return error, f"the question is the spreadsheet error {error}"
    text = unicodedata.normalize("NFC", "\n".join(parts))
    if any(isinstance(cell, list | dict) for cell in cells):
        return text, "the question is not text"
    return text, question_error(text)


def _filled_rows(
    tables: Sequence[Table], columns: Columns, labels: Sequence[str]
) -> Iterator[tuple[str, _Layout, Sequence[object]]]:
    """Joined exports and Parquet parts each have their own header, which holds for the rows below it."""
    first = _layout(tables[0].header, columns)
    later_headers = LaterHeaders(tables[0].header, columns)

    def later_layout(header: Sequence[str], place: str) -> _Layout:
        keys = set(map(column_key, header))
        question = question_columns(tables[0].header, columns)
        for name in (*question, columns.id, columns.manual, *columns.keep, *labels):
            if (column_key(name) in keys) != (column_key(name) in first.keys):
                raise ManualQAError(
                    f"a second header begins at {place}, and only one of the two has the column '{name}'. "
                    "Export both with the same columns."
                )
        return _layout(header, columns)

    for table in tables:
        layout = first if table is tables[0] else later_layout(table.header, f"{table.unit} 1")
        for number, row in table.rows:
            place = f"{table.unit} {number}"
            if later_headers.match(row):
                layout = later_layout([cell_text(cell) for cell in row], place)
            elif any(map(cell_text, row)):
                yield place, layout, [*row, *[None] * (len(layout.keys) - len(row))]


def _layout(header: Sequence[str], columns: Columns) -> _Layout:
    default = Columns()
    return _Layout(
        keys=[column_key(name) for name in header],
        question=[_required(header, name, "--question-column") for name in question_columns(header, columns)],
        id=(
            _position(header, columns.id)
            if columns.id == default.id
            else _required(header, columns.id, "--id-column")
        ),
        manual=(
            _position(header, columns.manual)
            if columns.manual == default.manual
            else _required(header, columns.manual, "--manual-column")
        ),
        kept={name: _required(header, name, "--keep-columns") for name in columns.keep},
    )


def _required(header: Sequence[str], name: str, option: str) -> int:
    position = _position(header, name)
    if position is None:
        raise missing_column(name, option, header)
    return position


def _position(header: Sequence[str], name: str) -> int | None:
    found = [i for i, column in enumerate(header) if column_key(column) == column_key(name)]
    if len(found) > 1:
        spellings = " and ".join(repr(header[i]) for i in found)
        raise ManualQAError(f"the columns {spellings} have the same name. Rename or remove one.")
    return found[0] if found else None


def _cell(cells: Sequence[object], position: int | None) -> object:
    return None if position is None else cells[position]
