"""Passages found for a question, and how their signals make one score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manualqa.models.roles import Relevance
from manualqa.retrieval.query import Query
from manualqa.schemas.models import Retrieval, UraConfig
from manualqa.schemas.passages import Passage


class Signals(NamedTuple):
    # Late interaction and the pooled cosine, each the mean of the passage's own and its section's.
    late: float
    pooled: float
    lexical: float


@dataclass(frozen=True)
class Fusion:
    weights: Signals
    # How many passages late interaction scores, chosen by the pooled signal and this much of the lexical.
    candidates: int
    cheap_lexical_weight: float = 0.5


# For models without a trained reader, which brings its own weights.
_FUSIONS: dict[Retrieval, Fusion] = {
    "fused": Fusion(Signals(late=1.0, pooled=0.45, lexical=0.15), candidates=96),
    "tokens": Fusion(Signals(late=1.0, pooled=0.0, lexical=0.0), candidates=1024),
    "pooled": Fusion(Signals(late=0.0, pooled=1.0, lexical=0.0), 96, cheap_lexical_weight=0.0),
}
RELEVANCE_WEIGHT = 0.025
# Puts a region's logit on the scale of scores, for ranking the regions of different windows.
REGION_WEIGHT = 0.1


def fusion_of(model: UraConfig) -> Fusion:
    fusion = _FUSIONS[model.retrieval]
    if reader := model.calibration.reader:
        return replace(fusion, weights=Signals(*reader.fusion))
    # The model's own signals, and those that come from the page's words.
    (late, pooled, lexical), own, worded = fusion.weights, model.calibration.scale, float(model.text)
    weights = Signals(late * own, pooled * own, lexical * worded)
    return Fusion(weights, fusion.candidates, fusion.cheap_lexical_weight * worded / own)


class Hit(NamedTuple):
    manual: str
    section: int
    passage: Passage
    signals: Signals
    score: float
    # [parts, question tokens]: each token's best match in the heading and in each region, and its weight.
    matches: NDArray[np.float32]
    weights: NDArray[np.float32]
    # Set if the passage was reranked.
    relevance: Relevance | None = None

    @property
    def page(self) -> int:
        return self.passage.page

    def region_scores(self) -> dict[int, float]:
        """The passage's score, less what each region's own score lacks of the best region's."""
        own = (np.maximum(self.matches[1:], self.matches[0]) + self.matches[1:]) @ self.weights / 2
        if self.relevance and self.relevance.region_logits:
            own = own + RELEVANCE_WEIGHT * np.array(self.relevance.region_logits)
        return dict(zip(self.passage.regions, (self.score + own - own.max()).tolist(), strict=True))


class Window(NamedTuple):
    """A window that the trained reader has read."""

    # The best passage that search found in it.
    hit: Hit
    passage: Passage
    # Of its likeliest region.
    page: int
    relevance: Relevance
    score: float

    @property
    def manual(self) -> str:
        return self.hit.manual

    @property
    def section(self) -> int:
        return self.hit.section

    def region_scores(self) -> dict[int, float]:
        """The window's score for its likeliest region, and less for the others."""
        logits = self.relevance.region_logits
        lowest_first = sorted(zip(logits, self.passage.regions, strict=True))
        return {n: self.score + REGION_WEIGHT * (logit - max(logits)) for logit, n in lowest_first}


class Ranking(NamedTuple):
    query: Query
    # Best first.
    hits: list[Hit]
    # Best first. Only a trained reader fills it.
    windows: Sequence[Window] = ()

    def places(self) -> list[Hit | Window]:
        """The windows that were read, then all passages."""
        return [*self.windows, *self.hits]

    def in_best_section(self) -> list[Hit]:
        best = self.hits[0]
        return [hit for hit in self.hits if (hit.manual, hit.section) == (best.manual, best.section)]


def best_first(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)
