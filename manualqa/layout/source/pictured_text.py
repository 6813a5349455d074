"""Text that a typed page holds only as an image: a scanned body, a table or a label."""

import re
from collections import Counter
from typing import NamedTuple

import pymupdf

from manualqa.layout.geometry import (
    area,
    centre_y,
    cluster,
    contains,
    distance,
    grown,
    height,
    holds_centre,
    merge_intervals,
    touches,
    union,
    width,
)
from manualqa.layout.markers import FIGURE_CAPTION, opening_alert
from manualqa.layout.source.lines import Line, body_size
from manualqa.layout.source.marks import Mark, Paint
from manualqa.layout.source.scraps import screen_labels
from manualqa.schemas.regions import Box
from manualqa.text.languages import cue_in_any_language

# Long side, then short side. A smaller image is an icon or a logo.
MIN_IMAGE_POINTS = (72.0, 10.0)
# Some producers cut an image into strips, which touch.
SEAM_POINTS = 0.6
# An image wholly in this share of the page's top or foot is a letterhead.
RIM_SHARE = 0.09
BODY_SHARE = 0.35
# Typed characters on an image: a header and footer on a scan, or a stray mark on a smaller image.
MAX_TYPED_ON_BODY = 400
MAX_TYPED_ON_INSET = 3
CAPTION_POINTS = 30.0
FRAME_POINTS = 4.0
# Of the characters in a document, this many are in sentences or next to quantities.
TELLING_SHARE = 0.5
MIN_TABLE_ROWS = 3
REGULAR_ROW_SHARE = 0.75
FULL_RULE_SHARE = 0.7
SIGN_POINTS = (4.0, 20.0)
# Stricter than for a scan: the picture is shown as well, so a gap does less harm than a wrong value.
MIN_SCORE = 0.85

_QUANTITY = re.compile(r"\d ?(?:[^\W\d]|[°%])|[^\W\d]\.? ?[:：] ?\S*\d")
_VALUE = re.compile(r"\W{0,2}\d|[A-Z]{1,2}-?\d")
_NAMES_TEXT = re.compile(cue_in_any_language("layout.pictured_text"), re.IGNORECASE)


class Inset(NamedTuple):
    """An image that was read, and is still shown as a figure."""

    box: Box
    # The words of a screenshot or a diagram, which are not running text.
    labels: tuple[str, ...] = ()


class PicturedText(NamedTuple):
    # The page's lines and marks, with those read from the images in place of the images.
    lines: list[Line]
    marks: list[Mark]
    insets: list[Inset]
    used_ocr: bool


def read_pictured_text(
    display_list: pymupdf.DisplayList, lines: list[Line], marks: list[Mark]
) -> PicturedText:
    page: Box = tuple(display_list.rect)
    insets, used_ocr = [], False
    for box in _candidates(lines, marks, page):
        from manualqa.layout.source.print_likeness import print_in  # OpenCV is slow to import

        is_body = area(box) >= BODY_SHARE * area(page)
        typed = [line.box for line in lines if distance(line.box, box) < 0]
        if (glyph_points := print_in(display_list, box, typed, is_body)) is None:
            continue
        used_ocr = True
        read, drawn = _read_image(display_list, box, glyph_points, typed)
        if not _is_document(read, drawn, box, is_body):
            insets.append(Inset(box, screen_labels(line.text for line in read)))
            continue
        if not is_body:
            insets.append(Inset(union([box, *(line.box for line in read)])))
            drawn = [mark for mark in drawn if mark.paint is Paint.RULE or _is_sign(mark.box, read)]
            if any(box[3] < line.box[1] < (1 - RIM_SHARE) * page[3] for line in lines):
                read = [_no_larger(line, body_size(lines)) for line in read]
        first = max((line.order for line in lines), default=0) + 1
        lines = lines + [Line(line.words, first + line.order, line.turns) for line in read]
        marks = [mark for mark in marks if not contains(box, mark.box, SEAM_POINTS)] + drawn
    return PicturedText(lines, marks, insets, used_ocr)


