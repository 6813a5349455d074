"""One manual in memory, and the search inside it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manualqa.models.matching import Matcher
from manualqa.retrieval.codec import as_numpy, pooled_rows, unit_rows
from manualqa.retrieval.corpus import Corpus
from manualqa.retrieval.hits import Fusion, Hit, Signals
from manualqa.retrieval.late_interaction import Matches, TokenVectors
from manualqa.retrieval.lexical import LexicalIndex
from manualqa.retrieval.query import Query
from manualqa.retrieval.windows import cut_windows
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Region
from manualqa.text.codes import ManualCodes
from manualqa.text.detection import manual_languages, sure_language
from manualqa.text.words import rough_stem

PAGES_REPORTED = 5
MANUALS_IN_MEMORY = 16
# In a manual of several languages, on the scale of a cosine. The lead only decides between equals.
OTHER_LANGUAGE_HANDICAP, DEFAULT_LANGUAGE_LEAD = 0.3, 0.05

_QUESTIONS_PER_BLOCK = 16


class Search(NamedTuple):
    query: Query
    # Empty for all pages.
    pages: Sequence[int] = ()


class ManualIndex:
    def __init__(self, corpus: Corpus, name: str, matcher: Matcher) -> None:
        self.corpus, self.name, self.regions = corpus, name, corpus.regions(name)
        table = corpus.vectors(name)
        columns = (table[name].to_pylist() for name in ("page", "heading", "regions", "texts"))
        self.passages = [
            Passage(page, heading, tuple(regions), tuple(texts))
            for page, heading, regions, texts in zip(*columns, strict=True)
        ]
        has_english = not self.languages or "en" in self.languages
        self.lexical = LexicalIndex(table["terms"].combine_chunks(), str if has_english else rough_stem)
        self._pages = as_numpy(table["page"].combine_chunks())
        self._cover = corpus.cover(name)
        self._windows: dict[int, list[Passage]] = {}
        openers = [self.regions[passage.regions[0]] for passage in self.passages]
        self._languages = np.array([region.language for region in openers], str)
        self._sections = np.array([region.section for region in openers], int)

        pooled = unit_rows(pooled_rows(table["pooled"]))
        self._tokens = TokenVectors(table, pooled.shape[1], matcher)
        sections, places = np.unique(self._sections, return_inverse=True)
        totals = np.zeros((len(sections), pooled.shape[1]), np.float32)
        np.add.at(totals, places, pooled)
        self.pooled = (pooled + unit_rows(totals)[places]) / 2

    @cached_property
    def sections(self) -> dict[int, list[int]]:
        """The numbers of each section's regions."""
        members: dict[int, list[int]] = {}
        for number, region in self.regions.items():
            members.setdefault(region.section, []).append(number)
        return members

    @cached_property
    def codes(self) -> ManualCodes:
        return ManualCodes([self.name, self._cover, *(region.text for region in self.regions.values())])

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """A store of release 0.2.0 has not recorded them."""
        regions = self.regions.values()
        recorded = self.corpus.languages(self.name)
        return recorded or manual_languages([r.text for r in regions], [r.language for r in regions])

    def section_of(self, region: int) -> dict[int, Region]:
        return {number: self.regions[number] for number in self.sections[self.regions[region].section]}

    def windows_of_section(self, region: int) -> list[Passage]:
        section = self.regions[region].section
        if section not in self._windows:
            self._windows[section] = cut_windows(self.section_of(region))
        return self._windows[section]

    def windows_around(self, passage: Passage) -> list[Passage]:
        """The windows that hold a line of the passage. Failing that, those of its regions or its section."""
        windows = self.windows_of_section(passage.regions[0])
        lines = set(zip(passage.regions, passage.texts, strict=True))
        sharing = [window for window in windows if not set(window.regions).isdisjoint(passage.regions)]
        exact = [w for w in sharing if not lines.isdisjoint(zip(w.regions, w.texts, strict=True))]
        return exact or sharing or windows[:1]

    def search(self, searches: Sequence[Search], fusion: Fusion) -> list[list[Hit]]:
        """For each search, the best passages. They come from five pages at least, if there are so many."""
        hits: list[list[Hit]] = [[] for _ in searches]
        if not self.passages:
            return hits
        candidates, cheap_signals = {}, {}
        cosines = self._pooled_cosines([search.query.pooled for search in searches])
        for place, ((query, pages), pooled) in enumerate(zip(searches, cosines, strict=True)):
            allowed = self._allowed(query, pages)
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
        block = np.zeros((_QUESTIONS_PER_BLOCK, self.pooled.shape[1]), np.float32)
        for start in range(0, len(questions), len(block)):
            some = questions[start : start + len(block)]
            block[: len(some)] = some
            yield from (block @ self.pooled.T)[: len(some)]

    def _candidates(
        self, query: Query, pooled: NDArray[np.float32], allowed: NDArray[np.intp], fusion: Fusion
    ) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """With their pooled and lexical signals."""
        lexical = self.lexical.scores(query.terms)
        costs = (self._handicaps(query) - pooled - fusion.cheap_lexical_weight * lexical)[allowed]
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
        signals = np.column_stack([late, cheap]).astype(float)
        scores = signals @ fusion.weights - self._handicaps(query)[candidates]
        by_part = [matches.by_part[start:end] for start, end in pairwise([*matches.starts.tolist(), None])]
        columns = (array.tolist() for array in (candidates, self._sections[candidates], signals, scores))
        return [
            Hit(self.name, section, self.passages[number], Signals(*row), score, own_matches, weights)
            for number, section, row, score, own_matches in zip(*columns, by_part, strict=True)
        ]

    def token_weights(self, query: Query) -> NDArray[np.float32]:
        rarities = np.array([self.lexical.rarity(term) for term in query.token_terms], np.float32)
        return np.asarray(rarities / rarities.sum())

    def _allowed(self, query: Query, pages: Sequence[int]) -> NDArray[np.intp]:
        """A report of danger is looked up only in the passages on that danger, if there are any."""
        allowed = np.flatnonzero(np.isin(self._pages, pages)) if pages else np.arange(len(self._pages))
        if query.danger is None:
            return allowed
        passages = (self.passages[number] for number in allowed.tolist())
        matches = [any(map(query.danger.search, (one.heading, *one.texts))) for one in passages]
        return allowed[matches] if any(matches) else allowed

    @cached_property
    def spoken(self) -> list[str]:
        """Every language of a manual that has several, however little of it there is."""
        return sorted(set(self._languages.tolist()) - {""})

    def _handicaps(self, query: Query) -> NDArray[np.float32]:
        """For each passage, what it loses for not being in the question's language. None is excluded."""
        if len(self.spoken) < 2:
            return np.zeros(len(self.passages), np.float32)
        language, handicap = sure_language(query.text), OTHER_LANGUAGE_HANDICAP
        if language not in self.spoken:
            language, handicap = "en" if "en" in self.spoken else self.languages[0], DEFAULT_LANGUAGE_LEAD
        return np.where(np.isin(self._languages, ["", language]), 0, handicap).astype(np.float32)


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
