"""Comparing questions by their words, and what makes one fit to publish."""

import re
import unicodedata
from functools import lru_cache

from manualqa.schemas.fingerprints import fingerprint
from manualqa.text.courtesies import asks
from manualqa.text.languages import ENGLISH
from manualqa.text.masking import mask_contacts
from manualqa.text.words import sentences, terms, words

MAX_QUESTION_CHARACTERS = 250
# With the room that a suffix needs, this many characters of three bytes fit in a file's name.
MAX_SLUG_CHARACTERS = 60

_FILLER_WORDS = frozenset(ENGLISH.words("decisions.filler_words"))
_QUESTION_WORDS = frozenset(ENGLISH.words("decisions.question_words"))


def question_hash(question: str) -> str:
    """Letter case, spacing and punctuation do not count."""
    return fingerprint(words(question))


def share_of_terms(question: str, message: str, product: str) -> float:
    """The share of a question's terms that a message has too. The product's name does not count."""
    own = _terms(question) - _terms(product)
    return len(own & _terms(message)) / len(own) if own else 0.0


def asks_the_same(question: str, message: str, product: str) -> bool:
    """Strict, since one word can reverse a question. Sentences of the message that ask nothing may differ."""
    asking = " ".join(filter(asks, sentences(message)))
    return _gist(question, product) in (_gist(message, product), _gist(asking, product))


def why_unpublishable(question: str, answer: str) -> str | None:
    """A whole ticket, or anything with contact details, is no question for a help centre."""
    if not words(question):
        return "it has no words"
    if len(question) > MAX_QUESTION_CHARACTERS or len(question.splitlines()) > 1:
        return f"it is not one line of at most {MAX_QUESTION_CHARACTERS} characters"
    if mask_contacts(question, public=answer) != question:
        return "it has a name, an address or a number that may be a customer's"
    return None


def slug_of(text: str) -> str:
    """Lower-case words joined by hyphens. Latin letters lose their accents, and other scripts stay."""
    parted = unicodedata.normalize("NFKD", text.casefold())
    plain = unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+|['’]", "", parted))
    return "-".join(re.findall(r"[^\W_]+", plain))[:MAX_SLUG_CHARACTERS].rstrip("-")


@lru_cache(4096)
def _gist(text: str, product: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """Its question words; and its other words in order, as stems, without fillers and the product's name."""
    own, named = words(text), words(product)
    stems: list[str] = []
    for previous, word in zip(["", *own], own, strict=False):
        # The 1 in "timer 1" is not the 1 of the product K1.
        is_name = word in named and (word.isalpha() or previous in named)
        if not (is_name or word in _FILLER_WORDS or word in _QUESTION_WORDS):
            stems += terms(word) or [word]
    return _QUESTION_WORDS.intersection(own), tuple(stems)


@lru_cache(4096)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
