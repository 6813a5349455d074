"""The probability that the best passage answers the question."""

import numpy as np

from manualqa.retrieval.ranker import Ranking

# Two logistic regressions on `evidence`, fitted by `benchmarks/fit.py`: that the manual has an answer, and
# that if so the best passage is on its page. The second looks only at the lead. The last weight is the bias.
ANSWERABLE_WEIGHTS = 4.1, 10.5, 3.6, -4.1
FOUND_WEIGHTS = 3.9, 0.0, 0.0, -0.5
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
    logits = np.array([ANSWERABLE_WEIGHTS, FOUND_WEIGHTS]) @ (*evidence(ranking), 1)
    return float(_share_of_best_manual(ranking) / np.prod(1 + np.exp(-logits)))


def _share_of_best_manual(ranking: Ranking) -> float:
    """Near 1/n when n manuals fit equally. One that says the very same is no rival."""
    leaders = {hit.index.name: hit for hit in reversed(ranking.hits)}
    best = ranking.hits[0]
    rivals = [hit.score for hit in leaders.values() if hit.passage.texts != best.passage.texts]
    return float(1 / (1 + np.exp(_SHARPNESS * (np.array(rivals) - best.score)).sum()))
