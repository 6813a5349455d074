"""The result of an evaluation. Metrics are on a scale of 0 to 100, as the papers print them."""

from typing import TypedDict


class Group(TypedDict):
    questions: int
    metrics: dict[str, float]


class Comparison(TypedDict):
    baseline: float
    # This run minus the baseline.
    difference: float
    interval: list[float]
    p_value: float


class CurvePoint(TypedDict):
    min_confidence: float
    metrics: dict[str, float]


class Evaluation(TypedDict):
    questions: int
    answerable: int
    errors: int
    # A metric that could not be measured is absent.
    metrics: dict[str, float]
    intervals: dict[str, list[float]]
    curve: list[CurvePoint]
    # None if no question has an answer.
    recommended_min_confidence: float | None
    # Gold column, then its value.
    by: dict[str, dict[str, Group]]
    comparison: dict[str, Comparison]
    notes: list[str]
