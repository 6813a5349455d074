"""Which language a region or a question is in."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from manualqa.layout.sentences import count_words

# Shorter text is too often mistaken, so it takes the language of the text around it.
MIN_SAMPLE_WORDS = 9
MAX_SAMPLE_CHARACTERS = 240
# A language counts if this much of the manual is in it.
MIN_LANGUAGE_SHARE = 0.02
MIN_LANGUAGE_CHARACTERS = 80
CONFIDENT_WORD_SHARE = 0.6

# Words that are common in English and in no other language written with Latin letters.
_ENGLISH = frozenset(
    "the and you your with this that when from are not will can which have should it be or if".split()
)


def question_language(text: str, candidates: Sequence[str]) -> str:
    """The likeliest of the candidates, which are a manual's languages; "" if there are none."""
    known = [code for code in dict.fromkeys(candidates) if code]
    if len(known) < 2:
        return known[0] if known else ""
    if "en" in known and _is_plainly_english(text):
        return "en"
    return _likeliest(text, known)


def text_languages(texts: Sequence[str], sections: Sequence[int]) -> list[str]:
    """A code for each of a manual's texts, in order; all are "" if the manual has one language."""
    samples = {index: text for index, text in enumerate(texts) if _is_sample(text)}
    doubtful = {index: text for index, text in samples.items() if not _is_plainly_english(text)}
    total = sum(map(len, samples.values()))
    needed = max(MIN_LANGUAGE_CHARACTERS, MIN_LANGUAGE_SHARE * total)
    if sum(map(len, doubtful.values())) < needed:
        return [""] * len(texts)  # most manuals end here, without loading the identifier
    found = dict.fromkeys(samples, "en") | {index: _likeliest(text) for index, text in doubtful.items()}
    characters: Counter[str] = Counter()
    for index, code in found.items():
        characters[code] += len(samples[index])
    languages = [code for code, count in characters.most_common() if count >= needed and len(code) == 2]
    if len(languages) < 2:
        return [""] * len(texts)
    for index, code in found.items():
        found[index] = code if code in languages else _likeliest(samples[index], languages)
    return _spread(found, sections)


def _spread(found: dict[int, str], sections: Sequence[int]) -> list[str]:
    """A short text goes with the sample before it, but a section's opening goes with the sample after it."""
    codes, upcoming = [""] * len(sections), found[max(found)]
    for index in range(len(sections) - 1, -1, -1):
        codes[index] = upcoming = found.get(index, upcoming)
    sampled_section = None
    for index, section in enumerate(sections):
        if index in found:
            sampled_section = section
        elif section == sampled_section:
            codes[index] = codes[index - 1]
    return codes


def _is_sample(text: str) -> bool:
    """Sentences, unlike lists of names, codes and numbers, are mostly lower-case or caseless letters."""
    letters = sum(map(str.isalpha, text)) - sum(map(str.isupper, text))
    return count_words(text) >= MIN_SAMPLE_WORDS and letters >= CONFIDENT_WORD_SHARE * len(text)


def _is_plainly_english(text: str) -> bool:
    words = text.lower().split()
    return sum(word in _ENGLISH for word in words) >= max(1, len(words) / 20) and (
        text.isascii() or "the" in words
    )


def _likeliest(text: str, among: Sequence[str] = ()) -> str:
    ranking = (code for code, _ in _identifier().rank(text[:MAX_SAMPLE_CHARACTERS]))
    return str(next((code for code in ranking if not among or code in among), among[0] if among else ""))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
