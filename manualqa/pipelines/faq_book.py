"""The questions of a FAQ, manual by manual: those that the output folder has, and the work for the rest."""

import math
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from manualqa.answering.version import ANSWER_VERSION
from manualqa.infra.storage import open_folder
from manualqa.pipelines.isolation import isolate_failures
from manualqa.question_writing.exports import Item, items_of
from manualqa.results.journal import Journal
from manualqa.results.output import Output
from manualqa.schemas.faq import FaqSettings
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import MARKER, Store
from manualqa.workers.engine.calls import Call, Job, Worker
from manualqa.workers.engine.cluster import Cluster

# Raise it when the same store and settings would give other questions.
FAQ_VERSION = 1
PAGES_PER_CHECK = 16
ANSWERS_PER_DRAWING = 100


class Book:
    """Questions are journaled by manual, apart from the drawn answers, so that `limit` can change cheaply."""

    def __init__(
        self,
        store: Store,
        snapshot: Snapshot,
        manuals: Sequence[str],
        settings: FaqSettings,
        limit: int | None,
        cluster: Cluster,
        out: Output,
        database: sqlite3.Connection,
    ) -> None:
        self._store, self._snapshot, self._settings, self._limit = store, snapshot, settings, limit
        self._cluster, self._out = cluster, out
        self._folder = open_folder(f"{out.url}/.manualqa/faq")
        self._journal = Journal(self._folder, database)
        self._known = self._journal.keys()
        maker = (
            snapshot.model.to_json(),
            asdict(settings),
            asdict(cluster.requested),
            FAQ_VERSION,
            ANSWER_VERSION,
        )
        segments = snapshot.segments
        self._keys = {n: fingerprint(maker, n, segments[n].pdf, segments[n].recipe) for n in manuals}
        self.runtime: RuntimeOptions | None = None
        self.computed: set[str] = set()
        self.errors: dict[str, str] = {}

    @property
    def manuals(self) -> list[str]:
        return [name for name in self._keys if name not in self.errors]

    def items(self, manuals: Sequence[str] | None = None) -> Iterator[Item]:
        for name in self.manuals if manuals is None else manuals:
            yield from items_of(name, self._journal[self._keys[name]], self._limit)

    def answer_key(self, item: Item) -> str:
        return fingerprint(self._keys[item.manual], item.id)

    def compute(self, answers: Journal, drawn: set[str]) -> None:
        """Write the questions of new manuals, and draw every published answer that is not in `drawn`."""
        wanted = [n for n, key in self._keys.items() if key not in self._known or self._undrawn(n, drawn)]
        if not wanted:
            return
        self._cluster.share(f"{self._store.url}/{MARKER}", self._out.marker_url)
        options = self._cluster.start(self._snapshot.model)

        checker = Worker(
            "faq_checker",
            "Checker",
            (self._store.url, self._snapshot.number, options, self._settings),
            runs_model=True,
        )

        def work(names: list[str]) -> Job[None]:
            [name] = names
            if self._keys[name] not in self._known:
                yield from self._write(name, checker)
            elif name not in pending:
                # A finished manual is asked for as a witness, so it must try the model and the store.
                yield [Call(checker, "shortlist", (name, []))]
            if name in pending:
                yield from self._draw(self._undrawn(name, drawn), answers, options)
                pending.discard(name)

        pending = set(wanted)
        witness = next((name for name in self._keys if name not in pending), None)
        # Longest first, so that none is left to finish alone.
        wanted.sort(key=lambda name: -self._snapshot.segments[name].pages)
        self.errors = isolate_failures(self._cluster, "manuals", [[name] for name in wanted], work, witness)

    def drop_outdated(self) -> None:
        self._journal.keep_only(self._keys.values())

    def _undrawn(self, name: str, drawn: set[str]) -> list[Item]:
        return [item for item in self.items([name]) if item.published and self.answer_key(item) not in drawn]

    def _write(self, name: str, checker: Worker) -> Job[None]:
        segment, key = self._snapshot.segments[name], self._keys[name]
        proposer = Worker("faq_proposer", "Proposer", (self._store.url,))
        shards = math.ceil(segment.pages / PAGES_PER_CHECK)

        [drafts] = yield [Call(proposer, "propose", (segment.regions_file, self._settings), keep_remote=True)]
        [drafts] = yield [Call(checker, "shortlist", (name, drafts), keep_remote=True)]
        entries = yield [
            Call(checker, "check", (name, drafts, i, shards, self._cluster.remote_writer()), keep_remote=True)
            for i in range(shards)
        ]
        [(part, self.runtime)] = yield [Call(checker, "record", (self._folder.url, key, *entries))]
        self._journal.add_part(part)
        self._known.add(key)
        self.computed.add(name)

    def _draw(self, items: list[Item], answers: Journal, options: RuntimeOptions) -> Job[None]:
        if not items:
            return
        illustrator = Worker(
            "illustrator", "Illustrator", (self._store.url, self._snapshot.number, self._out.url)
        )
        # By page, so that each is interpreted once.
        items.sort(key=lambda item: item.entry["finding"]["regions"][0]["page"])
        batches = (
            items[start : start + ANSWERS_PER_DRAWING] for start in range(0, len(items), ANSWERS_PER_DRAWING)
        )
        findings = [{self.answer_key(item): item.entry["finding"] for item in batch} for batch in batches]
        for part, _ in (yield [Call(illustrator, "draw", ((batch, options),)) for batch in findings]):
            answers.add_part(part)
