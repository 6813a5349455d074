"""The one way in which results reach an output folder: lock, journal, compute, guard, publish, prune."""

import re
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from manualqa.infra.folder import Location
from manualqa.infra.storage import open_folder
from manualqa.report.html import render_report
from manualqa.results.changes import changes, remember
from manualqa.results.formats import ANSWERS, SUMMARY_FILE, ResultFormat
from manualqa.results.guard import LossGuard
from manualqa.results.journal import Journal, scratch_database
from manualqa.results.output import Output, open_text
from manualqa.results.records import json_line, read_answers, records_in, write_records
from manualqa.runs.isolation import isolate_failures
from manualqa.runs.model_choice import OpenSnapshot
from manualqa.runs.summary import summarise
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option
from manualqa.schemas.questions import Question
from manualqa.schemas.report import PageImage
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.summaries import Failure, Summary
from manualqa.store.store import MARKER
from manualqa.workers.answering import Journaled
from manualqa.workers.caches import ProfileAddress, SnapshotAddress
from manualqa.workers.engine.executor import Executor
from manualqa.workers.engine.tasks import Job

_PICTURE_NAME = re.compile(r"images/[0-9a-f]{32}\.png|pages/[0-9a-f]{32}\.jpg")


@dataclass(frozen=True)
class PublishOptions:
    baseline: Annotated[Location | None, Option("Compare with the answers in this folder.", "DIR")] = None
    guard: LossGuard = field(default_factory=LossGuard)

    def __post_init__(self) -> None:
        if self.baseline is not None and not open_folder(self.baseline).info(ANSWERS.records_file):
            raise ManualQAError(f"--baseline {self.baseline} holds no {ANSWERS.records_file}")

    def check_row_count(self, count: int, output: Output) -> None:
        """Refuses a question file that has shrunk, before any work is spent on it."""
        had = (output.read_json(SUMMARY_FILE) or {}).get("questions", 0)
        self.guard.check(had - count, had, f"questions in {output.url}")


class Row(NamedTuple):
    question: Question
    # Of its record in the journal: a fingerprint of all that the result depends on.
    key: str
    error: str | None = None


class Drafts(NamedTuple):
    """The files that are about to be published. The caller adds its own to `folder`."""

    folder: Path
    rows: list[Row]
    statuses: Counter[str]
    changes: int


@contextmanager
def incremental_run(
    executor: Executor, source: OpenSnapshot, output: Output, format: ResultFormat, options: PublishOptions
) -> Iterator["IncrementalRun"]:
    with output.writing(), scratch_database() as database:
        yield IncrementalRun(executor, source, output, format, options, database)


class IncrementalRun:
    def __init__(
        self,
        executor: Executor,
        source: OpenSnapshot,
        output: Output,
        format: ResultFormat,
        options: PublishOptions,
        database: sqlite3.Connection,
    ) -> None:
        self.executor, self.source, self.output = executor, source, output
        self._format, self._options, self._database = format, options, database
        self._started = time.monotonic()
        self.snapshot_address = SnapshotAddress(source.store.url, source.snapshot.number)
        self.journal = Journal(output.folder, database)
        present = {file.name for part in ("images", "pages") for file in output.folder.walk(part)}
        # By key: what needs no more work, what this run has computed, and why the rest failed.
        self.finished = {key for key, record in self.journal.items() if present.issuperset(_pictures(record))}
        self.computed: set[str] = set()
        self.errors: dict[str, str] = {}
        self._runtime: RuntimeOptions | None = None

    def start_workers(self, beams: int = 1) -> ProfileAddress:
        self.executor.share(f"{self.source.store.url}/{MARKER}", self.output.marker_url)
        return ProfileAddress(
            self.snapshot_address, self.source.model, self.executor.start(self.source.model), beams
        )

    def compute(
        self,
        unit: str,
        keys: Collection[str],
        in_batches: Callable[[list[str]], list[list[str]]],
        job: Callable[[list[str]], Job[Journaled]],
    ) -> None:
        """Run `job` on the keys that are not finished. Nothing is started if there are none."""
        missing = [key for key in keys if key not in self.finished]
        if not missing:
            return

        def work(batch: list[str]) -> Job[None]:
            journaled = yield from job(batch)
            self.journal.add_part(journaled.part)
            self._runtime = journaled.runtime or self._runtime

        self.start_workers()
        canary = next((key for key in keys if key in self.finished), None)
        self.errors |= isolate_failures(self.executor, unit, in_batches(missing), work, canary)
        self.computed |= set(missing) - self.errors.keys()
        self.finished |= self.computed

    def summary(self, failures: list[Failure]) -> Summary:
        number, model = self.source.snapshot.number, self.source.model.name
        return summarise(number, model, self._runtime, failures, self.executor, self._started)

    @contextmanager
    def publishing(self, rows: Iterable[Row], also_keep: Iterable[str] = ()) -> Iterator[Drafts]:
        """Draft the files, let the caller add to them, publish all, and prune what nothing needs any more."""
        rows = [row._replace(error=self.errors[row.key]) if row.key in self.errors else row for row in rows]
        with self.output.publishing() as folder:
            yield self._draft(folder, rows)
        self._prune({row.key for row in rows if not row.error}.union(also_keep))

    def _draft(self, folder: Path, rows: list[Row]) -> Drafts:
        statuses: Counter[str] = Counter()
        page_images: dict[tuple[str, int], PageImage] = {}

        def records() -> Iterator[Mapping[str, Any]]:
            for row in rows:
                found = {} if row.error else self.journal[row.key]
                found.pop("retrieved", None)
                for manual, page, *image in found.pop("page_images", ()):
                    page_images[manual, page] = PageImage(*image)
                record = self._format.record(row.question, row.error or found, self.source.snapshot)
                statuses[record.get("status", "")] += 1
                yield record

        write_records(folder / self._format.stem, records(), self._format.schema)
        if not self._format.has_report:
            return Drafts(folder, rows, statuses, 0)
        name, differences = self._format.records_file, []
        before = open_folder(self._options.baseline or self.output.url)
        if before.info(name):
            remember(self._database, "old", records_in(before, name))
            remember(self._database, "new", read_answers(folder / name, "the new answers"))
            differences = list(changes(self._database))
        with open_text(folder / "changes.jsonl") as lines:
            lines.writelines(map(json_line, differences))
        with open_text(folder / "report.html") as report:
            report.writelines(
                render_report(read_answers(folder / name, "the new answers"), page_images, differences)
            )
        return Drafts(folder, rows, statuses, len(differences))

    def _prune(self, keys: set[str]) -> None:
        if outdated := self.journal.keys() - keys:
            unused = {name for key in outdated for name in _pictures(self.journal[key])}
            unused.difference_update(name for key in keys for name in _pictures(self.journal[key]))
            for name in filter(_PICTURE_NAME.fullmatch, unused):
                self.output.folder.delete(name)
        self.journal.keep_only(keys)


def _pictures(record: Any) -> list[str]:
    if "page_images" not in record:
        return []
    return [region["image"] for region in record["regions"]] + [page[2] for page in record["page_images"]]
