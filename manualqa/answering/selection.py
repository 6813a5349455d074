"""Choosing the smallest complete set of regions to quote, around the best one."""

from collections.abc import Sequence
from dataclasses import dataclass

from manualqa.answering.blocks import WHOLE_PROCEDURE_WORDS, Block, cut_blocks
from manualqa.answering.retrieved import RetrievedPart
from manualqa.retrieval.intent import Intent, asked_for
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.schemas.regions import Role

# How far a quotation grows beyond what it cannot do without.
USUAL_WORDS = 60
HOW_TO_WORDS = 100
# A block that scores this much below the best is about something else, unless it is next to the quotation.
MARGIN = 0.08
NEIGHBOUR_MARGIN = 0.25


@dataclass(frozen=True)
class Selection:
    # The best region.
    anchor: int
    quoted: tuple[int, ...]
    score: float


def select(part: RetrievedPart, index: ManualIndex) -> Selection:
    best = part.candidates[0]
    wants_steps = Intent.PROCEDURE in asked_for(part.question)
    scores: dict[int, float] = {}
    for candidate in reversed(part.candidates):
        scores |= candidate.scores_by_region()
    anchor = max(best.regions, key=scores.__getitem__)
    section = {number: index.regions[number] for number in index.sections[index.regions[anchor].section]}
    blocks = cut_blocks(section, scores, wants_steps)
    is_figure = section[anchor].role == Role.FIGURE
    if is_figure:
        near = best.score - NEIGHBOUR_MARGIN
        blocks = [b for b in blocks if b.score > near or any(anchor in r.figures for r in b.regions.values())]
    if not blocks:
        return Selection(anchor, (anchor,), best.score)
    chosen = _grown(blocks, _start(blocks, anchor, wants_steps), wants_steps)
    # A figure that was found by its call-outs has them quoted.
    call_outs = [anchor] if is_figure else []
    quoted = sorted(call_outs + [n for i in chosen for n in blocks[i].regions])
    return Selection(anchor, tuple(quoted), best.score)


def _start(blocks: Sequence[Block], anchor: int, wants_steps: bool) -> int:
    places = range(len(blocks))
    start = min(places, key=lambda i: min(abs(number - anchor) for number in blocks[i].regions))
    if anchor not in blocks[start].regions:
        start = max(places, key=lambda i: (blocks[i].score, -abs(i - start)))
    if wants_steps and not blocks[start].has(Role.ROW):
        close = [i for i in places if blocks[i].score > blocks[start].score - NEIGHBOUR_MARGIN]
        procedures = [i for i in close if blocks[i].has(Role.STEP)]
        return max(procedures, key=lambda i: (blocks[i].score, -abs(i - start)), default=start)
    return start


def _grown(blocks: Sequence[Block], start: int, wants_steps: bool) -> set[int]:
    origin, chosen = blocks[start], _completed(blocks, start)
    is_row = origin.has(Role.ROW)
    budget = WHOLE_PROCEDURE_WORDS if is_row else HOW_TO_WORDS if wants_steps else USUAL_WORDS

    def worth(i: int) -> float:
        adjacent = not is_row and (i - 1 in chosen or i + 1 in chosen)
        return blocks[i].score - origin.score + (NEIGHBOUR_MARGIN if adjacent else MARGIN)

    while True:
        options = {
            i: chosen | _completed(blocks, i) for i in range(len(blocks)) if i not in chosen and worth(i) > 0
        }
        fitting = [i for i, grown in options.items() if sum(blocks[j].words for j in grown) <= budget]
        if not fitting:
            return chosen
        chosen = options[max(fitting, key=worth)]


def _completed(blocks: Sequence[Block], place: int) -> set[int]:
    """A block with those that it cannot stand without."""
    block, needed = blocks[place], {place}
    if block.is_lead_in and place + 1 < len(blocks) and not block.has(Role.ROW):
        needed.add(place + 1)
    opener = next(i for i in range(place + 1) if blocks[i].unit == block.unit)
    if blocks[opener].is_lead_in and not block.has(Role.ROW):
        needed.add(opener)
    if block.has(Role.STEP):
        needed.update(i for i in (place - 1, place + 1) if 0 <= i < len(blocks) and blocks[i].is_warning)
    return needed
