"""Drafting a run's files from its journal, and comparing them with what is published."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from manualqa.decisions.applying import AppliedDecisions
from manualqa.decisions.topics import TOPICS_FILE, Topics
from manualqa.infra.folder import Location
from manualqa.infra.storage import open_folder
from manualqa.report.html import render_report
from manualqa.results.changes import changes_of, keep_changes, redact_kept_changes
from manualqa.results.comparison import Comparison, Difference
from manualqa.results.formats import ANSWERS, SUMMARY_FILE, ResultFormat
from manualqa.results.guard import LossGuard, count_spoilt
from manualqa.results.journal import Journal
from manualqa.results.output import Output, open_text
from manualqa.results.published import Published
from manualqa.results.records import read_answers, records_in, write_records
from manualqa.runs.arguments import ReviewsFolder
from manualqa.runs.rows import Row
from manualqa.schemas import tables
from manualqa.schemas.answers import Answer
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option
from manualqa.schemas.report import Change, PageImage
from manualqa.schemas.snapshots import Snapshot


@dataclass(frozen=True)
class PublishOptions:
    baseline: Annotated[Location | None, Option("Compare with the answers in this folder.", "DIR")] = None
    reviews: ReviewsFolder = None
    guard: LossGuard = field(default_factory=LossGuard)

    def __post_init__(self) -> None:
        if self.baseline is not None and not open_folder(self.baseline).info(ANSWERS.records_file):
            raise ManualQAError(f"--baseline {self.baseline} holds no {ANSWERS.records_file}")

    def check_row_count(self, count: int, output: Output) -> None:
        """Refuses a question file that has shrunk, before any work is spent on it."""
        had = (output.read_json(SUMMARY_FILE) or {}).get("questions", 0)
        self.guard.check(had - count, had, f"questions in {output.url}")


class Publication:
    """One run's drafts. Nothing in the output folder changes before `keep_history`."""

    def __init__(
        self,
        output: Output,
        format: ResultFormat,
        options: PublishOptions,
        published: Published,
        comparison: Comparison,
        folder: Path,
        rows: Sequence[Row],
        decisions: AppliedDecisions | None,
    ) -> None:
        self._output, self._format, self._options = output, format, options
        self._published, self._comparison = published, comparison
        # Where the drafts are. A command adds its own files there.
        self.folder, self.rows, self.decisions = folder, rows, decisions
        self.statuses: Counter[str] = Counter()
        self.changes: list[Change] = []
        self._page_images: dict[tuple[str, int], PageImage] = {}
        self._differences: list[Difference] = []

    def write_records(self, journal: Journal, snapshot: Snapshot) -> None:
        def found_records() -> Iterator[Any]:
            for row in self.rows:
                found = journal[row.key] if row.key else None
                if found:
                    found.pop("retrieved", None)
                    for manual, page, *image in found.pop("page_images", ()):
                        self._page_images[manual, page] = PageImage(*image)
                yield self._format.record(row.question, found, snapshot, row.error)

        def counted(records: Iterable[Any]) -> Iterator[Any]:
            for record in records:
                self.statuses[record.get("status", "")] += 1
                yield record

        records = self._reviewed(found_records, self.decisions) if self.decisions else found_records()
        is_compared = self._published.exists or self._options.baseline
        new = self._comparison.loading("new", counted(records)) if is_compared else counted(records)
        write_records(self.folder / self._format.stem, new, self._format.schema)

    def guard(self, same_settings: bool, settings_choose_rows: bool) -> None:
        """Stops a run that would lose much of what is published."""
        if not self._published.exists:
            return
        had = self._comparison.load("published", self._published.records())
        self._differences = list(self._comparison.differences("published"))
        # A file of new tickets each night loses nothing, so only a fall in their number counts.
        dropped = max(0, had - len(self.rows)) if same_settings or not settings_choose_rows else 0
        lost = dropped + count_spoilt(self._differences, same_settings)
        cause = next((row.error for row in self.rows if not row.key), None)
        guard, url = self._options.guard, self._output.url
        guard.check(lost, had, f"answers in {url}", cause)
        had_good = any(one.before and one.before.status != "error" for one in self._differences)
        if had_good and not any(row.key for row in self.rows):
            guard.refuse(f"no answer would be left in {url}", cause)

    def write_changes_and_report(self) -> None:
        differences = self._differences
        if self._options.baseline:
            self._comparison.load(
                "baseline", records_in(open_folder(self._options.baseline), ANSWERS.records_file)
            )
            differences = list(self._comparison.differences("baseline"))
        if differences:
            self.changes = list(changes_of(differences, self._published.quotable_manuals))
        write_records(self.folder / "changes", self.changes, tables.CHANGES)
        records = read_answers(self.folder / self._format.records_file, "the new answers")
        with open_text(self.folder / "report.html") as report:
            report.writelines(render_report(records, self._page_images, self.changes))

    def keep_history(self, snapshot: Snapshot) -> None:
        """Before the records are replaced: after a crash between the two, changes repeat and are not lost."""
        some_left = any(difference.after is None for difference in self._differences)
        if self._published.exists and (
            some_left or self._published.summary.get("snapshot") != snapshot.number
        ):
            quotable = self._published.quotable_manuals
            redact_kept_changes(
                self._output.folder, self._comparison.is_still_asked, lambda name: name in quotable
            )
        keep_changes(self._output.folder, self.changes)

    def _reviewed(
        self, found: Callable[[], Iterator[Answer]], decisions: AppliedDecisions
    ) -> Iterator[Answer]:
        """After the last record, it drafts the files that come of the decisions."""
        decisions.pair(found())
        topics = Topics(decisions.matching) if self._output.claims(TOPICS_FILE) else None
        for record in found():
            yield (reviewed := decisions.apply(record))
            if topics:
                topics.add(decisions.key_of(record), reviewed)
        if topics:
            topics.write(self.folder / TOPICS_FILE)
        decisions.notes.write(self.folder)
