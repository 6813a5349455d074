"""From questions to ranked passages: route to manuals, search each, and read the best few jointly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, zip_longest

from manualqa.models.model import Model
from manualqa.retrieval.compound import split_question
from manualqa.retrieval.hits import RELEVANCE_WEIGHT, Hit, fusion_of
from manualqa.retrieval.manual_index import PAGES_REPORTED, ManualIndex
from manualqa.retrieval.passages import parts_of
from manualqa.retrieval.query import Query, Request, encode_queries
from manualqa.retrieval.routing.router import Catalogue, Route
from manualqa.retrieval.routing.scope import Scope
from manualqa.schemas.answers import PageHit
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import Store

PASSAGES_READ = 8
# Further behind than this, a passage seldom gains enough relevance to lead.
CONTENDING_MARGIN = 0.2
MANUALS_IN_MEMORY = 16


@dataclass
class Ranking:
    query: Query
    # Best first.
    hits: list[Hit]

    def in_best_section(self) -> list[Hit]:
        section = self.hits[0].section
        return [hit for hit in self.hits if hit.section == section]

    def contenders(self) -> list[Hit]:
        """The passages worth reading jointly: none, if the leader is out of reach."""
        close = [
            hit for hit in self.hits[:PASSAGES_READ] if hit.score > self.hits[0].score - CONTENDING_MARGIN
        ]
        return close if len(close) > 1 else []

    def add_relevance(self, weight: float) -> None:
        # An unread passage counts as the least relevant one that was read, so that it overtakes none.
        floor = min((hit.relevance for hit in self.hits if hit.relevance is not None), default=0.0)
        for hit in self.hits:
            if hit.relevance is not None:
                hit.score += weight * (hit.relevance - floor)
        self.hits.sort(key=lambda hit: -hit.score)


def interleaved(rankings: Sequence[Ranking]) -> list[Hit]:
    """The hits for the parts of one question, taking turns."""
    return [hit for hit in chain(*zip_longest(*(ranking.hits for ranking in rankings))) if hit]


def best_pages(rankings: Sequence[Ranking]) -> list[PageHit]:
    best: dict[tuple[str, int], float] = {}
    for hit in interleaved(rankings):
        best.setdefault((hit.index.name, hit.passage.page), hit.score)
    leaders = sorted(list(best.items())[:PAGES_REPORTED], key=lambda entry: -entry[1])
    return [{"manual": name, "page": page, "score": round(score, 4)} for (name, page), score in leaders]


class Ranker:
    def __init__(self, store: Store, snapshot: Snapshot, model: Model) -> None:
        self.model = model
        self._store, self._segments = store, snapshot.segments
        self._fusion = fusion_of(model.config)
        self.index = lru_cache(MANUALS_IN_MEMORY)(
            lambda name: ManualIndex(store, name, self._segments[name], model.matcher)
        )
        self._catalogue = lru_cache(2)(self._load_catalogue)

    def rank(self, requests: Sequence[Request]) -> list[list[Ranking]]:
        """For each request, a ranking for each part of its question."""
        routes = self._routes(requests)
        parts = [split_question(route.question) for route in routes]
        queries = iter(encode_queries(self.model, list(chain(*parts))))
        rankings = [[Ranking(next(queries), []) for _ in texts] for texts in parts]

        searches: dict[str, list[tuple[Ranking, tuple[int, ...], float]]] = defaultdict(list)
        for request, route, of_request in zip(requests, routes, rankings, strict=True):
            for name, bonus in route.manuals.items():
                searches[name] += [(ranking, request.pages, bonus) for ranking in of_request]
        for name in sorted(searches):
            found = self.index(name).search(
                [(r.query, pages) for r, pages, _ in searches[name]], self._fusion
            )
            for (ranking, _, bonus), hits in zip(searches[name], found, strict=True):
                for hit in hits:
                    hit.score += bonus
                ranking.hits += hits
        for ranking in chain(*rankings):
            ranking.hits.sort(key=lambda hit: -hit.score)
        config = self.model.config
        # A decoder's selector has learnt to choose within the right page, not between pages.
        if config.cross_encoder or (config.has_learnt("selection") and config.writer == "quotation"):
            self._read_jointly(list(chain(*rankings)))
        return rankings

    def _routes(self, requests: Sequence[Request]) -> list[Route]:
        routes = [Route(request.question, dict.fromkeys(request.scope, 0.0)) for request in requests]
        for scope in {request.scope for request in requests if len(request.scope) != 1}:
            places = [i for i, request in enumerate(requests) if request.scope == scope]
            queries = encode_queries(self.model, [requests[i].question for i in places])
            for i, route in zip(places, self._catalogue(scope).route(queries), strict=True):
                routes[i] = route
        return routes

    def _load_catalogue(self, scope: Scope) -> Catalogue:
        return Catalogue(
            self._store, {name: self._segments[name] for name in scope or self._segments}, self.model.matcher
        )

    def _read_jointly(self, rankings: Sequence[Ranking]) -> None:
        read = [(ranking.query.text, hit) for ranking in rankings for hit in ranking.contenders()]
        pairs = [(text, parts_of(hit.passage, hit.index.regions)) for text, hit in read]
        if self.model.config.cross_encoder:
            for (_, hit), logit in zip(read, self.model.relevance(pairs), strict=True):
                hit.relevance = logit
        else:
            for (_, hit), (_heading, *logits) in zip(read, self.model.select(pairs), strict=True):
                hit.relevance, hit.selection = max(logits), logits
        for ranking in rankings:
            ranking.add_relevance(RELEVANCE_WEIGHT)
