"""Whose cues are tried on a text. Unlike `detection`, this loads no model and judges two words too.

A language's patterns are compiled when a text first needs them, so English does not pay for the others.
"""

import re
from functools import cache, lru_cache

from manualqa.text.languages import ENGLISH, Language, all_languages
from manualqa.text.scripts import UNSPACED_CHARACTERS_PER_WORD
from manualqa.text.words import FUNCTION_WORDS, terms, words

_ENGLISH_TOO = FUNCTION_WORDS | {"no"}
_BEYOND_LATIN = re.compile(r"(?![\x00-\u036f])[^\W\d_]")


@lru_cache(4096)
def cue_languages(text: str) -> tuple[Language, ...]:
    """The likeliest first. English is always among them, since its words turn up in every language."""
    lower = text.casefold()
    said = words(text)
    english = sum(word in FUNCTION_WORDS for word in said)
    votes = {ENGLISH: english}
    for language in all_languages():
        common = common_words(language)
        found = [word for word in said if word in common]
        stems = sum(stem in lower for stem in _stems(language))
        has_script = not text.isascii() and _has_letters_of(language, lower)
        # "No" and "a" are Portuguese, but alone they are no sign of it.
        has_sign = stems or any(len(word) > 1 and word not in _ENGLISH_TOO for word in found)
        if has_script or (has_sign and len(found) + stems >= english):
            votes[language] = len(found) + stems + has_script
    # Chinese and Japanese share letters, so only the likelier of them counts.
    unspaced = max((count for language, count in votes.items() if not language.edge), default=0)
    kept = (language for language, count in votes.items() if language.edge or count == unspaced)
    return tuple(sorted(kept, key=lambda language: -votes[language]))


@cache
def whole_cue(language: Language, key: str) -> re.Pattern[str]:
    """Matches the cue as whole words."""
    return re.compile(f"{language.edge}{language.cue(key)}{language.edge}", re.IGNORECASE)


@cache
def common_words(language: Language) -> frozenset[str]:
    return frozenset(language.words("reading.common_words"))


def count_terms(text: str, language: Language) -> int:
    """How many words carry meaning."""
    if language is ENGLISH:
        return len(terms(text))
    count = sum(word not in common_words(language) and word not in FUNCTION_WORDS for word in words(text))
    return count if language.edge else count // UNSPACED_CHARACTERS_PER_WORD


@cache
def _stems(language: Language) -> list[str]:
    return language.words("reading.stems")


def _has_letters_of(language: Language, text: str) -> bool:
    letters = language.entries("reading.letters")
    return bool(letters and _BEYOND_LATIN.search(text) and re.search(f"[{letters[0]}]", text))
