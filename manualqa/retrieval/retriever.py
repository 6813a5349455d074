"""From questions to ranked passages: route to manuals, search each, and rerank the best few."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, islice

from manualqa.models.roles import Encoder
from manualqa.retrieval.compound import split_question
from manualqa.retrieval.hits import Fusion, Hit, Ranking, best_first
from manualqa.retrieval.manual_index import ManualIndexes, Search
from manualqa.retrieval.query import Request, encode_queries
from manualqa.retrieval.routing.router import ManualRouter, Route
from manualqa.retrieval.routing.scope import Scope
from manualqa.text.codes import without_references
from manualqa.text.messages import clean_message

# Gives the rankings again, after a model has read their best passages together with the question.
SecondPass = Callable[[Sequence[Ranking]], list[Ranking]]


class Retriever:
    def __init__(
        self, indexes: ManualIndexes, encoder: Encoder, fusion: Fusion, second_pass: SecondPass | None
    ) -> None:
        self.indexes, self.encoder = indexes, encoder
        self._fusion, self._second_pass = fusion, second_pass
        self._router = lru_cache(2)(self._load_router)

    def rank(self, requests: Sequence[Request]) -> list[list[Ranking]]:
        """For each request, a ranking for each part of its question."""
        self.indexes.trim()
        requests = [
            one._replace(question=without_references(clean_message(one.question))) for one in requests
        ]
        routes = self._route(requests)
        parts = [split_question(route.question) for route in routes]
        rankings = self._search(requests, routes, parts)
        if self._second_pass:
            rankings = self._second_pass(rankings)
        remaining = iter(rankings)
        return [list(islice(remaining, len(texts))) for texts in parts]

    def _route(self, requests: Sequence[Request]) -> list[Route]:
        routes = [Route(request.question, dict.fromkeys(request.scope, 0.0)) for request in requests]
        for place, (question, scope, _) in enumerate(requests):
            if len(scope) == 1:
                without_name = self.indexes[scope[0]].own_name.removed_from(question)
                routes[place] = routes[place]._replace(question=without_name)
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
        queries = encode_queries(self.encoder, list(chain(*parts)), in_manual=True)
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
