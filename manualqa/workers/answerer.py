"""The worker that holds the model and one snapshot, and answers or searches batches of questions."""

from collections.abc import Mapping
from functools import lru_cache

from manualqa.answering.findings import read, retrieve
from manualqa.answering.profile import load_profile
from manualqa.answering.rewriting import writer_of
from manualqa.infra.storage import open_folder
from manualqa.models.roles import Writer
from manualqa.results.journal import write_part
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request
from manualqa.retrieval.results import best_pages, ranked_regions
from manualqa.schemas.answers import Finding
from manualqa.schemas.settings import AnswerSettings, RuntimeOptions
from manualqa.store.store import Store
from manualqa.workers.messages import Journaled


class Answerer:
    def __init__(self, store_url: str, snapshot_number: int, options: RuntimeOptions) -> None:
        store = Store(store_url)
        snapshot = store.snapshot(snapshot_number)
        self._corpus, self._config, self._options = (
            StoredCorpus(store, snapshot.segments),
            snapshot.model,
            options,
        )
        self._profile = lru_cache(1)(lambda beams: load_profile(self._corpus, self._config, options, beams))

    def answer(
        self,
        requests: Mapping[str, Request],
        settings: AnswerSettings,
        remote_writer: Writer | None = None,
    ) -> tuple[dict[str, Finding], RuntimeOptions]:
        profile, asked = self._profile(settings.beams), list(requests.values())
        writer = writer_of(settings.writer, self._options, remote_writer) if settings.writer else None
        findings = read(
            profile.reader,
            [r.question for r in asked],
            retrieve(profile, asked),
            settings.threshold(self._config),
            writer,
        )
        return dict(zip(requests, findings, strict=True)), profile.runtime

    def search(self, requests: Mapping[str, Request], with_regions: bool, out_url: str) -> Journaled:
        retriever = self._profile(1).retriever
        results = {
            key: {
                "pages": best_pages(rankings),
                "regions": ranked_regions(rankings, retriever.indexes) if with_regions else [],
            }
            for key, rankings in zip(requests, retriever.rank(list(requests.values())), strict=True)
        }
        return Journaled(write_part(open_folder(out_url), results), self._profile(1).runtime)
