"""The one way in which results reach an output folder: lock, journal, compute, guard, publish, prune."""

import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from manualqa.decisions.applying import AppliedDecisions
from manualqa.decisions.log import DecisionLog, reviews_location
from manualqa.infra.progress import log
from manualqa.results.comparison import Comparison
from manualqa.results.formats import ResultFormat
from manualqa.results.journal import Journal, scratch_database
from manualqa.results.output import Output
from manualqa.results.picture_files import delete_pictures, pictures_in, pictures_of
from manualqa.results.published import Published
from manualqa.results.review_notes import NOTES_FILE
from manualqa.runs.isolation import isolate_failures
from manualqa.runs.model_choice import OpenSnapshot
from manualqa.runs.publication import Publication, PublishOptions
from manualqa.runs.rows import Row, with_last_good
from manualqa.runs.summary import summarise
from manualqa.schemas.decisions import Decision, Origin
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.summaries import Failure, Summary
from manualqa.store.store import MARKER
from manualqa.workers.answering import Journaled
from manualqa.workers.caches import ProfileAddress, SnapshotAddress
from manualqa.workers.engine.executor import Executor
from manualqa.workers.engine.tasks import Job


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
        self.published = Published(output, format, source.store, source.snapshot)
        present = pictures_in(output.folder)
        # By key: what needs no more work, what this run has computed, and why the rest failed.
        self.finished = {
            key for key, record in self.journal.items() if present.issuperset(pictures_of(record))
        }
        self.computed: set[str] = set()
        self.errors: dict[str, str] = {}
        self._runtime: RuntimeOptions | None = None
        # Read before any work, so that a wrong --reviews or a damaged file costs none.
        self._decision_log = self._open_decisions() if output.claims(NOTES_FILE) else None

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
    def publishing(
        self,
        rows: Iterable[Row],
        fingerprint: str,
        settings_choose_rows: bool = False,
        also_keep: Iterable[str] = (),
    ) -> Iterator[Publication]:
        """Draft the files, guard them, let the caller add to them, publish all, and prune.

        `fingerprint` covers the model, the settings and the release, and goes into the summary.
        """
        rows = [
            row._replace(key="", error=self.errors[row.key]) if row.key in self.errors else row
            for row in rows
        ]
        rows = with_last_good(rows, self.published, self.journal)
        decisions = self._decisions()
        with self.output.publishing() as folder:
            drafts = Publication(
                self.output,
                self._format,
                self._options,
                self.published,
                Comparison(self._database),
                folder,
                rows,
                decisions,
            )
            drafts.write_records(self.journal, self.source.snapshot)
            drafts.guard(self.published.summary.get("fingerprint") == fingerprint, settings_choose_rows)
            if self._format.has_report:
                drafts.write_changes_and_report()
            if decisions and self._decision_log:
                self._decision_log.copy_pictures(decisions.pictures, self.output.folder)
                decisions.warn(self.published.notes)
            yield drafts
            drafts.keep_history(self.source.snapshot)
        try:
            keys = {row.key for row in rows if row.key}.union(also_keep)
            self._prune(keys, decisions.pictures if decisions else set())
        except OSError as error:
            # The run has published, so it must not end as one that changed nothing.
            log.warning("outdated files are left for the next run to delete: %s", error)

    def _open_decisions(self) -> DecisionLog | None:
        location = reviews_location(self.output.url, self._options.reviews)
        try:
            return DecisionLog(location) if location else None
        except PermissionError:
            # A job that has never used decisions may have no right to look beside its output.
            if self._options.reviews or (self.published.notes and self.published.notes.decided):
                raise
            log.warning("%s may not be read, so no editor's decision is applied", location)
            return None

    def _decisions(self) -> AppliedDecisions | None:
        """None for a command that applies no decisions."""
        if not self.output.claims(NOTES_FILE):
            return None
        latest: list[Decision] = []
        if self._decision_log:
            self._decision_log.refresh()
            latest = list(self._decision_log.latest.values())
        origin: Origin = "faq" if self.output.command == "faq" else "asked"
        store, snapshot = self.source.store, self.source.snapshot
        return AppliedDecisions(latest, origin, store, snapshot, self.output.folder)

    def _prune(self, keys: set[str], approved_pictures: set[str]) -> None:
        journaled, needed = set[str](), set(approved_pictures)
        for key, record in self.journal.items():
            (needed if key in keys else journaled).update(pictures_of(record))
        delete_pictures(self.output.folder, pictures_in(self.output.folder) - needed, journaled)
        self.journal.keep_only(keys)
