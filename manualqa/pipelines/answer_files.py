"""The files of an answer folder, made from its journal."""

import re
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from manualqa.answering.records import answer_record
from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import is_remote, open_folder
from manualqa.pipelines.batch import Row
from manualqa.report.html import render_report
from manualqa.results.changes import changes, remember
from manualqa.results.journal import Journal
from manualqa.results.output import Output, open_text
from manualqa.results.records import json_line, read_answers, write_records
from manualqa.schemas import tables
from manualqa.schemas.answers import Answer
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.report import PageImage
from manualqa.schemas.snapshots import Snapshot

# In the order of publishing. answers.jsonl is the next run's baseline, so the changes go out before it.
ANSWER_FILES = "changes.jsonl", "report.html", "answers.parquet", "answers.jsonl", "run.json"

_PICTURE_NAME = re.compile(r"images/[0-9a-f]{32}\.png|pages/[0-9a-f]{32}\.jpg")


class AnswerFiles:
    def __init__(
        self,
        out: Output,
        snapshot: Snapshot,
        journal: Journal,
        database: sqlite3.Connection,
        baseline: Location | None,
    ) -> None:
        self.journal, self._folder, self._snapshot, self._database = journal, out.folder, snapshot, database
        before = out.folder if baseline is None else open_folder(baseline)
        self._has_baseline = before.info("answers.jsonl") is not None
        if self._has_baseline:
            remember(database, "old", answers_in(before, "answers.jsonl"))

    def intact_keys(self) -> set[str]:
        """Finished answers whose pictures are all still there."""
        present = {file.name for part in ("images", "pages") for file in self._folder.walk(part)}
        return {key for key, record in self.journal.items() if present.issuperset(_pictures(record))}

    def draft(self, drafts: Path, rows: Callable[[], Iterator[Row]]) -> tuple[Counter[str], int]:
        """Returns the count of each status, and of changes."""
        statuses: Counter[str] = Counter()
        page_images: dict[tuple[str, int], PageImage] = {}

        def records() -> Iterator[Answer]:
            for row in rows():
                finding = None if row.error else self.journal[row.key]
                for manual, page, *image in finding.pop("page_images") if finding else ():
                    page_images[manual, page] = PageImage(*image)
                record = answer_record(row.question, finding or row.error or "", self._snapshot)
                statuses[record["status"]] += 1
                yield record

        write_records(drafts / "answers", records(), tables.ANSWERS)
        differences = []
        if self._has_baseline:
            remember(self._database, "new", read_answers(drafts / "answers.jsonl", "the new answers"))
            differences = list(changes(self._database))
        with open_text(drafts / "changes.jsonl") as lines:
            lines.writelines(map(json_line, differences))
        with open_text(drafts / "report.html") as report:
            answers = read_answers(drafts / "answers.jsonl", "the new answers")
            report.writelines(render_report(answers, page_images, differences))
        return statuses, len(differences)

    def drop_outdated(self, keys: set[str]) -> None:
        """Delete only pictures that the journal says we drew."""
        if outdated := self.journal.keys() - keys:
            unused = {name for key in outdated for name in _pictures(self.journal[key])}
            unused.difference_update(name for key in keys for name in _pictures(self.journal[key]))
            for name in filter(_PICTURE_NAME.fullmatch, unused):
                self._folder.delete(name)
        self.journal.keep_only(keys)


def check_baseline(baseline: Location | None) -> None:
    if baseline is not None and not open_folder(baseline).info("answers.jsonl"):
        raise ManualQAError(f"--baseline {baseline} holds no answers.jsonl")


def answers_in(folder: Folder, name: str) -> Iterator[Answer]:
    if not folder.info(name):
        raise ManualQAError(f"{folder.url}/{name}: no such file")
    if not is_remote(folder.url):
        yield from read_answers(folder.local_path(name), f"{folder.url}/{name}")
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder.download(name, Path(scratch, "answers"))
        yield from read_answers(Path(scratch, "answers"), f"{folder.url}/{name}")


def _pictures(record: dict[str, Any]) -> list[str]:
    return [region["image"] for region in record["regions"]] + [page[2] for page in record["page_images"]]
