"""Joining the decisions to a run's records, as they are published."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, cast
from urllib.parse import quote

from manualqa.decisions.corrections import approved_content, pictures_shown
from manualqa.decisions.log import DecisionLog
from manualqa.decisions.matching import Matching, RowKey, is_topic, manual_of
from manualqa.infra.folder import Folder
from manualqa.infra.progress import log
from manualqa.results.review_notes import ReviewNotes, snapshot_name, store_reference
from manualqa.schemas.answers import Answer
from manualqa.schemas.decisions import Decision, Origin
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.snapshots import Snapshot
from manualqa.schemas.summaries import ReviewCounts
from manualqa.store.store import Store

IDS_LOGGED = 10


def anchor_holds(decision: Decision, notes: ReviewNotes) -> bool:
    """As of the run that left the notes."""
    if decision.anchor is None:
        # An answer that an editor wrote from nothing has no source that could change.
        return decision.quoted.text is None
    return decision.anchor.snapshot == notes.snapshot_name or decision.anchor.name in notes.anchored


class AppliedDecisions:
    """One run's use of the decisions."""

    def __init__(
        self, decisions: Sequence[Decision], origin: Origin, store: Store, snapshot: Snapshot, out: Folder
    ) -> None:
        self._decisions, self._origin, self._snapshot = decisions, origin, snapshot
        self.notes = ReviewNotes(
            store_reference(store.url, out.url),
            snapshot.number,
            snapshot_name(snapshot),
            len(self._decisions),
        )
        # Those that approved answers brought into the records.
        self.pictures: set[str] = set()
        self._counts: Counter[str] = Counter()
        self.matching = Matching([], origin, [], self._holds)
        products = {decision.product_id for decision in decisions}
        for name in snapshot.answering if products else ():
            if snapshot.catalog[name].product_id in products:
                self._note_manual(name)
        if anchored := [decision for decision in self._decisions if decision.anchor]:
            # Most runs have no anchors, and need not load the PDF library here.
            from manualqa.decisions.anchors import located

            self.notes.anchored = located(anchored, store, snapshot, out)

    def key_of(self, record: Answer) -> RowKey:
        self._note_manual(manual_of(record))
        return RowKey.of(record, self.notes.manuals)

    def pair(self, records: Iterable[Answer]) -> None:
        """Comes before `apply`. The records are not read if there are no decisions."""
        if self._decisions:
            self.matching = Matching(
                list(map(self.key_of, records)), self._origin, self._decisions, self._holds
            )

    def apply(self, record: Answer) -> Answer:
        """An approved record holds the text that was approved."""
        self._note_manual(manual_of(record))
        if not self._decisions:
            self._counts["unreviewed"] += 1
            return record
        review, decision, _ = self.matching.standing(self.key_of(record))
        self._counts[review] += 1
        fields = self._approved_fields(decision, record) if decision and review == "approved" else {}
        if fields:
            self.notes.replaced[record["id"]] = {name: record.get(name) for name in fields}
        return cast(Answer, {**record, **fields, "review": review})

    def counts(self) -> ReviewCounts:
        """Of the rows. An outdated topic that has no row counts too, since it needs an editor."""
        topics = (decision for decision in self.matching.without_rows() if is_topic(decision))
        return {
            "unreviewed": self._counts["unreviewed"],
            "approved": self._counts["approved"],
            "rejected": self._counts["rejected"],
            "outdated": self._counts["outdated"] + sum(not self._holds(topic) for topic in topics),
            "missing": [decision.id for decision in self.missing()],
        }

    def missing(self) -> Iterator[Decision]:
        return (decision for decision in self.matching.without_rows() if not is_topic(decision))

    def warn(self, earlier: ReviewNotes | None) -> None:
        counts = self.counts()
        if earlier and earlier.decided > self.notes.decided:
            log.warning(
                "the last run had decisions on %d entries, and this one found %d; check --reviews",
                earlier.decided,
                self.notes.decided,
            )
        if counts["outdated"]:
            log.warning("%d decisions are outdated; `manualqa review` shows them first", counts["outdated"])
        if missing := counts["missing"]:
            shown = ", ".join(missing[:IDS_LOGGED])
            log.warning(
                "%d approved entries are not in this run, and run.json names all: %s", len(missing), shown
            )

    def _note_manual(self, name: str) -> None:
        if name not in self.notes.manuals and name in self._snapshot.segments:
            entry, languages = self._snapshot.catalog[name], self._snapshot.segments[name].languages
            language = languages[0] if languages else ""
            self.notes.manuals[name] = {
                "product_id": entry.product_id,
                "product": entry.product,
                "language": language,
            }

    def _holds(self, decision: Decision) -> bool:
        return anchor_holds(decision, self.notes)

    def _approved_fields(self, decision: Decision, record: Answer) -> dict[str, Any]:
        content = approved_content(decision)
        has_its_quotation = record["evidence"] == decision.evidence and not decision.is_chosen
        if content.text is None or (
            has_its_quotation and content.text.split() == (record["text"] or "").split()
        ):
            return {}
        self.pictures |= pictures_shown(content)
        if has_its_quotation:
            content = replace(content, regions=list(map(dict, record["regions"])))
        elif decision.anchor:
            content = replace(content, regions=self.notes.anchored[decision.anchor.name])
            self.pictures |= {region["image"] for region in content.regions}
        answered = {"status": "answered", "product": self.key_of(record).product}
        return asdict(content) | answered | {"reason": None, "candidate": None, "partial": False}


def reviewed_answer(record: Answer, decisions: DecisionLog, store: Store, snapshot: Snapshot) -> Answer:
    """For an answer that has no output folder. An approved picture gets its full path among the decisions."""
    if not decisions.latest:
        raise ManualQAError(f"{decisions.folder.url} holds no decisions")
    entry = snapshot.catalog.get(manual_of(record))
    own = [one for one in decisions.latest.values() if entry and one.product_id == entry.product_id]
    applied = AppliedDecisions(own, "asked", store, snapshot, decisions.folder)
    applied.pair([record])
    reviewed = applied.apply(record)
    for name in applied.pictures:
        path = f"{decisions.folder.url}/{name}"
        reviewed["markdown"] = (reviewed["markdown"] or "").replace(
            f"]({name})", f"]({quote(path, safe='/:')})"
        )
        for region in reviewed["regions"]:
            region["image"] = path if region["image"] == name else region["image"]
    return reviewed
