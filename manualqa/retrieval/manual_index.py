"""One manual in memory, and the search inside it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from manualqa.models.matching import Matcher
from manualqa.retrieval.codec import pooled_rows, unit_rows
from manualqa.retrieval.hits import Fusion, Hit, Signals
from manualqa.retrieval.intent import offered_by
from manualqa.retrieval.late_interaction import Matches, TokenVectors
from manualqa.retrieval.lexical import LexicalIndex
from manualqa.retrieval.query import Query
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Region
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import read_regions, read_vectors
from manualqa.store.store import Store

PAGES_REPORTED = 5

_UNKNOWN = -1
_QUESTIONS_PER_BLOCK = 16


class ManualIndex:
    def __init__(self, store: Store, name: str, segment: Segment, matcher: Matcher) -> None:
        self.name, self.segment = name, segment
        self.regions: dict[int, Region] = read_regions(store, segment.regions_file)
        table = read_vectors(store, segment.vector_files)
        columns = (table[name].to_pylist() for name in ("page", "heading", "regions", "texts"))
        self.passages = [
            Passage(page, heading, tuple(regions), tuple(texts))
            for page, heading, regions, texts in zip(*columns, strict=True)
        ]
        self.lexical = LexicalIndex(table["terms"].combine_chunks())
        self._pages = table["page"].to_numpy()
        self._offers = np.full(len(table), _UNKNOWN)
        openers = [self.regions[passage.regions[0]] for passage in self.passages]
        self._languages = np.array([region.language for region in openers], str)
        self._sections = np.array([region.section for region in openers], int)

        pooled = unit_rows(pooled_rows(table["pooled"]))
        self._tokens = TokenVectors(table, pooled.shape[1], matcher)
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

    def search(self, searches: Sequence[tuple[Query, Sequence[int]]], fusion: Fusion) -> list[list[Hit]]:
        """For each query and its given pages, if any: the best passages, from five pages if there are."""
        hits: list[list[Hit]] = [[] for _ in searches]
        if not self.passages:
            return hits
        begun = []
        cosines = self._pooled_cosines([query.pooled for query, _ in searches])
        for place, ((query, pages), pooled) in enumerate(zip(searches, cosines, strict=True)):
            allowed = np.flatnonzero(np.isin(self._pages, pages) if pages else self._in_language_of(query))
            if len(allowed):
                begun.append((place, query, *self._candidates(query, pooled, allowed, fusion)))
        found = self._tokens.match([search[1].vectors for search in begun], [search[2] for search in begun])
        for (place, query, candidates, cheap), matches in zip(begun, found, strict=True):
            hits[place] = self._hits(query, candidates, cheap, matches, fusion)
        return hits

    def _pooled_cosines(self, questions: Sequence[NDArray[np.float32]]) -> Iterator[NDArray[np.float32]]:
        # Always a full block, so that the rounding does not depend on the number of questions.
        block = np.zeros((_QUESTIONS_PER_BLOCK, self._pooled.shape[1]), np.float32)
        for start in range(0, len(questions), len(block)):
            some = questions[start : start + len(block)]
            block[: len(some)] = some
            yield from (block @ self._pooled.T)[: len(some)]

    def _candidates(
        self, query: Query, pooled: NDArray[np.float32], allowed: NDArray[np.intp], fusion: Fusion
    ) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """With their pooled and lexical signals."""
        lexical = self.lexical.scores(query.terms)
        costs = -(pooled + fusion.cheap_lexical_weight * lexical)[allowed]
        last = min(fusion.candidates, len(costs)) - 1
        close = np.flatnonzero(costs <= np.partition(costs, last)[last])
        candidates = allowed[close[np.argsort(costs[close], kind="stable")[: last + 1]]]
        if len(set(self._pages[candidates].tolist())) < PAGES_REPORTED:
            order = allowed[np.argsort(costs, kind="stable")]
            page_leaders = np.sort(np.unique(self._pages[order], return_index=True)[1])[:PAGES_REPORTED]
            candidates = np.union1d(candidates, order[page_leaders])
        candidates = np.sort(candidates)
        return candidates, np.column_stack([pooled[candidates], lexical[candidates]])

    def _hits(
        self,
        query: Query,
        candidates: NDArray[np.intp],
        cheap: NDArray[np.float32],
        matches: Matches,
        fusion: Fusion,
    ) -> list[Hit]:
        weights = self.token_weights(query)
        by_passage = np.maximum.reduceat(matches.by_part, matches.starts)
        # A question's words are often spread over a section: its subject here, its verb three lines on.
        _, firsts, places = np.unique(self._sections[candidates], return_index=True, return_inverse=True)
        by_section = by_passage[firsts]
        np.maximum.at(by_section, places, by_passage)
        late = (by_passage + by_section[places]) @ weights / 2
        intents = np.bitwise_count(self._offered(candidates) & query.intent.value)
        signals = np.column_stack([late, cheap, intents]).astype(float)
        starts = matches.starts.tolist()
        rows = zip(candidates.tolist(), signals.tolist(), (signals @ fusion.weights).tolist(), strict=True)
        return [
            Hit(self, self.passages[number], Signals(*row), score, matches.by_part[start:end], weights)
            for (number, row, score), start, end in zip(rows, starts, [*starts[1:], None], strict=True)
        ]

    def token_weights(self, query: Query) -> NDArray[np.float32]:
        rarities = np.array([self.lexical.rarity(term) for term in query.token_terms], np.float32)
        return np.asarray(rarities / rarities.sum())

    def _offered(self, passages: NDArray[np.intp]) -> NDArray[np.intp]:
        for passage in passages[self._offers[passages] == _UNKNOWN].tolist():
            self._offers[passage] = offered_by(
                [self.regions[n] for n in self.passages[passage].regions]
            ).value
        return self._offers[passages]

    @cached_property
    def _spoken(self) -> list[str]:
        return sorted(set(self._languages.tolist()) - {""})

    def _in_language_of(self, query: Query) -> NDArray[np.bool_]:
        if len(self._spoken) < 2:
            return np.ones(len(self.passages), bool)
        from manualqa.text.detection import question_language

        return np.isin(self._languages, ["", question_language(query.text, self._spoken)])
