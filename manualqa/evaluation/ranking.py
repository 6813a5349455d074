"""Ranked regions against the gold boxes, as a retrieval task."""

from collections.abc import Mapping, Sequence

import ir_measures

from manualqa.evaluation.measures import Measure, mean
from manualqa.evaluation.names import REGION_CUTOFFS
from manualqa.evaluation.regions import MIN_SHARE, covered_share, same_page
from manualqa.schemas.answers import RegionHit, SearchResult
from manualqa.schemas.questions import Gold


def ranking_measures(gold: Sequence[Gold], results: Mapping[int, SearchResult]) -> dict[str, Measure]:
    if not results:
        return {}
    relevant = {str(i): {f"gold{n}": 1 for n in range(len(gold[i].regions))} for i in results}
    run = {
        str(i): {name: -float(rank) for rank, name in enumerate(_documents(gold[i], result["regions"]))}
        for i, result in results.items()
    }
    families = {"ndcg": ir_measures.nDCG, "mrr": ir_measures.RR, "recall": ir_measures.R}
    names = {metric @ k: f"ranked_{name}@{k}" for name, metric in families.items() for k in REGION_CUTOFFS}
    values: dict[str, list[float | None]] = {name: [None] * len(gold) for name in names.values()}
    for scored in ir_measures.iter_calc(list(names), relevant, run):
        values[names[scored.measure]][int(scored.query_id)] = scored.value
    return {name: mean(scores) for name, scores in values.items()}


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
