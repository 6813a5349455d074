"""Staying silent when the manual is, and what that costs in answers."""

from collections.abc import Mapping, Sequence

from manualqa.evaluation.measures import Measure, mean
from manualqa.evaluation.pages import finds_page
from manualqa.schemas.answers import Answer, Status
from manualqa.schemas.questions import Gold

THRESHOLDS = tuple(tenths / 10 for tenths in range(10))


def abstention_measures(gold: Sequence[Gold], statuses: Sequence[Status]) -> dict[str, Measure]:
    pairs = list(zip(gold, statuses, strict=True))
    return {
        "abstained": mean([None if row.answerable else status == "no_answer" for row, status in pairs]),
        "answered": mean([status == "answered" if row.answerable else None for row, status in pairs]),
        "withheld": mean([status != "answered" if row.answerable else None for row, status in pairs]),
    }


def threshold_measures(
    gold: Sequence[Gold], answers: Mapping[int, Answer], min_confidence: float
) -> dict[str, Measure]:
    """What a run with another threshold would score. A withheld record keeps its confidence and pages."""
    statuses = [_status_at(answers[i], min_confidence) for i in range(len(gold))]
    on_gold_page = [
        finds_page(row, answers[i], 1)
        if statuses[i] == "answered" and (row.pages or not row.answerable)
        else None
        for i, row in enumerate(gold)
    ]
    return abstention_measures(gold, statuses) | {"page_precision": mean(on_gold_page)}


def _status_at(answer: Answer, min_confidence: float) -> Status:
    if answer["status"] == "error":
        return "error"
    return "answered" if answer["confidence"] >= min_confidence else "no_answer"
