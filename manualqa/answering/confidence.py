"""The probability that the best passage answers the question."""

import numpy as np

from manualqa.retrieval.ranker import Ranking

# A logistic regression; `benchmarks/fit.py` fits it and cross-validates it by manual.
WEIGHTS = 4.4, 4.6, 1.5
BIAS = -3.7
# The ranks that show what an unrelated passage scores for this question.
_BACKGROUND = slice(5, 30)
# How sharply a difference in score tells one manual's passage from another's.
_SHARPNESS = 13.0


def evidence(ranking: Ranking) -> tuple[float, float, float]:
    """How far the best passage stands out, how well its section matches the question's worst-matched
    token, and how near it is as a whole."""
    best = ranking.hits[0]
    own = [hit for hit in ranking.hits if hit.index.name == best.index.name]
    lead = best.score - float(np.mean([hit.score for hit in own[_BACKGROUND] or own[-1:]]))
    covered = np.max([hit.matches.max(axis=0) for hit in own if hit.section == best.section], axis=0)
    return lead, float(covered.min()), best.signals.pooled


def confidence(ranking: Ranking) -> float:
    if not ranking.hits:
        return 0.0
    logit = float(np.dot(WEIGHTS, evidence(ranking))) + BIAS
    return float(_share_of_best_manual(ranking) / (1 + np.exp(-logit)))


def _share_of_best_manual(ranking: Ranking) -> float:
    """Near 1/n when n manuals fit equally. One that says the very same is no rival."""
    leaders = {hit.index.name: hit for hit in reversed(ranking.hits)}
    best = ranking.hits[0]
    rivals = [hit.score for hit in leaders.values() if hit.passage.texts != best.passage.texts]
    return float(1 / (1 + np.exp(_SHARPNESS * (np.array(rivals) - best.score)).sum()))
