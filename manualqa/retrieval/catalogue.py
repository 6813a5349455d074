"""The cheap first stage across manuals: which few are worth searching for a question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from manualqa.retrieval.codec import binary_rows, similarities
from manualqa.retrieval.products import Products
from manualqa.retrieval.query import Query
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import read_vectors
from manualqa.store.store import Store

MANUALS_SEARCHED = 4
# Evidence of this much singles a product out, and then rivals need this share of the best's to stay.
NAMED_EVIDENCE, RIVAL_SHARE = 0.9, 0.8
# What a unit of weaker evidence is worth, on the scale of a cosine.
EVIDENCE_WEIGHT = 0.2


class Route(NamedTuple):
    question: str
    # Manuals to search, each with a bonus for its passages.
    manuals: dict[str, float]


class Catalogue:
    """Holds 48 bytes for each passage of `mini`: the signs of its pooled vector."""

    def __init__(self, store: Store, segments: Mapping[str, Segment]) -> None:
        self._signs = {}
        manuals_using: Counter[str] = Counter()
        self._pdfs = {name: segment.pdf for name, segment in segments.items()}
        for name, segment in segments.items():
            table = read_vectors(store, segment.vector_files, ["terms", "pooled"])
            if len(table):
                self._signs[name] = np.packbits(binary_rows(table["pooled"].to_pylist()) > 0, axis=1)
                manuals_using.update(pc.unique(pc.list_flatten(table["terms"])).to_pylist())
        self._products = Products({name: segment.cover for name, segment in segments.items()}, manuals_using)

    def route(self, queries: Sequence[Query]) -> list[Route]:
        pooled = np.stack([query.pooled for query in queries])
        fits = {name: similarities(pooled, signs).max(axis=0) for name, signs in self._signs.items()}
        return [
            self._route(query.text, {name: float(fit[i]) for name, fit in fits.items()})
            for i, query in enumerate(queries)
        ]

    def _route(self, question: str, fits: dict[str, float]) -> Route:
        evidence = self._products.evidence(question)
        strongest = max(evidence.values(), default=0)
        if strongest >= NAMED_EVIDENCE:
            # A named manual without text stays the only candidate: another product's answer would be wrong.
            fits = {n: fits.get(n, -1.0) for n in evidence if evidence[n] >= RIVAL_SHARE * strongest}
            question = self._products.without_name(question, max(sorted(fits), key=evidence.__getitem__))
        bonus = {name: EVIDENCE_WEIGHT * (evidence.get(name, 0) - strongest) for name in fits}
        chosen: dict[str, str] = {}
        for name in sorted(fits, key=lambda name: (-fits[name] - bonus[name], name)):
            if len(chosen) < MANUALS_SEARCHED:
                chosen.setdefault(self._pdfs[name], name)
        return Route(question, {name: bonus[name] for name in chosen.values()})
