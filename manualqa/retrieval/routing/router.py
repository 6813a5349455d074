"""The cheap first stage across manuals: which few are worth searching for a question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from manualqa.models.matching import Matcher
from manualqa.retrieval.codec import pooled_rows
from manualqa.retrieval.query import Query
from manualqa.retrieval.routing.products import Products
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import read_vectors
from manualqa.store.store import Store

MANUALS_SEARCHED = 4
# How many are matched in one call.
MANUALS_PER_SHELF = 64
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

    def __init__(self, store: Store, segments: Mapping[str, Segment], matcher: Matcher) -> None:
        self._matcher, by_manual = matcher, {}
        manuals_using: Counter[str] = Counter()
        self._pdfs = {name: segment.pdf for name, segment in segments.items()}
        for name, segment in segments.items():
            table = read_vectors(store, segment.vector_files, ["terms", "pooled"])
            if len(table):
                by_manual[name] = np.packbits(pooled_rows(table["pooled"]) > 0, axis=1)
                manuals_using.update(pc.unique(pc.list_flatten(table["terms"])).to_pylist())
        self._names, signs = list(by_manual), list(by_manual.values())
        shelves = (signs[i : i + MANUALS_PER_SHELF] for i in range(0, len(signs), MANUALS_PER_SHELF))
        self._shelves = [(np.concatenate(shelf), np.array(list(map(len, shelf)))) for shelf in shelves]
        self._products = Products({name: segment.cover for name, segment in segments.items()}, manuals_using)

    def route(self, queries: Sequence[Query]) -> list[Route]:
        pooled = np.stack([query.pooled for query in queries])
        by_shelf = [self._matcher.best_cosines(signs, counts, pooled) for signs, counts in self._shelves]
        fits = np.concatenate(by_shelf or [np.empty((0, len(queries)), np.float32)]).T
        return [
            self._route(query.text, dict(zip(self._names, row.tolist(), strict=True)))
            for query, row in zip(queries, fits, strict=True)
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
