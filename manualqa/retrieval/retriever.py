"""From questions to ranked passages: route to manuals, search each, and rerank the best few."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice

from manualqa.models.roles import Encoder, Reranker
from manualqa.retrieval.compound import split_question
from manualqa.retrieval.hits import Fusion, Hit, Ranking, best_first
from manualqa.retrieval.manual_index import ManualIndexes, Search
from manualqa.retrieval.query import Request, encode_queries
from manualqa.retrieval.reranking import rerank
from manualqa.retrieval.routing.router import ManualRouter, Route
from manualqa.retrieval.routing.scope import Scope


class Retriever:
    def __init__(
        self, indexes: ManualIndexes, encoder: Encoder, fusion: Fusion, reranker: Reranker | None
    ) -> None:
        self.indexes, self.encoder = indexes, encoder
        self._fusion, self._reranker = fusion, reranker
        self._router = lru_cache(2)(self._load_router)

    def rank(self, requests: Sequence[Request]) -> list[list[Ranking]]:
        """For each request, a ranking for each part of its question."""
        self.indexes.trim()
        routes = self._route(requests)
        parts = [split_question(route.question) for route in routes]
        rankings = self._search(requests, routes, parts)
        if self._reranker:
            rankings = rerank(rankings, self._reranker, self.indexes)
        remaining = iter(rankings)
        return [list(islice(remaining, len(texts))) for texts in parts]

    def _route(self, requests: Sequence[Request]) -> list[Route]:
        routes = [Route(request.question, dict.fromkeys(request.scope, 0.0)) for request in requests]
        for scope in {request.scope for request in requests if len(request.scope) != 1}:
            places = [i for i, request in enumerate(requests) if request.scope == scope]
            queries = encode_queries(self.encoder, [requests[i].question for i in places])
            for i, route in zip(places, self._router(scope).route(queries), strict=True):
                routes[i] = route
        return routes

    def _load_router(self, scope: Scope) -> ManualRouter:
        corpus = self.indexes.corpus
        return ManualRouter(corpus, scope or corpus.names(), self.indexes.matcher)

    def _search(
        self, requests: Sequence[Request], routes: Sequence[Route], parts: Sequence[list[str]]
    ) -> list[Ranking]:
        """One ranking for each part. Each manual is searched once, for all the parts routed to it."""
        queries = encode_queries(self.encoder, list(chain(*parts)))
        owners = [number for number, texts in enumerate(parts) for _ in texts]
        by_manual: dict[str, dict[int, Search]] = defaultdict(dict)
        for place, (query, owner) in enumerate(zip(queries, owners, strict=True)):
            for name, bonus in routes[owner].manuals.items():
                by_manual[name][place] = Search(query, requests[owner].pages, bonus)
        hits: list[list[Hit]] = [[] for _ in queries]
        for name, searches in sorted(by_manual.items()):
            found = self.indexes[name].search(list(searches.values()), self._fusion)
            for place, own in zip(searches, found, strict=True):
                hits[place] += own
        return [Ranking(query, best_first(own)) for query, own in zip(queries, hits, strict=True)]
