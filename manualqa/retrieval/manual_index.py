"""One manual in memory, and the search inside it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from manualqa.retrieval.codec import binary_rows, similarities, unit_rows
from manualqa.retrieval.hits import Fusion, Hit, Signals
from manualqa.retrieval.intent import Intent, offered_by
from manualqa.retrieval.lexical import LexicalIndex
from manualqa.retrieval.query import Query
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Region
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import read_regions, read_vectors
from manualqa.store.store import Store

PAGES_REPORTED = 5


class ManualIndex:
    def __init__(self, store: Store, name: str, segment: Segment) -> None:
        self.name, self.segment = name, segment
        self.regions: dict[int, Region] = read_regions(store, segment.regions_file)
        table = read_vectors(store, segment.vector_files)
        self.passages = [
            Passage(row["page"], row["heading"], tuple(row["regions"]), tuple(row["texts"]))
            for row in table.select(["page", "heading", "regions", "texts"]).to_pylist()
        ]
        self.lexical = LexicalIndex(table["terms"].combine_chunks())
        self._pages = table["page"].to_numpy()
        self._signs: list[bytes] = table["signs"].to_pylist()
        self._part_vectors: list[list[int]] = table["part_vectors"].to_pylist()
        self._offers: dict[int, Intent] = {}
        openers = [self.regions[passage.regions[0]] for passage in self.passages]
        self._languages = np.array([region.language for region in openers], str)
        self._sections = np.array([region.section for region in openers], int)

        pooled = unit_rows(binary_rows(table["pooled"].to_pylist()))
        sections, places = np.unique(self._sections, return_inverse=True)
        totals = np.zeros((len(sections), pooled.shape[1]), np.float32)
        np.add.at(totals, places, pooled)
        self._pooled = (pooled + unit_rows(totals)[places]) / 2

    @cached_property
    def sections(self) -> dict[int, list[int]]:
        """The numbers of each section's regions."""
        members: dict[int, list[int]] = {}
        for number, region in self.regions.items():
            members.setdefault(region.section, []).append(number)
        return members

    def search(self, query: Query, fusion: Fusion, pages: Sequence[int] = ()) -> list[Hit]:
        """The best passages, from at least five pages if the manual has them."""
        allowed = np.flatnonzero(np.isin(self._pages, pages) if pages else self._in_language_of(query))
        if not len(allowed):
            return []
        pooled, lexical = self._pooled @ query.pooled, self.lexical.scores(query.terms)
        order = allowed[np.argsort(-(pooled + fusion.cheap_lexical_weight * lexical)[allowed], kind="stable")]
        page_leaders = np.sort(np.unique(self._pages[order], return_index=True)[1])[:PAGES_REPORTED]
        candidates = np.union1d(order[: fusion.candidates], order[page_leaders])

        rarities = np.array([self.lexical.rarity(term) for term in query.token_terms], np.float32)
        weights = rarities / rarities.sum()
        by_part, starts = self._matches(query, candidates)
        by_passage = np.maximum.reduceat(by_part, starts)
        # A question's words are often spread over a section: its subject here, its verb three lines on.
        _, firsts, places = np.unique(self._sections[candidates], return_index=True, return_inverse=True)
        by_section = by_passage[firsts]
        np.maximum.at(by_section, places, by_passage)
        late = (by_passage + by_section[places]) @ weights / 2
        intents = [len(query.intent & self._offered(number)) for number in candidates.tolist()]
        signals = np.column_stack([late, pooled[candidates], lexical[candidates], intents])
        scores, ends = (signals @ fusion.weights).tolist(), [*starts[1:], len(by_part)]
        return [
            Hit(self, self.passages[number], Signals(*row), score, by_part[start:end], weights)
            for number, row, score, start, end in zip(
                candidates, signals.tolist(), scores, starts, ends, strict=True
            )
        ]

    def _matches(self, query: Query, candidates: NDArray[np.intp]) -> tuple[NDArray[np.float32], list[int]]:
        """Each question token's best cosine in each part, and where each passage's parts start."""
        signs = np.frombuffer(b"".join(self._signs[number] for number in candidates), np.uint8)
        cosines = similarities(query.vectors, signs.reshape(-1, query.vectors.shape[1] // 8))
        counts = np.array([count for number in candidates for count in self._part_vectors[number]])
        filled = counts > 0
        best = np.zeros((len(counts), cosines.shape[1]), np.float32)
        best[filled] = np.maximum.reduceat(cosines, (np.cumsum(counts) - counts)[filled])
        parts = np.array([len(self._part_vectors[number]) for number in candidates])
        return best, (np.cumsum(parts) - parts).tolist()

    def _offered(self, passage: int) -> Intent:
        if passage not in self._offers:
            self._offers[passage] = offered_by([self.regions[n] for n in self.passages[passage].regions])
        return self._offers[passage]

    @cached_property
    def _spoken(self) -> list[str]:
        return sorted(set(self._languages.tolist()) - {""})

    def _in_language_of(self, query: Query) -> NDArray[np.bool_]:
        if len(self._spoken) < 2:
            return np.ones(len(self.passages), bool)
        from manualqa.layout.language import question_language

        return np.isin(self._languages, ["", question_language(query.text, self._spoken)])
