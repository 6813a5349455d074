"""Finds headings by their type and by the bookmarks, and gives every region its heading path."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from manualqa.layout.drafts import PageDraft, Paragraph, Style
from manualqa.layout.geometry import height
from manualqa.layout.markers import BULLETS, Kind
from manualqa.layout.pdf import Bookmark
from manualqa.layout.sentences import comparable, count_words, ends_with_colon, has_letters, without_icons
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Role

LARGER_RATIO = 1.12
SAME_SIZE_RATIO = 0.93
MAX_LINES = 3
MAX_WORDS = 16
MAX_BODY_SIZE_WORDS = 12
BANNER_HEIGHT_RATIO = 2.5

_NUMBERING = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s")
_NOT_A_TITLE = re.compile(r"https?:|www\.|@|[,;，]$|^\(")


class _Heading(NamedTuple):
    title: str
    prominence: tuple[float, bool, int, bool]
    depth: int  # of its number: 2 for "4.1", and 0 without one
    level: int  # of its bookmark, and 0 without one


def body_style(drafts: Sequence[PageDraft]) -> Style:
    letters: Counter[Style] = Counter()
    for draft in drafts:
        for block in draft.blocks:
            if isinstance(block, Paragraph):
                # Sentences count fully, so that a manual of many titles and little text keeps its titles.
                letters[block.style] += len(block.text) * (
                    4 if block.lines > 1 or block.text[-1] in ".。" else 1
                )
    return letters.most_common(1)[0][0] if letters else Style(10.0, 400, 0, "")


def stands_out(style: Style, body: Style) -> bool:
    if style.size >= LARGER_RATIO * body.size:
        return True
    return style.size >= SAME_SIZE_RATIO * body.size and style.weight > body.weight


def assign_headings(entries: list[Entry], outline: Sequence[Bookmark], body: Style) -> None:
    bookmarked = _match_bookmarks(entries, outline)
    texts = [entry for entry in entries if not entry.is_figure and entry.role is not Role.CONTENTS]
    # Backwards, since a heading is judged against the text that it heads.
    below: Entry | None = None
    for index in range(len(texts) - 1, -1, -1):
        entry = texts[index]
        if entry in bookmarked or _looks_like_heading(entry, below, texts[index + 1 : index + 2], body):
            entry.role = Role.HEADING
        else:
            below = entry
    stack: list[_Heading] = []
    section, path = 0, tuple[str, ...]()
    for entry in entries:
        if entry.role is Role.HEADING and entry.paragraph:
            ancestry = bookmarked.get(entry, [])
            heading = _heading(entry.text, entry.paragraph, ancestry[-1].level if ancestry else 0)
            stack = [*_parents(stack, heading, ancestry[:-1]), heading]
            entry.text, section, path = heading.title, section + 1, tuple(h.title for h in stack)
        entry.section, entry.headings = section, path


def _match_bookmarks(entries: list[Entry], outline: Sequence[Bookmark]) -> dict[Entry, list[Bookmark]]:
    """Each heading that a bookmark names, with that bookmark last after its ancestors."""
    candidates: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for entry in entries if outline else ():
        if entry.paragraph and entry.role is not Role.CONTENTS and entry.paragraph.lines <= MAX_LINES:
            candidates[entry.page, _unnumbered(entry.text)].append(entry)
    matched: dict[Entry, list[Bookmark]] = {}
    ancestry: list[Bookmark] = []
    for bookmark in outline:
        ancestry = [*(mark for mark in ancestry if mark.level < bookmark.level), bookmark]
        key = _unnumbered(bookmark.title)
        free = [entry for entry in candidates.get((bookmark.page, key), ()) if entry not in matched and key]
        if free:
            matched[max(free, key=lambda entry: entry.paragraph.style[:2] if entry.paragraph else ())] = (
                ancestry
            )
    return matched


def _unnumbered(title: str) -> str:
    return comparable(title).lstrip("0123456789")


def _looks_like_heading(entry: Entry, below: Entry | None, following: list[Entry], body: Style) -> bool:
    paragraph, text = entry.paragraph, without_icons(entry.text)
    if not paragraph or entry.role in (Role.NOTE, Role.WARNING, Role.CAPTION) or paragraph.lines > MAX_LINES:
        return False
    words, style = count_words(text), paragraph.style
    if words > MAX_WORDS or len(text) < 2 or not has_letters(text) or _NOT_A_TITLE.search(text):
        return False
    # Small print has small headings, and a page set in large type has no heading on every line.
    reference = below.paragraph.style if below and below.paragraph and below.page <= entry.page + 1 else body
    if reference.weight > body.weight and reference.size <= LARGER_RATIO * body.size:
        reference = reference._replace(weight=body.weight)
    larger = (
        style.size >= LARGER_RATIO * max(reference.size, SAME_SIZE_RATIO * body.size)
        or style.size >= LARGER_RATIO**3 * body.size
    )
    if text.endswith((".", "。")) and not (larger and words <= MAX_BODY_SIZE_WORDS // 2):
        return False
    if larger:
        return not (text[0].islower() and words > 3 and text.islower())
    if style.size < SAME_SIZE_RATIO * reference.size or words > MAX_BODY_SIZE_WORDS or not following:
        return False
    if text[0].islower() and text.islower():
        return False
    after = following[0]
    if entry.marker:
        is_count = entry.marker.kind in (Kind.NUMBER, Kind.LETTER) and not text.isupper()
        in_list = (
            after.marker is not None
            and after.marker.kind is entry.marker.kind
            and after.role is not Role.HEADING
        )
        if is_count or in_list or entry.marker.kind in (Kind.DASH, Kind.CIRCLED) or paragraph.lines > 1:
            return False
    if after.role is Role.HEADING and after.paragraph and after.paragraph.style == style:
        return False  # a run of bold lines is a list
    recoloured = style.colour not in (reference.colour, body.colour) and style.font != body.font
    numbered = (
        (match := _NUMBERING.match(text)) is not None and "." in match[1] and text[match.end()].isupper()
    )
    if ends_with_colon(text) and after.marker:
        return False  # the lead-in of a list
    return style.weight > reference.weight or recoloured or _is_on_banner(paragraph) or numbered


def _is_on_banner(paragraph: Paragraph) -> bool:
    return paragraph.panel is not None and height(paragraph.panel) < BANNER_HEIGHT_RATIO * height(
        paragraph.box
    )


def _heading(text: str, paragraph: Paragraph, level: int) -> _Heading:
    title = without_icons(text).lstrip(BULLETS + " ") or text
    number = _NUMBERING.match(title)
    prominence = (
        round(paragraph.style.size * 2) / 2,
        _is_on_banner(paragraph),
        paragraph.style.weight,
        title.isupper(),
    )
    return _Heading(title, prominence, number[1].count(".") + 1 if number else 0, level)


def _parents(stack: list[_Heading], heading: _Heading, ancestors: list[Bookmark]) -> list[_Heading]:
    if ancestors:
        # The outline is the authority, even where a chapter's title is a picture or is missing.
        printed = {_unnumbered(parent.title): parent for parent in stack}
        unprinted = (heading.prominence[0] + 1, True, 0, False)
        return [
            printed.get(_unnumbered(mark.title))
            or _Heading(" ".join(mark.title.split()), unprinted, 0, mark.level)
            for mark in ancestors
        ]
    parents = [] if heading.level else list(stack)
    while parents and not _outranks(parents[-1], heading):
        parents.pop()
    return parents


def _outranks(parent: _Heading, child: _Heading) -> bool:
    if parent.depth and child.depth and max(parent.depth, child.depth) > 1 and parent.depth != child.depth:
        return parent.depth < child.depth or (child.depth == 1 and parent.prominence > child.prominence)
    return parent.prominence[:3] > child.prominence[:3] or (
        parent.prominence > child.prominence and len(parent.title) > 6
    )
