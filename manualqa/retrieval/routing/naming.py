"""What the product names in a question mean for the choice of manuals."""

from collections.abc import Callable, Collection
from functools import cache
from itertools import islice
from typing import NamedTuple

from manualqa.catalog.mentions import Mention, MentionFinder, Strength
from manualqa.catalog.names import is_model_code, series_of
from manualqa.catalog.stripping import without_names
from manualqa.catalog.vocabulary import Vocabulary, Wording
from manualqa.retrieval.corpus import Corpus
from manualqa.retrieval.routing.scope import Scope

# Their text tells whether a word of a name is also an ordinary word.
MANUALS_CONSULTED = 3


class Naming(NamedTuple):
    # The strongest mentions.
    mentions: list[Mention]
    # Only these may answer. None if the question names no product that is known.
    manuals: frozenset[str] | None = None
    # These are of the kind that it speaks of, as in "my dishwasher".
    of_kind: frozenset[str] = frozenset()

    @property
    def has_doubts(self) -> bool:
        return any(mention.doubts for mention in self.mentions)


class ProductNames:
    """For one scope. `wording_of` gives None for a manual that could not be read."""

    def __init__(self, corpus: Corpus, scope: Scope, wording_of: Callable[[str], Wording | None]) -> None:
        catalog = corpus.catalog
        names = {*scope, *catalog.predecessors(scope)} if scope else catalog.entries
        self._vocabulary = Vocabulary(catalog, sorted(names), corpus.cover)
        self._finder, self._wording_of = MentionFinder(self._vocabulary, cache(self._is_ordinary)), wording_of
        self._sample = list(islice(scope or corpus.names(), MANUALS_CONSULTED))
        self._scope = frozenset(scope)
        # The row has said which product it is about.
        self.is_pinned = bool(scope) and all(catalog.is_same_product(scope[0], name) for name in scope[1:])

    def read(self, question: str) -> Naming:
        found = self._finder.find(question)
        if self.is_pinned:
            return Naming([mention for mention in found if mention.strength >= Strength.FAMILY], self._scope)
        strength = max((mention.strength for mention in found), default=Strength.KIND)
        strongest = [mention for mention in found if mention.strength == strength]
        named = frozenset[str]().union(*(mention.manuals for mention in strongest))
        if not named:
            of_kind = frozenset[str]().union(*(mention.of_kind for mention in strongest))
            return Naming(strongest if strength > Strength.KIND else [], None, self._in_scope(of_kind))
        # "my Quellmar ... the DW45" is one product, and "my DW45 ... my RM300" are two.
        common = named.intersection(*(mention.manuals for mention in strongest))
        return Naming(strongest, self._in_scope(common or named))

    def confirmed(self, naming: Naming, manuals: Collection[str]) -> list[str]:
        """Those of the manuals that may answer, given the words that the catalogue does not know."""
        if self.is_pinned:
            has_own_name = any(mention.strength == Strength.PRODUCT for mention in naming.mentions)
            doubts = [key for key in self._doubts(naming) if self._is_sibling(key) and not has_own_name]
        else:
            doubts = self._doubts(naming)
        return [name for name in manuals if all(self._is_written(key, name) for key in doubts)]

    def without_names(self, question: str, naming: Naming, manuals: Collection[str]) -> str:
        """A name stays if it may pick the answer inside the manual, or if two products are named."""
        own = [mention for mention in naming.mentions if mention.manuals.issuperset(manuals)]
        if self.is_pinned:
            own = naming.mentions
        written = {
            key for key in self._doubts(naming) if any(self._is_written(key, name) for name in manuals)
        }
        keeps_model = any(map(self._vocabulary.has_several_models, manuals))
        return without_names(question, own, written, keeps_model)

    def _is_ordinary(self, key: str) -> bool:
        bearers = self._vocabulary.names.get(key, [])
        consulted = dict.fromkeys([*bearers[:MANUALS_CONSULTED], *self._sample])
        return any(
            wording.writes_in_lower_case(key) for wording in map(self._wording_of, consulted) if wording
        )

    def _in_scope(self, manuals: frozenset[str]) -> frozenset[str]:
        return manuals & self._scope if self._scope else manuals

    def _doubts(self, naming: Naming) -> list[str]:
        return [part.key for mention in naming.mentions for part in mention.doubts]

    def _is_written(self, key: str, manual: str) -> bool:
        wording = self._wording_of(manual)
        return wording is not None and wording.has(key)

    def _is_sibling(self, key: str) -> bool:
        """Another model of the series. A longer or shorter form of a known code is the same model."""
        if not is_model_code(key) or " " in key or series_of(key) not in self._vocabulary.series - {""}:
            return False
        codes = filter(is_model_code, self._vocabulary.names)
        return not any(_extends(key, code) or _extends(code, key) for code in codes)


def _extends(longer: str, shorter: str) -> bool:
    """KT200S extends KT200, and KT2000 does not."""
    return longer.startswith(shorter) and not longer[len(shorter) :][:1].isdigit()
