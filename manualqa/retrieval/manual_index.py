"""One manual in memory, and the search inside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from manualqa.retrieval.codec import binary_rows, similarities, unit_pooled
from manualqa.retrieval.lexical import LexicalIndex
from manualqa.retrieval.query import Query
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Region
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import read_regions, read_vectors
from manualqa.store.store import Store

PAGES_REPORTED = 5
CHEAP_LEXICAL_WEIGHT = 0.5


@dataclass(frozen=True)
class Fusion:
    """How a model's retrieval signals are weighed, beside late interaction at weight 1."""

    pooled: float
    lexical: float
    # How many passages late interaction scores, chosen by the two cheap signals.
    candidates: int


@dataclass
class Hit:
    index: "ManualIndex"
    passage: Passage
    late: float
    pooled: float
    lexical: float
    score: float
    # [parts, question tokens]: each token's best match in the heading and in each region, and its weight.
    matches: NDArray[np.float32]
    weights: NDArray[np.float32]
    # The cross-encoder's logit, for the passages that it read.
    relevance: float | None = None

    def region_scores(self) -> dict[int, float]:
        """Late interaction with each region, under its heading."""
        scores = np.maximum(self.matches[1:], self.matches[0]) @ self.weights
        return dict(zip(self.passage.regions, scores.tolist(), strict=True))


class ManualIndex:
    def __init__(self, store: Store, name: str, segment: Segment) -> None:
        self.name, self.segment = name, segment
        self.regions: dict[int, Region] = read_regions(store, segment.regions_file)
        table = read_vectors(store, segment.vector_files).combine_chunks()
        self.passages = [
            Passage(row["page"], row["heading"], tuple(row["regions"]), tuple(row["texts"]))
            for row in table.select(["page", "heading", "regions", "texts"]).to_pylist()
        ]
        self.lexical = LexicalIndex(table["terms"].combine_chunks())
        self._pages = table["page"].to_numpy()
        self._pooled = unit_pooled(binary_rows(table["pooled"].to_pylist()))
        self._signs: list[bytes] = table["signs"].to_pylist()
        self._part_vectors: list[list[int]] = table["part_vectors"].to_pylist()
        self._languages = np.array([self.regions[passage.regions[0]].language for passage in self.passages])

    @cached_property
    def sections(self) -> dict[int, list[int]]:
        members: dict[int, list[int]] = {}
        for number, region in self.regions.items():
            members.setdefault(region.section, []).append(number)
        return members

    def search(self, query: Query, fusion: Fusion, pages: Sequence[int] = ()) -> list[Hit]:
        """The best passages, best first, from at least five pages if the manual has them."""
        allowed = np.flatnonzero(np.isin(self._pages, pages) if pages else self._in_language_of(query))
        if not len(allowed):
            return []
        pooled, lexical = self._pooled @ query.pooled, self.lexical.scores(query.terms)
        order = allowed[np.argsort(-(pooled + CHEAP_LEXICAL_WEIGHT * lexical)[allowed], kind="stable")]
        page_leaders = np.sort(np.unique(self._pages[order], return_index=True)[1])[:PAGES_REPORTED]
        candidates = np.union1d(order[: fusion.candidates], order[page_leaders])

        rarities = np.array([self.lexical.rarity(term) for term in query.token_terms], np.float32)
        weights = rarities / rarities.sum()
        hits = []
        for number, matches in zip(candidates, self._matches(query, candidates), strict=True):
            late = float(matches.max(axis=0) @ weights)
            signals = float(pooled[number]), float(lexical[number])
            score = late + fusion.pooled * signals[0] + fusion.lexical * signals[1]
            hits.append(Hit(self, self.passages[number], late, *signals, score, matches, weights))
        return sorted(hits, key=lambda hit: -hit.score)

    def _matches(self, query: Query, candidates: NDArray[np.intp]) -> list[NDArray[np.float32]]:
        signs = np.frombuffer(b"".join(self._signs[number] for number in candidates), np.uint8)
        cosines = similarities(query.vectors, signs.reshape(-1, query.vectors.shape[1] // 8))
        counts = np.array([count for number in candidates for count in self._part_vectors[number]])
        filled = counts > 0
        best = np.full((len(counts), cosines.shape[1]), -1, np.float32)
        best[filled] = np.maximum.reduceat(cosines, (np.cumsum(counts) - counts)[filled])
        ends = np.cumsum([len(self._part_vectors[number]) for number in candidates]).tolist()
        return [best[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def _spoken(self) -> list[str]:
        return sorted(set(self._languages.tolist()) - {""})

    def _in_language_of(self, query: Query) -> NDArray[np.bool_]:
        if len(self._spoken) < 2:
            return np.ones(len(self.passages), bool)
        from manualqa.layout.language import question_language

        return np.isin(self._languages, ["", question_language(query.text, self._spoken)])
