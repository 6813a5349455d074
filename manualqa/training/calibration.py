"""Fitting a trained model's confidence, and its threshold, on the validation manuals."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from manualqa.answering.confidence import chance_of, retrieval_features
from manualqa.answering.profile import load_profile
from manualqa.models.ura.model import load_model
from manualqa.retrieval.corpus import MemoryCorpus
from manualqa.retrieval.encoding import encode_regions
from manualqa.retrieval.hits import Ranking
from manualqa.retrieval.query import Request
from manualqa.retrieval.retriever import Retriever
from manualqa.schemas.models import Calibration, UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import HeldOut
from manualqa.training.drills import drill_examples
from manualqa.training.examples import Example, TrainingSet

# The threshold withholds at most these shares of the given questions, and of those along with the drills.
WITHHELD_OF_GIVEN, WITHHELD_OF_ALL = 0.05, 0.15
# How many questions without an answer are expected for each that has one.
UNANSWERABLE_ODDS = 0.2
# Keeps the weights finite when a few questions can be told apart perfectly.
RIDGE = 1e-4
# The standard deviation of `mini`'s late and pooled signals, summed, over a question's candidates.
MINI_SPREAD = 0.17
SCALES = 0.5, 8.0
MAX_CALIBRATION_QUESTIONS = 2048
MAX_SCALE_QUESTIONS = 256
_QUESTIONS_AT_ONCE = 128
# Memory allows no more, and the confidence looks no further.
_HITS_KEPT = 96


def calibrate_model(
    config: UraConfig, options: RuntimeOptions, data: TrainingSet
) -> tuple[Calibration, HeldOut]:
    """The validation manuals are encoded as `index` would, so that the fit sees what users will."""
    examples = Random(0).sample(data.validation, min(len(data.validation), MAX_CALIBRATION_QUESTIONS))
    examples.sort(key=lambda example: example.manual)
    corpus = MemoryCorpus()
    for name, manual in data.manuals.items():
        corpus.add(name, manual.regions, encode_regions(manual.regions, config, load_model(config, options)))
    step = 1 + len(examples) // MAX_SCALE_QUESTIONS
    scale = score_scale(load_profile(corpus, config, options).retriever, examples[::step])
    scaled = config.with_calibration(replace(config.calibration, scale=scale))
    calibration, held_out = calibrate(load_profile(corpus, scaled, options).retriever, examples, data)
    return replace(calibration, scale=scale), held_out


def fit_logistic(
    features: NDArray[Any], right: NDArray[Any], shares: NDArray[Any], ridge: float = 0.0
) -> Any:
    signs = 2 * right - 1

    def loss(weights: NDArray[Any]) -> Any:
        return np.logaddexp(0, -signs * (features @ weights)) @ shares + ridge * weights @ weights

    return minimize(loss, np.zeros(features.shape[1])).x


def score_scale(retriever: Retriever, examples: Sequence[Example]) -> float:
    """Training at a low temperature packs cosines close together, and the other signals would drown them."""
    spreads = []
    for ranking in _rankings(
        retriever, [Request(example.question, (example.manual,)) for example in examples]
    ):
        own = [hit.signals.late + hit.signals.pooled for hit in ranking.hits]
        spreads += [np.std(own)] if len(own) > 1 else []
    return round(float(np.clip(MINI_SPREAD / max(np.mean(spreads), 1e-6), *SCALES)), 3) if spreads else 1.0


def calibrate(
    retriever: Retriever, examples: Sequence[Example], data: TrainingSet
) -> tuple[Calibration, HeldOut]:
    """A question counts as unanswerable, too, when it is asked of its manual without its own pages."""
    given = len(examples)
    # Generated questions use only the manual's words. A threshold set on them alone would refuse people's.
    examples = [*examples, *drill_examples(examples, data.manuals, each=1, seed=0)]
    asked = _rankings(retriever, [Request(example.question, (example.manual,)) for example in examples])
    without_answer = [Request(question, (manual,)) for question, manual in data.unanswerable]
    for example in examples:
        if others := tuple(data.manuals[example.manual].passages_on.keys() - example.pages):
            without_answer.append(Request(example.question, (example.manual,), others))
    unanswerable = [ranking for ranking in _rankings(retriever, without_answer) if ranking.hits]
    found = [(ranking, example) for ranking, example in zip(asked, examples, strict=True) if ranking.hits]
    answerable = [ranking for ranking, _ in found]
    right = np.array([ranking.hits[0].passage.page in example.pages for ranking, example in found])

    has_answer = np.arange(len(answerable) + len(unanswerable)) < len(answerable)
    shares = np.where(has_answer, 1 / len(answerable), UNANSWERABLE_ODDS / max(1, len(unanswerable)))
    features = np.array([retrieval_features(ranking).answerable for ranking in answerable + unanswerable])
    leads = np.array([retrieval_features(ranking).found for ranking in answerable])
    fits = (
        fit_logistic(features, has_answer, shares, RIDGE),
        fit_logistic(leads, right, shares[has_answer], RIDGE),
    )
    weights = [tuple(np.round(fit, 3).tolist()) for fit in fits]

    own = sum(bool(ranking.hits) for ranking in asked[:given])
    unbounded = Calibration(weights[0], weights[1], 0.0)
    yes, no = (
        np.round([chance_of(retrieval_features(r), unbounded) for r in side], 3)
        for side in (answerable, unanswerable)
    )
    threshold = min(
        float(np.quantile(some, share, method="lower"))
        for some, share in ((yes[:own], WITHHELD_OF_GIVEN), (yes, WITHHELD_OF_ALL))
    )
    return Calibration(weights[0], weights[1], threshold), {
        "first_page_right": round(float(right[:own].sum() / given), 4),
        "withheld": round(float(np.mean(yes[:own] < threshold)), 4),
        "abstains": round(float(np.mean(no < threshold)), 4) if len(no) else None,
    }


def _rankings(retriever: Retriever, requests: Sequence[Request]) -> list[Ranking]:
    rankings = []
    for start in range(0, len(requests), _QUESTIONS_AT_ONCE):
        for first, *_ in retriever.rank(requests[start : start + _QUESTIONS_AT_ONCE]):
            rankings.append(Ranking(first.query, first.hits[:_HITS_KEPT]))
    return rankings
