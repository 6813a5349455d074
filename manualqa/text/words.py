"""Text as terms for lexical matching, and as sentences."""

import re
import unicodedata

import Stemmer

from manualqa.text.languages import ENGLISH
from manualqa.text.scripts import UNSPACED_LETTERS

# Scripts without spaces match by character. Letters and digits part, so that "HDMI1" meets "HDMI 1".
_WORD = re.compile(rf"[{UNSPACED_LETTERS}]|\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED_LETTERS}]+")
# NFKC would turn 10⁵ into 105, and 1½ into 11/2, so a space goes between them first.
_SMALL_NUMBER = "²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞"
_NUMBER_SEAM = re.compile(
    rf"(?<=\d)(?=[{_SMALL_NUMBER}])|(?<=\d[.,])(?=[{_SMALL_NUMBER}])|(?<=[{_SMALL_NUMBER}])(?=[\d¼-¾⅐-⅞])"
)
_SENTENCE_GAP = re.compile(r"(?<=[^\d\s][.!?])\s+(?=[^a-z\s])|(?<=\w\d[.!?])\s+(?=[A-Z])|(?<=[。！？])|\n+")
_ABBREVIATION = re.compile(rf"\b{ENGLISH.cue('terms.abbreviation')}\.$", re.IGNORECASE)

ROUGH_STEM_LETTERS = 5
FUNCTION_WORDS = frozenset(ENGLISH.words("terms.function_words"))
_STEMMER = Stemmer.Stemmer(*ENGLISH.entries("terms.stemmer"))


def words(text: str) -> list[str]:
    if not unicodedata.is_normalized("NFKC", text):
        text = unicodedata.normalize("NFKC", _NUMBER_SEAM.sub(" ", text))
    return _WORD.findall(text.casefold())


def terms(text: str) -> list[str]:
    """Stems of the words that carry meaning."""
    return list(_STEMMER.stemWords([word for word in words(text) if word not in FUNCTION_WORDS]))


def rough_stem(term: str) -> str:
    """For languages other than English. A word's first letters did as well as each one's Snowball stemmer."""
    return term[:ROUGH_STEM_LETTERS] if term.isalpha() else term


def sentences(text: str) -> list[str]:
    found: list[str] = []
    for piece in filter(None, _SENTENCE_GAP.split(text)):
        if found and _ABBREVIATION.search(found[-1]):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found
