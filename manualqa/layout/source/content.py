"""The visible lines and marks of a page, in its reading frame."""

import re
from collections import Counter
from typing import NamedTuple

import pymupdf

from manualqa.layout.damage import checked_syntax
from manualqa.layout.frames import Frame
from manualqa.layout.geometry import area
from manualqa.layout.pdf import display_list_of
from manualqa.layout.source.glyphs.garbled import reread_garbled
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark, Paint, read_painting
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

_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNDECODABLE = re.compile(r"[\ufffd\ue000-\uf8ff]")


class Content(NamedTuple):
    frame: Frame
    lines: list[Line]
    marks: list[Mark]
    used_ocr: bool
    display_list: pymupdf.DisplayList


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
    if transcript or undecodable or _may_lack_text(lines, marks, size):
        from manualqa.layout.source.scans import Ink  # OpenCV is slow to import, and few pages need it

        ink = Ink(display_list)
        ink.erase([line.box for line in lines])
        if not transcript:
            glyphs = sorted(ink.glyph_sizes())
            if len(glyphs) >= MIN_GLYPHS + GLYPHS_PER_CHARACTER * _characters(lines):
                from manualqa.layout.source.ocr import recognise

                # It reads the stray text again, along with the rest.
                transcript = recognise(display_list, glyphs[len(glyphs) // 4])
                lines, used_ocr = [] if transcript else lines, True
        if transcript:
            ink.erase([line.box for line in transcript])
            lines, marks = lines + transcript, ink.marks()

    frame = _reading_frame(lines, size)
    if frame.turns or frame.mirrored:
        lines = [_in_frame(line, frame) for line in lines]
        marks = [mark._replace(box=frame.from_view(mark.box)) for mark in marks]
    # Slanted text is a watermark, or lettering on a drawn object.
    lines = [line for line in lines if line.turns is not None]
    lines, marks = read_typesetting(lines, marks)
    return Content(frame, lines, marks, used_ocr, display_list)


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
    return Frame(size, directions.most_common(1)[0][0], mirrored)


def _in_frame(line: Line, frame: Frame) -> Line:
    words = [word._replace(box=frame.from_view(word.box)) for word in line.words]
    return Line(words, line.order, None if line.turns is None else (line.turns - frame.turns) % 4)
