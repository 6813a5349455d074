"""Fit the eleven tuned scalars on gold questions, and cross-validate them by manual.

    python benchmarks/fit.py STORE GOLD.jsonl [GOLD.jsonl ...]

The four fusion weights go in `retrieval/hits.py`, and the six of the confidence and its threshold in
`schemas/models.py`. The threshold is set on the first gold file.
"""

import sys
from collections import Counter
from itertools import takewhile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from timing import read_lines

from manualqa.answering.confidence import answerability_features, right_page_features
from manualqa.answering.profile import load_profile
from manualqa.retrieval import reranking
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.hits import Ranking, best_first
from manualqa.retrieval.query import Request
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.store import Store
from manualqa.training.calibration import fit_logistic

CANDIDATES = 16
WITHHELD_SHARE = 0.075


def rank(location: str, gold: list[dict]) -> list[Ranking]:
    store = Store.existing(location)
    snapshot = store.snapshot()
    engine = load_profile(StoredCorpus(store, snapshot.segments), snapshot.model, RuntimeOptions()).retriever
    # Read widely, so that other weights find their passages read too.
    with patch.multiple(reranking, PASSAGES_RERANKED=CANDIDATES, RERANKING_MARGIN=np.inf):
        return [
            parts[0] for parts in engine.rank([Request(row["question"], (row["manual"],)) for row in gold])
        ]


def fit_fusion(examples: list[tuple[dict, Ranking]]) -> np.ndarray:
    """Maximises the likelihood of the gold pages among the candidates."""
    signals, right, shares = [], [], []
    for row, ranking in examples:
        read = [hit for hit in ranking.hits if hit.relevance is not None]
        on_gold = [hit.passage.page in row["pages"] for hit in read]
        if any(on_gold) and len(read) == CANDIDATES:
            signals.append([(*hit.signals, hit.relevance.logit) for hit in read])
            right.append(on_gold)
            shares.append(row["share"])
    signals, right = np.array(signals), np.array(right)

    def loss(weights: np.ndarray) -> float:
        scores = signals @ weights
        return (logsumexp(scores, axis=1) - logsumexp(scores, axis=1, b=right)) @ shares

    weights = minimize(loss, np.zeros(signals.shape[2])).x
    return weights / weights[0]


def rescored(ranking: Ranking, weights: np.ndarray) -> Ranking:
    hits = best_first(hit._replace(score=float(np.dot(hit.signals, weights[:-1]))) for hit in ranking.hits)
    read = takewhile(bool, (hit.relevance for hit in reranking.worth_reranking(hits)))
    return reranking.with_relevances(Ranking(ranking.query, hits), list(read), weights[-1])


def main(store: str, *files: str) -> None:
    gold = [row | {"file": file} for file in files for row in read_lines(Path(file))]
    sizes = Counter(row["file"] for row in gold)
    # Every gold file weighs the same, however many questions it has.
    gold = [row | {"share": 1 / sizes[row["file"]]} for row in gold]
    examples = list(zip(gold, rank(store, gold), strict=True))
    manuals, sources, shares = (np.array([row[key] for row in gold]) for key in ("manual", "file", "share"))
    answerable = np.array([bool(row["pages"]) for row in gold])

    def fit(seen: np.ndarray) -> tuple[np.ndarray, ...]:
        fusion = fit_fusion([example for example, wanted in zip(examples, seen, strict=True) if wanted])
        rankings = [rescored(ranking, fusion) for _, ranking in examples]
        right = np.array(
            [r.hits[0].passage.page in row["pages"] for row, r in zip(gold, rankings, strict=True)]
        )
        features = np.array(list(map(answerability_features, rankings)))
        has_answer = fit_logistic(features[seen], answerable[seen], shares[seen])
        lead, findable = np.array(list(map(right_page_features, rankings))), seen & answerable
        found = fit_logistic(lead[findable], right[findable], shares[findable])
        confidence = expit(features @ has_answer) * expit(lead @ found)
        threshold = np.quantile(confidence[seen & answerable & (sources == files[0])], WITHHELD_SHARE)
        return (
            fusion,
            has_answer,
            found,
            threshold,
            np.column_stack([right, confidence, confidence < threshold]),
        )

    for name, value in zip(("fusion", "answerable", "found", "threshold"), fit(manuals != ""), strict=False):
        print(f"{name}: {np.round(value, 3)}")
    held_out = np.zeros((len(gold), 3))
    for manual in np.unique(manuals):
        held_out[manuals == manual] = fit(manuals != manual)[-1][manuals == manual]
    right, confidence, silent = held_out.T

    print("Held out, in percent:")
    for file in files:
        yes, no = (sources == file) & answerable, (sources == file) & ~answerable
        recall, withheld = 100 * right[yes].mean(), 100 * silent[yes].mean()
        abstains = f", abstains {100 * silent[no].mean():.1f}" if no.any() else ""
        print(f"  {Path(file).name}: R@1 {recall:.1f}, withheld {withheld:.1f}{abstains}")
    for low in np.arange(0, 1, 0.2):
        if (inside := (confidence >= low) & (confidence < low + 0.2)).any():
            print(
                f"  confidence {low:.1f} to {low + 0.2:.1f}: {inside.sum()} questions, mean "
                f"{100 * confidence[inside].mean():.0f}, first page right {100 * right[inside].mean():.0f}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
