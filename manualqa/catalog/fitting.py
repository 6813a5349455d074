"""Which manuals fit the parts of a name, and which of its parts none of them has."""

from typing import NamedTuple

from manualqa.catalog.names import MIN_CODE_LENGTH
from manualqa.catalog.phrases import Kind, Part
from manualqa.catalog.vocabulary import Vocabulary

# If more manuals fit a name, it is a brand's, and they are not compared with it word by word.
MAX_CLOSE_FITS = 50

_MOST_TELLING_FIRST = [Kind.ALIAS, Kind.CODE, Kind.WORD, Kind.VARIANT]


class Fit(NamedTuple):
    manuals: frozenset[str]
    doubts: tuple[Part, ...]


def fit(named: list[Part], phrase: list[Part], vocabulary: Vocabulary) -> Fit:
    """`named` are those parts of `phrase` that are no ordinary words."""
    manuals: frozenset[str] = frozenset()
    doubts: list[Part] = []
    code = ""
    for part in sorted(named, key=lambda part: _MOST_TELLING_FIRST.index(part.kind)):
        bearers = vocabulary.bearers(part.key, part.kind is Kind.ALIAS)
        if part.kind is Kind.VARIANT:
            # "Pro" and "2" mean something only with the word before them.
            place = phrase.index(part)
            joined = (phrase[place - 1].key if place else "") + part.key
            bearers = vocabulary.bearers(joined, False) or (bearers if manuals else frozenset())
            part = part._replace(key=joined)
        fitting = manuals & bearers if manuals else bearers
        # A brand may be only a logo. It is doubted only if the code is short and the catalogue has another.
        may_be_brand = part.kind is Kind.WORD and bool(code)
        may_be_brand = may_be_brand and (
            len(code) > MIN_CODE_LENGTH or not any(map(vocabulary.has_brand, manuals))
        )
        if not fitting and not may_be_brand:
            doubts.append(part)
        if fitting and part.kind in (Kind.CODE, Kind.ALIAS):
            code = code or part.key
        manuals = fitting or manuals
    last = named[-1]
    if doubts or len(manuals) > MAX_CLOSE_FITS or last.kind is Kind.ALIAS:
        return Fit(manuals, tuple(doubts))
    exact = frozenset(name for name in manuals if not vocabulary.goes_on_after(name, last.key))
    if exact or not code:
        return Fit(exact or manuals, ())
    # "S7" does not mean the S7 Pro. No text has a key with a space, so this doubt always stays.
    return Fit(manuals, (Part(last.kind, f"only {last.key}", last.end, last.end),))
