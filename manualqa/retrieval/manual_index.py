"""One manual in memory, and the search inside it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manualqa.models.matching import Matcher
from manualqa.retrieval.codec import pooled_rows, unit_rows
from manualqa.retrieval.corpus import Corpus
from manualqa.retrieval.hits import Fusion, Hit, Signals
from manualqa.retrieval.intent import offered_by
from manualqa.retrieval.late_interaction import Matches, TokenVectors
from manualqa.retrieval.lexical import LexicalIndex
from manualqa.retrieval.query import Query
from manualqa.schemas.passages import Passage

PAGES_REPORTED = 5
MANUALS_IN_MEMORY = 16

_UNKNOWN = -1
_QUESTIONS_PER_BLOCK = 16


class Search(NamedTuple):
    query: Query
    # Empty for all pages.
    pages: Sequence[int] = ()
    # Added to every score, to compare this manual with others.
    bonus: float = 0.0


class ManualIndex:
    def __init__(self, corpus: Corpus, name: str, matcher: Matcher) -> None:
        self.name, self.regions = name, corpus.regions(name)
        table = corpus.vectors(name)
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

    def search(self, searches: Sequence[Search], fusion: Fusion) -> list[list[Hit]]:
        """For each search, the best passages. They come from five pages at least, if there are so many."""
        hits: list[list[Hit]] = [[] for _ in searches]
        if not self.passages:
            return hits
        candidates, cheap_signals = {}, {}
        cosines = self._pooled_cosines([search.query.pooled for search in searches])
        for place, ((query, pages, _), pooled) in enumerate(zip(searches, cosines, strict=True)):
            allowed = np.flatnonzero(np.isin(self._pages, pages) if pages else self._in_language_of(query))
            if len(allowed):
                candidates[place], cheap_signals[place] = self._candidates(query, pooled, allowed, fusion)
        vectors = [searches[place].query.vectors for place in candidates]
        for place, matches in zip(
            candidates, self._tokens.match(vectors, list(candidates.values())), strict=True
        ):
            hits[place] = self._hits(
                searches[place], candidates[place], cheap_signals[place], matches, fusion
            )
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
        search: Search,
        candidates: NDArray[np.intp],
        cheap: NDArray[np.float32],
        matches: Matches,
        fusion: Fusion,
    ) -> list[Hit]:
        query = search.query
        weights = self.token_weights(query)
        by_passage = np.maximum.reduceat(matches.by_part, matches.starts)
        # A question's words are often spread over a section: its subject here, its verb three lines on.
        _, firsts, places = np.unique(self._sections[candidates], return_index=True, return_inverse=True)
        by_section = by_passage[firsts]
        np.maximum.at(by_section, places, by_passage)
        late = (by_passage + by_section[places]) @ weights / 2
        intents = np.bitwise_count(self._offered(candidates) & query.intent.value)
        signals = np.column_stack([late, cheap, intents]).astype(float)
        scores = signals @ fusion.weights + search.bonus
        by_part = [matches.by_part[start:end] for start, end in pairwise([*matches.starts.tolist(), None])]
        columns = (array.tolist() for array in (candidates, self._sections[candidates], signals, scores))
        return [
            Hit(self.name, section, self.passages[number], Signals(*row), score, own_matches, weights)
            for number, section, row, score, own_matches in zip(*columns, by_part, strict=True)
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


class ManualIndexes:
    """A corpus's manuals by name. Each is loaded when first needed, and stays until `trim` drops it."""

    def __init__(self, corpus: Corpus, matcher: Matcher) -> None:
        self.corpus, self.matcher = corpus, matcher
        # The most recently used is last.
        self._loaded: dict[str, ManualIndex] = {}

    def __getitem__(self, name: str) -> ManualIndex:
        index = self._loaded.pop(name, None) or ManualIndex(self.corpus, name, self.matcher)
        self._loaded[name] = index
        return index

    def trim(self) -> None:
        """Called between batches, so that no stage of a batch loads a manual a second time."""
        for name in list(self._loaded)[:-MANUALS_IN_MEMORY]:
            del self._loaded[name]
