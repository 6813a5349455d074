"""Running a file of questions against a snapshot, doing only what the output folder's journal lacks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from manualqa.infra.progress import log
from manualqa.pipelines.isolation import isolate_failures
from manualqa.results.journal import Journal
from manualqa.results.output import Output
from manualqa.retrieval.query import Request
from manualqa.retrieval.routing.scope import Scope, Scopes
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.questions import Question
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Snapshot
from manualqa.schemas.summaries import Failure
from manualqa.store.store import MARKER, Store
from manualqa.workers.engine.calls import Job, Worker
from manualqa.workers.engine.cluster import Cluster
from manualqa.workers.messages import Journaled

QUESTIONS_PER_BATCH = {"cpu": 24, "cuda": 256}
# A GPU decodes one token for all of them in hardly more time than for a few.
QUESTIONS_PER_GPU_DECODER_BATCH = 1024
FAILURES_LOGGED = 20

MakeJob = Callable[[Worker, dict[str, Request]], Job[Journaled]]


class Row(NamedTuple):
    question: Question
    # Fingerprint of everything that the result depends on. Rows that ask the same share it.
    key: str
    error: str | None


class Batch:
    def __init__(
        self,
        store: Store,
        snapshot: Snapshot,
        questions: Sequence[Question],
        settings: Mapping[str, Any],
        given_pages: Mapping[str, tuple[int, ...]] | None = None,
    ) -> None:
        self.store, self.snapshot = store, snapshot
        self.runtime: RuntimeOptions | None = None
        self.computed: set[str] = set()
        self.requests: dict[str, Request] = {}
        self._errors: dict[str, str] = {}
        scopes, maker = Scopes(snapshot), fingerprint(snapshot.model.to_json(), settings)

        @cache
        def resolve(cell: str) -> tuple[Scope, str] | ManualQAError:
            try:
                scope = scopes.resolve(cell)
            except ManualQAError as error:
                return error
            segments = snapshot.segments
            return scope, fingerprint([(n, segments[n].pdf, segments[n].recipe) for n in scope or segments])

        self._rows = []
        for question in questions:
            found = question.error or resolve(question.manual)
            if not isinstance(found, tuple):
                self._rows.append(Row(question, "", str(found)))
                continue
            request = Request(question.text, found[0], (given_pages or {}).get(question.id, ()))
            key = fingerprint(maker, found[1], request.question, request.pages)
            self.requests[key] = request
            self._rows.append(Row(question, key, None))

    def rows(self) -> Iterator[Row]:
        return (
            row._replace(error=self._errors[row.key]) if row.key in self._errors else row
            for row in self._rows
        )

    def finished_keys(self) -> set[str]:
        return self.requests.keys() - self._errors.keys()

    def compute(self, cluster: Cluster, out: Output, journal: Journal, done: set[str], job: MakeJob) -> None:
        # Grouped by manual, so that a worker loads each once.
        wanted = sorted(self.requests.keys() - done, key=lambda key: (self.requests[key].scope, key))
        if not wanted:
            return
        cluster.share(f"{self.store.url}/{MARKER}", out.marker_url)
        options = cluster.start(self.snapshot.model)
        answerer = Worker(
            "answerer", "Answerer", (self.store.url, self.snapshot.number, options), runs_model=True
        )

        def work(keys: list[str]) -> Job[None]:
            journaled = yield from job(answerer, {key: self.requests[key] for key in keys})
            journal.add_part(journaled.part)
            self.runtime = journaled.runtime

        decodes_on_gpu = options.device == "cuda" and self.snapshot.model.has_decoder
        most = QUESTIONS_PER_GPU_DECODER_BATCH if decodes_on_gpu else QUESTIONS_PER_BATCH[options.device]
        count = math.ceil(len(wanted) / most)
        # As many batches for each worker, so that none is left to finish alone.
        size = math.ceil(len(wanted) / (count + -count % cluster.model_workers))
        batches = [wanted[start : start + size] for start in range(0, len(wanted), size)]
        self._errors = isolate_failures(
            cluster, "questions", batches, work, next(iter(self.requests.keys() & done), None)
        )
        self.computed = set(wanted) - self._errors.keys()

    def counts(self) -> tuple[int, int, list[Failure]]:
        """Rows computed in this run, rows reused from an earlier one, and rows that failed."""
        failures: list[Failure] = [{"id": r.question.id, "error": r.error} for r in self.rows() if r.error]
        for failure in failures[:FAILURES_LOGGED]:
            log.error("question %s: %s", failure["id"], failure["error"])
        if len(failures) > FAILURES_LOGGED:
            log.error("and %d more questions, each named in run.json", len(failures) - FAILURES_LOGGED)
        computed = sum(row.key in self.computed for row in self._rows)
        return computed, len(self._rows) - computed - len(failures), failures
