"""What retrieval hands to a reader. It is kept as JSON, so that another threshold or writer reuses it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from manualqa.answering.confidence import confidence
from manualqa.retrieval.hits import Hit, Ranking
from manualqa.retrieval.results import best_pages
from manualqa.schemas.answers import PageHit
from manualqa.schemas.models import Calibration


class Candidate(NamedTuple):
    """A passage that may hold the answer."""

    manual: str
    score: float
    regions: Sequence[int]
    region_scores: Sequence[float]

    def scores_by_region(self) -> dict[int, float]:
        return dict(zip(self.regions, self.region_scores, strict=True))


class RetrievedPart(NamedTuple):
    # One part of the question, as it was looked up.
    question: str
    confidence: float
    # The passages of the best section, best first.
    candidates: Sequence[Candidate]


class Retrieved(NamedTuple):
    parts: Sequence[RetrievedPart]
    pages: list[PageHit]

    @classmethod
    def from_rankings(cls, rankings: Sequence[Ranking], calibration: Calibration) -> Self:
        parts = [
            RetrievedPart(
                ranking.query.text,
                round(confidence(ranking, calibration), 3),
                [_candidate(hit) for hit in ranking.in_best_section()] if ranking.hits else [],
            )
            for ranking in rankings
        ]
        return cls(parts, best_pages(rankings))

    @classmethod
    def from_json(cls, record: Sequence[Any]) -> Self:
        parts, pages = record
        return cls(
            [RetrievedPart(text, level, [Candidate(*one) for one in found]) for text, level, found in parts],
            pages,
        )


def _candidate(hit: Hit) -> Candidate:
    scores = hit.region_scores()
    return Candidate(hit.manual, hit.score, list(scores), list(scores.values()))
