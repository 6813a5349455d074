"""From questions to ranked passages: route to manuals, search each, and rerank the best few."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manualqa.models.roles import Encoder
from manualqa.retrieval.compound import split_question
from manualqa.retrieval.hits import Fusion, Ranking, best_first
from manualqa.retrieval.manual_index import ManualIndexes, Search
from manualqa.retrieval.query import Request, Route, encode_queries, pooled_vectors
from manualqa.retrieval.routing.router import ManualRouter

# Gives the rankings again, after a model has read their best passages together with the question.
SecondPass = Callable[[Sequence[Ranking]], list[Ranking]]
# By manual: a ranking for each part of one question.
ByManual = dict[str, list[Ranking]]


class SearchModels(NamedTuple):
    encoder: Encoder
    fusion: Fusion
    second_pass: SecondPass | None


class Retriever:
    """`multilingual` loads the models for the manuals that the corpus's own encoder cannot read."""

    def __init__(
        self, indexes: ManualIndexes, own: SearchModels, multilingual: Callable[[], SearchModels]
    ) -> None:
        self.indexes, self.encoder = indexes, own.encoder
        self._own, self._multilingual = own, multilingual
        self._router = ManualRouter(indexes.corpus, self._pooled)

    def route(self, requests: Sequence[Request]) -> list[Route]:
        new = iter(self._router.route([request for request in requests if request.route is None]))
        return [request.route or next(new) for request in requests]

    def rank(self, requests: Sequence[Request]) -> list[list[Ranking]]:
        """For each request, a ranking for each part of its question, over all its manuals."""
        routes = self.route(requests)
        return [
            [_merged(part) for part in zip(*by_manual.values(), strict=True)]
            or [Ranking(query, []) for query in encode_queries(self.encoder, [route.question])]
            for route, by_manual in zip(routes, self.rank_by_manual(requests, routes), strict=True)
        ]

    def rank_by_manual(self, requests: Sequence[Request], routes: Sequence[Route]) -> list[ByManual]:
        self.indexes.trim()
        found: list[ByManual] = [{} for _ in requests]
        for is_multilingual in (False, True):
            asked = {
                place: [n for n in route.manuals if self.indexes.corpus.is_multilingual(n) == is_multilingual]
                for place, route in enumerate(routes)
            }
            if asked := {place: manuals for place, manuals in asked.items() if manuals}:
                for place, name, ranking in self._search(
                    self._models(is_multilingual), requests, routes, asked
                ):
                    found[place].setdefault(name, []).append(ranking)
        return found

    def _search(
        self,
        models: SearchModels,
        requests: Sequence[Request],
        routes: Sequence[Route],
        asked: dict[int, list[str]],
    ) -> list[tuple[int, str, Ranking]]:
        """A ranking for each request, manual and part. Each manual is searched once, for all of its parts."""
        parts = {place: split_question(routes[place].question) for place in asked}
        queries = iter(encode_queries(models.encoder, list(chain(*parts.values())), in_manual=True))
        by_manual: dict[str, list[tuple[int, Search]]] = defaultdict(list)
        for place, manuals in asked.items():
            for query in islice(queries, len(parts[place])):
                for name in manuals:
                    by_manual[name].append((place, Search(query, requests[place].pages)))
        owners, rankings = [], []
        for name, searches in sorted(by_manual.items()):
            found = self.indexes[name].search([search for _, search in searches], models.fusion)
            for (place, search), hits in zip(searches, found, strict=True):
                owners.append((place, name))
                rankings.append(Ranking(search.query, best_first(hits)))
        if models.second_pass:
            rankings = models.second_pass(rankings)
        return [(*owner, ranking) for owner, ranking in zip(owners, rankings, strict=True)]

    def _models(self, is_multilingual: bool) -> SearchModels:
        return self._multilingual() if is_multilingual else self._own

    def _pooled(self, questions: Sequence[str], is_multilingual: bool) -> NDArray[np.float32]:
        return pooled_vectors(self._models(is_multilingual).encoder, questions)


def _merged(rankings: Sequence[Ranking]) -> Ranking:
    """Only the manual with the best passage keeps the windows that were read."""
    if len(rankings) == 1:
        return rankings[0]
    best = max(rankings, key=lambda ranking: ranking.hits[0].score if ranking.hits else -np.inf)
    return best._replace(hits=best_first(hit for ranking in rankings for hit in ranking.hits))
