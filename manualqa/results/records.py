"""Result records as JSON Lines and Parquet, streamed."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from manualqa.infra.folder import Folder
from manualqa.infra.storage import is_remote
from manualqa.results.output import open_text
from manualqa.schemas.answers import Answer
from manualqa.schemas.errors import ManualQAError

_ROWS_PER_GROUP = 10_000
# JSON allows these raw, but many readers of lines would break a record at them.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


def json_line(record: Mapping[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return (json.dumps(record) if any(mark in line for mark in _LINE_BREAKS) else line) + "\n"


def write_records(stem: Path, records: Iterable[Mapping[str, Any]], schema: pa.Schema) -> None:
    remaining = iter(records)
    with (
        open_text(stem.with_suffix(".jsonl")) as lines,
        pq.ParquetWriter(stem.with_suffix(".parquet"), schema, compression="zstd") as table,
    ):
        while group := list(islice(remaining, _ROWS_PER_GROUP)):
            lines.writelines(map(json_line, group))
            table.write_table(pa.Table.from_pylist(group, schema))


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def records_in(folder: Folder, name: str, usual_status: str | None = None) -> Iterator[Answer]:
    if not folder.info(name):
        raise ManualQAError(f"{folder.url}/{name}: no such file")
    if not is_remote(folder.url):
        yield from read_answers(folder.local_path(name), f"{folder.url}/{name}", usual_status)
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder.download(name, Path(scratch, "answers"))
        yield from read_answers(Path(scratch, "answers"), f"{folder.url}/{name}", usual_status)


def read_answers(path: Path, name: str, usual_status: str | None = None) -> Iterator[Answer]:
    """Answers of any run or tool; only `id` is required, and `status` unless a usual one is given."""
    absent = dict.fromkeys(Answer.__annotations__) | {
        "question": "",
        "confidence": 0.0,
        "pages": [],
        "regions": [],
        "partial": False,
        "stale": False,
        "review": "unreviewed",
        "extra": {},
    }
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = {key: value for key, value in json.loads(line).items() if value is not None}
                status = record.get("status", usual_status) if usual_status else record["status"]
                complete = absent | record | {"id": str(record["id"]), "status": status}
            except (ValueError, KeyError, AttributeError):
                raise ManualQAError(
                    f"{name}, line {number}: not a JSON record with an id and a status"
                ) from None
            yield cast(Answer, complete)
