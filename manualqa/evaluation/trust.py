"""How far answers can be relied on: the share that are right, and whether `confidence` says so."""

from collections.abc import Mapping, Sequence

import numpy as np

from manualqa.evaluation.measures import Measure, Weights, mean
from manualqa.evaluation.pages import finds_page
from manualqa.evaluation.text import holds_fact
from manualqa.schemas.answers import Answer, Status
from manualqa.schemas.questions import Gold

CALIBRATION_BINS = 5


def is_right(row: Gold, answer: Answer) -> bool | None:
    """By the gold facts, or else by the first page. None if the row has neither.

    A withheld answer is judged by its `candidate`, so that other thresholds can be scored too.
    """
    if not row.answerable:
        return False
    if row.facts:
        rejected = answer.get("candidate")
        text = answer["text"] or (rejected["text"] if rejected else "")
        return all(holds_fact(text, fact) for fact in row.facts)
    return finds_page(row, answer, 1) if row.pages else None


def trusted(gold: Sequence[Gold], answers: Mapping[int, Answer], statuses: Sequence[Status]) -> Measure:
    return mean(
        [is_right(row, answers[i]) if statuses[i] == "answered" else None for i, row in enumerate(gold)]
    )


def calibration_error(gold: Sequence[Gold], answers: Mapping[int, Answer]) -> Measure:
    """The gap between the mean confidence and the share that is right, averaged over bins of confidence."""
    verdicts = [
        None if answers[i]["status"] == "error" else is_right(row, answers[i]) for i, row in enumerate(gold)
    ]
    counted = np.array([verdict is not None for verdict in verdicts])
    levels = np.array([answers[i]["confidence"] for i in range(len(gold))], float)
    gaps = levels - np.array([bool(verdict) for verdict in verdicts])
    bins = (levels * CALIBRATION_BINS).astype(int).clip(0, CALIBRATION_BINS - 1)

    def measure(weights: Weights) -> float:
        total = weights @ counted
        return float(np.abs(np.bincount(bins, weights * counted * gaps)).sum() / total) if total else np.nan

    return measure
