"""A metric as a function of how often each question counts.

All ones give the score, a mask gives one group's, and counts drawn at random give a bootstrap sample.
So metrics that are no plain mean (BLEU, pooled F1) are recomputed properly in all three.
"""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]
# Returns a fraction, or NaN when none of the counted questions can be measured.
Measure = Callable[[Weights], float]

RESAMPLES = 1000
SEED = 0


def ratio(parts: Sequence[float], wholes: Sequence[float]) -> Measure:
    above, below = np.array(parts, dtype=float), np.array(wholes, dtype=float)

    def measure(weights: Weights) -> float:
        whole = weights @ below
        return float(weights @ above / whole) if whole else math.nan

    return measure


def mean(values: Sequence[float | None]) -> Measure:
    """None stands for a question to which the metric does not apply."""
    return ratio([value or 0 for value in values], [value is not None for value in values])


def bootstrap(measures: Mapping[str, Measure], questions: int) -> dict[str, NDArray[np.float64]]:
    """Every call draws the same resamples, so the samples of two runs are paired."""
    random = np.random.default_rng(SEED)
    samples = {name: np.empty(RESAMPLES) for name in measures}
    for draw in range(RESAMPLES):
        weights = np.bincount(random.integers(questions, size=questions), minlength=questions).astype(float)
        for name, measure in measures.items():
            samples[name][draw] = measure(weights)
    return samples


def interval(samples: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.nanpercentile(samples, [2.5, 97.5])
    return float(low), float(high)


def p_value(differences: NDArray[np.float64]) -> float:
    """Two-sided: how often the resampled difference falls on its rarer side of zero."""
    measured = differences[~np.isnan(differences)]
    rarer = min(int((measured <= 0).sum()), int((measured >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(measured) + 1))
