"""Which products a question names, and which names in it the catalogue does not know."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from manualqa.catalog.covers import COMMON_NAMES
from manualqa.catalog.fitting import fit
from manualqa.catalog.names import MIN_CODE_LENGTH, name_key, series_of
from manualqa.catalog.phrases import Kind, Part, Phrase, ends_noun_phrase, phrases_in
from manualqa.catalog.vocabulary import Vocabulary
from manualqa.text.languages import ENGLISH

# A shorter number is too often an amount.
MIN_NUMERIC_SKU_LENGTH = 5

_MODIFIER = ENGLISH.cue("products.modifier")
_OWNER = ENGLISH.cue("products.owner")
_OWNED = re.compile(rf"\b{_OWNER}\W+(?:{_MODIFIER} )*$", re.IGNORECASE)
_OWNED_WITH_WORD = re.compile(
    rf"\b{_OWNER} (?:{_MODIFIER} )*(?!{_MODIFIER} )([^\W\d_]{{2,}}) $", re.IGNORECASE
)
_DEFINITE = re.compile(rf"\b{ENGLISH.cue('products.definite')} $", re.IGNORECASE)
_INDEFINITE = re.compile(rf"\b{ENGLISH.cue('products.indefinite')} $", re.IGNORECASE)
_ON_MY = re.compile(rf"\b{ENGLISH.cue('products.preposition')} {_OWNER} $", re.IGNORECASE)
_LAST_WORD = re.compile(r" [^\W\d_]+\b")
_CONNECTS = re.compile(rf"\b{ENGLISH.cue('products.connects')}\b", re.IGNORECASE)
_NOT_A_PRODUCT = re.compile(rf" {ENGLISH.cue('products.not_after')}\b", re.IGNORECASE)


class Strength(IntEnum):
    """Only the strongest mentions of a question count."""

    # "my dishwasher"
    KIND = 0
    # "my Acme", of which the catalogue knows nothing.
    FOREIGN = 1
    # "my Quellmar"
    FAMILY = 2
    # "my Quellmar DW60", when the catalogue has only the DW45.
    UNKNOWN_SIBLING = 3
    # "my Quellmar DW45"
    PRODUCT = 4


class Mention(NamedTuple):
    strength: Strength
    # The manuals that fit the words that are known. Empty if none is known.
    manuals: frozenset[str] = frozenset()
    # What the catalogue lacks. A manual may answer only if its own text has their keys.
    doubts: tuple[Part, ...] = ()
    # The words of the name, if the question reads as well without them.
    parts: tuple[Part, ...] = ()
    # The ordinary words that follow them, such as "dishwasher".
    kind: tuple[Part, ...] = ()
    # The manuals that have those words on their covers.
    of_kind: frozenset[str] = frozenset()


class MentionFinder:
    """`is_ordinary` tells whether the manuals write a word of a name in lower case."""

    def __init__(self, vocabulary: Vocabulary, is_ordinary: Callable[[str], bool]) -> None:
        self.vocabulary, self._is_in_lower_case = vocabulary, is_ordinary

    def find(self, question: str) -> list[Mention]:
        return list(filter(None, map(self._mention, phrases_in(question, self.vocabulary))))

    def _mention(self, phrase: Phrase) -> Mention | None:
        is_owned = bool(_OWNED.search(phrase.before)) or phrase.parts[0].kind is Kind.FILLER
        is_owned = is_owned or (not phrase.before.strip() and phrase.after.startswith(":"))
        parts = [part for part in phrase.parts if part.kind is not Kind.FILLER]
        ordinary = [part for part in parts if self._is_ordinary(part, part is parts[0])]
        named = self._up_to_end_of_name([part for part in parts if part not in ordinary])
        if all(part.kind is Kind.VARIANT for part in named) and not self._follows(ordinary, named):
            return self._of_kind(phrase, ordinary)
        kind = tuple(part for part in ordinary if part.start > named[-1].start)
        if not is_owned and not self._is_name(phrase, named, bool(kind)):
            return None
        manuals, doubts = fit(named, parts, self.vocabulary)
        if manuals and not doubts and not kind and (word := _model_in_lower_case(phrase, named)):
            doubts = (word,)
        for part in ordinary:
            manuals = manuals & self._bearers(part) or manuals
        has_model = any(part.kind is not Kind.WORD for part in named)
        if not doubts:
            strength = Strength.PRODUCT if has_model else Strength.FAMILY
        elif manuals or any(map(self._is_of_known_series, named)):
            strength = Strength.UNKNOWN_SIBLING
        elif _CONNECTS.search(phrase.sentence) or _NOT_A_PRODUCT.match(phrase.after):
            # Another maker's device that the product is to work with, or a shop.
            return None
        else:
            strength = Strength.FOREIGN
        # A brand alone may mean the company, as in "my Acme account" and "Will Acme pay?"
        is_the_product = (is_owned or _DEFINITE.search(phrase.before)) and (phrase.stands_alone or kind)
        name = (
            self._whole_name(phrase, named, ordinary) if has_model or len(named) > 1 or is_the_product else ()
        )
        return Mention(strength, manuals, doubts, name, kind, _common(map(self._bearers, kind)))

    def _whole_name(self, phrase: Phrase, named: list[Part], ordinary: list[Part]) -> tuple[Part, ...]:
        """With "model" or "series", and with ordinary words of the product's name, as in "Jumping Sumo"."""
        parts = [part for part in phrase.parts if part not in ordinary or part.key in self.vocabulary.names]
        end = parts.index(named[-1]) + 1
        return (*parts[:end], *takewhile(lambda part: part.kind is Kind.FILLER, parts[end:]))

    def _follows(self, ordinary: list[Part], named: list[Part]) -> bool:
        """Whether an ordinary word and a number make a known name together."""
        return bool(ordinary and named) and ordinary[0].key + named[0].key in self.vocabulary.names

    def _bearers(self, part: Part) -> frozenset[str]:
        return self.vocabulary.bearers(part.key, part.kind is Kind.ALIAS)

    def _is_ordinary(self, part: Part, is_first: bool) -> bool:
        """A known word that names no product by itself. "Sharp oven" is a name, though "sharp" is not."""
        if part.kind is not Kind.WORD:
            return False
        if part.key in COMMON_NAMES:
            return True
        if part.key not in self.vocabulary.names:
            is_kind = part.key in self.vocabulary.kinds
            return is_kind or (not part.is_capitalised and self._is_in_lower_case(part.key))
        is_brand = is_first and part.is_capitalised and part.key in self.vocabulary.leading
        return not is_brand and self._is_in_lower_case(part.key)

    def _up_to_end_of_name(self, named: list[Part]) -> list[Part]:
        """After a code, a word or code that the product's name lacks is no part of it, as in "DW45 E14"."""
        for place, part in enumerate(named):
            if part.kind in (Kind.CODE, Kind.ALIAS):
                own = self._bearers(part)
                for end, later in enumerate(named[place + 1 :], place + 1):
                    is_variant = later.kind is Kind.VARIANT and not later.key.isdigit()
                    if not is_variant and own.isdisjoint(self._bearers(later)):
                        return named[:end]
                break
        return named

    def _is_name(self, phrase: Phrase, named: list[Part], has_kind: bool) -> bool:
        """For a phrase that the asker has not called theirs."""
        names, chosen = self.vocabulary.names, self.vocabulary.chosen
        has_known_word = any(part.kind is Kind.WORD and part.key in names for part in named)
        is_definite = bool(_DEFINITE.search(phrase.before))
        for part in named:
            if part.kind is Kind.ALIAS:
                return has_known_word or not part.key.isdigit() or len(part.key) >= MIN_NUMERIC_SKU_LENGTH
            if part.kind is Kind.CODE:
                is_plain = len(part.key) >= MIN_CODE_LENGTH or len(series_of(part.key)) > 1
                is_familiar = (
                    part.key in names and (is_plain or (is_definite and phrase.stands_alone))
                ) or self._is_of_known_series(part)
                follows_brand = part is not named[0] and named[0].is_capitalised
                is_set_off = is_definite or phrase.after.startswith(":")
                return has_known_word or is_familiar or follows_brand or (is_plain and is_set_off)
        first = named[0]
        if first.key in chosen and (len(named) > 1 or has_kind or first.is_capitalised):
            # In "a code for an Acme player" the player is some other device.
            return (
                len(named) > 1 or not _INDEFINITE.search(phrase.before) or (has_kind and phrase.stands_alone)
            )
        # "The DI" is more often a term than a brand.
        is_like_brand = len(first.key) >= MIN_CODE_LENGTH or len(named) > 1 or has_kind
        return first.key not in names and first.is_capitalised and is_definite and is_like_brand

    def _is_of_known_series(self, part: Part) -> bool:
        series = series_of(part.key)
        return part.kind is Kind.CODE and len(series) > 1 and series in self.vocabulary.series

    def _of_kind(self, phrase: Phrase, ordinary: list[Part]) -> Mention | None:
        """ "My dishwasher", or "my acme dishwasher" with a brand that has no capital."""
        manuals = _common(map(self._bearers, ordinary))
        if not manuals or _CONNECTS.search(phrase.sentence):
            return None
        if _OWNED.search(phrase.before):
            return Mention(Strength.KIND, of_kind=manuals)
        brand = _OWNED_WITH_WORD.search(phrase.before)
        if brand and name_key(brand[1]) not in COMMON_NAMES:
            return Mention(
                Strength.FOREIGN, doubts=(Part(Kind.WORD, name_key(brand[1]), 0, 0),), of_kind=manuals
            )
        return None


def _model_in_lower_case(phrase: Phrase, named: list[Part]) -> Part | None:
    """In "on my acme whirl?" the last word may be a model, since this asker writes names without capitals."""
    word = _LAST_WORD.match(phrase.after)
    is_lower_case_brand = all(part.kind is Kind.WORD and not part.is_capitalised for part in named)
    if (
        word
        and is_lower_case_brand
        and _ON_MY.search(phrase.before)
        and ends_noun_phrase(phrase.after[word.end() :])
    ):
        end = phrase.parts[-1].end
        return None if phrase.stands_alone else Part(Kind.WORD, name_key(word[0]), end + 1, end + word.end())
    return None


def _common(groups: Iterable[frozenset[str]]) -> frozenset[str]:
    """As far as they have any manual in common."""
    common: frozenset[str] = frozenset()
    for group in groups:
        common = common & group or common or group
    return common
