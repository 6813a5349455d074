"""What an output folder holds now, as far as the next run may quote it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from manualqa.answering.records import cited_manuals
from manualqa.results.formats import SUMMARY_FILE, ResultFormat
from manualqa.results.output import Output
from manualqa.results.records import records_in
from manualqa.results.review_notes import ReviewNotes
from manualqa.schemas.answers import Answer
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import Store


class Published:
    def __init__(self, output: Output, format: ResultFormat, store: Store, snapshot: Snapshot) -> None:
        self._folder, self._format, self._store, self._snapshot = output.folder, format, store, snapshot
        self.exists = output.folder.info(format.records_file) is not None
        self.summary: dict[str, Any] = output.read_json(SUMMARY_FILE) or {}

    def records(self) -> Iterator[Answer]:
        # Search results have no status of their own.
        return records_in(self._folder, self._format.records_file, "found") if self.exists else iter(())

    def good_records(self) -> Iterator[Answer]:
        """Those that may be published again."""
        superseded = self._snapshot.segments.keys() - self._snapshot.answering.keys()
        current = self.quotable_manuals - superseded
        for record in map(self.notes.as_found, self.records()) if self.notes else self.records():
            is_good = record["stale"] or not record["error"]
            if is_good and current.issuperset(cited_manuals(record)):
                yield record

    @cached_property
    def notes(self) -> ReviewNotes | None:
        return ReviewNotes.read(self._folder)

    @cached_property
    def quotable_manuals(self) -> set[str]:
        """The snapshot's manuals, less any that was purged since the last run and then added again."""
        names = set(self._snapshot.manuals)
        last = self.summary.get("snapshot", self._snapshot.number)
        # A purge takes the name out of the older snapshots too.
        if last != self._snapshot.number and self._store.has_snapshot(last):
            names &= self._store.snapshot(last).manuals.keys()
        return names
