"""One page, read without reference to any other."""

from dataclasses import replace
from functools import partial

import pymupdf

from manualqa.infra.collector import collector_paused
from manualqa.layout.drafts import Figure, PageDraft
from manualqa.layout.geometry import holds_centre
from manualqa.layout.pdf import opened_page
from manualqa.layout.segment.artwork import sort_marks
from manualqa.layout.segment.callouts import attach_callouts
from manualqa.layout.segment.drawn_signs import drawn_sign
from manualqa.layout.segment.figures import find_pictures
from manualqa.layout.segment.icons import place_icons
from manualqa.layout.segment.joining import join_fragments, join_running_text
from manualqa.layout.segment.paragraphs import gather_paragraphs
from manualqa.layout.segment.plates import split_plates
from manualqa.layout.segment.reading_order import in_reading_order
from manualqa.layout.segment.step_numbers import attach_step_numbers
from manualqa.layout.segment.tables.edges import find_edges
from manualqa.layout.segment.tables.ruled import find_ruled_tables
from manualqa.layout.segment.tables.unruled import find_unruled_tables
from manualqa.layout.segment.turned_text import read_turned_text
from manualqa.layout.source.content import read_content
from manualqa.layout.source.lines import body_size
from manualqa.layout.source.pictured_text import Inset

__all__ = ["PageDraft", "read_page"]


@collector_paused()
def read_page(document: pymupdf.Document, number: int) -> PageDraft:
    with opened_page(document, number) as page:
        frame, lines, marks, used_ocr, display_list, insets = read_content(page)
    turned, lines, marks = read_turned_text(display_list, frame, lines, marks)
    size = body_size(lines)

    artwork = sort_marks(marks, lines, frame.size)
    lines, drawings = place_icons(lines, artwork.drawings, partial(drawn_sign, display_list, frame))
    lines = join_fragments(lines)
    edges = find_edges(artwork.straight, lines)

    ruled, lines = find_ruled_tables(lines, edges, drawings)
    lines = join_running_text(lines)
    pictures = find_pictures(artwork, drawings, lines, [table.box for table in ruled])
    pictures = split_plates(pictures, lines)
    unruled, lines = find_unruled_tables(lines, [picture.box for picture in pictures])

    paragraphs = gather_paragraphs(lines, edges.horizontal, [panel.box for panel in artwork.panels], size)
    paragraphs = attach_step_numbers(paragraphs, [picture.box for picture in pictures])
    figures, paragraphs = attach_callouts(pictures, paragraphs, size, frame.size[1])
    figures = _with_insets(figures, insets)
    return PageDraft(
        number, frame, tuple(in_reading_order([*paragraphs, *ruled, *unruled, *figures, *turned])), used_ocr
    )


def _with_insets(figures: list[Figure], insets: list[Inset]) -> list[Figure]:
    """The picture of a table or a label is shown beside its text, since OCR may misread it."""
    figures = list(figures)
    for inset in insets:
        at = next((at for at, figure in enumerate(figures) if holds_centre(figure.box, inset.box)), None)
        if at is None:
            figures.append(Figure(inset.box, inset.labels, is_photo=False, has_leader_lines=False))
        else:
            figures[at] = replace(figures[at], callouts=figures[at].callouts + inset.labels)
    return figures
