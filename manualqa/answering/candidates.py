"""The places that may answer a question, each with its chance, whichever model has scored them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from manualqa.retrieval.hits import Ranking
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.query import Query
from manualqa.schemas.models import Calibration, ReaderWeights
from manualqa.schemas.regions import Region, Role
from manualqa.text.codes import rows_of_other_codes

# Selection takes the regions' chances as independent, though they rise and fall together. Without this
# correction it would pad answers with unlikely regions.
REGION_SHARPENING = 1.5
# For a model without a trained reader: how sharply a difference in score makes one in chance,
SHARPNESS = 13.0
# and the chance of a passage's best region.
BEST_REGION_CHANCE = 0.8
_PASSAGES_CONSIDERED = 8
_NEXT_TO_NONE = 0.001


class Candidate(NamedTuple):
    """A run of regions. One that is long may be there in several pieces."""

    manual: str
    score: float
    # That the answer is here, given that it is in one of the candidates.
    chance: float
    regions: Sequence[int]
    texts: Sequence[str]
    # That each region belongs to the answer, given that the answer is here.
    region_chances: Sequence[float]

    def chances_by_region(self) -> dict[int, float]:
        lowest_first = sorted(zip(self.region_chances, self.regions, strict=True))
        return {number: chance for chance, number in lowest_first}


def candidates_of(ranking: Ranking, indexes: ManualIndexes, calibration: Calibration) -> list[Candidate]:
    """Best first, and all from the best one's manual."""
    if not ranking.hits:
        return []
    found = _from_windows(ranking, calibration.reader) if calibration.reader else _from_passages(ranking)
    return _steered(found, ranking.query, indexes[found[0].manual].regions)


def sigmoid(logit: float) -> float:
    return float((1 + np.tanh(logit / 2)) / 2)


def _from_windows(ranking: Ranking, weights: ReaderWeights) -> list[Candidate]:
    windows = [window for window in ranking.windows if window.manual == ranking.windows[0].manual]
    chances = _softmax([weights.sharpness * window.score for window in windows])
    return [
        Candidate(
            window.manual,
            window.score,
            chance,
            window.passage.regions,
            window.passage.texts,
            [_region_chance(logit, weights) for logit in window.relevance.region_logits],
        )
        for window, chance in zip(windows, chances, strict=True)
    ]


def _region_chance(logit: float, weights: ReaderWeights) -> float:
    return sigmoid(REGION_SHARPENING * (weights.region_scale * logit + weights.region_bias))


def _from_passages(ranking: Ranking) -> list[Candidate]:
    hits = ranking.in_best_section()[:_PASSAGES_CONSIDERED]
    candidates = []
    for hit, chance in zip(hits, _softmax([SHARPNESS * hit.score for hit in hits]), strict=True):
        scores = hit.region_scores()
        lags = np.array([scores[number] for number in hit.passage.regions]) - hit.score
        chances = (BEST_REGION_CHANCE * np.exp(SHARPNESS * lags)).tolist()
        candidates.append(
            Candidate(hit.manual, hit.score, chance, hit.passage.regions, hit.passage.texts, chances)
        )
    return candidates


def _steered(candidates: Sequence[Candidate], query: Query, regions: Mapping[int, Region]) -> list[Candidate]:
    """Towards the words on a reported danger, and away from the rows of other codes than the one asked."""
    numbers = {number for candidate in candidates for number in candidate.regions}
    rows = {number: regions[number].text for number in numbers if regions[number].role == Role.ROW}
    excluded = rows_of_other_codes(query.text, rows)
    steered = []
    for candidate in candidates:
        chances = list(candidate.region_chances)
        for place, number in enumerate(candidate.regions):
            if query.danger and query.danger.search(regions[number].text):
                chances[place] = max(candidate.region_chances)
            elif number in excluded:
                chances[place] = _NEXT_TO_NONE
        chance = _NEXT_TO_NONE if excluded.issuperset(candidate.regions) else candidate.chance
        steered.append(candidate._replace(chance=chance, region_chances=chances))
    return steered


def _softmax(logits: Sequence[float]) -> list[float]:
    weights = np.exp(np.array(logits) - max(logits))
    return [float(weight) for weight in weights / weights.sum()]
