"""The worker that holds the model, and shortlists, checks and records a manual's questions."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from manualqa.answering.profile import load_profile
from manualqa.answering.rewriting import writer_of
from manualqa.infra.storage import open_folder
from manualqa.models.roles import Writer
from manualqa.models.ura.model import load_model
from manualqa.question_writing.filters.round_trip import entries_of
from manualqa.question_writing.filters.shortlist import shortlist
from manualqa.question_writing.rephrasing import with_rephrasings
from manualqa.results.journal import write_part
from manualqa.retrieval.codec import pool
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.schemas.faq import Draft, Entry, FaqSettings
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.store import Store
from manualqa.workers.messages import Journaled


class Checker:
    def __init__(
        self, store_url: str, snapshot_number: int, options: RuntimeOptions, settings: FaqSettings
    ) -> None:
        store = Store(store_url)
        snapshot = store.snapshot(snapshot_number)
        self._model, self._settings = load_model(snapshot.model, options), settings
        self._segments = snapshot.segments
        self._profile = load_profile(StoredCorpus(store, snapshot.segments), snapshot.model, options)

    def shortlist(self, manual: str, drafts: list[Draft]) -> list[Draft]:
        index = self._profile.retriever.indexes[manual]
        return shortlist(drafts, index.regions, self._segments[manual].pages, self._settings, self._embed)

    def check(
        self,
        manual: str,
        drafts: list[Draft],
        shard: int,
        shards: int,
        remote_writer: Writer | None = None,
    ) -> list[Entry]:
        def entries(of: Sequence[Draft]) -> list[Entry]:
            return entries_of(of, manual, self._profile, self._settings.runs("check")) if of else []

        if not self._settings.writer:
            return entries(drafts[shard::shards])
        writer = writer_of(self._settings.writer, self._model.requested, remote_writer)
        return with_rephrasings(drafts[shard::shards], writer.complete, entries)

    def record(self, journal_url: str, key: str, *shards: list[Entry]) -> Journaled:
        best_first = sorted(chain(*shards), key=lambda entry: (-entry["usefulness"], entry["question"]))
        # A question's wording is its id, so it must occur once.
        unique: dict[str, Entry] = {}
        for entry in sorted(best_first, key=lambda entry: entry["round_trip"] is False):
            unique.setdefault(entry["question"], entry)
        return Journaled(
            write_part(open_folder(journal_url), {key: list(unique.values())}), self._model.options
        )

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.stack([pool(encoding.vectors) for encoding in self._model.encode_questions(texts)])
