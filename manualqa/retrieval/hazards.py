"""Reports of danger, such as smoke or a swollen battery, and a manual's own words on each."""

import re
from functools import cache, lru_cache

from manualqa.retrieval.danger_model import learnt_kind
from manualqa.text.cues import cue_languages
from manualqa.text.languages import ENGLISH, Language, all_languages
from manualqa.text.words import sentences


@lru_cache(1024)
def reported_danger(question: str) -> re.Pattern[str] | None:
    """What a manual's text on the reported danger matches, in any language. None if none is reported."""
    kinds = listed_kinds(question) or _learnt_kinds(question)
    return _described(frozenset(kinds)) if kinds else None


def listed_kinds(question: str) -> set[int]:
    """The kinds of danger that it reports in a phrase of the language files."""
    kinds = _kinds_reported(question, ENGLISH, ENGLISH)
    # One message may mix languages.
    for text in {question, *sentences(question)}:
        languages = cue_languages(text)
        for language in set(languages) - {ENGLISH}:
            kinds |= _kinds_reported(text, language, likeliest=languages[0])
    return kinds


def _learnt_kinds(question: str) -> set[int]:
    """The model is poor at denials, so a listed one overrules it."""
    found = ((sentence, learnt_kind(sentence)) for sentence in sentences(question))
    return {kind for sentence, kind in found if kind is not None and not _denies(sentence, kind)}


def _denies(sentence: str, kind: int) -> bool:
    return any(
        _is_denied(match, language)
        for language in {ENGLISH, *cue_languages(sentence)}
        for words in (_described(frozenset([kind])), *_reports(language)[kind : kind + 1])
        for match in words.finditer(sentence)
    )


def _kinds_reported(text: str, language: Language, likeliest: Language) -> set[int]:
    """Related languages share words for dangers, so a denial in the text's likeliest language counts too."""
    return {
        kind
        for kind, report in enumerate(_reports(language))
        for match in report.finditer(text)
        if not _is_denied(match, language) and not _is_denied(match, likeliest)
    }


def _is_denied(report: re.Match[str], language: Language) -> bool:
    """ "There is no smoke or smell of burning" reports nothing."""
    before = rf"{language.edge}{language.cue('reading.danger_denied')}"
    # In "it does not start, smoke comes out" some languages put their "not" right before the comma.
    gap = r"\W*" if language is ENGLISH else "[ '’]*"
    if re.search(f"{before}{gap}$", report.string[: report.start()], re.IGNORECASE):
        return True
    return bool(language.regex("reading.danger_denied_after").match(report.string, report.end()))


@cache
def _reports(language: Language) -> list[re.Pattern[str]]:
    entries = language.entries("reading.danger_reported")
    return [re.compile(f"{language.edge}(?:{entry})", re.IGNORECASE) for entry in entries]


@cache
def _described(kinds: frozenset[int]) -> re.Pattern[str]:
    by_edge: dict[str, list[str]] = {}
    for language in all_languages():
        entries = language.entries("reading.danger_described")
        by_edge.setdefault(language.edge, []).extend(entries[kind] for kind in sorted(kinds) if entries)
    groups = (f"{edge}(?:{'|'.join(entries)})" for edge, entries in by_edge.items() if entries)
    return re.compile("|".join(groups), re.IGNORECASE)
