"""From questions to ranked passages: route to manuals, search each, and read the best few jointly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from manualqa.models.model import Model
from manualqa.retrieval.catalogue import Catalogue, Route
from manualqa.retrieval.manual_index import PAGES_REPORTED, Fusion, Hit, ManualIndex
from manualqa.retrieval.passages import parts_of
from manualqa.retrieval.query import Query, Request, encode_queries
from manualqa.retrieval.scope import Scope
from manualqa.schemas.answers import PageHit
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import Store

SENTENCE_ENCODER_FUSION = Fusion(pooled=0.5, lexical=0.2, candidates=48)
# The paper's retriever is late interaction alone.
T5_FUSION = Fusion(pooled=0.0, lexical=0.0, candidates=1024)
PASSAGES_READ = 8
RELEVANCE_WEIGHT = 0.03
MANUALS_IN_MEMORY = 16


@dataclass
class Ranking:
    query: Query
    # Best first.
    hits: list[Hit]

    def pages(self) -> list[PageHit]:
        best: dict[tuple[str, int], float] = {}
        for hit in self.hits:
            best.setdefault((hit.index.name, hit.passage.page), hit.score)
        leaders = list(best.items())[:PAGES_REPORTED]
        return [{"manual": name, "page": page, "score": round(score, 4)} for (name, page), score in leaders]


class Ranker:
    def __init__(self, store: Store, snapshot: Snapshot, model: Model) -> None:
        self.model = model
        self._store, self._segments = store, snapshot.segments
        self._fusion = T5_FUSION if model.config.writer == "decoder" else SENTENCE_ENCODER_FUSION
        self.index = lru_cache(MANUALS_IN_MEMORY)(lambda name: ManualIndex(store, name, self._segments[name]))
        self._catalogue = lru_cache(2)(self._load_catalogue)

    def rank(self, requests: Sequence[Request]) -> list[Ranking]:
        queries = encode_queries(self.model, [request.question for request in requests])
        routes = self._routes(requests, queries)
        reworded = [i for i, route in enumerate(routes) if route.question != queries[i].text]
        for i, query in zip(
            reworded, encode_queries(self.model, [routes[i].question for i in reworded]), strict=True
        ):
            queries[i] = query

        rankings = [Ranking(query, []) for query in queries]
        askers = defaultdict(list)
        for i, route in enumerate(routes):
            for name in route.manuals:
                askers[name].append(i)
        for name in sorted(askers):
            for i in askers[name]:
                for hit in self.index(name).search(queries[i], self._fusion, requests[i].pages):
                    hit.score += routes[i].manuals[name]
                    rankings[i].hits.append(hit)
        for ranking in rankings:
            ranking.hits.sort(key=lambda hit: -hit.score)
        if self.model.config.cross_encoder:
            self._read_jointly(rankings)
        return rankings

    def _routes(self, requests: Sequence[Request], queries: Sequence[Query]) -> list[Route]:
        routes = [Route(request.question, dict.fromkeys(request.scope, 0.0)) for request in requests]
        for scope in {request.scope for request in requests if len(request.scope) != 1}:
            places = [i for i, request in enumerate(requests) if request.scope == scope]
            for i, route in zip(
                places, self._catalogue(scope).route([queries[i] for i in places]), strict=True
            ):
                routes[i] = route
        return routes

    def _load_catalogue(self, scope: Scope) -> Catalogue:
        return Catalogue(self._store, {name: self._segments[name] for name in scope or self._segments})

    def _read_jointly(self, rankings: Sequence[Ranking]) -> None:
        read = [(ranking.query.text, hit) for ranking in rankings for hit in ranking.hits[:PASSAGES_READ]]
        logits = self.model.relevance(
            [(text, parts_of(hit.passage, hit.index.regions)) for text, hit in read]
        )
        for (_, hit), logit in zip(read, logits, strict=True):
            hit.relevance = logit
        for ranking in rankings:
            # An unread passage counts as the least relevant one that was read, so that it overtakes none.
            floor = min((hit.relevance for hit in ranking.hits if hit.relevance is not None), default=0.0)
            for hit in ranking.hits:
                hit.score += RELEVANCE_WEIGHT * (floor if hit.relevance is None else hit.relevance)
            ranking.hits.sort(key=lambda hit: -hit.score)
