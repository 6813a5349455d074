"""Tables of contents and indexes, which hold every topic's words and none of its answers."""

import re
from itertools import groupby, pairwise

from manualqa.layout.sentences import comparable
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Role
from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import count_words

MIN_REFERENCES = 4
MAX_TITLE_WORDS = 14
MAX_NAME_CHARACTERS = 30
ORDERED_SHARE = 0.75
KNOWN_TITLE_SHARE = 0.4
# Above this share of a page's regions, the titles between the references are contents too.
WHOLE_PAGE_SHARE = 0.5
# Printed page numbers may run ahead of the positions, as in a volume of a series.
PAGE_NUMBER_SLACK = 2

_LEADER = re.compile(r"(?:[.…·_]\s?){4,}")
_REFERENCE = re.compile(
    r"(?P<title>[\W\d_]*[^\W\d_].*?)[\s:|,]+(?:[A-Z\d]{1,3}-)?(?P<page>\d{1,4})(?:\s?[,–-]\s?\d{1,4})*"
)
_LEADING_REFERENCE = re.compile(r"(?P<page>\d{1,4})[\s:]+(?P<title>[\W\d_]*[^\W\d_].*)")
_NUMBERING = re.compile(r"^[\d.\s]+")
_TITLE = re.compile(cue_in_any_language("layout.contents"))


def mark_contents(entries: list[Entry], last_page: int) -> None:
    titles: dict[str, set[int]] = {}
    for entry in entries:
        if entry.paragraph and count_words(entry.text) <= MAX_TITLE_WORDS and (key := _key(entry.text)):
            titles.setdefault(key, set()).add(entry.page)
    follows_contents = False
    for page, group in groupby(entries, lambda entry: entry.page):
        texts = [entry for entry in group if not entry.is_figure]
        titled = any(_TITLE.fullmatch(comparable(entry.text[:MAX_NAME_CHARACTERS])) for entry in texts)
        references = {entry: found for entry in texts if (found := _reference(entry, last_page))}
        known = sum(bool(titles.get(_key(title), set()) - {page}) for title, _ in references.values())
        dotted = sum(bool(_LEADER.search(entry.text)) for entry in references)
        whole_page = len(references) + dotted >= WHOLE_PAGE_SHARE * len(texts)
        is_plausible = (
            known >= KNOWN_TITLE_SHARE * len(references)
            or 2 * dotted > len(references)
            or (whole_page and follows_contents)
        )
        follows_contents = len(references) >= MIN_REFERENCES and (
            (titled and whole_page) or (is_plausible and _is_ordered(list(references.values())))
        )
        if follows_contents:
            first, *_, last = (texts.index(entry) for entry in references)
            for entry in texts if whole_page else texts[first : last + 1]:
                if (
                    entry in references
                    or count_words(_LEADER.sub(" ", entry.text)) <= MAX_TITLE_WORDS
                    or _LEADER.search(entry.text)
                ):
                    entry.role = Role.CONTENTS
        for entry in texts:
            if _LEADER.search(entry.text):
                entry.text = " ".join(_LEADER.sub(" … ", entry.text).split())


def _key(title: str) -> str:
    return comparable(_NUMBERING.sub("", title))


def _reference(entry: Entry, last_page: int) -> tuple[str, int] | None:
    if not (entry.text[-1].isdigit() or entry.text[0].isdigit()):
        return None
    text = _LEADER.sub(" ", entry.text)
    if text != entry.text and text.strip().isdecimal():
        return "", int(text)  # its title is a region of its own
    if count_words(text) > 2 * MAX_TITLE_WORDS:
        return None
    match = _REFERENCE.fullmatch(text) or (None if text.endswith(".") else _LEADING_REFERENCE.fullmatch(text))
    if not match or int(match["page"]) > PAGE_NUMBER_SLACK * last_page + MAX_TITLE_WORDS:
        return None
    return match["title"], int(match["page"])


def _is_ordered(references: list[tuple[str, int]]) -> bool:
    """By page, as contents are, or by the alphabet, as an index is. Counting 1, 2, 3 is a list instead."""
    pairs = list(pairwise(references))
    counting = sum(b[1] == a[1] + 1 for a, b in pairs) == len(pairs) and references[0][1] == 1
    by_page = sum(a[1] <= b[1] for a, b in pairs) if references[0][1] != references[-1][1] else 0
    by_title = sum(a[0].casefold() < b[0].casefold() for a, b in pairs)
    return not counting and max(by_page, by_title) >= ORDERED_SHARE * len(pairs)
