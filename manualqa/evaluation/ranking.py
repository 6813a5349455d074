"""Ranked regions against the gold boxes, as a retrieval task."""

import math
from collections.abc import Mapping, Sequence

from manualqa.evaluation.measures import Measure, mean
from manualqa.evaluation.names import REGION_CUTOFFS
from manualqa.evaluation.regions import MIN_SHARE, covered_share, same_page
from manualqa.schemas.answers import RegionHit, SearchResult
from manualqa.schemas.questions import Gold


def ranking_measures(gold: Sequence[Gold], results: Mapping[int, SearchResult]) -> dict[str, Measure]:
    if not results:
        return {}
    hits = {
        i: [rank for rank, name in enumerate(_documents(gold[i], result["regions"]), 1) if "gold" in name]
        for i, result in results.items()
    }
    return {
        f"ranked_{name}@{k}": mean(
            [
                metric([rank for rank in hits[i] if rank <= k], len(row.regions), k) if i in hits else None
                for i, row in enumerate(gold)
            ]
        )
        for name, metric in {"ndcg": _ndcg, "mrr": _reciprocal_rank, "recall": _recall}.items()
        for k in REGION_CUTOFFS
    }


# Each metric takes the ranks of the relevant results among the first k, and the number of relevant items.
def _ndcg(ranks: Sequence[int], relevant: int, k: int) -> float:
    ideal = range(1, min(relevant, k) + 1)
    return sum(1 / math.log2(rank + 1) for rank in ranks) / sum(1 / math.log2(rank + 1) for rank in ideal)


def _reciprocal_rank(ranks: Sequence[int], relevant: int, k: int) -> float:
    return 1 / ranks[0] if ranks else 0.0


def _recall(ranks: Sequence[int], relevant: int, k: int) -> float:
    return len(ranks) / relevant


def _documents(row: Gold, ranked: Sequence[RegionHit]) -> list[str]:
    """Names each result after the gold box it lies in. Later steps of one box merge into the first."""
    documents: list[str] = []
    for rank, region in enumerate(ranked):
        homes = [
            (covered_share(wanted.bbox, [region["bbox"]]), f"gold{n}")
            for n, wanted in enumerate(row.regions)
            if same_page(row, wanted, region) and covered_share(region["bbox"], [wanted.bbox]) >= MIN_SHARE
        ]
        # Of nested gold boxes, the one that the result fills best.
        name = max(homes)[1] if homes else f"miss{rank}"
        if name not in documents:
            documents.append(name)
    return documents
