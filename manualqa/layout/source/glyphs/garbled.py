"""Reads by OCR the words of a font whose character map is wrong. The rest of the page stays as it is."""

from itertools import groupby

import numpy as np
import pymupdf

from manualqa.layout.geometry import union
from manualqa.layout.source.glyphs.corrections import GARBLED
from manualqa.layout.source.lines import Line, Word
from manualqa.layout.source.visibility import Picture

PIXELS_PER_EM = 40
MARGIN_EMS = 0.12
MIN_SCORE = 0.7
MIN_READ_SHARE = 0.8


def reread_garbled(display_list: pymupdf.DisplayList, lines: list[Line]) -> tuple[list[Line], bool]:
    """The lines, and whether any needed OCR. What OCR cannot read stays marked as garbled."""
    garbled = {line for line in lines if GARBLED in line.text and line.turns is not None}
    return [_reread(display_list, line) if line in garbled else line for line in lines], bool(garbled)


def _reread(display_list: pymupdf.DisplayList, line: Line) -> Line:
    words: list[Word] = []
    # Raised text is read apart from its base, so that it keeps its size and place.
    for (is_garbled, _), group in groupby(line.words, lambda word: (GARBLED in word.text, word.style.size)):
        run = list(group)
        words += _recognised(display_list, run, line.turns or 0) if is_garbled else run
    return line.with_words(words)


def _recognised(display_list: pymupdf.DisplayList, words: list[Word], turns: int) -> list[Word]:
    from manualqa.layout.source.ocr import recognise_line  # slow to import, and few pages need it

    size = words[0].style.size
    x0, y0, x1, y1 = whole = union(word.box for word in words)
    margin = MARGIN_EMS * size
    box = (x0, y0 - margin, x1, y1 + margin) if turns % 2 else (x0 - margin, y0, x1 + margin, y1)
    pixels = Picture(display_list, box, with_text=True, scale=PIXELS_PER_EM / size).at(box)
    text, score = recognise_line(np.rot90(pixels, turns)) if pixels.size else ("", 0.0)
    texts = text.split()
    # The model skips the letters of a script that it lacks, and keeps its score.
    glyphs = sum(len(word.text) for word in words)
    if score < MIN_SCORE or sum(map(len, texts)) < MIN_READ_SHARE * glyphs:
        return words
    # OCR often loses spaces. Where it found a character for each glyph, the glyphs show where they are.
    letters = iter("".join(texts))
    if sum(map(len, texts)) == glyphs:
        return [word._replace(text="".join(next(letters) for _ in word.text)) for word in words]
    if len(texts) == len(words):
        return [word._replace(text=text) for word, text in zip(words, texts, strict=True)]
    return [words[0]._replace(box=whole, text=" ".join(texts))]
