"""The words by which a question may name the products of some manuals."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from manualqa.catalog.covers import GENERIC_WORDS, VARIANT_WORDS, cover_codes, file_words, title_words
from manualqa.catalog.lookup import Catalog
from manualqa.catalog.names import (
    MIN_CODE_LENGTH,
    NAME_WORD,
    is_model_code,
    name_key,
    series_of,
    without_file_marks,
)

# Fewer letters before a number are a series, as in DW45. More are a word of their own, as in Aurora2.
MAX_SERIES_LETTERS = 3
# Below this, a word in lower case is a logo or a file's name.
MIN_LOWER_CASE_SHARE = 0.15

_UP_TO_FIRST_NUMBER = re.compile(r"\D+\d+(?=[^\W\d])")


class Vocabulary:
    """Each mapping leads from a `name_key` to manuals. A superseded manual's words lead to its successors."""

    def __init__(self, catalog: Catalog, names: Iterable[str], cover_of: Callable[[str], str]) -> None:
        self._catalog, self._cover_of = catalog, cover_of
        # Whole SKUs and aliases.
        self.aliases: dict[str, list[str]] = defaultdict(list)
        # The words of products' names, and their model codes.
        self.names: dict[str, list[str]] = defaultdict(list)
        # The other words at the top of covers, such as "dishwasher".
        self.kinds: dict[str, list[str]] = defaultdict(list)
        # The words of `names` that a person chose, for a file's name or for the table.
        self.chosen: set[str] = set()
        # The first words of those names, which are mostly brands.
        self.leading: set[str] = set()
        self.series: set[str] = set()
        for name in names:
            self._add(name)
        self.bearers = lru_cache(1024)(self._bearers)

    def _bearers(self, key: str, is_alias: bool) -> frozenset[str]:
        sources = [self.aliases] if is_alias else [self.names, self.kinds]
        return frozenset(name for source in sources for name in source.get(key, ()))

    def _add(self, name: str) -> None:
        entry, current = self._catalog.entries[name], self._catalog.current([name])
        # What looks like the mark of a revision, such as "v8" or "2020", may be a part of the model's name.
        unmarked = file_words(without_file_marks(name))
        stem = [word for word in file_words(name) if word in unmarked or not word.isalpha()]
        chosen = {
            key for words in (stem, *map(NAME_WORD.findall, entry.declared.product)) for key in _keys(words)
        }
        on_cover = {*entry.models, *cover_codes(self._cover_of(name))}
        guessed = set(_keys(NAME_WORD.findall(entry.title))).union(*(_keys([code]) for code in on_cover))
        self.chosen |= chosen
        self.leading.update(
            name_key(words[0]) for words in (stem, *map(str.split, entry.declared.product)) if words
        )
        for key in chosen | guessed:
            self.names[key] += current
        for key in set(map(name_key, title_words(self._cover_of(name)))) - chosen - guessed:
            if key.isalpha():
                self.kinds[key] += current
        for key in set(map(name_key, (*entry.declared.sku, *entry.declared.aliases))):
            self.aliases[key] += current
        codes = (*entry.models, *entry.declared.sku, *stem)
        self.series.update(series_of(name_key(code)) for code in codes if is_model_code(code))

    def goes_on_after(self, name: str, key: str) -> bool:
        """Whether this word is always followed by one such as "Pro" in the product's names."""
        entry = self._catalog.entries[name]
        texts = (*entry.declared.product, entry.title, name.replace("-", " "), self._cover_of(name))
        keys = [key for text in texts for key in (*map(name_key, NAME_WORD.findall(text)), "")]
        followers = [after for word, after in pairwise(keys) if word == key]
        return bool(followers) and VARIANT_WORDS.issuperset(followers)

    def has_brand(self, name: str) -> bool:
        return not is_model_code(self._catalog.entries[name].product.partition(" ")[0])

    def has_several_models(self, name: str) -> bool:
        """Of one series, so that the model's code may pick the answer inside the manual."""
        series = [series_of(name_key(code)) for code in self._catalog.entries[name].models]
        return len(set(series)) < len(series)


class Wording:
    """The words that one manual's text uses."""

    def __init__(self, texts: Iterable[str]) -> None:
        text = " ".join(texts)
        # An address writes a brand in lower case.
        prose = " ".join(piece for piece in text.split() if "." not in piece[:-1] and "@" not in piece)
        self._spellings = Counter(part for word in NAME_WORD.findall(prose) for part in word.split("-"))
        words = NAME_WORD.findall(text)
        keys = list(map(name_key, words))
        parts = (name_key(part) for word in words if "-" in word for part in word.split("-"))
        self._keys = {*keys, *parts, *map("".join, pairwise(keys))}

    def has(self, key: str) -> bool:
        """`key` is of one word, or of two in a row."""
        return key in self._keys

    def writes_in_lower_case(self, key: str) -> bool:
        """A brand seldom is, whereas "Child Lock" on a cover often is."""
        forms = {key, f"{key}s", key.removesuffix("s")}
        lower = sum(self._spellings[form] for form in forms)
        capitalised = sum(self._spellings[spelt] for form in forms for spelt in (form.title(), form.upper()))
        return lower > 0 and lower >= MIN_LOWER_CASE_SHARE * (lower + capitalised)


def _keys(words: list[str]) -> Iterator[str]:
    """Each word, and the other ways in which people write it."""
    keys = list(map(name_key, words))
    for word, key in zip(words, keys, strict=True):
        if key not in GENERIC_WORDS:
            yield key
        if is_model_code(word):
            # KT-200-EU and KT200C are also a KT-200, and the Aurora2 is an Aurora.
            if (stem := _UP_TO_FIRST_NUMBER.match(key)) and len(stem[0]) >= MIN_CODE_LENGTH:
                yield stem[0]
            if is_model_code(shorter := word.rpartition("-")[0]):
                yield name_key(shorter)
            if len(letters := series_of(key)) > MAX_SERIES_LETTERS:
                yield letters
    for first, second in pairwise(keys):
        is_split_code = len(first) <= MAX_SERIES_LETTERS and is_model_code(second)
        if second[:1].isdigit() or is_split_code or second in VARIANT_WORDS:
            yield first + second
