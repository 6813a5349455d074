"""Routing a batch before it is answered, so that an answer depends only on the manuals that it is put to."""

from collections.abc import Iterable, Mapping
from functools import cache

from manualqa.retrieval.query import Request, Route
from manualqa.runs.incremental import IncrementalRun
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.snapshots import Snapshot
from manualqa.workers.answering import RouteQuestions
from manualqa.workers.engine.tasks import result_of

QUESTIONS_PER_BATCH = 256


def contents_fingerprint(snapshot: Snapshot, names: Iterable[str]) -> str:
    """Of all that an answer may take from these manuals and their entries in the catalogue."""

    def contents(name: str) -> object:
        entry, segment = snapshot.catalog[name], snapshot.manuals[name].segment
        row = entry.declared
        declared = row.product, row.sku, row.aliases, row.supersedes
        return (
            name,
            segment and (segment.pdf, segment.recipe),
            entry.product_id,
            entry.title,
            entry.models,
            declared,
        )

    return fingerprint(list(map(contents, names)))


class BatchRoutes:
    """A request about one manual needs no route of its own, unless that manual bears another's names too."""

    def __init__(
        self, run: IncrementalRun, retriever: str, requests: Iterable[Request], dry_run: bool
    ) -> None:
        self._run, snapshot = run, run.source.snapshot

        @cache
        def contents(scope: tuple[str, ...]) -> str | None:
            if len(scope) == 1 and not snapshot.catalog[scope[0]].declared.supersedes:
                return None
            superseded = snapshot.manuals.keys() - snapshot.answering.keys()
            return contents_fingerprint(
                snapshot, [*scope, *sorted(superseded)] if scope else snapshot.manuals
            )

        # In the journal.
        self.keys = {
            request: fingerprint("route", retriever, contents(request.scope), request.question)
            for request in requests
            if contents(request.scope)
        }
        if dry_run:
            # A request whose route is not in the journal stays as it is, and so counts as unfinished.
            self.keys = {request: key for request, key in self.keys.items() if key in run.finished}
        self._compute({key: request for request, key in self.keys.items()})

    def routed(self, request: Request) -> Request | None:
        """None if routing it failed."""
        if (key := self.keys.get(request)) is None:
            return request
        if key in self._run.errors:
            return None
        question, manuals, refusal = self._run.journal[key]["route"]
        return request._replace(scope=(), route=Route(question, tuple(manuals), refusal))

    def _compute(self, requests: Mapping[str, Request]) -> None:
        run = self._run

        def in_batches(keys: list[str]) -> list[list[str]]:
            size = min(QUESTIONS_PER_BATCH, -(-len(keys) // run.executor.model_workers))
            keys = sorted(keys, key=lambda key: requests[key].scope)
            return [keys[start : start + size] for start in range(0, len(keys), size)]

        run.compute(
            "routes",
            requests,
            in_batches,
            lambda keys: result_of(
                RouteQuestions(run.start_workers(), run.output.url, {key: requests[key] for key in keys})
            ),
        )
