"""The two kinds of result that an output folder can hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from manualqa.answering.records import answer_record, search_record
from manualqa.schemas import tables
from manualqa.schemas.questions import Question
from manualqa.schemas.snapshots import Snapshot

SUMMARY_FILE = "run.json"


@dataclass(frozen=True)
class ResultFormat:
    # The name of the JSON Lines and Parquet files, without their endings.
    stem: str
    schema: pa.Schema
    # From a question, its record in the journal, and the cause of its failure.
    record: Callable[[Question, Any, Snapshot, str | None], Mapping[str, Any]]
    has_report: bool

    @property
    def records_file(self) -> str:
        return f"{self.stem}.jsonl"

    @property
    def files(self) -> tuple[str, ...]:
        """In the order of publishing. The next run compares with the records, so the changes go out first."""
        report = ("changes.parquet", "changes.jsonl", "report.html") if self.has_report else ()
        return *report, f"{self.stem}.parquet", self.records_file, SUMMARY_FILE


ANSWERS = ResultFormat("answers", tables.ANSWERS, answer_record, has_report=True)
SEARCH_RESULTS = ResultFormat("results", tables.SEARCH_RESULTS, search_record, has_report=False)
