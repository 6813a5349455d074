"""A file of questions as the rows and requests of an incremental run."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache, partial
from typing import Any

from manualqa.answering.retrieved import Retrieved
from manualqa.answering.version import answering_fingerprint
from manualqa.infra.progress import log
from manualqa.retrieval.query import Request
from manualqa.retrieval.routing.scope import Scope, Scopes, UnindexedManual
from manualqa.runs.incremental import IncrementalRun
from manualqa.runs.routes import BatchRoutes, contents_fingerprint
from manualqa.runs.rows import Row
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.questions import Question
from manualqa.schemas.summaries import BatchSummary, Failure
from manualqa.workers.answering import Journaled
from manualqa.workers.engine.tasks import Job

QUESTIONS_PER_BATCH = {"cpu": 24, "cuda": 256}
# A GPU decodes one token for all of them in hardly more time than for a few.
QUESTIONS_PER_GPU_DECODER_BATCH = 1024
FAILURES_LOGGED = 20
_PROVISIONAL = "/provisional"


class QuestionBatch:
    """A row's key is "RETRIEVAL/SETTINGS". Keys with the same first half share what was retrieved."""

    def __init__(
        self,
        run: IncrementalRun,
        questions: Sequence[Question],
        settings: Mapping[str, Any],
        given_pages: Mapping[str, tuple[int, ...]] | None = None,
        dry_run: bool = False,
    ) -> None:
        self._run, self._settings = run, {**settings, **asdict(run.executor.requested)}
        snapshot = run.source.snapshot
        scopes = Scopes(snapshot)
        retriever = fingerprint(
            run.source.model.to_json(), asdict(run.executor.requested), answering_fingerprint()
        )
        reader = fingerprint(settings)
        self.fingerprint = fingerprint(retriever, reader)

        @cache
        def resolve(cell: str) -> Scope | ManualQAError:
            try:
                return scopes.resolve(cell)
            except ManualQAError as error:
                return error

        scoped = [question.error or resolve(question.manual) for question in questions]
        requests = {
            place: Request(question.text, scope, (given_pages or {}).get(question.id, ()))
            for place, (question, scope) in enumerate(zip(questions, scoped, strict=True))
            if isinstance(scope, tuple)
        }
        routes = BatchRoutes(run, retriever, requests.values(), dry_run)
        # Publishing must keep these in the journal.
        self.route_keys = routes.keys.values()
        contents = cache(partial(contents_fingerprint, snapshot))
        self.rows: list[Row] = []
        self._requests: dict[str, Request] = {}
        for place, (question, scope) in enumerate(zip(questions, scoped, strict=True)):
            if not isinstance(scope, tuple):
                at_fault = (scope.manual,) if isinstance(scope, UnindexedManual) else None
                self.rows.append(Row(question, "", str(scope), at_fault))
            elif request := routes.routed(requests[place]):
                asked = request.question, request.pages, request.route
                key = f"{fingerprint(retriever, contents(request.manuals), *asked)}/{reader}"
                self._requests[key] = request
                self.rows.append(Row(question, key, scope=scope))
            else:
                self.rows.append(Row(question, "", run.errors[routes.keys[requests[place]]], scope))
        self._earlier_keys = {retrieval_key(key): key for key in run.journal.keys() - self._requests.keys()}
        self._provisional: dict[str, str] = {}

    @property
    def unfinished(self) -> dict[str, Request]:
        return {key: request for key, request in self._requests.items() if key not in self._run.finished}

    def compute(self, job: Callable[[dict[str, Request]], Job[Journaled]], batch_size: int = 0) -> None:
        """A `batch_size` counts only if it is larger than the usual one."""
        self._run.compute(
            "questions",
            self._requests,
            lambda keys: self._in_batches(keys, batch_size),
            lambda keys: job({key: self._requests[key] for key in keys}),
        )
        self.rows = [
            row._replace(key=row.key + _PROVISIONAL) if self._is_provisional(row.key) else row
            for row in self.rows
        ]

    def journal_key(self, key: str, shortfall: str | None) -> str:
        """An answer with a shortfall is published, but under a key that the next run does not look for."""
        if shortfall is None:
            return key
        self._provisional[key + _PROVISIONAL] = shortfall
        return key + _PROVISIONAL

    def retrieved_earlier(self, keys: Iterable[str]) -> dict[str, Retrieved]:
        """What runs with another threshold, reader or writer retrieved for these questions."""
        earlier = {key: self._earlier_keys.get(retrieval_key(key)) for key in keys}
        return {
            key: Retrieved.from_json(self._run.journal[other]["retrieved"])
            for key, other in earlier.items()
            if other
        }

    def summary(self, rows: Sequence[Row]) -> BatchSummary:
        """`rows` are as they were published."""
        failures: list[Failure] = [
            {"id": row.question.id, "error": error}
            for row in rows
            if (error := row.error or self._provisional.get(row.key))
        ]
        for failure in failures[:FAILURES_LOGGED]:
            log.error("question %s: %s", failure["id"], failure["error"])
        if len(failures) > FAILURES_LOGGED:
            log.error("and %d more questions, each named in run.json", len(failures) - FAILURES_LOGGED)
        errors = sum(not row.key for row in rows)
        computed = sum(row.key.removesuffix(_PROVISIONAL) in self._run.computed for row in rows)
        return {
            **self._run.summary(failures),
            "questions": len(rows),
            "computed": computed,
            "reused": len(rows) - computed - errors,
            "error": errors,
            "settings": self._settings,
            "fingerprint": self.fingerprint,
        }

    def _is_provisional(self, key: str) -> bool:
        return key + _PROVISIONAL in self._provisional and key in self._run.computed

    def _in_batches(self, keys: list[str], batch_size: int) -> list[list[str]]:
        profile = self._run.start_workers()
        device, workers = profile.runtime.device, self._run.executor.model_workers
        decodes_on_gpu = device == "cuda" and profile.model.has_decoder
        most = QUESTIONS_PER_GPU_DECODER_BATCH if decodes_on_gpu else QUESTIONS_PER_BATCH[device]
        # The same number of batches for each worker, so that none is left to finish alone.
        batches_each = math.ceil(len(keys) / (max(most, batch_size) * workers))
        size = math.ceil(len(keys) / (batches_each * workers))
        # Grouped by manual, so that a worker loads each once.
        keys = sorted(keys, key=lambda key: (self._requests[key].manuals, key))
        return [keys[start : start + size] for start in range(0, len(keys), size)]


def retrieval_key(key: str) -> str:
    return key.partition("/")[0]
