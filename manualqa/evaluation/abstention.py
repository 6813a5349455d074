"""Staying silent when the manual is, and what that costs in answers."""

from collections.abc import Mapping, Sequence

from manualqa.evaluation.measures import Measure, mean
from manualqa.evaluation.pages import finds_page
from manualqa.evaluation.trust import trusted
from manualqa.schemas.answers import Answer, Status
from manualqa.schemas.questions import Gold

THRESHOLDS = tuple(tenths / 10 for tenths in range(10))
# The recommended threshold withholds at most this share of the questions that have an answer.
MAX_WITHHELD = 0.1


def recommended_threshold(answerable_confidences: Sequence[float]) -> float:
    """The highest one within MAX_WITHHELD, since a higher threshold stops more wrong answers."""
    return sorted(answerable_confidences)[int(MAX_WITHHELD * len(answerable_confidences))]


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
    precision = {"page_precision": mean(on_gold_page), "trusted": trusted(gold, answers, statuses)}
    return abstention_measures(gold, statuses) | precision


def _status_at(answer: Answer, min_confidence: float) -> Status:
    if answer["status"] == "error":
        return "error"
    # What a guarantee refuses has a confidence of 0, and no threshold lets it through.
    if answer["status"] == "no_answer" and not answer["confidence"]:
        return "no_answer"
    return "answered" if answer["confidence"] >= min_confidence else "no_answer"
