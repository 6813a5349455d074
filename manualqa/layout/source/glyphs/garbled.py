"""Reads by OCR the words that a wrong character map leaves unknown. The rest of the page stays as it is."""

from itertools import groupby, islice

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
    for _, run in groupby(line.words, lambda word: (word.style.font, word.style.size)):
        words += _recognised(display_list, list(run), line.turns or 0)
    return line.with_words(words)


def _recognised(display_list: pymupdf.DisplayList, words: list[Word], turns: int) -> list[Word]:
    """The known words are shown to OCR too, since it often misreads a sign that stands alone."""
    if not any(map(_is_garbled, words)):
        return words
    texts = _texts_of(display_list, words, turns)
    # OCR often loses spaces. Where it found a character for each glyph, the glyphs show where they are.
    if sum(map(len, texts)) == sum(len(word.text) for word in words):
        letters = iter("".join(texts))
        texts = ["".join(islice(letters, len(word.text))) for word in words]
    if len(texts) == len(words):
        pairs = zip(words, texts, strict=True)
        return [word._replace(text=text) if _is_garbled(word) else word for word, text in pairs]
    if not all(map(_is_garbled, words)):
        runs = (list(run) for _, run in groupby(words, _is_garbled))
        return [word for run in runs for word in _recognised(display_list, run, turns)]
    whole = union(word.box for word in words)
    return [words[0]._replace(box=whole, text=" ".join(texts))] if texts else words


def _is_garbled(word: Word) -> bool:
    return GARBLED in word.text


def _texts_of(display_list: pymupdf.DisplayList, words: list[Word], turns: int) -> list[str]:
    """The words that OCR reads there, or none if it is unsure."""
    from manualqa.layout.source.ocr import recognise_line  # slow to import, and few pages need it

    size = words[0].style.size
    x0, y0, x1, y1 = union(word.box for word in words)
    margin = MARGIN_EMS * size
    box = (x0, y0 - margin, x1, y1 + margin) if turns % 2 else (x0 - margin, y0, x1 + margin, y1)
    pixels = Picture(display_list, box, with_text=True, scale=PIXELS_PER_EM / size).at(box)
    text, score = recognise_line(np.rot90(pixels, turns)) if pixels.size else ("", 0.0)
    texts = text.split()
    # The model skips the letters of a script that it lacks, and keeps its score.
    glyphs = sum(len(word.text) for word in words)
    return texts if score >= MIN_SCORE and sum(map(len, texts)) >= MIN_READ_SHARE * glyphs else []
