"""Page retrieval: is a gold page among the first k?"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from manualqa.evaluation.measures import Measure, Weights, mean
from manualqa.evaluation.names import PAGE_CUTOFFS
from manualqa.schemas.answers import Answer
from manualqa.schemas.questions import Gold


def finds_page(row: Gold, answer: Answer, cutoff: int) -> bool:
    return any(hit["manual"] == row.manual and hit["page"] in row.pages for hit in answer["pages"][:cutoff])


def page_measures(
    gold: Sequence[Gold], answers: Mapping[int, Answer], page_counts: Mapping[str, int]
) -> dict[str, Measure]:
    measures = {}
    for cutoff in PAGE_CUTOFFS:
        found = [finds_page(row, answers[i], cutoff) if row.pages else None for i, row in enumerate(gold)]
        measures[f"page_recall@{cutoff}"] = mean(found)
        measures[f"weighted_page_recall@{cutoff}"] = _weighted_by_pages(gold, found, page_counts)
    return measures


def _weighted_by_pages(
    gold: Sequence[Gold], found: Sequence[bool | None], page_counts: Mapping[str, int]
) -> Measure:
    manuals, manual_of_row = np.unique([row.manual for row in gold], return_inverse=True)
    sizes = np.array([page_counts.get(manual, 0) for manual in manuals])
    hits, asked = np.array([hit is True for hit in found]), np.array([hit is not None for hit in found])

    def measure(weights: Weights) -> float:
        questions = np.bincount(manual_of_row, weights * asked)
        present = questions > 0
        if not present.any():
            return math.nan
        recalls = np.bincount(manual_of_row, weights * hits)[present] / questions[present]
        return float(recalls @ sizes[present] / sizes[present].sum())

    return measure
