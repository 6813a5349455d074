"""TextRank (Mihalcea and Tarau, 2004) over the sentences of one paragraph."""

import math
from collections.abc import Sequence

import numpy as np

from manualqa.text.words import terms

KEPT_SHARE = 0.5
# Two sentences are equally central, whatever they say.
MIN_KEPT = 2
DAMPING = 0.85


def central(sentences: Sequence[str]) -> list[int]:
    """The places of the top-ranked sentences, in order. Of equals, the earlier stays."""
    count = len(sentences)
    if count <= MIN_KEPT:
        return list(range(count))
    bags = [set(terms(sentence)) for sentence in sentences]
    weights = np.array([[len(a & b) / math.log((len(a) + 2) * (len(b) + 2)) for b in bags] for a in bags])
    np.fill_diagonal(weights, 0)
    flow = weights / np.maximum(weights.sum(axis=0), 1e-9)
    ranks = np.linalg.solve(np.eye(count) - DAMPING * flow, np.full(count, 1 - DAMPING))
    return sorted(np.argsort(-ranks.round(6), kind="stable")[: math.ceil(KEPT_SHARE * count)].tolist())
