"""The chance that a quotation is right and complete: that the manual answers, and that this is the answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from manualqa.answering.candidates import sigmoid
from manualqa.answering.selection import Selection
from manualqa.retrieval.hits import Ranking
from manualqa.schemas.models import Calibration

# The ranks that show what an unrelated passage scores for this question.
_BACKGROUND = slice(5, 30)
_LONGEST_TICKET_TERMS = 40


class Features(NamedTuple):
    """The inputs of the calibration's two logistic regressions. The last of each is 1, for the bias."""

    answerable: Sequence[float]
    found: Sequence[float]


def confidence(ranking: Ranking, selection: Selection, calibration: Calibration) -> float:
    features = reader_features(ranking, selection) if calibration.reader else retrieval_features(ranking)
    return chance_of(features, calibration)


def chance_of(features: Features, calibration: Calibration) -> float:
    answerable = np.dot(calibration.answerable, features.answerable)
    found = np.dot(calibration.found, features.found)
    return sigmoid(answerable) * sigmoid(found)


def reader_features(ranking: Ranking, selection: Selection) -> Features:
    best = ranking.windows[0]
    logits = [window.relevance.logit for window in ranking.windows if window.manual == best.manual]
    any_window = float(np.logaddexp.reduce(logits))
    # A ticket's story lowers every score, so its length is taken into account.
    length = float(np.log1p(min(len(set(ranking.query.terms)), _LONGEST_TICKET_TERMS)))
    completeness = np.clip(selection.completeness, 0.01, 0.99)
    log_odds = float(np.log(completeness / (1 - completeness)))
    return Features((any_window, best.hit.score, length, 1), (log_odds, best.hit.score, 1))


def retrieval_features(ranking: Ranking) -> Features:
    """For a model without a trained reader. They tell only whether the right page was found."""
    best = ranking.hits[0]
    worst_token = np.max([hit.matches.max(axis=0) for hit in ranking.in_best_section()], axis=0).min()
    scores = [hit.score for hit in ranking.hits if hit.manual == best.manual]
    lead = scores[0] - float(np.mean(scores[_BACKGROUND] or scores[-1:]))
    # The zero holds the place of a feature that folders trained by release 0.2.0 have a weight for.
    return Features((float(worst_token), best.signals.pooled, 0, 1), (lead, 1))
