"""A run's answers against a gold file: every metric, with intervals, breakdowns and a comparison."""

import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext

import numpy as np

from manualqa.evaluation.abstention import (
    THRESHOLDS,
    abstention_measures,
    recommended_threshold,
    threshold_measures,
)
from manualqa.evaluation.measures import Measure, Weights, bootstrap, interval, p_value
from manualqa.evaluation.meteor import Meteor, running_meteor
from manualqa.evaluation.names import METRIC_NAMES
from manualqa.evaluation.pages import page_measures
from manualqa.evaluation.pairing import checked_gold, in_gold_order
from manualqa.evaluation.ranking import ranking_measures
from manualqa.evaluation.regions import region_measures
from manualqa.evaluation.text import text_measures
from manualqa.evaluation.trust import calibration_error, trusted
from manualqa.schemas.answers import Answer, SearchResult
from manualqa.schemas.evaluation import Comparison, Evaluation, Group
from manualqa.schemas.questions import Gold, column_key

NO_JAVA = "METEOR is left out: it needs a working Java on PATH, and 2 GB of memory."


def score(
    gold: Sequence[Gold],
    answers: Sequence[Answer],
    *,
    page_counts: Mapping[str, int],
    ranked_regions: Sequence[SearchResult] | None = None,
    separate: Sequence[Answer] | None = None,
    baseline: Sequence[Answer] | None = None,
    by: Sequence[str] = (),
    with_meteor: bool = True,
) -> Evaluation:
    """`answers` and `baseline` were read from retrieved pages (cascade), `separate` from the gold pages."""
    gold = checked_gold(gold, page_counts, by)
    run = in_gold_order(gold, answers, "the answers", lambda row: True)
    everyone = np.ones(len(gold))
    needs_java = with_meteor and any(row.answer for row in gold)

    with running_meteor() if needs_java else nullcontext() as meteor:
        measures = _cascade_measures(gold, run, page_counts, meteor)
        if separate is not None:
            measures |= _separate_measures(gold, separate, meteor)
        if ranked_regions is not None:
            results = in_gold_order(gold, ranked_regions, "the ranked regions", lambda row: row.regions)
            measures |= ranking_measures(gold, results)
        measures = _measurable(measures, everyone)
        comparison = {}
        if baseline is not None:
            other = in_gold_order(gold, baseline, "the baseline", lambda row: True)
            comparison = _compare(measures, _cascade_measures(gold, other, page_counts, meteor), everyone)
        samples = bootstrap(measures, len(gold))
        return {
            "questions": len(gold),
            "answerable": sum(row.answerable for row in gold),
            "errors": sum(answer["status"] == "error" for answer in run.values()),
            "metrics": _values(measures, everyone),
            "intervals": {name: [_percent(end) for end in interval(samples[name])] for name in measures},
            "curve": [
                {"min_confidence": level, "metrics": _values(threshold_measures(gold, run, level), everyone)}
                for level in THRESHOLDS
            ],
            "recommended_min_confidence": _recommended(gold, run),
            "by": {column: _groups(gold, column, measures) for column in by},
            "comparison": comparison,
            "notes": ([NO_JAVA] if needs_java and meteor is None else []) + _reworded(gold, run),
        }


def _cascade_measures(
    gold: Sequence[Gold], run: Mapping[int, Answer], page_counts: Mapping[str, int], meteor: Meteor | None
) -> dict[str, Measure]:
    statuses = [answer["status"] for answer in run.values()]
    return (
        page_measures(gold, run, page_counts)
        | abstention_measures(gold, statuses)
        | {"trusted": trusted(gold, run, statuses), "calibration_error": calibration_error(gold, run)}
        | text_measures(gold, run, meteor)
        | region_measures(gold, run)
    )


def _recommended(gold: Sequence[Gold], run: Mapping[int, Answer]) -> float | None:
    levels = [one["confidence"] for i, one in run.items() if gold[i].answerable and one["status"] != "error"]
    return recommended_threshold(levels) if levels else None


def _separate_measures(
    gold: Sequence[Gold], answers: Sequence[Answer], meteor: Meteor | None
) -> dict[str, Measure]:
    run = in_gold_order(gold, answers, "the answers from gold pages", lambda row: row.pages)
    if not run:
        return {}
    positions = np.array(list(run))
    rows, renumbered = [gold[i] for i in run], dict(enumerate(run.values()))

    def of_rows_with_pages(measure: Measure) -> Measure:
        return lambda weights: measure(weights[positions])

    measures = text_measures(rows, renumbered, meteor) | region_measures(rows, renumbered)
    return {f"separate.{name}": of_rows_with_pages(measure) for name, measure in measures.items()}


def _measurable(measures: Mapping[str, Measure], weights: Weights) -> dict[str, Measure]:
    return {name: measures[name] for name in sorted(_values(measures, weights), key=METRIC_NAMES.index)}


def _values(measures: Mapping[str, Measure], weights: Weights) -> dict[str, float]:
    values = {name: measure(weights) for name, measure in measures.items()}
    return {name: _percent(value) for name, value in values.items() if not math.isnan(value)}


def _percent(fraction: float) -> float:
    return round(100 * fraction, 2)


def _groups(gold: Sequence[Gold], column: str, measures: Mapping[str, Measure]) -> dict[str, Group]:
    key = column_key(column)
    values, group_of_row = np.unique([row.columns.get(key, "") for row in gold], return_inverse=True)
    groups: dict[str, Group] = {}
    for number, value in enumerate(values.tolist()):
        members = (group_of_row == number).astype(float)
        groups[value] = {"questions": int(members.sum()), "metrics": _values(measures, members)}
    return groups


def _compare(
    ours: Mapping[str, Measure], theirs: Mapping[str, Measure], everyone: Weights
) -> dict[str, Comparison]:
    def difference(name: str) -> Measure:
        return lambda weights: ours[name](weights) - theirs[name](weights)

    differences = _measurable({name: difference(name) for name in ours if name in theirs}, everyone)
    return {
        name: {
            "baseline": _percent(theirs[name](everyone)),
            "difference": _percent(differences[name](everyone)),
            "interval": [_percent(end) for end in interval(samples)],
            "p_value": round(p_value(samples), 4),
        }
        for name, samples in bootstrap(differences, len(everyone)).items()
    }


def _reworded(gold: Sequence[Gold], run: Mapping[int, Answer]) -> list[str]:
    """Ids that are only positions pair up with any other file's, so a mix-up shows in the wording alone."""
    count = sum(row.question.text.split() != run[i]["question"].split() for i, row in enumerate(gold))
    return [f"{count} of the answers are to a question worded differently in the gold file."] if count else []