def _read_image(
    display_list: pymupdf.DisplayList, box: Box, glyph_points: float, typed: list[Box]
) -> tuple[list[Line], list[Mark]]:
    from manualqa.layout.source.ocr import recognise
    from manualqa.layout.source.scans import Ink

    read = [
        line
        for line in recognise(display_list, glyph_points, box, MIN_SCORE)
        if not any(holds_centre(other, line.box) or holds_centre(line.box, other) for other in typed)
    ]
    ink = Ink(display_list, box)
    ink.erase(typed + [line.box for line in read])
    return read, ink.marks()


def _is_document(lines: list[Line], marks: list[Mark], box: Box, is_body: bool) -> bool:
    """Whether it holds sentences, ratings or a table, unlike the scattered words of a screen or a diagram."""
    if not lines:
        return False
    rows = merge_intervals((centre_y(line.box) - 2, centre_y(line.box) + 2) for line in lines)
    cells = [sum(top <= centre_y(line.box) <= bottom for line in lines) for top, bottom in rows]
    rules = sum(mark.paint is Paint.RULE and width(mark.box) > FULL_RULE_SHARE * width(box) for mark in marks)
    if rules >= max(MIN_TABLE_ROWS, len(rows) / 2) and sum(count > 1 for count in cells) > 1:
        return True
    signs = sum(mark.paint is Paint.SHAPE and _is_sign(mark.box, lines) for mark in marks)
    if signs > len(lines) and not is_body:
        return False
    telling = (
        line for line in lines if line.is_prose or _QUANTITY.search(line.text) or opening_alert(line.text)
    )
    if sum(len(line.text) for line in telling) >= TELLING_SHARE * sum(len(line.text) for line in lines):
        return True
    columns, alike = Counter(cells).most_common(1)[0]
    # A menu has rows and columns too, but few values.
    values = sum(bool(_VALUE.match(line.text)) for line in lines)
    return (
        columns > 1
        and 2 * values >= len(rows)
        and alike >= max(MIN_TABLE_ROWS, REGULAR_ROW_SHARE * len(rows))
    )


def _is_sign(box: Box, lines: list[Line]) -> bool:
    """A tick or an icon in a cell of its own, rather than a scrap of a letter or of a frame."""
    is_sized = (
        SIGN_POINTS[0] <= min(width(box), height(box)) <= max(width(box), height(box)) <= SIGN_POINTS[1]
    )
    return is_sized and all(distance(box, line.box) > line.style.size / 2 for line in lines)


def _no_larger(line: Line, size: float) -> Line:
    """A label's large letters must not become a heading of the typed text under it."""
    return line.with_words(
        [word._replace(style=word.style._replace(size=min(word.style.size, size))) for word in line.words]
    )


def _candidates(lines: list[Line], marks: list[Mark], page: Box) -> list[Box]:
    """The images that are worth decoding, which takes about as long as reading a page."""
    images = [mark.box for mark in marks if mark.paint is Paint.IMAGE]
    found = []
    for box, _ in cluster(images, SEAM_POINTS):
        short, long = sorted((width(box), height(box)))
        in_rim = box[3] < RIM_SHARE * page[3] or box[1] > (1 - RIM_SHARE) * page[3]
        if long < MIN_IMAGE_POINTS[0] or short < MIN_IMAGE_POINTS[1] or in_rim:
            continue
        typed = sum(len(line.text) for line in lines if holds_centre(box, line.box))
        is_body = area(box) >= BODY_SHARE * area(page)
        limit = MAX_TYPED_ON_BODY if is_body else MAX_TYPED_ON_INSET
        if (
            typed <= limit
            and not _is_captioned_figure(box, lines)
            and (is_body or not _is_drawn_on(box, marks))
        ):
            found.append(box)
    return found


def _is_drawn_on(box: Box, marks: list[Mark]) -> bool:
    """Leader lines and arrows point at the parts of a picture. A frame or a background does not count."""
    inner = grown(box, -FRAME_POINTS)
    pointers = (mark.box for mark in marks if mark.paint in (Paint.RULE, Paint.STROKE, Paint.SHAPE))
    return any(touches(inner, pointer) and not contains(pointer, inner) for pointer in pointers)


def _is_captioned_figure(box: Box, lines: list[Line]) -> bool:
    """A numbered figure is a picture, unless its caption calls it a table or a label."""
    near = (line.text for line in lines if distance(line.box, box) < CAPTION_POINTS)
    captions = [text for text in near if FIGURE_CAPTION.match(text)]
    return bool(captions) and not any(map(_NAMES_TEXT.search, captions))
