"""From ranked passages to answers."""

from collections.abc import Sequence

from manualqa.retrieval.query import Request
from manualqa.retrieval.ranker import Ranker, Ranking
from manualqa.retrieval.regions import region_hit
from manualqa.schemas.answers import Finding
from manualqa.schemas.settings import AnswerSettings

ANSWER_VERSION = 1


class Reader:
    def __init__(self, ranker: Ranker, settings: AnswerSettings) -> None:
        self._ranker, self._settings = ranker, settings

    def answer(self, requests: Sequence[Request]) -> list[Finding]:
        return [self._one(ranking) for ranking in self._ranker.rank(requests)]

    def _one(self, ranking: Ranking) -> Finding:
        hit = ranking.hits[0]
        regions = [region_hit(hit.index.name, hit.index.regions[n], hit.score) for n in hit.passage.regions]
        return {
            "status": "answered",
            "text": "\n".join(hit.passage.texts),
            "text_source": "quotation",
            "confidence": 1.0,
            "pages": ranking.pages(),
            "regions": regions,
        }
