"""Whether a rewrite says only what its quotation says. When in doubt it does not, and the quotation stays."""

import re

from manualqa.text.languages import ENGLISH
from manualqa.text.words import sentences, terms, words

# A rewrite may bring this share of words of its own to a sentence, for its grammar.
MAX_NEW_SHARE = 0.25
MIN_KEPT_SHARE = 0.6

_NEGATION = ENGLISH.regex("rewriting.negation")
_STEP_NUMBER = re.compile(r"^\W*\d{1,2}[.)]?\s+(?=[A-Z])", re.MULTILINE)
_AMOUNT = re.compile(r"(?<![\w.])(-?\d+(?:[.,:/]\d+)*)\s*(°\s?[CF]|%|[^\W\d_]*)")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w+-]+")
_CONNECTIVES = frozenset(terms(" ".join(ENGLISH.words("rewriting.connectives"))))
_OPPOSITES = [pair.split() for pair in ENGLISH.entries("rewriting.opposites")]


def is_supported(rewrite: str, quotation: str, question: str) -> bool:
    steps = [line for line in quotation.splitlines() if _STEP_NUMBER.match(line)]
    rewrite, quotation = _STEP_NUMBER.sub("", rewrite), _STEP_NUMBER.sub("", quotation)
    quoted, written, asked = set(terms(quotation)), set(terms(rewrite)), set(terms(question))
    return (
        bool(written & (quoted - asked))
        and _amounts(rewrite) == _amounts(quotation)
        and set(words(" ".join(_NAME.findall(rewrite)))) <= set(words(f"{quotation} {question}"))
        and all(_is_grounded(sentence, quotation, asked) for sentence in sentences(rewrite))
        and all(
            _survives(sentence, rewrite) for sentence in sentences(quotation) if _NEGATION.search(sentence)
        )
        and all(_kept_share(_STEP_NUMBER.sub("", step), written) >= MIN_KEPT_SHARE for step in steps)
    )


def _amounts(text: str) -> set[tuple[str, ...]]:
    """Each number with the word after it, so that minutes cannot become hours."""
    return {(number, *terms(unit)) for number, unit in _AMOUNT.findall(text)}


def _kept_share(text: str, kept: set[str]) -> float:
    own = set(terms(text))
    return len(own & kept) / len(own) if own else 1.0


def _nearest(sentence: str, text: str) -> str:
    own = set(terms(sentence))
    return max(
        sentences(text), key=lambda other: len(own & set(terms(other))) / (len(own | set(terms(other))) or 1)
    )


def _is_grounded(sentence: str, quotation: str, asked: set[str]) -> bool:
    """It must restate one quoted sentence: words gathered from several can say the opposite of each."""
    source = _nearest(sentence, quotation)
    own, quoted = set(terms(sentence)), set(terms(source))
    only_introduces = own <= asked | _CONNECTIVES
    complete = len(own & (quoted - asked)) >= MIN_KEPT_SHARE * len(quoted - asked)
    said, meant = set(words(sentence)), set(words(source))
    flipped = any(
        a in said - meant and b in meant - said for pair in _OPPOSITES for a, b in (pair, pair[::-1])
    )
    # The quotation alone never settles a yes.
    agrees = said.isdisjoint(ENGLISH.words("rewriting.agreement")) or not _NEGATION.search(quotation)
    return (
        _kept_share(sentence, quoted | asked | _CONNECTIVES) >= 1 - MAX_NEW_SHARE
        and (complete or only_introduces)
        and bool(_NEGATION.search(sentence)) == bool(_NEGATION.search(source))
        and agrees
        and not flipped
    )


def _survives(negated: str, rewrite: str) -> bool:
    echo = _nearest(negated, rewrite)
    kept = _kept_share(_NEGATION.sub("", negated), set(terms(echo)))
    return bool(_NEGATION.search(echo)) and kept >= MIN_KEPT_SHARE
