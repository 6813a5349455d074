"""The metrics' names, and the gate that holds a result to floors. Cheap to import."""

import math
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.evaluation import Evaluation
from manualqa.schemas.regions import Label

PAGE_CUTOFFS = (1, 3, 5)
REGION_CUTOFFS = (2, 5, 10)

_REGION_METRICS = ("region_precision", "region_recall", "region_f1")
_READING_METRICS = (
    *("bleu4", "meteor", "rouge_l", "cider", "facts"),
    *_REGION_METRICS,
    *(f"{metric}.{label}" for label in Label for metric in _REGION_METRICS),
)
METRIC_NAMES = (
    *(f"{metric}@{k}" for metric in ("page_recall", "weighted_page_recall") for k in PAGE_CUTOFFS),
    *("abstained", "answered", "withheld", "trusted", "calibration_error"),
    *_READING_METRICS,
    *(f"separate.{metric}" for metric in _READING_METRICS),
    *(f"ranked_{metric}@{k}" for metric in ("ndcg", "mrr", "recall") for k in REGION_CUTOFFS),
)


def parse_floors(options: Iterable[str]) -> dict[str, float]:
    """From NAME=VALUE options; refuses a bad one before any work is done."""
    floors = {}
    for option in options:
        name, _, value = option.partition("=")
        try:
            floors[name.strip()] = float(value)
        except ValueError:
            raise ManualQAError(f"'{option}' is not NAME=VALUE, such as page_recall@1=80.") from None
    check_floors(floors)
    return floors


def check_floors(floors: Mapping[str, float]) -> None:
    for name, floor in floors.items():
        if name not in METRIC_NAMES:
            nearest = get_close_matches(name.lower(), METRIC_NAMES, n=3, cutoff=0)
            raise ManualQAError(f"There is no metric '{name}'. The nearest are {', '.join(nearest)}.")
        if name == "withheld":
            raise ManualQAError(
                "Lower is better for 'withheld'. Put the floor on 'answered', which is 100 minus it."
            )
        if name == "calibration_error":
            raise ManualQAError("Lower is better for 'calibration_error', so it cannot have a floor.")
        if not math.isfinite(floor):
            raise ManualQAError(f"The floor for '{name}' must be a number, on the scale of 0 to 100.")


def shortfalls(result: Evaluation, floors: Mapping[str, float]) -> list[str]:
    """One sentence for each metric that is below its floor."""
    check_floors(floors)
    metrics = result["metrics"]
    if unmeasured := [name for name in floors if name not in metrics]:
        causes = ["A metric needs its labels in the gold file and its setting in the run.", *result["notes"]]
        raise ManualQAError(
            f"No floor can be checked for {', '.join(unmeasured)}: not measured. {' '.join(causes)}"
        )
    return [
        f"{name} is {metrics[name]:g}, below the floor of {floor:g}"
        for name, floor in floors.items()
        if metrics[name] < floor
    ]
