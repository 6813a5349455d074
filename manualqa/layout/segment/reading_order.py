"""Orders a page's blocks by cutting it into strips, and runs of strips into columns."""

from itertools import pairwise

from manualqa.layout.drafts import Block, Figure, Paragraph
from manualqa.layout.geometry import Interval, centre_y, gap_x, height, merge_intervals, union
from manualqa.layout.sentences import ends_sentence
from manualqa.schemas.regions import Box
from manualqa.text.scripts import count_words

MIN_GUTTER_POINTS = 3.0
# Boxes that only graze each other must not prevent a cut.
GRAZE_POINTS = 1.5
OVERSHOOT_POINTS = 6.0
MAX_TITLE_WORDS = 8
# Columns end, and a new set begins, at a blank band this tall.
COLUMN_BREAK_POINTS = 45.0
MAX_DEPTH = 40


def in_reading_order(blocks: list[Block], depth: int = 0) -> list[Block]:
    if len(blocks) < 2 or depth > MAX_DEPTH:
        return sorted(blocks, key=lambda block: block.box[1])
    runs = _runs_of_columns(_strips(blocks))
    if len(runs) > 1:
        parts = [[block for strip in run for block in strip] for run in runs]
    elif gaps := _gutters(blocks):
        cut = gaps[0][0]
        parts = [[b for b in blocks if _extent(b)[0] < cut], [b for b in blocks if _extent(b)[0] >= cut]]
        only_figures = all(isinstance(block, Figure) for block in parts[1])
        if len(runs[0]) > 1 and (only_figures or _is_margin(parts[0], parts[1])):
            parts = runs[0]
    else:
        return _untangled(blocks, depth)
    return [block for part in parts for block in in_reading_order(part, depth + 1)]


def _extent(block: Block) -> Box:
    """A heading on a bar reaches as far as the bar does."""
    x0, y0, x1, y1 = block.box
    if isinstance(block, Paragraph) and block.panel and height(block.panel) < 2.5 * height(block.box):
        x1 = max(x1, block.panel[2] - height(block.panel) / 2)  # a thick stroke's box overshoots its ends
    graze = min(GRAZE_POINTS, (y1 - y0) / 3)
    return x0, y0 + graze, x1 - min(OVERSHOOT_POINTS, (x1 - x0) / 4), y1 - graze


def _gutters(blocks: list[Block]) -> list[Interval]:
    return _gaps(_columns(blocks))


def _columns(blocks: list[Block]) -> list[Interval]:
    return merge_intervals([(x0, x1) for x0, _, x1, _ in map(_extent, blocks)], MIN_GUTTER_POINTS)


def _gaps(columns: list[Interval]) -> list[Interval]:
    """A first column with no width, such as a stray hairline, has no gutter after it."""
    return [(left[1], right[0]) for left, right in pairwise(columns) if columns[0][0] < left[1]]


def _strips(blocks: list[Block]) -> list[list[Block]]:
    strips: list[list[Block]] = []
    bottom = float("-inf")
    placed = [(_extent(block), block) for block in blocks]
    for (_, top, _, end), block in sorted(placed, key=lambda pair: pair[0][1]):
        if top > bottom:
            strips.append([])
        strips[-1].append(block)
        bottom = max(bottom, end)
    return strips


def _runs_of_columns(strips: list[list[Block]]) -> list[list[list[Block]]]:
    """Consecutive strips that share a gutter are read together, column by column."""
    runs: list[list[list[Block]]] = []
    blocks: list[Block] = []
    columns: list[Interval] = []
    for strip in strips:
        strip_columns = _columns(strip)
        together = merge_intervals(columns + strip_columns, MIN_GUTTER_POINTS)
        if blocks and len(together) > 1 and _shares_columns(blocks, strip, _gaps(columns), _gaps(together)):
            runs[-1].append(strip)
            blocks, columns = blocks + strip, together
            continue
        runs.append([strip])
        # A short title under the columns belongs to the full-width matter that follows it.
        while len(runs) > 1 and len(runs[-2]) > 1 and _is_title(runs[-2][-1], runs[-2][-2]):
            runs.insert(-1, [runs[-2].pop()])
        blocks, columns = strip, strip_columns
    return runs


def _shares_columns(
    blocks: list[Block], strip: list[Block], own: list[Interval], shared: list[Interval]
) -> bool:
    """`own` are the gutters of the blocks, and `shared` those of the blocks and the strip together."""
    if not shared:
        return False
    hull = union(block.box for block in blocks)
    if min(block.box[1] for block in strip) - hull[3] > COLUMN_BREAK_POINTS and _gutters(strip) and own:
        return False
    if own:
        return any(start < own_end and own_start < end for start, end in shared for own_start, own_end in own)
    # A title at the top right comes before the left column, but a figure there may start the right one.
    return bool(_gutters(strip)) and (hull[2] <= shared[0][0] or not _is_title(blocks, strip))


def _is_title(blocks: list[Block], adjoining: list[Block]) -> bool:
    """A short line on its own, unless it is an entry of the adjoining list."""
    if len(blocks) > 1 or not isinstance(title := blocks[0], Paragraph) or not _is_short(title):
        return False
    kinds = {block.marker.kind for block in adjoining if isinstance(block, Paragraph) and block.marker}
    return not title.marker or title.marker.kind not in kinds


def _is_short(paragraph: Paragraph) -> bool:
    return count_words(paragraph.text) <= MAX_TITLE_WORDS and not ends_sentence(paragraph.text)


def _is_margin(left: list[Block], right: list[Block]) -> bool:
    """Titles, numbers or pictures that each stand beside their own text are read row by row."""
    if len(left) == 1 and _gutters(right):
        return False  # a page number or a tab, outside the page's columns
    texts = [block for block in left if not isinstance(block, Figure)]
    if not all(isinstance(block, Paragraph) and _is_short(block) for block in texts):
        return False
    if (
        sum(
            isinstance(block, Paragraph) and bool(block.marker) and count_words(block.text) > 1
            for block in texts
        )
        > 1
    ):
        return False
    return any(isinstance(block, Paragraph) and not _is_short(block) for block in right)


def _untangled(blocks: list[Block], depth: int) -> list[Block]:
    """No straight cut exists, as when text wraps around a figure: order the text, then add the figures."""
    figures = [block for block in blocks if isinstance(block, Figure)]
    texts: list[Block] = [block for block in blocks if not isinstance(block, Figure)]
    if not figures or not texts:
        return sorted(blocks, key=lambda block: (round(block.box[1] / MIN_GUTTER_POINTS), block.box[0]))
    ordered = in_reading_order(texts, depth + 1)
    for figure in figures:
        below = (
            i
            for i, b in enumerate(ordered)
            if centre_y(b.box) > figure.box[1] and gap_x(b.box, figure.box) < 0
        )
        ordered.insert(next(below, len(ordered)), figure)
    return ordered
