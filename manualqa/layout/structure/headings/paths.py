"""Nests the headings, by bookmarks where there are any, and otherwise by numbering and type."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from manualqa.layout.drafts import Paragraph
from manualqa.layout.geometry import height
from manualqa.layout.markers import BULLETS
from manualqa.layout.pdf import Bookmark
from manualqa.layout.sentences import comparable, without_icons
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Role

NUMBERING = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s")
BANNER_HEIGHT_RATIO = 2.5
SAME_SIZE_RATIO = 1.03
# Shorter capitals are an abbreviation, not a choice of style.
MIN_CAPITALS = 7
# In a longer manual, type that only one page uses is a cover's or a notice's, and heads nothing beyond it.
MIN_PAGES_FOR_CHAPTERS = 6


class _Heading(NamedTuple):
    title: str
    size: float
    emphasis: tuple[bool, int, bool]  # on a bar, weight, in capitals
    number: tuple[int, ...]  # (4, 1) for "4.1"
    opens_chapter: bool
    page: int


def assign_paths(entries: list[Entry], bookmarked: dict[Entry, list[Bookmark]]) -> None:
    headings = {e: _heading(e, e.paragraph) for e in entries if e.role is Role.HEADING and e.paragraph}
    pages_with: dict[int, set[int]] = defaultdict(set)
    for heading in headings.values():
        pages_with[round(heading.size)].add(heading.page)
    is_long = entries[-1].page >= MIN_PAGES_FOR_CHAPTERS
    one_offs = {
        heading
        for entry, heading in headings.items()
        if is_long
        and entry not in bookmarked
        and not heading.opens_chapter
        and not heading.number
        and (len(pages_with[round(heading.size)]) == 1 or heading.page == 1)
    }
    stack: list[_Heading] = []
    section, path = 0, tuple[str, ...]()
    for before, entry in zip([None, *entries], entries, strict=False):
        if entry in headings:
            heading = headings[entry]
            if entry in bookmarked:
                stack = _outline_parents(stack, heading, bookmarked[entry][:-1])
            else:
                stack = [parent for parent in stack if parent not in one_offs or parent.page == entry.page]
                parents = _printed_parents(stack, heading)
                # A heading with no text of its own is the parent of the next, unless that is larger.
                is_empty = before in headings and stack and heading.size <= stack[-1].size
                stack = stack if is_empty and not heading.number and not heading.opens_chapter else parents
            stack.append(heading)
            entry.text, section, path = heading.title, section + 1, tuple(parent.title for parent in stack)
        entry.section, entry.headings = section, path


def unnumbered(title: str) -> str:
    return comparable(title).lstrip("0123456789")


def is_on_banner(paragraph: Paragraph) -> bool:
    return paragraph.panel is not None and height(paragraph.panel) < BANNER_HEIGHT_RATIO * height(
        paragraph.box
    )


def _heading(entry: Entry, paragraph: Paragraph) -> _Heading:
    title = without_icons(entry.text).lstrip(BULLETS + " ") or entry.text
    numbering = NUMBERING.match(title)
    return _Heading(
        title=title,
        size=paragraph.style.size,
        emphasis=(
            is_on_banner(paragraph),
            paragraph.style.weight,
            title.isupper() and len(title) >= MIN_CAPITALS,
        ),
        number=tuple(map(int, numbering[1].removesuffix(".0").split("."))) if numbering else (),
        opens_chapter=paragraph.opens_chapter,
        page=entry.page,
    )


def _outline_parents(stack: list[_Heading], heading: _Heading, ancestors: list[Bookmark]) -> list[_Heading]:
    """The outline is the authority, even where a chapter's title is a picture or is missing."""
    printed = {unnumbered(parent.title): parent for parent in stack}
    unprinted = heading._replace(number=(), opens_chapter=True)
    return [
        printed.get(unnumbered(mark.title)) or unprinted._replace(title=" ".join(mark.title.split()))
        for mark in ancestors
    ]


def _printed_parents(stack: list[_Heading], heading: _Heading) -> list[_Heading]:
    if heading.opens_chapter:
        return []
    number = heading.number
    for index in range(len(stack) - 1, -1, -1) if number else ():
        other = stack[index]
        if other.number and other.number == number[:-1]:
            return stack[: index + 1]
        if other.number == (*number[:-1], number[-1] - 1) and other.emphasis == heading.emphasis:
            return stack[:index]
    # A heading ends the first one that it is not below, and with it all that came after.
    return list(takewhile(lambda parent: _outranks(parent, heading), stack))


def _outranks(parent: _Heading, child: _Heading) -> bool:
    if parent.opens_chapter:
        return True
    if len(child.number) > 1 and parent.number:
        return len(parent.number) < len(child.number)
    if max(parent.size, child.size) > SAME_SIZE_RATIO * min(parent.size, child.size):
        return parent.size > child.size
    if parent.emphasis == child.emphasis:
        return bool(parent.number) and not child.number
    return parent.emphasis > child.emphasis
