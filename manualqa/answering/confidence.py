"""The probability that the best passage answers the question."""

import numpy as np

from manualqa.answering.measures import lacks_asked_measure
from manualqa.retrieval.hits import Ranking
from manualqa.schemas.models import Calibration

# The ranks that show what an unrelated passage scores for this question.
_BACKGROUND = slice(5, 30)
_PASSAGES_QUOTED = 3
# How sharply a difference in score tells one manual's passage from another's.
_SHARPNESS = 13.0


def answerability_features(ranking: Ranking) -> tuple[float, ...]:
    """The best section's match for the question's worst-matched token, and for the whole question; and
    whether it lacks the kind of amount asked for."""
    best = ranking.hits[0]
    section = ranking.in_best_section()
    covered = np.max([hit.matches.max(axis=0) for hit in section], axis=0)
    text = " ".join(
        text for hit in section[:_PASSAGES_QUOTED] for text in (hit.passage.heading, *hit.passage.texts)
    )
    return float(covered.min()), best.signals.pooled, lacks_asked_measure(ranking.query.text, text), 1


def right_page_features(ranking: Ranking) -> tuple[float, ...]:
    """How far the best passage stands out in its manual."""
    scores = [hit.score for hit in ranking.hits if hit.manual == ranking.hits[0].manual]
    return scores[0] - float(np.mean(scores[_BACKGROUND] or scores[-1:])), 1


def confidence(ranking: Ranking, calibration: Calibration) -> float:
    if not ranking.hits:
        return 0.0
    answerable = np.dot(calibration.answerable, answerability_features(ranking))
    found = np.dot(calibration.found, right_page_features(ranking))
    return float(_share_of_best_manual(ranking) / (1 + np.exp(-answerable)) / (1 + np.exp(-found)))


def _share_of_best_manual(ranking: Ranking) -> float:
    """Near 1/n when n manuals fit equally. Manuals with the very same text count as one."""
    leaders = {hit.manual: hit for hit in reversed(ranking.hits)}
    best = ranking.hits[0]
    others = [hit.score for hit in leaders.values() if hit.passage.texts != best.passage.texts]
    return float(1 / (1 + np.exp(_SHARPNESS * (np.array(others) - best.score)).sum()))
