"""Running headers and footers, page numbers, edge tabs and logos: what repeats at the rim of the pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from manualqa.layout.drafts import Block, Figure, PageDraft, Paragraph, Style
from manualqa.layout.geometry import centre_x, centre_y, distance, height, width
from manualqa.layout.markers import opening_alert
from manualqa.layout.sentences import comparable, ends_sentence, without_icons
from manualqa.layout.structure.headings.detection import is_display_type, stands_out
from manualqa.layout.structure.headings.running_titles import chapter_openings, repeated_title
from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import count_words

# Shares of the page's height and width.
BAND_SHARE = 0.13
SIDE_SHARE = 0.085
SLOT_POINTS = 4.0
MAX_WORDS = 20
MIN_REPEATS = 3
# A slot holds furniture if this share of what is printed there repeats, on this share of the pages.
REPEATING_SHARE = 0.5
PAGES_SHARE = 0.2
# A tab stands at least this far from the text.
TAB_GAP_POINTS = 12.0

_PAGE_NUMBER = re.compile(
    rf"\W*(?:(?i:{cue_in_any_language('layout.page')})\s?)?(?:\w{{1,4}}\s?[-–]\s?)?"
    rf"(?:\d{{1,4}}|[ivx]{{1,5}})(?:\s?(?:/|{cue_in_any_language('layout.page_of')})\s?\d+)?\W*"
)
_NUMBER = re.compile(r"\d{1,4}")


class _Side(Enum):
    TOP = auto()
    BOTTOM = auto()
    EDGE = auto()


class _Slot(NamedTuple):
    side: _Side
    offset: int  # from that side, in steps of SLOT_POINTS
    size: int


class _Candidate(NamedTuple):
    draft: PageDraft
    block: Paragraph | Figure
    slot: _Slot
    # A running line has one of these in common with its copies on other pages.
    signatures: frozenset[str]


def without_furniture(drafts: Sequence[PageDraft], body: Style) -> list[PageDraft]:
    slots: dict[_Slot, list[_Candidate]] = defaultdict(list)
    for draft in drafts:
        for block in draft.blocks:
            if isinstance(block, Paragraph | Figure) and (slot := _slot(block, draft)):
                slots[slot].append(_Candidate(draft, block, slot, _signatures(block, draft.number)))
    dropped: set[int] = set()
    titles: list[tuple[PageDraft, Paragraph]] = []
    for slot, candidates in slots.items():
        # Positions wobble by a point or two, so the neighbouring slots count as evidence.
        nearby = [c for step in (-1, 0, 1) for c in slots.get(slot._replace(offset=slot.offset + step), ())]
        for draft, block, *_ in _furniture(candidates, nearby, len(drafts), body):
            dropped.add(id(block))
            if slot.side is _Side.TOP and isinstance(block, Paragraph) and stands_out(block.style, body):
                titles.append((draft, block))
    openings = list(chapter_openings(titles, drafts, dropped, body))
    for before, draft in pairwise(drafts):
        dropped.update(map(id, repeated_title(before, draft, dropped, body)))
    kept: dict[int, Block] = {id(title): replace(title, opens_chapter=True) for title in openings}
    dropped -= kept.keys()
    return [
        replace(draft, blocks=tuple(kept.get(id(b), b) for b in draft.blocks if id(b) not in dropped))
        for draft in drafts
    ]


def _slot(block: Paragraph | Figure, draft: PageDraft) -> _Slot | None:
    page_width, page_height = draft.frame.size
    x0, y0, x1, y1 = block.box
    from_edge = min(centre_x(block.box), page_width - centre_x(block.box))
    if _is_sideways(block) and from_edge < BAND_SHARE * page_width:
        side, offset = _Side.EDGE, from_edge
    elif y1 < BAND_SHARE * page_height:
        side, offset = _Side.TOP, centre_y(block.box)
    elif y0 > (1 - BAND_SHARE) * page_height:
        side, offset = _Side.BOTTOM, page_height - centre_y(block.box)
    elif x1 < SIDE_SHARE * page_width or x0 > (1 - SIDE_SHARE) * page_width:
        side, offset = _Side.EDGE, from_edge
    else:
        return None
    if isinstance(block, Figure):
        return _Slot(side, round(offset / SLOT_POINTS), -round(height(block.box) / SLOT_POINTS))
    return (
        _Slot(side, round(offset / SLOT_POINTS), round(block.style.size))
        if count_words(block.text) <= MAX_WORDS
        else None
    )


def _is_sideways(block: Block) -> bool:
    return (
        isinstance(block, Paragraph)
        and block.lines == 1
        and height(block.box) > 2 * max(width(block.box), block.style.size)
    )


def _is_page_number(block: Block) -> bool:
    return isinstance(block, Paragraph) and bool(_PAGE_NUMBER.fullmatch(without_icons(block.text)))


def _signatures(block: Paragraph | Figure, page: int) -> frozenset[str]:
    if isinstance(block, Figure):
        return frozenset([f"figure at {round(block.box[0] / SLOT_POINTS)}"])
    if _is_page_number(block):
        return frozenset(["page number"])
    # A page number inside the line keeps its distance from the page's position.
    numbers = [] if ends_sentence(block.text) else _NUMBER.finditer(block.text)
    counted = (
        f"{comparable(block.text[: n.start()] + block.text[n.end() :])} {int(n[0]) - page}" for n in numbers
    )
    return frozenset([comparable(block.text), *counted])


def _furniture(
    candidates: list[_Candidate], nearby: list[_Candidate], pages: int, body: Style
) -> Iterator[_Candidate]:
    pages_with = Counter(
        signature for _, signature in {(c.draft.number, s) for c in nearby for s in c.signatures}
    )
    needed = min(MIN_REPEATS, max(2, pages - 1))
    repeating = [c for c in nearby if max(pages_with[signature] for signature in c.signatures) > 1]
    # Pages that hold nothing else are a very short manual, not a run of blank pages.
    accompanied = sum(len(candidate.draft.blocks) > 1 for candidate in repeating)
    established = len({candidate.draft.number for candidate in repeating}) >= max(needed, PAGES_SHARE * pages)
    established = established and min(len(repeating), 2 * accompanied) >= REPEATING_SHARE * len(nearby)
    for candidate in candidates:
        block = candidate.block
        repeats = max(pages_with[signature] for signature in candidate.signatures) >= needed
        if isinstance(block, Figure):
            is_furniture = established and repeats
        elif candidate.slot.side is _Side.EDGE and _is_sideways(block):
            is_furniture = repeats or _is_outermost(candidate)
        elif opening_alert(block.text) and (block.panel or not is_display_type(block.style, body)):
            is_furniture = False
        else:
            # A one-page chapter has a running header that never repeats, but in the usual slot.
            fits = _is_page_number(block) or (established and not ends_sentence(block.text))
            is_furniture = (established and repeats) or (fits and _is_outermost(candidate))
        if is_furniture:
            yield candidate


def _is_outermost(candidate: _Candidate) -> bool:
    box = candidate.block.box
    others = [other.box for other in candidate.draft.blocks if other is not candidate.block]
    if candidate.slot.side is _Side.TOP:
        return not any(other[3] < box[1] for other in others)
    if candidate.slot.side is _Side.BOTTOM:
        return sum(other[1] > box[3] for other in others) <= 1  # a printer's slug may be lower still
    return all(distance(other, box) > TAB_GAP_POINTS for other in others)
