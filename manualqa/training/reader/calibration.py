"""Fitting what turns a reader's logits into chances, and its threshold, on held-out questions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from manualqa.answering.confidence import reader_features
from manualqa.answering.profile import Profile
from manualqa.answering.retrieved import RetrievedPart, assess
from manualqa.answering.selection import MAX_WORDS
from manualqa.evaluation.abstention import recommended_threshold
from manualqa.retrieval.hits import Ranking
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.query import Request
from manualqa.retrieval.reading import ranked_windows
from manualqa.schemas.models import Calibration, ReaderWeights
from manualqa.schemas.regions import Region, Role
from manualqa.schemas.training import HeldOut
from manualqa.text.scripts import count_words
from manualqa.training.reader.examples import ReaderExample

# Where the fit starts for a reader that is trained from its backbones.
FIRST_CALIBRATION = Calibration(
    answerable=(0.0,) * 4, found=(0.0,) * 3, threshold=0.0, reader=ReaderWeights((1.0, 1.0, 0.3), 0.1, 10.0)
)
# An earlier calibration counts as this many questions, so that a few held-out ones cannot spoil it.
PRIOR_QUESTIONS = 100
MAX_PROCEDURE_WORDS = 2 * MAX_WORDS
_QUESTIONS_AT_ONCE = 64


class Case(NamedTuple):
    example: ReaderExample
    ranking: Ranking


def cases_of(examples: Sequence[ReaderExample], profile: Profile) -> list[Case]:
    """Of a question in several parts, the first is used."""
    examples = sorted(examples, key=lambda example: example.manual)
    cases = []
    for start in range(0, len(examples), _QUESTIONS_AT_ONCE):
        some = examples[start : start + _QUESTIONS_AT_ONCE]
        rankings = profile.retriever.rank([Request(one.question, (one.manual,)) for one in some])
        cases += [Case(one, parts[0]) for one, parts in zip(some, rankings, strict=True) if parts[0].windows]
    return cases


def calibrate(
    cases: Sequence[Case], prior: Calibration, prior_questions: int, indexes: ManualIndexes
) -> tuple[Calibration, HeldOut]:
    assert prior.reader is not None
    trust = len(cases) / (len(cases) + prior_questions)
    weights = _region_weights(cases, _window_weights(cases, prior.reader, trust), trust)
    cases = [
        Case(example, ranking._replace(windows=ranked_windows(ranking.windows, weights)))
        for example, ranking in cases
    ]
    calibration = replace(prior, reader=weights)
    parts = [assess(case.ranking, indexes, calibration) for case in cases]
    features = [
        reader_features(case.ranking, part.selection)
        for case, part in zip(cases, parts, strict=True)
        if part.selection
    ]
    has_answer = np.array([bool(case.example.regions) for case in cases])
    right = np.array(
        [
            is_right(example, part, indexes[example.manual].regions)
            for (example, _), part in zip(cases, parts, strict=True)
        ]
    )
    found_features = np.array([own.found for own in features])[has_answer]
    calibration = replace(
        calibration,
        answerable=_logistic([own.answerable for own in features], has_answer, prior.answerable, trust),
        found=_logistic(found_features, right[has_answer], prior.found, trust),
    )

    levels = np.array([assess(case.ranking, indexes, calibration).confidence for case in cases])
    own_threshold = recommended_threshold(levels[has_answer].tolist())
    threshold = round(trust * own_threshold + (1 - trust) * prior.threshold, 3)
    answered = (levels >= threshold) & ~np.array([part.is_refused for part in parts])
    on_page = np.array([_is_on_right_page(case, indexes) for case in cases])
    return replace(calibration, threshold=threshold), {
        "first_page_right": _share(on_page[has_answer]),
        "withheld": _share(~answered[has_answer]),
        "abstains": None if has_answer.all() else _share(~answered[~has_answer]),
        "right": _share((right & answered)[has_answer]),
    }


def is_right(example: ReaderExample, part: RetrievedPart, regions: Mapping[int, Region]) -> bool:
    """The selection holds all the labelled text, and is not much longer than an answer should be."""
    if part.selection is None or not example.regions:
        return False
    chosen = {*part.selection.quoted, *part.selection.figures}
    if not example.is_exact:
        return part.selection.anchor in example.regions
    needed = {number for number in example.regions if regions[number].role != Role.FIGURE} or example.regions
    is_procedure = sum(regions[number].role in (Role.STEP, Role.ITEM) for number in needed) > 1
    quoted_words, needed_words = (
        sum(count_words(regions[number].text) for number in numbers)
        for numbers in (part.selection.quoted, needed)
    )
    limit = max(MAX_PROCEDURE_WORDS if is_procedure else MAX_WORDS, 2 * needed_words)
    return needed <= chosen and quoted_words <= limit


def _window_weights(cases: Sequence[Case], prior: ReaderWeights, trust: float) -> ReaderWeights:
    """A softmax over each question's windows, of the search's score and the reader's logit."""
    groups = []
    for example, ranking in cases:
        is_right = np.array([not example.regions.isdisjoint(w.passage.regions) for w in ranking.windows])
        if is_right.any():
            groups.append((np.array([(w.hit.score, w.relevance.logit) for w in ranking.windows]), is_right))

    def loss(weights: Any) -> float:
        return float(sum(logsumexp(x @ weights) - logsumexp(x[right] @ weights) for x, right in groups))

    start = np.array([prior.sharpness, prior.sharpness * prior.relevance])
    fit = minimize(loss, start, bounds=[(weight / 4, weight * 4) for weight in start]).x
    sharpness, of_logit = (trust * fit + (1 - trust) * start).tolist()
    return replace(prior, sharpness=round(sharpness, 3), relevance=round(of_logit / sharpness, 4))


def _region_weights(cases: Sequence[Case], prior: ReaderWeights, trust: float) -> ReaderWeights:
    lines = [
        (logit, number in example.regions)
        for example, ranking in cases
        for window in ranking.windows
        if example.is_exact and not example.regions.isdisjoint(window.passage.regions)
        for number, logit in zip(window.passage.regions, window.relevance.region_logits, strict=True)
    ]
    features, labels = [(logit, 1) for logit, _ in lines], [label for _, label in lines]
    scale, bias = _logistic(features, labels, (prior.region_scale, prior.region_bias), trust)
    return replace(prior, region_scale=scale, region_bias=bias)


def _logistic(features: Any, labels: Any, prior: tuple[float, ...], trust: float) -> tuple[float, ...]:
    """Logistic regression. Each label is mixed with what the prior's weights predict for it."""
    if not len(features):
        return prior
    features = np.array(features, float)
    targets = trust * np.array(labels) + (1 - trust) * expit(features @ prior)

    def loss(weights: Any) -> Any:
        logits = features @ weights
        return np.mean(np.logaddexp(0, logits) - targets * logits)

    return tuple(np.round(minimize(loss, prior).x, 3).tolist())


def _is_on_right_page(case: Case, indexes: ManualIndexes) -> bool:
    regions = indexes[case.example.manual].regions
    return any(regions[number].page == case.ranking.windows[0].page for number in case.example.regions)


def _share(flags: Any) -> float:
    return round(float(np.mean(flags)), 4)
