"""The worker that holds the model and one snapshot, and answers or searches batches of questions."""

from collections.abc import Mapping

from manualqa.answering.reader import Reader
from manualqa.answering.rewriting import Completer
from manualqa.infra.storage import open_folder
from manualqa.models.model import load_model
from manualqa.results.journal import write_part
from manualqa.retrieval.query import Request
from manualqa.retrieval.ranker import Ranker, best_pages
from manualqa.retrieval.regions import ranked_regions
from manualqa.schemas.answers import Finding
from manualqa.schemas.settings import AnswerSettings, RuntimeOptions
from manualqa.store.store import Store
from manualqa.workers.messages import Journaled


class Answerer:
    def __init__(self, store_url: str, snapshot_number: int, options: RuntimeOptions) -> None:
        store = Store(store_url)
        snapshot = store.snapshot(snapshot_number)
        self._ranker = Ranker(store, snapshot, load_model(snapshot.model, options))

    def answer(
        self,
        requests: Mapping[str, Request],
        settings: AnswerSettings,
        remote_writer: Completer | None = None,
    ) -> tuple[dict[str, Finding], RuntimeOptions]:
        findings = Reader(self._ranker, settings, remote_writer).answer(list(requests.values()))
        return dict(zip(requests, findings, strict=True)), self._ranker.model.options

    def search(self, requests: Mapping[str, Request], with_regions: bool, out_url: str) -> Journaled:
        results = {
            key: {"pages": best_pages(rankings), "regions": ranked_regions(rankings) if with_regions else []}
            for key, rankings in zip(requests, self._ranker.rank(list(requests.values())), strict=True)
        }
        return Journaled(write_part(open_folder(out_url), results), self._ranker.model.options)
