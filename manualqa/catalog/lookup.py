"""Looking manuals up in a catalogue by the whole name of their product."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property

from manualqa.catalog.covers import VARIANT_WORDS
from manualqa.catalog.names import NAME_WORD, name_key, without_file_marks
from manualqa.catalog.revisions import document_key, grouped, successors
from manualqa.schemas.catalog import CatalogEntry


class Catalog:
    def __init__(self, entries: Mapping[str, CatalogEntry], cover_of: Callable[[str], str]) -> None:
        self.entries, self._cover_of = entries, cover_of
        # For each superseded name, the manuals that answer in its place.
        self.successors = successors(entries)

    def current(self, names: Iterable[str]) -> list[str]:
        """With each superseded manual replaced by its successors."""
        return sorted({new for name in names for new in self.successors.get(name, [name])})

    def revisions(self, name: str) -> list[str]:
        """The manuals that answer under this one's product id, itself among them."""
        return self._by_id.get(self.entries[name].product_id, [])

    def predecessors(self, names: Collection[str]) -> list[str]:
        """The manuals in the catalogue that these supersede."""
        if not any(self.entries[name].declared.supersedes for name in names):
            return []
        superseded = self.successors.keys() & self.entries.keys()
        return [old for old in superseded if any(new in names for new in self.successors[old])]

    def are_revisions(self, one: str, other: str) -> bool:
        first, second = self.entries[one], self.entries[other]
        if first.product_id == second.product_id:
            return True
        if first.declared.product and second.declared.product and _product_key(first) != _product_key(second):
            return False
        key = document_key(one, self._cover_of(one), first)
        return bool(key) and key == document_key(other, self._cover_of(other), second)

    def is_same_product(self, one: str, other: str) -> bool:
        key = _product_key(self.entries[one])
        return (bool(key) and key == _product_key(self.entries[other])) or self.are_revisions(one, other)

    def meant_by_file(self, name: str) -> list[str]:
        """ "oven_v2" picks one revision. "oven" does not say whether "oven_v2" holds, so it means both."""
        if name in self.successors:
            return self.successors[name]
        return self.revisions(name) if without_file_marks(name) == name else [name]

    def of_product(self, written: str) -> list[str]:
        """What the user's table says outranks what was read from a cover."""
        key = name_key(written)
        declared, guessed = self._by_name
        return self.current(declared.get(key) or guessed.get(key, ())) if key else []

    @cached_property
    def _by_id(self) -> dict[str, list[str]]:
        answering = (name for name in self.entries if name not in self.successors)
        return grouped(answering, lambda name: self.entries[name].product_id)

    @cached_property
    def _by_name(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        declared, guessed = defaultdict(list), defaultdict(list)
        for name, entry in self.entries.items():
            row = entry.declared
            for written in (*row.product, *row.sku, *row.aliases):
                declared[name_key(written)].append(name)
            brand = entry.title.partition(" ")[0]
            branded = (f"{brand} {model}" for model in entry.models)
            stem = without_file_marks(name).rpartition("/")[2]
            # A bare file name is left out if it has a folder: that is a mistyped path, and gets a suggestion.
            own = [stem] if "/" not in name else []
            for written in (entry.title, *entry.models, *branded, *own):
                guessed[name_key(written)].append(name)
        return declared, guessed


def _product_key(entry: CatalogEntry) -> frozenset[str]:
    """Empty if only a guessed name without a code is known, which siblings may share."""
    if entry.declared.product or not entry.models:
        return frozenset(map(name_key, entry.declared.product))
    words = [name_key(word) for word in NAME_WORD.findall(entry.title)]
    return frozenset([words[0], *map(name_key, entry.models), *VARIANT_WORDS.intersection(words)])
