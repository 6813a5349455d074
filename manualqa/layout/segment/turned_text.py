"""Tables and paragraphs that are set sideways on an upright page, read in a frame of their own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pymupdf

from manualqa.layout.drafts import Block, Row, Table
from manualqa.layout.frames import Frame
from manualqa.layout.geometry import contains, holds_centre
from manualqa.layout.segment.artwork import Drawing, sort_marks
from manualqa.layout.segment.drawn_signs import drawn_sign
from manualqa.layout.segment.icons import place_icons
from manualqa.layout.segment.joining import join_fragments, join_running_text
from manualqa.layout.segment.paragraphs import gather_paragraphs
from manualqa.layout.segment.tables.edges import find_edges
from manualqa.layout.segment.tables.ruled import find_ruled_tables
from manualqa.layout.segment.tables.unruled import find_unruled_tables
from manualqa.layout.source.lines import Line, body_size, in_frame
from manualqa.layout.source.marks import Mark

MIN_CELLS = 4
# Smaller type is the lettering of a diagram.
MIN_TYPE_POINTS = 5.8
MIN_PROSE_LINES = 2
MIN_PARAGRAPH_CHARACTERS = 60
TABLE_SLACK_POINTS = 3.0


class Parted(NamedTuple):
    turned: list[Block]
    # What is left for the upright page.
    lines: list[Line]
    marks: list[Mark]


def read_turned_text(
    display_list: pymupdf.DisplayList, page: Frame, lines: list[Line], marks: list[Mark]
) -> Parted:
    blocks: list[Block] = []
    for turns in sorted({line.turns for line in lines if line.turns}):
        own = [line for line in lines if line.turns == turns and line.style.size >= MIN_TYPE_POINTS]
        if len(own) < MIN_CELLS and sum(line.is_prose for line in own) < MIN_PROSE_LINES:
            continue
        others = [line for line in lines if line not in own]
        # Signs are judged by the pixels of the page as it is viewed, so both turns count.
        seen = Frame(page.viewed_size, (page.turns + (-turns if page.mirrored else turns)) % 4, page.mirrored)
        found = _blocks(own, others, marks, Frame(page.size, turns), partial(drawn_sign, display_list, seen))
        lines = others + [line for line in own if not any(holds_centre(b.box, line.box) for b in found)]
        tables = [block.box for block in found if isinstance(block, Table)]
        marks = [m for m in marks if not any(contains(box, m.box, TABLE_SLACK_POINTS) for box in tables)]
        blocks += found
    return Parted(blocks, sorted(lines, key=lambda line: line.order) if blocks else lines, marks)


def _blocks(
    own: list[Line],
    others: list[Line],
    marks: list[Mark],
    frame: Frame,
    sign_of: Callable[[Drawing], str | None],
) -> list[Block]:
    lines = [in_frame(line, frame) for line in own]
    marks = [mark._replace(box=frame.from_view(mark.box)) for mark in marks]
    artwork = sort_marks(marks, lines, frame.size)
    lines, drawings = place_icons(lines, artwork.drawings, sign_of)
    lines = join_fragments(lines)
    edges = find_edges(artwork.straight, lines)
    ruled, lines = find_ruled_tables(lines, edges, drawings)
    unruled, lines = find_unruled_tables(join_running_text(lines), [drawing.box for drawing in drawings])
    blocks: list[Block] = []
    for table in (*ruled, *unruled):
        box = frame.to_view(table.box)
        # Upright text inside it shows an upright table, of which only the headers are turned.
        has_upright_text = any(holds_centre(box, line.box) for line in others)
        if len(table.rows) > 1 and not has_upright_text:
            rows = tuple(_upright(row, frame) for row in table.rows)
            blocks.append(replace(table, box=box, rows=rows))
    for paragraph in gather_paragraphs(lines, edges.horizontal, [], body_size(lines)):
        box = frame.to_view(paragraph.box)
        # Short texts stay with the page, as the labels of its figures and tables.
        if paragraph.lines > 1 and len(paragraph.text) > MIN_PARAGRAPH_CHARACTERS:
            blocks.append(replace(paragraph, box=box, icons=tuple(map(frame.to_view, paragraph.icons))))
    return blocks


def _upright(row: Row, frame: Frame) -> Row:
    cells = tuple(cell._replace(icons=tuple(map(frame.to_view, cell.icons))) for cell in row.cells)
    return replace(row, box=frame.to_view(row.box), cells=cells)
