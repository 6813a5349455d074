"""Which manuals a question names, by the words of their file names and covers."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import groupby

from manualqa.text.languages import ENGLISH
from manualqa.text.words import terms

_GENERIC = frozenset(terms(" ".join(ENGLISH.words("reading.cover_words"))))
# A word names a product when at least this share of the manuals that use it have it on their cover.
NAMING_SHARE = 0.5

# Stands for a name while the words around it are taken out.
NAME_MARK = "\0"
_PREPOSITION = ENGLISH.cue("reading.name_preposition")
_ARTICLE = ENGLISH.cue("reading.name_article")
[_PRONOUN] = ENGLISH.entries("reading.name_pronoun")
# "Acme X1 oven: how..." and "...on my Acme X1?" read well without the name; "reset my Acme X1" needs "it".
_NAME_AS_ASIDE = re.compile(
    rf"^{NAME_MARK}(?: \w+)?[:,]|\b{_PREPOSITION} (?:{_ARTICLE} )?{NAME_MARK}(?: \w+(?=[?,.]))?,?",
    re.IGNORECASE,
)
_NAME_AS_NOUN = re.compile(rf"(?:\b{_ARTICLE} )?{NAME_MARK}", re.IGNORECASE)


def _naming_terms(text: str) -> set[str]:
    """Also each model number in one piece, which says more than its letters and digits apart."""
    pieces = re.findall(r"[^\W_]+(?:-[^\W_]+)*", text.casefold())
    codes = {p.replace("-", "") for p in pieces if re.search(r"\d", p) and re.search(r"[^\W\d]", p)}
    return (set(terms(text)) - _GENERIC) | codes


class Products:
    def __init__(self, covers: Mapping[str, str], manuals_using: Counter[str]) -> None:
        self._named: dict[str, list[str]] = defaultdict(list)
        for name, cover in covers.items():
            for term in _naming_terms(f"{name} {cover}"):
                self._named[term].append(name)
        self._shares = {
            term: len(names) / max(len(names), manuals_using[term]) for term, names in self._named.items()
        }

    def evidence(self, question: str) -> dict[str, float]:
        """For each manual, how strongly the question names it. A word that only it bears counts 1."""
        evidence: dict[str, float] = defaultdict(float)
        for term in sorted(_naming_terms(question) & self._shares.keys()):
            for name in self._named[term]:
                evidence[name] += self._shares[term]
        return dict(evidence)

    def without_name(self, question: str, manual: str) -> str:
        """Inside its manual, a product's name only draws the cover and the legal pages."""

        def belongs(word: str) -> bool:
            found = set(terms(word))
            return bool(found) and all(manual in self._named.get(term, ()) for term in found)

        def is_name(run: list[str]) -> bool:
            # "My dishwasher" names the product too, but is also how its manual speaks.
            common_noun = len(run) == 1 and run[0].rstrip(".,:?").isalpha() and run[0].islower()
            shares = (self._shares.get(term, 0) for term in _naming_terms(" ".join(run)))
            return not common_noun and any(share >= NAMING_SHARE for share in shares)

        marked = []
        for inside, group in groupby(question.split(), key=belongs):
            run = list(group)
            marked += [NAME_MARK + re.sub(r".*\w", "", run[-1])] if inside and is_name(run) else run
        return without_marked_names(" ".join(marked), question)


def without_marked_names(marked: str, question: str) -> str:
    """The question as it was, if nothing else would be left of it."""
    rest = _NAME_AS_NOUN.sub(_PRONOUN, _NAME_AS_ASIDE.sub("", marked)).replace(" ?", "?").strip()
    return rest if terms(rest) else question
