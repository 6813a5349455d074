"""Reordering the best few passages by a model that reads each together with the question."""

from collections.abc import Sequence
from itertools import islice

from manualqa.models.roles import Relevance, Reranker
from manualqa.retrieval.hits import RELEVANCE_WEIGHT, Hit, Ranking, best_first
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.passages import parts_of

PASSAGES_RERANKED = 8
# A passage that is further behind the best one seldom overtakes it.
RERANKING_MARGIN = 0.2


def rerank(rankings: Sequence[Ranking], reranker: Reranker, indexes: ManualIndexes) -> list[Ranking]:
    chosen = [worth_reranking(ranking.hits) for ranking in rankings]
    pairs = [
        (ranking.query.text, parts_of(hit.passage, indexes[hit.manual].regions))
        for ranking, hits in zip(rankings, chosen, strict=True)
        for hit in hits
    ]
    relevances = iter(reranker.rerank(pairs))
    return [
        with_relevances(ranking, list(islice(relevances, len(hits))))
        for ranking, hits in zip(rankings, chosen, strict=True)
    ]


def worth_reranking(hits: Sequence[Hit]) -> list[Hit]:
    """The first few hits, or none if the best is far ahead."""
    close = [hit for hit in hits[:PASSAGES_RERANKED] if hit.score > hits[0].score - RERANKING_MARGIN]
    return close if len(close) > 1 else []


def with_relevances(
    ranking: Ranking, relevances: Sequence[Relevance], weight: float = RELEVANCE_WEIGHT
) -> Ranking:
    """`relevances` belong to the first hits. Passages that were not reranked get the lowest of them."""
    lowest = min((relevance.logit for relevance in relevances), default=0.0)
    reranked = [
        hit._replace(score=hit.score + weight * (relevance.logit - lowest), relevance=relevance)
        for hit, relevance in zip(ranking.hits, relevances, strict=False)
    ]
    return Ranking(ranking.query, best_first(reranked + ranking.hits[len(reranked) :]))
