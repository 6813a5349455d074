"""The cheap first stage across manuals: which few are worth searching for a question."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from manualqa.models.matching import Matcher
from manualqa.retrieval.codec import pooled_rows
from manualqa.retrieval.corpus import Corpus
from manualqa.retrieval.query import Query
from manualqa.retrieval.routing.products import Products

MANUALS_SEARCHED = 4
# How many are matched in one call.
MANUALS_PER_BLOCK = 64
# Evidence of this much singles a product out, and then other manuals need this share of it to stay.
NAMED_EVIDENCE, RUNNER_UP_SHARE = 0.9, 0.8
# What a unit of weaker evidence is worth, on the scale of a cosine.
EVIDENCE_WEIGHT = 0.2


class Route(NamedTuple):
    question: str
    # Manuals to search, each with a bonus for its passages.
    manuals: dict[str, float]


class ManualRouter:
    """Holds 48 bytes for each passage of `mini`: the signs of its pooled vector."""

    def __init__(self, corpus: Corpus, names: Collection[str], matcher: Matcher) -> None:
        self._corpus, self._matcher = corpus, matcher
        by_manual = {}
        manuals_using: Counter[str] = Counter()
        for name in names:
            table = corpus.vectors(name, ["terms", "pooled"])
            if len(table):
                by_manual[name] = np.packbits(pooled_rows(table["pooled"]) > 0, axis=1)
                manuals_using.update(pc.unique(pc.list_flatten(table["terms"])).to_pylist())
        self._names, signs = list(by_manual), list(by_manual.values())
        blocks = (signs[i : i + MANUALS_PER_BLOCK] for i in range(0, len(signs), MANUALS_PER_BLOCK))
        self._blocks = [(np.concatenate(block), np.array(list(map(len, block)))) for block in blocks]
        self._products = Products({name: corpus.cover(name) for name in names}, manuals_using)

    def route(self, queries: Sequence[Query]) -> list[Route]:
        pooled = np.stack([query.pooled for query in queries])
        by_block = [self._matcher.best_cosines(signs, counts, pooled) for signs, counts in self._blocks]
        fits = np.concatenate(by_block or [np.empty((0, len(queries)), np.float32)]).T
        return [
            self._route(query.text, dict(zip(self._names, row.tolist(), strict=True)))
            for query, row in zip(queries, fits, strict=True)
        ]

    def _route(self, question: str, fits: dict[str, float]) -> Route:
        evidence = self._products.evidence(question)
        strongest = max(evidence.values(), default=0)
        if strongest >= NAMED_EVIDENCE:
            # A named manual without text stays the only candidate: another product's answer would be wrong.
            fits = {n: fits.get(n, -1.0) for n in evidence if evidence[n] >= RUNNER_UP_SHARE * strongest}
            question = self._products.without_name(question, max(sorted(fits), key=evidence.__getitem__))
        bonus = {name: EVIDENCE_WEIGHT * (evidence.get(name, 0) - strongest) for name in fits}
        chosen: dict[str, str] = {}
        for name in sorted(fits, key=lambda name: (-fits[name] - bonus[name], name)):
            if len(chosen) < MANUALS_SEARCHED:
                chosen.setdefault(self._corpus.content_id(name), name)
        return Route(question, {name: bonus[name] for name in chosen.values()})
