"""An output folder's records with today's decisions, which may be newer than the run."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, cast

from manualqa.decisions import matching
from manualqa.decisions.anchors import Anchors
from manualqa.decisions.applying import anchor_holds
from manualqa.decisions.log import DecisionLog, reviews_location
from manualqa.decisions.matching import Matching, RowKey, is_topic
from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import open_folder
from manualqa.results.formats import ANSWERS
from manualqa.results.output import OUTPUT_MARKER
from manualqa.results.pictures import Pictures
from manualqa.results.records import records_in
from manualqa.results.review_notes import NOTES_FILE, ReviewNotes, snapshot_name
from manualqa.schemas.answers import Answer, Review
from manualqa.schemas.decisions import Decision, Origin
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.snapshots import Snapshot
from manualqa.schemas.summaries import ReviewCounts
from manualqa.store.store import Store

State = Review | Literal["missing"]


@dataclass(frozen=True)
class Entry:
    id: str
    state: State
    decision: Decision | None
    # False if the decision was made on another row that asks the same.
    is_own: bool = True
    # Both are None for an approval whose row the run lacks.
    key: RowKey | None = None
    record_json: bytes | None = None

    @cached_property
    def record(self) -> Answer | None:
        """As it was found, without any editor's text."""
        return cast(Answer, json.loads(self.record_json)) if self.record_json else None


class Entries:
    def __init__(self, out: Location, reviews: Location | None, store: Location | None = None) -> None:
        self.out: Folder = open_folder(out)
        self.version = run_version(self.out)
        self.origin, self.notes = _origin_of(self.out), _notes_of(self.out)
        if (location := reviews_location(out, reviews)) is None:
            raise ManualQAError(
                f"{self.out.url} is a whole bucket, so nothing lies beside it; give --reviews"
            )
        self.log = DecisionLog(location)
        self._store_url = self.notes.store_url(self.out) if store is None else store
        self._products = {
            facts["product_id"]: (name, facts["product"]) for name, facts in self.notes.manuals.items()
        }
        # As JSON, which takes a fifth of the memory.
        self._rows: dict[str, tuple[RowKey, bytes]] = {}
        for record in map(self.notes.as_found, records_in(self.out, ANSWERS.records_file)):
            self._rows[record["id"]] = RowKey.of(record, self.notes.manuals), json.dumps(record).encode()
        if run_version(self.out) != self.version:
            raise ManualQAError(f"a run has just written to {self.out.url}; try again")
        keys = [key for key, _ in self._rows.values()]
        self.matching = Matching(keys, self.origin, self.log.latest.values(), self._anchor_holds)
        # By the id under which they are shown. One stays here after it is rejected, so that can be undone.
        self._rowless: dict[str, str] = {}
        for decision in self.matching.without_rows():
            shown_id = matching.entry_id(decision)
            if shown_id in self._rows or shown_id in self._rowless:
                # It was a row number, which another row has now.
                shown_id += f"-{decision.subject[:10]}"
            self._rowless[shown_id] = decision.subject

    def __iter__(self) -> Iterator[Entry]:
        return (self[entry_id] for ids in (self._rows, self._rowless) for entry_id in ids)

    def __getitem__(self, entry_id: str) -> Entry:
        if entry_id in self._rows:
            key, record = self._rows[entry_id]
            return Entry(entry_id, *self.matching.standing(key), key, record)
        if entry_id not in self._rowless:
            raise ManualQAError(f"{self.out.url} has no entry with this id")
        decision = self.log.latest[self._rowless[entry_id]]
        if decision.decision == "reject":
            return Entry(entry_id, "rejected", decision)
        if not is_topic(decision):
            return Entry(entry_id, "missing", decision)
        return Entry(entry_id, "approved" if self._anchor_holds(decision) else "outdated", decision)

    def refresh(self) -> None:
        """Takes in what other editors have decided."""
        for decision in self.log.refresh():
            self.matching.add(decision)

    def counts(self) -> ReviewCounts:
        states = {entry.id: entry.state for entry in self}
        counts = Counter(states.values())
        return {
            "unreviewed": counts["unreviewed"],
            "approved": counts["approved"],
            "rejected": counts["rejected"],
            "outdated": counts["outdated"],
            "missing": [entry_id for entry_id, state in states.items() if state == "missing"],
        }

    def regions_of(self, decision: Decision) -> list[dict[str, Any]]:
        """Where its anchor was last found, or else where they were when it was made."""
        found = self.notes.anchored.get(decision.anchor.name) if decision.anchor else None
        return found or decision.quoted.regions

    def manual_now(self, decision: Decision) -> tuple[str, str]:
        """The manual that answers for the decision's product now, and that product's name."""
        return self._products.get(decision.product_id, (decision.manual, decision.product))

    def read_picture(self, name: str) -> bytes:
        try:
            return self.log.folder.read(name)
        except FileNotFoundError:
            return self.out.read(name)

    @cached_property
    def store_fault(self) -> str | None:
        """Why the store cannot be read. Most decisions can be made without it."""
        try:
            _ = self.source
        except (ManualQAError, OSError) as error:
            return str(error)
        return None

    @cached_property
    def source(self) -> tuple[Store, Snapshot]:
        """What the run read. Only topics, chosen regions and pictures of pages need it."""
        store = Store(self._store_url)
        snapshot = store.snapshot(self.notes.snapshot) if store.has_snapshot(self.notes.snapshot) else None
        if snapshot is None or snapshot_name(snapshot) != self.notes.snapshot_name:
            raise ManualQAError(
                f"{store.url} lacks the snapshot that this run read; give --store, or repeat the run"
            )
        return store, snapshot

    @cached_property
    def pictures(self) -> Pictures:
        return Pictures(*self.source, lambda _: self.log.folder)

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self.source[1], self.pictures)

    def close(self) -> None:
        if "pictures" in vars(self):
            self.pictures.close()

    def _anchor_holds(self, decision: Decision) -> bool:
        return anchor_holds(decision, self.notes)


def run_version(out: Folder) -> list[str | None]:
    """Changes when a run publishes."""
    files = map(out.info, (NOTES_FILE, ANSWERS.records_file))
    return [file.version if file else None for file in files]


def _notes_of(out: Folder) -> ReviewNotes:
    if not out.info(ANSWERS.records_file):
        raise ManualQAError(
            f"{out.url} holds no {ANSWERS.records_file}; give the --out of `faq`, `answer` or `run`"
        )
    if notes := ReviewNotes.read(out):
        return notes
    raise ManualQAError(
        f"{out.url} was written by release 0.2.0 or older, which recorded no evidence; "
        "repeat the run with this release first"
    )


def _origin_of(out: Folder) -> Origin:
    """Unless `faq` is known to have written the questions, they count as customers' words."""
    owners = json.loads(out.read(OUTPUT_MARKER)) if out.info(OUTPUT_MARKER) else {}
    if owners.get(ANSWERS.records_file) == "evaluate":
        raise ManualQAError(f"{out.url} holds an evaluation, to which no decision is ever applied")
    return "faq" if owners.get(ANSWERS.records_file) == "faq" else "asked"
