"""A passage found for a question, and how its signals make one score."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from manualqa.schemas.models import Retrieval, UraConfig
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Region

if TYPE_CHECKING:
    from manualqa.retrieval.manual_index import ManualIndex


class Signals(NamedTuple):
    # Late interaction and the pooled cosine, each the mean of the passage's own and its section's.
    late: float
    pooled: float
    lexical: float
    # How many of the kinds of answer asked for the passage offers.
    intent: float


@dataclass(frozen=True)
class Fusion:
    weights: Signals
    # How many passages late interaction scores, chosen by the pooled signal and this much of the lexical.
    candidates: int
    cheap_lexical_weight: float = 0.5


# These weights and RELEVANCE_WEIGHT were chosen on gold questions; see `benchmarks/fit.py`.
_FUSIONS: dict[Retrieval, Fusion] = {
    "fused": Fusion(Signals(late=1.0, pooled=0.45, lexical=0.15, intent=0.17), candidates=96),
    "tokens": Fusion(Signals(late=1.0, pooled=0.0, lexical=0.0, intent=0.0), candidates=1024),
    "pooled": Fusion(Signals(late=0.0, pooled=1.0, lexical=0.0, intent=0.0), 96, cheap_lexical_weight=0.0),
}
RELEVANCE_WEIGHT = 0.025


def fusion_of(model: UraConfig) -> Fusion:
    fusion = _FUSIONS[model.retrieval]
    # The model's own signals, and those that come from the page's words.
    (late, pooled, lexical, intent), own, worded = fusion.weights, model.calibration.scale, float(model.text)
    weights = Signals(late * own, pooled * own, lexical * worded, intent * worded)
    return Fusion(weights, fusion.candidates, fusion.cheap_lexical_weight * worded / own)


@dataclass(slots=True)
class Hit:
    index: "ManualIndex"
    passage: Passage
    signals: Signals
    score: float
    # [parts, question tokens]: each token's best match in the heading and in each region, and its weight.
    matches: NDArray[np.float32]
    weights: NDArray[np.float32]
    # For a passage that was read jointly: its logit, and if the selector read it, each region's.
    relevance: float | None = None
    selection: list[float] | None = None

    @property
    def regions(self) -> list[Region]:
        return [self.index.regions[number] for number in self.passage.regions]

    @property
    def section(self) -> tuple[str, int]:
        return self.index.name, self.index.regions[self.passage.regions[0]].section

    def region_scores(self) -> dict[int, float]:
        """The passage's score, less what each region's own score lacks of the best region's."""
        own = (np.maximum(self.matches[1:], self.matches[0]) + self.matches[1:]) @ self.weights / 2
        if self.selection:
            own = own + RELEVANCE_WEIGHT * np.array(self.selection)
        return dict(zip(self.passage.regions, (self.score + own - own.max()).tolist(), strict=True))
