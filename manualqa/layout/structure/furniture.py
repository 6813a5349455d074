"""Running headers and footers, page numbers, edge tabs and logos: what repeats at the rim of the pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from manualqa.layout.drafts import Block, Figure, PageDraft, Paragraph, Style
from manualqa.layout.geometry import centre_x, centre_y, gap_y, height
from manualqa.layout.markers import opening_alert
from manualqa.layout.sentences import comparable, count_words, ends_sentence, has_letters, without_icons
from manualqa.layout.structure.headings import stands_out

# Shares of the page's height and width.
BAND_SHARE = 0.13
SIDE_SHARE = 0.085
SLOT_POINTS = 4.0
MAX_WORDS = 20
MIN_REPEATS = 3
# A place holds furniture if this share of what is printed there repeats, on this share of the pages.
REPEATING_SHARE = 0.5
PAGES_SHARE = 0.2

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|seite|página|pagina|p\.)\s?)?(?:\w{1,2}\s?[-–]\s?)?(?:\d{1,4}|[ivx]{1,5})(?:\s?(?:/|of)\s?\d+)?\W*"
)
_NUMBER = re.compile(r"\d{1,4}")

_Place = tuple[int, int]  # a draft's index and a block's


def without_furniture(drafts: Sequence[PageDraft], body: Style) -> list[PageDraft]:
    slots: dict[tuple[str, int, int], list[_Place]] = defaultdict(list)
    for index, draft in enumerate(drafts):
        for position, block in enumerate(draft.blocks):
            if slot := _slot(block, draft):
                slots[slot].append((index, position))
    dropped: set[_Place] = set()
    for (side, at, size), places in slots.items():
        # Positions wobble by a point or two, so the neighbouring slots count as evidence.
        nearby = [place for step in (-1, 0, 1) for place in slots.get((side, at + step, size), ())]
        dropped |= _furniture_among(places, nearby, drafts, body)
    return [
        replace(
            draft,
            blocks=tuple(b for position, b in enumerate(draft.blocks) if (index, position) not in dropped),
        )
        for index, draft in enumerate(drafts)
    ]


def _slot(block: Block, draft: PageDraft) -> tuple[str, int, int] | None:
    if isinstance(block, Paragraph) and count_words(block.text) <= MAX_WORDS:
        size = round(block.style.size)
    elif isinstance(block, Figure):
        size = -round(height(block.box) / SLOT_POINTS)
    else:
        return None
    page_width, page_height = draft.frame.size
    x0, y0, x1, y1 = block.box
    if y1 < BAND_SHARE * page_height:
        return "top", round(centre_y(block.box) / SLOT_POINTS), size
    if y0 > (1 - BAND_SHARE) * page_height:
        return "bottom", round((page_height - centre_y(block.box)) / SLOT_POINTS), size
    if x1 < SIDE_SHARE * page_width or x0 > (1 - SIDE_SHARE) * page_width:
        return "side", round(min(centre_x(block.box), page_width - centre_x(block.box)) / SLOT_POINTS), size
    return None


def _signature(block: Block, page: int) -> str:
    """The same on every page for a running line, since a number in it keeps its distance from the page's."""
    if not isinstance(block, Paragraph):
        return f"figure at {round(block.box[0] / SLOT_POINTS)}"
    if _PAGE_NUMBER.fullmatch(without_icons(block.text)):
        return "page number"
    if ends_sentence(block.text):
        return block.text
    numbers = list(_NUMBER.finditer(block.text))
    nearest = min(numbers, key=lambda number: abs(int(number[0]) - page), default=None)
    if nearest and (nearest.start() == 0 or nearest is numbers[-1] or len(numbers) == 2):
        rest = block.text[: nearest.start()] + block.text[nearest.end() :]
        if (
            abs(int(nearest[0]) - page) <= max(page / 2, MAX_WORDS)
            and not block.marker
            or nearest.start() == 0
        ):
            return f"{comparable(rest)} {int(nearest[0]) - page}"
    return comparable(block.text)


def _furniture_among(
    places: list[_Place], nearby: list[_Place], drafts: Sequence[PageDraft], body: Style
) -> set[_Place]:
    blocks = {place: drafts[place[0]].blocks[place[1]] for place in nearby}
    signatures = {place: _signature(block, drafts[place[0]].number) for place, block in blocks.items()}
    pages_with = Counter(signature for _, signature in {(place[0], signatures[place]) for place in nearby})
    texts = Counter(comparable(block.text) for block in blocks.values() if isinstance(block, Paragraph))
    needed = min(MIN_REPEATS, max(2, len(drafts) - 1))
    repeating = [
        place
        for place, block in blocks.items()
        if pages_with[signatures[place]] >= 2
        or (isinstance(block, Paragraph) and texts[comparable(block.text)] >= needed)
    ]
    pages = len({index for index, _ in repeating})
    # Pages that hold nothing else are a very short manual, not a run of blank pages.
    accompanied = sum(len(drafts[index].blocks) > 1 for index, _ in repeating)
    established = pages >= max(needed, PAGES_SHARE * len(drafts)) and min(
        len(repeating), 2 * accompanied
    ) >= REPEATING_SHARE * len(nearby)
    dropped, last_title = set(), ""
    for place in places:
        block, draft = blocks[place], drafts[place[0]]
        if signatures[place] == "page number" and _is_outermost(block, draft):
            dropped.add(place)
        elif established and not isinstance(block, Paragraph):
            dropped.add(place)
        elif established and isinstance(block, Paragraph) and not opening_alert(block.text):
            repeats = pages_with[signatures[place]] >= needed
            if not repeats and (ends_sentence(block.text) or not _is_outermost(block, draft)):
                continue
            # A running header set as a title names its chapter, so it stays where the chapter starts.
            is_title = (
                _slot_side(block, draft) == "top"
                and stands_out(block.style, body)
                and has_letters(block.text)
            )
            everywhere = texts[comparable(block.text)] > max(MIN_REPEATS, REPEATING_SHARE * len(drafts))
            if not is_title or everywhere or comparable(block.text) == last_title:
                dropped.add(place)
            last_title = comparable(block.text) if is_title else last_title
    return dropped


def _slot_side(block: Block, draft: PageDraft) -> str:
    slot = _slot(block, draft)
    return slot[0] if slot else ""


def _is_outermost(block: Block, draft: PageDraft) -> bool:
    side = _slot_side(block, draft)
    if side == "side":
        return not isinstance(block, Paragraph) or not any(
            gap_y(other.box, block.box) < 0 and other is not block and abs(other.box[0] - block.box[2]) < 40
            for other in draft.blocks
        )
    beyond = [
        other
        for other in draft.blocks
        if (other.box[3] < block.box[1] if side == "top" else other.box[1] > block.box[3])
    ]
    return len(beyond) <= 1 if side == "bottom" else not beyond
