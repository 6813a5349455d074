"""Where the rows and columns of a ruled table part."""

from bisect import bisect
from dataclasses import replace
from itertools import groupby, pairwise

from manualqa.layout.drafts import ICON, Table
from manualqa.layout.geometry import centre_x, centre_y, gutters, merge_intervals
from manualqa.layout.segment.joining import is_bare_marker, printed_rows
from manualqa.layout.segment.tables.edges import Edge, Edges
from manualqa.layout.segment.tables.spanning_cells import SNAP_POINTS, Divider, grid_rows, index_between
from manualqa.layout.sentences import has_letters, runs_on
from manualqa.layout.source.lines import Line
from manualqa.schemas.regions import Box

MIN_GAP_POINTS = 3.0
# A blank strip parts two columns if it does so in this share of the rows, and few rows cross it.
GUTTER_ROW_SHARE = 0.4
CROSSING_ROW_SHARE = 0.2
MIN_FILLED_SHARE = 0.3
MIN_UNRULED_ROWS = 3
MAX_CELLS = 5000


def read_grid(box: Box, lines: list[Line], edges: Edges) -> Table | None:
    left, top, right, bottom = box
    rules = [
        e
        for e in edges.horizontal
        if top + SNAP_POINTS < e.at < bottom - SNAP_POINTS and e.start < right and e.end > left
    ]
    walls = _walls(box, [top, bottom, *(rule.at for rule in rules)], edges.vertical)
    lines = [part for line in lines for part in _split_at(line, walls)]
    full = [rule.at for rule in rules if rule.start < left + SNAP_POINTS and rule.end > right - SNAP_POINTS]
    dividers = _dividers(walls, _between([top, *full, bottom], lines))
    if not dividers:
        return None
    xs = [left, *(divider.x for divider in dividers), right]
    rules = [rule for rule in rules if _spans_columns(rule, xs, lines)]
    ys = [top, *_distinct([rule.at for rule in rules]), bottom]
    breaks = [y for band in _between(ys, lines) for y in _unruled_breaks(band, xs)]
    rules += [Edge(y, left, right) for y in breaks]
    ys = [top, *_distinct([rule.at for rule in rules]), bottom]
    if len(xs) * len(ys) > MAX_CELLS:
        return None
    rows = grid_rows(xs, ys, rules, dividers, lines, edges.fills)
    rows = [replace(row, ruled_off=False) if row.box[1] in breaks else row for row in rows]
    written = [[cell for cell in row.cells if cell.text != ICON] for row in rows]
    paired = sum(len(row.cells) > 1 and bool(cells) for row, cells in zip(rows, written, strict=True))
    # Text beside pictures is a table only if every row is like that, as in a key to icons.
    enough = paired == len(rows) > 2 or any(len(cells) > 1 for cells in written)
    filled = sum(len(cell.columns) for row in rows for cell in row.cells)
    if not enough or filled < MIN_FILLED_SHARE * (len(xs) - 1) * (len(ys) - 1):
        return None
    if sum(has_letters(cell.text) for cells in written for cell in cells) < 2:
        return None
    return Table(box, tuple(rows), len(xs) - 1)


def _distinct(values: list[float]) -> list[float]:
    return [(start + end) / 2 for start, end in merge_intervals([(v, v) for v in values], SNAP_POINTS)]


def _between(levels: list[float], lines: list[Line]) -> list[list[Line]]:
    bands: list[list[Line]] = [[] for _ in levels[1:]]
    for line in lines:
        bands[index_between(levels, centre_y(line.box))].append(line)
    return [band for band in bands if band]


def _walls(box: Box, levels: list[float], vertical: list[Edge]) -> list[Edge]:
    """The vertical edges that run from rule to rule, unlike those of a picture in a cell."""
    return [
        edge
        for edge in vertical
        if box[0] + 2 * SNAP_POINTS < edge.at < box[2] - 2 * SNAP_POINTS
        and sum(edge.start - SNAP_POINTS < level < edge.end + SNAP_POINTS for level in set(levels)) > 1
        and edge.end - edge.start > 2 * SNAP_POINTS
    ]


def _split_at(line: Line, walls: list[Edge]) -> list[Line]:
    cuts = [w.at for w in walls if line.box[0] < w.at < line.box[2] and w.covers(centre_y(line.box))]
    if not cuts:
        return [line]
    return [
        line.with_words(list(words))
        for _, words in groupby(line.words, lambda w: bisect(cuts, centre_x(w.box)))
    ]


def _dividers(walls: list[Edge], bands: list[list[Line]]) -> list[Divider]:
    ruled = _distinct([wall.at for wall in walls])
    dividers = [Divider(x, [wall for wall in walls if abs(wall.at - x) <= SNAP_POINTS]) for x in ruled]
    rows = [[line.box for line in band if not _is_list_marker(line)] for band in bands]
    gaps = [gutters(row, MIN_GAP_POINTS) for row in rows]
    # Each column begins where some row's gap ends, so only those places need a vote.
    votes = []
    for x in {round(end - 1, 1) for row in gaps for _, end in row}:
        parted = [(start, end) for row in gaps for start, end in row if start < x < end]
        crossed = sum(any(box[0] < x < box[2] for box in row) for row in rows)
        if len(parted) >= max(min(2, len(rows)), GUTTER_ROW_SHARE * len(rows)) and crossed <= max(
            len(rows) > MIN_UNRULED_ROWS, CROSSING_ROW_SHARE * len(rows)
        ):
            votes.append((crossed, -len(parted), -x, parted))
    for _, _, negated, parted in sorted(votes):
        taken = sum(any(start <= divider.x <= end for divider in dividers) for start, end in parted)
        if 2 * taken < len(parted) and (len(rows) > 1 or not walls):
            dividers.append(Divider(-negated, []))
    return sorted(dividers)


def _is_list_marker(line: Line) -> bool:
    return line.text.endswith((".", ")")) and is_bare_marker(line.text)


def _spans_columns(rule: Edge, xs: list[float], lines: list[Line]) -> bool:
    """Whether the rule is as wide as all the text of some column, unlike a stroke of a picture."""
    for left, right in pairwise(xs):
        if min(rule.end, right) - max(rule.start, left) > 0.8 * (right - left):
            return not any(
                line.box[1] + 2 < rule.at < line.baseline and rule.covers(centre_x(line.box))
                for line in lines
            )
    return False


def _unruled_breaks(band: list[Line], xs: list[float]) -> list[float]:
    """Rows with no rule between them: each starts afresh, in the first column and in another."""
    rows = printed_rows(band)
    keyed = [row for row in rows if centre_x(row[0].box) < xs[1]]
    if len(keyed) < 2 or any(row[0].text[0].islower() or row[0].text[0] == "(" for row in keyed):
        return []
    paired = [row for row in keyed if centre_x(row[-1].box) > xs[1]]
    values = [row[1].text for row in paired]
    needed = 2 if all(value[0].isdigit() for value in values) else MIN_UNRULED_ROWS
    if len(paired) < max(needed, len(keyed) - 1) or any(runs_on(*pair) for pair in pairwise(values)):
        return []
    return [row[0].box[1] for row in keyed[1:]]
