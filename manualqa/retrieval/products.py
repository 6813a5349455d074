"""Which manuals a question names, by the words of their file names and covers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby, islice

from manualqa.retrieval.words import terms
from manualqa.schemas.regions import Region, Role

COVER_WORDS = 40
# Every cover has these, and they name no product.
_GENERIC = frozenset(
    terms(
        """user manual guide owner instruction operating operation quick start reference setup installation
        safety warning important information read before use using model version rev english en contents"""
    )
)
# A word names a product when at least this share of the manuals that use it have it on their cover.
NAMING_SHARE = 0.5


def cover_text(title: str, regions: Iterable[Region]) -> str:
    front = [region for region in regions if region.page == 1 and region.role != Role.CONTENTS]
    front.sort(key=lambda region: region.role != Role.HEADING)
    words = (word for text in (title, *(region.text for region in front)) for word in text.split())
    return " ".join(islice(words, COVER_WORDS))


def _naming_terms(text: str) -> set[str]:
    """Also each model number in one piece, which says more than its letters and digits apart."""
    pieces = re.findall(r"[^\W_]+(?:-[^\W_]+)*", text.casefold())
    codes = {p.replace("-", "") for p in pieces if re.search(r"\d", p) and re.search(r"[^\W\d]", p)}
    return (set(terms(text)) - _GENERIC) | codes


class Products:
    def __init__(self, covers: Mapping[str, str], manuals_using: Counter[str]) -> None:
        self._count = len(covers)
        self._named: dict[str, list[str]] = defaultdict(list)
        for name, cover in covers.items():
            for term in _naming_terms(f"{name} {cover}"):
                self._named[term].append(name)
        self._shares = {
            term: len(names) / max(len(names), manuals_using[term]) for term, names in self._named.items()
        }

    def evidence(self, question: str) -> Counter[str]:
        """For each manual, how strongly the question names it. A word that only it bears counts 1."""
        evidence: Counter[str] = Counter()
        for term in sorted(_naming_terms(question) & self._shares.keys()):
            for name in self._named[term]:
                evidence[name] += self._shares[term]  # type: ignore[assignment]
        return evidence

    def without_name(self, question: str, manual: str) -> str:
        """Inside its manual, a product's name only draws the cover and the legal pages."""

        def belongs(word: str) -> bool:
            found = _naming_terms(word)
            return bool(found) and all(manual in self._named.get(term, ()) for term in found)

        def is_name(word: str) -> bool:
            return any(self._shares.get(term, 0) >= NAMING_SHARE for term in _naming_terms(word))

        kept: list[str] = []
        for inside, group in groupby(question.split(), key=belongs):
            run = list(group)
            kept += [] if inside and any(map(is_name, run)) else run
        rest = " ".join(kept)
        return rest if terms(rest) else question
