"""The visible lines and marks of a page, in its reading frame."""

import re
from collections import Counter
from typing import NamedTuple

import pymupdf

from manualqa.layout.document.damage import checked_syntax
from manualqa.layout.document.forms import flattened_fields
from manualqa.layout.frames import Frame
from manualqa.layout.geometry import area, holds_centre
from manualqa.layout.pdf import display_list_of
from manualqa.layout.source.field_values import place_values
from manualqa.layout.source.glyphs.garbled import reread_garbled
from manualqa.layout.source.lines import Line, in_frame
from manualqa.layout.source.marks import Mark, Paint, read_painting
from manualqa.layout.source.outlines.reading import read_outlined_text
from manualqa.layout.source.pictured_text import Inset, read_pictured_text
from manualqa.layout.source.symbols import read_symbols
from manualqa.layout.source.text_layer import read_text_layer
from manualqa.layout.source.typesetting.reading import read_typesetting
from manualqa.layout.source.visibility import SCAN_IMAGE_SHARE, scan_layer, split_hidden

# A page number is no text layer; on a picture of a page, neither is a download site's stamp.
STRAY_CHARACTERS = 4
STAMP_CHARACTERS = 150
OUTLINED_TEXT_SHAPES = 400
MIN_GLYPHS = 8
GLYPHS_PER_CHARACTER = 4
UNDECODABLE_SHARE = 0.3
RIM_SHARE = 0.06

_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNDECODABLE = re.compile(r"[\ufffd\ue000-\uf8ff]")


class Content(NamedTuple):
    frame: Frame
    lines: list[Line]
    marks: list[Mark]
    used_ocr: bool
    display_list: pymupdf.DisplayList
    insets: list[Inset]


def read_content(page: pymupdf.Page) -> Content:
    with checked_syntax(page.number + 1):
        display_list = display_list_of(page)
    size = display_list.rect.width, display_list.rect.height
    painting = read_painting(display_list, page.number + 1)
    painted, transparent = read_text_layer(page, display_list, painting.marks)
    lines, hidden = split_hidden(display_list, painted, painting)
    lines, used_ocr = reread_garbled(display_list, lines)
    marks, unseen = painting.marks, transparent + hidden
    text = "".join([line.text for line in lines])
    undecodable = len(_UNDECODABLE.findall(text)) > max(MIN_GLYPHS, UNDECODABLE_SHARE * len(text))
    lines = [] if undecodable else read_symbols(lines)

    transcript = scan_layer(display_list, unseen, marks) if _characters(unseen) > _characters(lines) else []
    is_scan = bool(transcript)
    if transcript or undecodable or _may_lack_text(lines, marks, size):
        from manualqa.layout.source.scans import Ink, without_stray_letters  # OpenCV is slow to import

        ink = Ink(display_list)
        ink.erase([line.box for line in lines])
        has_own_layer = bool(transcript)
        if has_own_layer:
            transcript = ink.rejoined(transcript)
        else:
            glyphs = sorted(ink.glyph_sizes())
            if len(glyphs) >= MIN_GLYPHS + GLYPHS_PER_CHARACTER * _characters(lines):
                from manualqa.layout.source.ocr import recognise

                # It reads the stray text again, along with the rest.
                transcript = recognise(display_list, glyphs[len(glyphs) // 4])
                lines, is_scan, used_ocr = [] if transcript else lines, True, True
        if transcript:
            ink.erase([line.box for line in transcript])
            lines, marks = lines + transcript, ink.marks()
            marks = without_stray_letters(marks, transcript) if has_own_layer else marks
    insets: list[Inset] = []
    if not is_scan:
        lines, marks, read_outlines = read_outlined_text(display_list, lines, marks)
        lines, marks, insets, read_an_image = read_pictured_text(display_list, lines, marks)
        used_ocr = used_ocr or read_an_image or read_outlines

    frame = _reading_frame(lines, size)
    if frame.turns or frame.mirrored:
        lines = [in_frame(line, frame) for line in lines]
        marks = [mark._replace(box=frame.from_view(mark.box)) for mark in marks]
    insets = [inset._replace(box=frame.from_view(inset.box)) for inset in insets]
    if fields := flattened_fields(page):
        fields = [field._replace(box=frame.from_view(field.box)) for field in fields]
        lines, marks = place_values(lines, marks, fields)
    # Slanted text is a watermark, or lettering on a drawn object.
    lines = [line for line in lines if line.turns is not None]
    lines, marks = read_typesetting(lines, marks)
    return Content(frame, lines, marks, used_ocr, display_list, insets)


def _characters(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _may_lack_text(lines: list[Line], marks: list[Mark], size: tuple[float, float]) -> bool:
    characters = _characters(lines)
    if characters > STAMP_CHARACTERS:
        return False
    images = sum(area(mark.box) for mark in marks if mark.paint is Paint.IMAGE)
    shapes = sum(mark.paint is Paint.SHAPE for mark in marks)
    if characters <= STRAY_CHARACTERS:
        return bool(images or shapes)
    return images >= SCAN_IMAGE_SHARE * size[0] * size[1] or shapes >= OUTLINED_TEXT_SHAPES


def _reading_frame(lines: list[Line], size: tuple[float, float]) -> Frame:
    directions: Counter[int] = Counter({0: MIN_GLYPHS})
    for line in lines:
        directions[line.turns or 0] += len(line.text)
    text = "".join([line.text for line in lines])
    right_to_left = len(_RIGHT_TO_LEFT.findall(text))
    mirrored = bool(right_to_left) and 2 * right_to_left > sum(map(str.isalpha, text))
    turns = directions.most_common(1)[0][0]
    return Frame(size, 0 if turns and _has_upright_body(lines, size) else turns, mirrored)


def _has_upright_body(lines: list[Line], size: tuple[float, float]) -> bool:
    """A large turned table may outweigh the page's own title and text. Headers and footers do not count."""
    inner = (0, RIM_SHARE * size[1], size[0], (1 - RIM_SHARE) * size[1])
    upright = [line for line in lines if line.turns == 0 and holds_centre(inner, line.box)]
    largest_turned = max(line.style.size for line in lines if line.turns)
    has_title = any(line.style.size > largest_turned and len(line.text) >= MIN_GLYPHS for line in upright)
    return has_title or sum(line.is_prose for line in upright) > 1
