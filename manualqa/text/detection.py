"""Which language a region or a question is in."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from manualqa.text.languages import ENGLISH
from manualqa.text.scripts import count_words
from manualqa.text.words import FUNCTION_WORDS

# Shorter text is too often mistaken, so it takes the language of the text around it.
MIN_SAMPLE_WORDS = 9
MAX_SAMPLE_CHARACTERS = 240
# A language counts if this much of the manual is in it.
MIN_LANGUAGE_SHARE = 0.02
MIN_LANGUAGE_CHARACTERS = 80
MIN_LOWER_CASE_SHARE = 0.6
RUN_SAMPLES = 4
MANUAL_SAMPLES = 25
MIN_QUESTION_WORDS, MIN_ASCII_QUESTION_WORDS = 2, 4
# How much likelier than English a question's language must be.
SURE_LOG_ODDS = 15
# A whole manual is in a language if that has this much of the commonest one's text.
MAIN_LANGUAGE_SHARE = 0.25
ENGLISH_WORD_SHARE = 0.05

_LETTERS = re.compile(r"[^\W\d_]+")
_ENGLISH = re.compile(rf"\b{ENGLISH.cue('layout.telltale')}\b")


def question_language(text: str, candidates: Sequence[str]) -> str:
    """The likeliest of the candidates, which are a manual's languages; "" if there are none."""
    known = [code for code in dict.fromkeys(candidates) if code]
    if len(known) < 2:
        return known[0] if known else ""
    if "en" in known and _is_plainly_english(text):
        return "en"
    return _likeliest(text, known)


@lru_cache(256)
def sure_language(text: str) -> str:
    """Empty if the text is too short to tell, as "Error E14" is."""
    sample = text[:MAX_SAMPLE_CHARACTERS].lower()
    words = _LETTERS.findall(sample)
    if sample.isascii() and sum(word in FUNCTION_WORDS for word in words) >= max(2, len(words) / 3):
        return "en"
    if count_words(" ".join(words)) < (MIN_ASCII_QUESTION_WORDS if sample.isascii() else MIN_QUESTION_WORDS):
        return ""
    ranking = [(code, float(score)) for code, score in _identifier().rank(sample) if len(code) == 2]
    likeliest, score = ranking[0]
    rival = ranking[1][1] if likeliest == "en" else dict(ranking)["en"]
    return str(likeliest) if score - rival >= SURE_LOG_ODDS else ""


def manual_languages(texts: Sequence[str], codes: Sequence[str]) -> tuple[str, ...]:
    """The commonest first, or none if there is too little prose to tell. `codes` are the regions' own."""
    characters: Counter[str] = Counter()
    for text, code in zip(texts, codes, strict=True):
        characters[code] += len(text)
    if marked := [(code, count) for code, count in characters.most_common() if code]:
        return tuple(code for code, count in marked if count >= MAIN_LANGUAGE_SHARE * marked[0][1])
    samples = [text for text in texts if _is_sample(text)]
    if sum(map(len, samples)) < MIN_LANGUAGE_CHARACTERS:
        return ()
    spread = samples[:: max(1, len(samples) // MANUAL_SAMPLES)]
    if 2 * sum(map(_is_plainly_english, spread)) >= len(spread):
        return ("en",)
    votes = Counter("en" if _is_plainly_english(text) else _likeliest(text) for text in spread)
    return (votes.most_common(1)[0][0],)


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
    return _spread(_without_strays(found), texts, sections, languages[0])


def _without_strays(found: dict[int, str]) -> dict[int, str]:
    """One odd sample in the middle of a long run is a mistake, unlike languages that take turns."""
    indices, codes = list(found), list(found.values())
    for at in range(RUN_SAMPLES, len(codes) - RUN_SAMPLES):
        around = {*codes[at - RUN_SAMPLES : at], *codes[at + 1 : at + 1 + RUN_SAMPLES]}
        if len(around) == 1:
            found[indices[at]] = around.pop()
    return found


def _spread(found: dict[int, str], texts: Sequence[str], sections: Sequence[int], main: str) -> list[str]:
    """Texts too short to judge go with their section, or with the likelier of their neighbours."""
    codes: list[str] = []
    indices = list(found)
    for _, group in groupby(range(len(texts)), sections.__getitem__):
        members = list(group)
        upcoming = indices[min(bisect_left(indices, members[0]), len(indices) - 1)]
        code, before = found[upcoming], codes[-1] if codes else main
        if upcoming not in members and code != before:
            code = _likeliest(" ".join(texts[index] for index in members).lower(), (before, code))
        for index in members:
            code = found.get(index, code)
            codes.append(code)
    return codes


def _is_sample(text: str) -> bool:
    """Sentences, unlike lists of names, codes and numbers, are mostly lower-case or caseless letters."""
    if count_words(text) < MIN_SAMPLE_WORDS:
        return False
    letters = sum(map(str.isalpha, text)) - sum(map(str.isupper, text))
    return letters >= MIN_LOWER_CASE_SHARE * len(text)


def _is_plainly_english(text: str) -> bool:
    found = _ENGLISH.findall(text.lower())
    return len(found) >= max(1, ENGLISH_WORD_SHARE * count_words(text)) and (text.isascii() or "the" in found)


def _likeliest(text: str, among: Sequence[str] = ()) -> str:
    if not among:
        return str(_identifier().classify(text[:MAX_SAMPLE_CHARACTERS])[0])
    ranking = (code for code, _ in _identifier().rank(text[:MAX_SAMPLE_CHARACTERS]))
    return str(next((code for code in ranking if code in among), among[0]))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_model_file(MODEL_FILE)
