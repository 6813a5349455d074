"""A passage found for a question, and how its signals make one score."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
    # How many passages late interaction scores, chosen by the pooled and lexical signals.
    candidates: int


@dataclass
class Hit:
    index: "ManualIndex"
    passage: Passage
    signals: Signals
    score: float
    # [parts, question tokens]: each token's best match in the heading and in each region, and its weight.
    matches: NDArray[np.float32]
    weights: NDArray[np.float32]
    # The cross-encoder's logit, for the passages that it read.
    relevance: float | None = None

    @property
    def regions(self) -> list[Region]:
        return [self.index.regions[number] for number in self.passage.regions]

    @property
    def section(self) -> tuple[str, int]:
        return self.index.name, self.regions[0].section

    def region_scores(self) -> dict[int, float]:
        """The passage's score, less what each region's late interaction lacks of the best region's."""
        late = (np.maximum(self.matches[1:], self.matches[0]) + self.matches[1:]) @ self.weights / 2
        return dict(zip(self.passage.regions, (self.score + late - late.max()).tolist(), strict=True))
