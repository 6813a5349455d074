"""Finds headings by their type and by the bookmarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile

from manualqa.layout.drafts import (
    REGULAR_WEIGHT,
    UNKNOWN_FONT,
    PageDraft,
    Paragraph,
    Style,
    Table,
    colours_differ,
)
from manualqa.layout.geometry import contains
from manualqa.layout.markers import Kind, opening_alert, split_alert
from manualqa.layout.pdf import Bookmark
from manualqa.layout.sentences import ends_with_colon, has_letters, without_icons
from manualqa.layout.structure.entries import Entry
from manualqa.layout.structure.headings.paths import NUMBERING, assign_paths, is_on_banner, unnumbered
from manualqa.layout.structure.procedures.wording import wording_of
from manualqa.schemas.regions import Box, Role
from manualqa.text.scripts import count_words

LARGER_RATIO = 1.12
DISPLAY_RATIO = 1.4
SAME_SIZE_RATIO = 0.93
NUMBERED_SIZE_RATIO = 0.8
MIN_BODY_CHARACTERS = 2000
MAX_LINES = 3
MAX_WORDS = 16
MAX_BODY_SIZE_WORDS = 12
MAX_BRIEF_WORDS = 6
# A warning and the step after it lie within this many paragraphs.
ALERT_REACH = 6

_FULL_STOPS = (".", "。")
_NOT_A_TITLE = re.compile(r"https?:|www\.|@|[,;，]$|^\(")


def body_style(drafts: Sequence[PageDraft]) -> Style:
    letters: Counter[Style] = Counter()
    for draft in drafts:
        for block in draft.blocks:
            if isinstance(block, Paragraph):
                # Sentences count fully, so that a manual of many titles and little text keeps its titles.
                letters[block.style] += len(block.text) * (
                    4 if block.lines > 1 or block.text[-1] in ".。" else 1
                )
    if letters.total() < MIN_BODY_CHARACTERS:  # a data sheet, whose only paragraphs are its titles
        rows = (
            row
            for draft in drafts
            for block in draft.blocks
            if isinstance(block, Table)
            for row in block.rows
        )
        for row in rows:
            letters[Style(*row.look[:3], font=UNKNOWN_FONT)] += sum(len(cell.text) for cell in row.cells)
    return letters.most_common(1)[0][0] if letters else Style(10.0, REGULAR_WEIGHT, 0, UNKNOWN_FONT)


def stands_out(style: Style, body: Style) -> bool:
    if style.size >= LARGER_RATIO * body.size:
        return True
    return style.size >= SAME_SIZE_RATIO * body.size and style.weight > body.weight


def is_display_type(style: Style, body: Style) -> bool:
    return style.size >= DISPLAY_RATIO * body.size


def assign_headings(entries: list[Entry], outline: Sequence[Bookmark], body: Style) -> None:
    bookmarked = _match_bookmarks(entries, outline)
    figures: dict[int, list[Box]] = defaultdict(list)
    for entry in entries:
        if entry.is_figure:
            figures[entry.page].append(entry.box)
    # Backwards, since a heading is judged against the text that it heads.
    below: Entry | None = None
    for after, entry in zip([None, *reversed(entries)], reversed(entries), strict=False):
        if entry.is_figure or entry.role is Role.CONTENTS:
            continue
        if entry in bookmarked or (
            _looks_like_heading(entry, below, after, body)
            and not _labels_figure(entry, figures[entry.page], body)
        ):
            entry.role = Role.HEADING
        else:
            below = entry
    _keep_last_entries_in_lists(entries, bookmarked)
    _keep_alerts_in_procedures(entries, bookmarked)
    _keep_hazards_in_warnings(entries, bookmarked)
    assign_paths(entries, bookmarked)


def _keep_last_entries_in_lists(entries: list[Entry], bookmarked: dict[Entry, list[Bookmark]]) -> None:
    """The last entry of a bold list looks like a heading, but it is set just like the entry before it."""
    for before, entry in pairwise(entry for entry in entries if not entry.is_figure):
        if before.role is Role.ITEM and entry.role is Role.HEADING and entry not in bookmarked:
            one, other = before.paragraph, entry.paragraph
            if one and other and one.marker and (one.marker, one.style) == (other.marker, other.style):
                entry.role = Role.ITEM


def _keep_alerts_in_procedures(entries: list[Entry], bookmarked: dict[Entry, list[Bookmark]]) -> None:
    """A large "WARNING" heads a page of safety rules, but among steps it is only a label."""
    texts = [entry for entry in entries if entry.paragraph]
    for at, entry in enumerate(texts):
        alert = opening_alert(entry.text) if entry.role is Role.HEADING else None
        if not alert or entry in bookmarked:
            continue
        # The label's own text comes first, so a step that follows it at once is one of its rules.
        under = list(
            takewhile(lambda other: other.role is not Role.HEADING, texts[at + 1 : at + ALERT_REACH])
        )
        if any(map(_is_instruction, texts[max(0, at - 1) : at])) or (
            under and under[0].role is not Role.STEP and any(map(_is_instruction, under))
        ):
            entry.role = Role.WARNING if alert.is_warning else Role.NOTE


def _keep_hazards_in_warnings(entries: list[Entry], bookmarked: dict[Entry, list[Bookmark]]) -> None:
    """The line in capitals under a bare "WARNING" names the hazard, and opens no section."""
    for label, entry in pairwise(entry for entry in entries if not entry.is_figure):
        if label.role is Role.WARNING and entry.role is Role.HEADING and entry not in bookmarked:
            is_under = not entry.opens_column_after(label) and not split_alert(label.text)[1]
            if (
                is_under
                and entry.text.isupper()
                and opening_alert(label.text)
                and not opening_alert(entry.text)
            ):
                entry.role = Role.PARAGRAPH


def _is_instruction(entry: Entry) -> bool:
    return entry.role is Role.STEP and wording_of(entry.text).is_action


def _match_bookmarks(entries: list[Entry], outline: Sequence[Bookmark]) -> dict[Entry, list[Bookmark]]:
    """Each heading that a bookmark names, with that bookmark last after its ancestors."""
    candidates: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for entry in entries if outline else ():
        if entry.paragraph and entry.role is not Role.CONTENTS and entry.paragraph.lines <= MAX_LINES:
            candidates[entry.page, unnumbered(entry.text)].append(entry)
    matched: dict[Entry, list[Bookmark]] = {}
    ancestry: list[Bookmark] = []
    # A single root only names the file or its language.
    has_root = len(outline) > 1 and all(mark.level > outline[0].level for mark in outline[1:])
    for bookmark in outline[has_root:]:
        ancestry = [*(mark for mark in ancestry if mark.level < bookmark.level), bookmark]
        key = unnumbered(bookmark.title)
        free = [entry for entry in candidates.get((bookmark.page, key), ()) if entry not in matched and key]
        if free:
            matched[max(free, key=lambda entry: entry.paragraph.style[:2] if entry.paragraph else ())] = (
                ancestry
            )
    return matched


def _labels_figure(entry: Entry, figures: list[Box], body: Style) -> bool:
    is_display = entry.paragraph is not None and is_display_type(entry.paragraph.style, body)
    return not is_display and any(contains(figure, entry.box) for figure in figures)


def _looks_like_heading(entry: Entry, below: Entry | None, after: Entry | None, body: Style) -> bool:
    paragraph = entry.paragraph
    if not paragraph or not _may_be_heading(entry, paragraph, body):
        return False
    headed = _headed_style(below, entry.page, body)
    return _is_large_heading(paragraph, headed, body) or (
        after is not None and _is_run_in_heading(paragraph, after, headed, body)
    )


def _may_be_heading(entry: Entry, paragraph: Paragraph, body: Style) -> bool:
    text = without_icons(entry.text)
    if entry.role is Role.CAPTION or paragraph.lines > MAX_LINES or count_words(text) > MAX_WORDS:
        return False
    if entry.role in (Role.NOTE, Role.WARNING) and not is_display_type(paragraph.style, body):
        return False
    return len(text) > 1 and has_letters(text) and not _NOT_A_TITLE.search(text)


def _headed_style(below: Entry | None, page: int, body: Style) -> Style:
    """Small print has small headings, and a page set in large type has no heading on every line."""
    if not below or not below.paragraph or below.page > page + 1:
        return body
    style = below.paragraph.style
    return (
        style
        if style.size > LARGER_RATIO * body.size
        else style._replace(weight=min(style.weight, body.weight))
    )


def _is_large_heading(paragraph: Paragraph, headed: Style, body: Style) -> bool:
    text, is_display = without_icons(paragraph.text), is_display_type(paragraph.style, body)
    is_brief = count_words(text) <= MAX_BRIEF_WORDS
    if text.endswith(_FULL_STOPS):
        return is_display and is_brief and not paragraph.marker
    is_larger = paragraph.style.size >= LARGER_RATIO * max(headed.size, SAME_SIZE_RATIO * body.size)
    return (is_larger or is_display) and (is_brief or not text.islower())


def _is_run_in_heading(paragraph: Paragraph, after: Entry, headed: Style, body: Style) -> bool:
    """A line in the size of the text, set apart by weight, colour, a bar or a section number."""
    text, style = without_icons(paragraph.text), paragraph.style
    numbered = (
        (match := NUMBERING.match(text)) is not None and "." in match[1] and text[match.end()].isupper()
    )
    smallest = (NUMBERED_SIZE_RATIO if numbered else SAME_SIZE_RATIO) * headed.size
    if style.size < smallest or count_words(text) > MAX_BODY_SIZE_WORDS or text.islower():
        return False
    if _is_list_entry(paragraph, after) or (ends_with_colon(text) and after.marker):
        return False
    if text.endswith(_FULL_STOPS):
        # "There is no sound." heads its remedies, while a bold sentence before prose is only emphasis.
        return style.weight > headed.weight and after.role is Role.ITEM and not paragraph.marker
    if (
        after.role is Role.HEADING
        and (sibling := after.paragraph)
        and (*sibling.style[:2], is_on_banner(sibling)) >= (*style[:2], is_on_banner(paragraph))
    ):
        return False  # it heads nothing: a bold value, or one line of a bold list
    recoloured = style.font != body.font and all(
        colours_differ(style.colour, other.colour) for other in (headed, body)
    )
    return style.weight > headed.weight or recoloured or is_on_banner(paragraph) or numbered


def _is_list_entry(paragraph: Paragraph, after: Entry) -> bool:
    """Only a lone bullet, or a number before capitals, can decorate a heading."""
    if not paragraph.marker:
        return False
    kind = paragraph.marker.kind
    is_count = kind in (Kind.NUMBER, Kind.LETTER) and not paragraph.text.isupper()
    in_list = after.marker is not None and after.marker.kind is kind and after.role is not Role.HEADING
    return is_count or in_list or kind in (Kind.DASH, Kind.CIRCLED) or paragraph.lines > 1
