"""Finds tables that are only aligned text.

By position alone they look like page columns. The content stream tells them apart: it writes a table
row by row, and a page column by column.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise

from manualqa.layout.drafts import Row, Table
from manualqa.layout.geometry import centre_x, centre_y, distance, gap_x, gap_y, gutters, union
from manualqa.layout.markers import opening_marker
from manualqa.layout.segment.joining import level_with, printed_rows
from manualqa.layout.segment.tables.cells import cell_of, cell_text, look_of
from manualqa.layout.sentences import ends_sentence, has_letters, runs_on
from manualqa.layout.source.lines import Line
from manualqa.schemas.regions import Box
from manualqa.text.scripts import count_words

MAX_KEY_LINES = 5
MAX_KEY_WORDS = 12
LINE_GAP_EMS = 1.5
ROW_GAP_EMS = 2.6
MIN_GUTTER_EMS = 0.5
MAX_KEY_SIZE_RATIO = 1.2
MIN_ROWS = 3

_Row = list[list[Line]]


def find_unruled_tables(lines: list[Line], obstacles: list[Box]) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are in none. No table reaches across an obstacle."""
    tables, rest = _scan(
        lines, lambda rows: _is_table(rows, obstacles) and not _crosses_page_columns(rows, lines)
    )
    # Some writers do set each column as one frame of text; then only plain keys and values are trusted.
    printed = printed_rows(rest)
    if sum(len(row) == 2 and not row[0].is_prose for row in printed) <= MIN_ROWS:
        return tables, rest
    by_position = [line for row in printed for line in row]
    more, rest = _scan(by_position, lambda rows: _is_key_list(rows) and _is_table(rows, obstacles))
    return tables + more, rest


def _scan(lines: list[Line], accepts: Callable[[list[_Row]], bool]) -> tuple[list[Table], list[Line]]:
    if all(len(row) == 1 for row in printed_rows(lines)):
        return [], lines
    tables, rest, start = [], [], 0
    while start < len(lines):
        rows: list[_Row] = []
        end = start
        while (row := _row_at(lines, end)) and (not rows or _continues(rows, row)):
            rows.append(row)
            end += sum(map(len, row))
        if rows and accepts(rows):
            tables.append(_table(rows))
            start = end
        else:
            rest.append(lines[start])
            start += 1
    return tables, rest


def _row_at(lines: list[Line], start: int) -> _Row | None:
    if start >= len(lines) or lines[start].turns:
        return None
    cells = [[lines[start]]]
    right = lines[start].box[2]
    for index in range(start + 1, len(lines)):
        line, cell = lines[index], cells[-1]
        size = line.style.size
        before = cells[-2] if len(cells) > 1 else []
        if line.box[0] > right + MIN_GUTTER_EMS * size and level_with(cells[0][0], line):
            cells.append([line])
        elif (
            line.box[1] > cell[-1].box[1] - size / 2
            and gap_y(line.box, cell[-1].box) < LINE_GAP_EMS * size
            and line.box[0] < right + size
            and (all(line.box[0] > other.box[2] for other in before) if before else _wraps_key(cell, line))
        ):
            cell.append(line)
        else:
            break
        right = max(right, line.box[2])
    return cells if len(cells) > 1 else None


def _wraps_key(key: list[Line], line: Line) -> bool:
    return (
        len(key) < MAX_KEY_LINES and gap_x(key[0].box, line.box) < 0 and line.style.size == key[0].style.size
    )


def _box(row: _Row) -> Box:
    return union(line.box for cell in row for line in cell)


def _continues(rows: list[_Row], row: _Row) -> bool:
    last, size = rows[-1], row[0][0].style.size
    if not -size / 2 < _box(row)[1] - _box(last)[3] < ROW_GAP_EMS * size:
        return False
    if gap_x(last[0][0].box, row[0][0].box) > 0:
        return False
    boxes = [line.box for other in (*rows[-MIN_ROWS:], row) for cell in other for line in cell]
    return any(
        start < row[1][0].box[0] and start < last[1][0].box[0]
        for start, _ in gutters(boxes, MIN_GUTTER_EMS * size)
    )


def _is_table(rows: list[_Row], obstacles: list[Box]) -> bool:
    keys, values = [row[0][0] for row in rows], [row[1][0] for row in rows]
    bold_keys = all(key.style.weight > values[-1].style.weight and not key.is_prose for key in keys)
    if len(rows) < (MIN_ROWS - 1 if bold_keys else MIN_ROWS):
        return False
    sizes = ((key.style.size, value.style.size) for key, value in zip(keys, values, strict=True))
    if any(key > MAX_KEY_SIZE_RATIO * value for key, value in sizes):
        return False  # headings in the margin
    if _is_list(rows) or _mostly(count_words(cell_text(row[0])) > MAX_KEY_WORDS for row in rows):
        return False
    if _mostly(key.is_prose for key in keys) and any(runs_on(a.text, b.text) for a, b in pairwise(keys)):
        return False  # page columns, read line by line as OCR does
    box = union(map(_box, rows))
    return not any(distance(box, other) < 0 for other in obstacles)


def _crosses_page_columns(rows: list[_Row], lines: list[Line]) -> bool:
    """Whether running text goes on right above and below the supposed column of values."""
    box, value = union(map(_box, rows)), rows[0][1][0]
    size = value.style.size
    adjoining = [line.box for line in lines if line.is_prose and abs(line.box[0] - value.box[0]) < size]
    above = any(0 < box[1] - centre_y(other) < ROW_GAP_EMS * size for other in adjoining)
    return above and any(0 < centre_y(other) - box[3] < ROW_GAP_EMS * size for other in adjoining)


def _is_list(rows: list[_Row]) -> bool:
    """List markers in a column of their own, or one list set in several columns."""
    keys, values = [row[0][0].text for row in rows], [row[1][0].text for row in rows]
    if not _mostly(opening_marker(key + " ") for key in keys):
        return False
    return _mostly(map(opening_marker, values)) or (
        max(map(len, rows)) == 2 and not any(map(has_letters, keys))
    )


def _is_key_list(rows: list[_Row]) -> bool:
    keys, values = ([cell_text(row[column]) for row in rows] for column in (0, 1))
    return (
        len(rows) > MIN_ROWS
        and all(len(row) == 2 and len(row[0]) == 1 and not row[0][0].is_prose for row in rows)
        and not any(opening_marker(key) or ends_sentence(key) for key in keys)
        and not any(runs_on(*pair) for column in (keys, values) for pair in pairwise(column))
    )


def _mostly(facts: Iterable[object]) -> bool:
    truths = list(map(bool, facts))
    return 2 * sum(truths) >= len(truths)


def _table(rows: list[_Row]) -> Table:
    box = union(map(_box, rows))
    widest = max(map(len, rows))
    full = [row for row in rows if len(row) == widest]
    starts = [min(row[column][0].box[0] for row in full) for column in range(1, widest)]
    built = []
    for row in rows:
        places = [sum(centre_x(cell[0].box) > start for start in starts) for cell in row]
        places = places if len(set(places)) == len(row) < widest else list(range(len(row)))
        cells = tuple(cell_of(cell, range(at, at + 1)) for cell, at in zip(row, places, strict=True))
        _, top, _, bottom = _box(row)
        built.append(Row((box[0], top, box[2], bottom), cells, look_of(row, None)))
    return Table(box, tuple(built), widest)
