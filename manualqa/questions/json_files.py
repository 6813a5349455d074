"""JSON and JSON Lines, through one reader, since either is often saved under the other's suffix."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from manualqa.questions.decoding import decode
from manualqa.questions.table import Table, header_fit
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns

# Files joined end to end keep their byte-order marks.
_VALUE_START = re.compile(r"[^\s\ufeff]")


def read_json(data: bytes, columns: Columns) -> Table:
    values = _values(decode(data))
    head = list(islice(values, 2))
    if len(head) == 1 and (records := _record_list(head[0][1], columns)) is not None:
        return _table(enumerate(records, 1), "record", columns)
    return _table(chain(head, values), "line", columns)


def _values(text: str) -> Iterator[tuple[int, object]]:
    decoder = json.JSONDecoder(strict=False)
    line, start, end = 1, 0, 0
    while found := _VALUE_START.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            begins = f" in the value that begins on line {line}" if error.lineno != line else ""
            raise ManualQAError(
                f"line {error.lineno}, column {error.colno} is not valid JSON{begins} ({error.msg}). "
                "Correct it, or export the file again."
            ) from None
        except (RecursionError, ValueError):
            raise ManualQAError(f"line {line} holds a value too deep or too long to read.") from None
        yield line, value


def _record_list(document: object, columns: Columns) -> list[object] | None:
    """The document if it is a list, or the one list that it wraps, as in {"questions": [...]}."""
    if isinstance(document, dict) and not header_fit(list(document), columns):
        lists = [value for value in document.values() if isinstance(value, list)]
        # Beside other keys, a list of strings may be the tags of a record that lacks its question.
        if len(lists) == 1 and (len(document) == 1 or any(isinstance(item, dict) for item in lists[0])):
            return lists[0]
    return document if isinstance(document, list) else None


def _table(records: Iterable[tuple[int, object]], unit: str, columns: Columns) -> Table:
    header: dict[str, None] = {}
    rows = []
    for number, value in records:
        record = {columns.question: value} if isinstance(value, str) else value
        if record is None:
            continue
        if not isinstance(record, dict):
            raise ManualQAError(f'{unit} {number} is not an object such as {{"{columns.question}": "..."}}.')
        if not record.keys() <= header.keys():
            header.update(dict.fromkeys(record))
        rows.append((number, tuple(map(record.get, header))))
    if not rows:
        raise ManualQAError("it holds no questions.")
    return Table(list(header), rows, unit)
