"""A store that answers in this process, without Ray, a journal or an output folder."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from typing import Any

from manualqa.answering.findings import retrieve
from manualqa.answering.llm.stages import read_and_write
from manualqa.answering.profile import load_profile
from manualqa.answering.records import answer_record, search_record
from manualqa.answering.settings import AnswerSettings
from manualqa.decisions.applying import reviewed_answer
from manualqa.decisions.log import DecisionLog
from manualqa.infra.cache import asked_crops_folder
from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import open_folder
from manualqa.models.llm.opening import in_this_process, open_models
from manualqa.questions.in_memory import questions_from, scope_text, shaped_like
from manualqa.results.pictures import Pictures, first_place
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request
from manualqa.retrieval.results import best_pages, ranked_regions
from manualqa.retrieval.routing.scope import Scopes
from manualqa.runs.model_choice import OpenSnapshot
from manualqa.schemas import tables
from manualqa.schemas.answers import Finding
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Question
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.pdfs import draw_region

QUESTIONS_PER_BATCH = 256


class OpenStore:
    """Questions are a string, a list of strings or of dicts, an Arrow table, or a DataFrame.

    Results come back in the same form and order. `manual` is the scope of the rows that name none.
    """

    def __init__(
        self,
        source: OpenSnapshot,
        settings: AnswerSettings,
        columns: Columns,
        runtime: RuntimeOptions,
        out: Location | None,
        reviews: Location | None,
    ) -> None:
        self._decisions = None if reviews is None else DecisionLog(reviews)
        self._store, self._snapshot, self._scopes = source.store, source.snapshot, Scopes(source.snapshot)
        self._settings, self._columns, self._runtime, self._out = settings, columns, runtime, out
        corpus = StoredCorpus(source.store, source.snapshot)
        self._profile = load_profile(corpus, source.model, runtime, settings.beams)

    def ask(self, question: Any, manual: Any = None) -> Any:
        """As `answer`, but a single question that cannot be asked raises ManualQAError."""
        answer = self.answer(question, manual)
        if isinstance(question, str) and answer["error"]:
            raise ManualQAError(answer["error"])
        return answer

    def answer(self, questions: Any, manual: Any = None) -> Any:
        """A row that cannot be asked gets the status `error`. Pictures are given by full paths."""
        rows, requests = self._requests(questions, manual)
        found: dict[int, Finding] = {}
        options = self._settings.models
        draw = partial(draw_region, self._store, self._snapshot)
        with open_models(options, lambda role: in_this_process(options.names[role], self._runtime)) as models:
            for places, batch in _batches(requests):
                retrieved = retrieve(self._profile, batch)
                findings = read_and_write(self._profile, batch, retrieved, self._settings, models, draw)
                found.update(zip(places, findings, strict=True))
        pictures = Pictures(self._store, self._snapshot, cache(self._folder_for), full_paths=True)
        with closing(pictures):
            in_order = sorted(found, key=lambda place: first_place(found[place]))
            printed = {place: pictures.print(found[place]) for place in in_order}
        records = [
            answer_record(row, printed.get(at), self._snapshot, row.error) for at, row in enumerate(rows)
        ]
        if self._decisions is not None:
            records = [reviewed_answer(one, self._decisions, self._store, self._snapshot) for one in records]
        return shaped_like(questions, records, tables.ANSWERS)

    def search(self, questions: Any, manual: Any = None, regions: bool = False) -> Any:
        """The five best pages for each question, and with `regions` the ten best regions."""
        rows, requests = self._requests(questions, manual)
        retriever = self._profile.retriever
        found: dict[int, Any] = {}
        for places, batch in _batches(requests):
            for place, rankings in zip(places, retriever.rank(batch), strict=True):
                best = ranked_regions(rankings, retriever.indexes) if regions else []
                found[place] = {"pages": best_pages(rankings), "regions": best}
        records = [
            search_record(row, found.get(at), self._snapshot, row.error) for at, row in enumerate(rows)
        ]
        return shaped_like(questions, records, tables.SEARCH_RESULTS)

    def _requests(self, questions: Any, manual: Any) -> tuple[list[Question], dict[int, Request]]:
        """Every row, with its error if it has one, and the others' requests by their place."""
        rows, requests = questions_from(questions, self._columns), {}
        usual = scope_text(manual)
        for place, row in enumerate(rows):
            try:
                if not row.error:
                    requests[place] = Request(row.text, self._scopes.resolve(row.manual or usual))
            except ManualQAError as error:
                rows[place] = replace(row, error=str(error))
        return rows, requests

    def _folder_for(self, pdf: str) -> Folder:
        return open_folder(asked_crops_folder(pdf) if self._out is None else self._out)


def _batches(requests: dict[int, Request]) -> Iterator[tuple[Sequence[int], list[Request]]]:
    """Grouped by manual, so that each is loaded once."""
    order = sorted(requests, key=lambda place: requests[place].scope)
    for start in range(0, len(order), QUESTIONS_PER_BATCH):
        places = order[start : start + QUESTIONS_PER_BATCH]
        yield places, [requests[place] for place in places]
