"""Whether a rewrite says all that its quotation says, and no more. In doubt it does not.

Any sentence may be a warning or a condition, and any two words may be values that must not change places.
So the rewrite must hold every sentence in its order, and each sentence's words in theirs.
"""

import re
from collections.abc import Sequence

from manualqa.text.languages import ENGLISH
from manualqa.text.words import sentences

Tokens = list[str]

_LIST_MARK = re.compile(r"^\s*(?:(\d{1,2})[.)]|[•●■▪*])\s+", re.MULTILINE)
# Signs such as - < % and ✓ are tokens. Only the punctuation that sets a sentence is left out.
_TOKEN = re.compile(r"\d+(?:[.,:/]\d+)*|[^\W\d_]+|[^\s.,;:!()|\"“”。，：]")
_FILLER = re.compile(rf"\b{ENGLISH.cue('rewriting.filler')}\b", re.IGNORECASE)
# "Button A" and "10 A" hold no article.
_LETTER_A = re.compile(r"(?<=.)\bA\b|^A\b(?! [a-z])")
_LIMITS = re.compile(rf"\b{ENGLISH.cue('rewriting.limit')}\b", re.IGNORECASE)
_CITES_A_STEP = re.compile(rf"\b{ENGLISH.cue('layout.step')}s? ?\d", re.IGNORECASE)
_PURPOSE = re.compile(rf"{ENGLISH.cue('rewriting.purpose')} ([^\d,:.\n]+)[,:]\s*", re.IGNORECASE)
_FIRST, _NEXT, _AMOUNT_LINKS, _PRONOUNS = (
    frozenset(ENGLISH.words(f"rewriting.{name}")) for name in ("first", "next", "amount_link", "pronoun")
)


def is_supported(rewrite: str, quotation: str, question: str) -> bool:
    if not _keeps_step_numbers(rewrite, quotation):
        return False
    rewrite, quotation = _LIST_MARK.sub("", rewrite).strip(), _LIST_MARK.sub("", quotation)
    quoted = [sentence for sentence in sentences(quotation) if _tokens(sentence)]
    versions = {rewrite, _without_purpose(rewrite, quotation, question)}
    return bool(quoted) and any(_restates(version, quoted) for version in versions)


def _keeps_step_numbers(rewrite: str, quotation: str) -> bool:
    """The numbers may go if they only count from one, and no step refers to another."""
    written, quoted = ([int(n) for n in _LIST_MARK.findall(text) if n] for text in (rewrite, quotation))
    only_count = quoted == list(range(1, len(quoted) + 1)) and not _CITES_A_STEP.search(quotation)
    return written == quoted or (not written and only_count)


def _without_purpose(rewrite: str, quotation: str, question: str) -> str:
    """An opening such as "To reset it," may use words that the question and the quotation both have."""
    opening = _PURPOSE.match(rewrite)
    shared = set(_tokens(question)) & set(_tokens(quotation))
    if opening and not _LIMITS.search(opening[1]) and set(_tokens(opening[1])) <= shared | _PRONOUNS:
        return rewrite[opening.end() :]
    return rewrite


def _restates(rewrite: str, quoted: Sequence[str]) -> bool:
    """Each written sentence must be the next quoted one, or the next few joined."""
    place = 0
    for written in filter(None, map(_tokens, sentences(rewrite))):
        first = place
        while written:
            if place == len(quoted):
                return False
            rest = _after(written, _tokens(quoted[place]), _NEXT if place else _FIRST)
            if rest is None:
                return False
            written, place = rest, place + 1
        # Joined to its neighbour, a sentence's "not" or "if" would hold for that one too.
        if place - first > 1 and any(map(_LIMITS.search, quoted[first:place])):
            return False
    return place == len(quoted)


def _after(written: Tokens, quoted: Tokens, openers: frozenset[str]) -> Tokens | None:
    """What follows the quoted sentence in the written one. None if that does not begin with it."""
    for rest in (written, written[1:]) if written[0] in openers else (written,):
        if rest[: len(quoted)] == quoted:
            return rest[len(quoted) :]
    return [] if _has_amount_first(written, quoted) else None


def _has_amount_first(written: Tokens, quoted: Tokens) -> bool:
    """The only change of order: "A charge takes 3 hours" may become "You need 3 hours for a charge"."""
    if len(quoted) < 4 or _LIMITS.search(" ".join(quoted)):
        return False
    *subject, link, number, unit = quoted
    has_one_amount = number[0].isdigit() and all(word.isalpha() for word in subject)
    unlinked = [token for token in written if token not in _AMOUNT_LINKS]
    return link in _AMOUNT_LINKS and has_one_amount and unlinked == [number, unit, *subject]


def _tokens(sentence: str) -> Tokens:
    found = _TOKEN.findall(_FILLER.sub(" ", _LETTER_A.sub("Ａ", sentence.replace("’", "'"))))
    # A unit keeps its letter case, since mW is not MW.
    return [
        token if before[:1].isdigit() else token.casefold()
        for before, token in zip(["", *found], found, strict=False)
    ]
