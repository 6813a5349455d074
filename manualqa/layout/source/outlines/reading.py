"""Lines of a typed page whose letters were turned into shapes, as drawing programs do with some lines."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray

from manualqa.layout.drafts import REGULAR_WEIGHT, UNKNOWN_FONT, Style, colours_differ
from manualqa.layout.geometry import distance, grown, height, width
from manualqa.layout.markers import opening_alert
from manualqa.layout.source.cyrillic import LOOKALIKES, is_cyrillic, read_cyrillic
from manualqa.layout.source.lines import ASCENT_EMS, DESCENT_EMS, Line, Word
from manualqa.layout.source.marks import Mark
from manualqa.layout.source.outlines.runs import Run, runs_among_text
from manualqa.layout.source.visibility import MIN_INK_CONTRAST, Picture
from manualqa.schemas.regions import Box
from manualqa.text.scripts import UNSPACED, count_words

LINE_PIXELS = 32
MARGIN_POINTS = 1.0
MARGIN_PIXELS = 6
# Letters leave a gap between them at least this often, for each time that the height fits into the length.
MIN_BLOTS_PER_ASPECT = 0.8
MIN_BLOTS = 4
MAX_INKED_SHARE = 0.55
# Dashes, dots and hatching repeat one shape, so their blots are all equally tall.
MIN_HEIGHT_SPREAD = 0.15
MIN_SCORE = 0.9
MIN_READ_SHARE = 0.7
TALL_LETTER_EMS = 0.73
# The height of a Chinese character, and how far it reaches under the baseline.
SQUARE_LETTER_EMS = (0.92, 0.1)
# Under the baseline, a row of pixels has less than this share of the fullest row's ink.
BASELINE_INK_SHARE = 0.4
SAME_SIZE_SHARE = 0.12
BULLET_SHARE = 0.55
MAX_NAME_WORDS = 2

_CYRILLIC = re.compile("[А-я]")

# From its first column of pixels to the one after its last.
Columns = tuple[int, int]


class _Print(NamedTuple):
    ink: NDArray[np.uint8]  # 0 for paper
    box: Box
    scale: float


def read_outlined_text(
    display_list: pymupdf.DisplayList, lines: list[Line], marks: list[Mark]
) -> tuple[list[Line], list[Mark], bool]:
    """The lines with those that were shapes, the remaining marks, and whether OCR was used."""
    found: list[Line] = []
    used: set[Mark] = set()
    used_ocr = False
    for run in runs_among_text(lines, marks, tuple(display_list.rect)):
        printed = _print_of(display_list, run.box)
        if _looks_like_letters(printed.ink > 127):
            used_ocr = True
            if read := _read(printed, run, lines):
                found += read
                used.update(run.marks)
    if not found:
        return lines, marks, used_ocr
    lines = sorted(lines + found, key=lambda line: line.order)
    return lines, [mark for mark in marks if mark not in used], used_ocr


def _print_of(display_list: pymupdf.DisplayList, box: Box) -> _Print:
    shown, scale = grown(box, MARGIN_POINTS), LINE_PIXELS / height(box)
    pixels = Picture(display_list, shown, with_text=False, scale=scale).at(shown).astype(np.int16)
    contrast = np.abs(pixels - pixels[0, 0]).max(axis=2)
    margin = round(MARGIN_POINTS * scale)
    ink = contrast[margin:-margin, margin:-margin] * (255 / max(contrast.max(), 2 * MIN_INK_CONTRAST))
    return _Print(ink.astype(np.uint8), box, scale)


def _blots(inked: NDArray[np.bool_], reach: int = 0) -> list[Columns]:
    """The stretches of columns that have ink, joined across gaps of up to `reach` pixels."""
    columns = np.flatnonzero(inked.any(axis=0))
    parts = np.split(columns, np.flatnonzero(np.diff(columns) > reach + 1) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if part.size]


def _looks_like_letters(inked: NDArray[np.bool_]) -> bool:
    rows, columns = inked.shape
    heights = [np.ptp(np.flatnonzero(inked[:, start:end].any(axis=1))) for start, end in _blots(inked)]
    if len(heights) < max(MIN_BLOTS, MIN_BLOTS_PER_ASPECT * columns / rows) or inked.mean() > MAX_INKED_SHARE:
        return False
    strokes = np.diff(inked, axis=0, prepend=False, append=False).sum(axis=0) // 2
    # Capitals are equally tall too, but a column of pixels often crosses several of their strokes.
    return bool(np.ptp(heights) > MIN_HEIGHT_SPREAD * rows or strokes.max() > 2)


def _read(printed: _Print, run: Run, typed: list[Line]) -> list[Line]:
    """One line for each part between wide gaps, such as a table's cells. Nothing if any part is unclear."""
    inked = printed.ink > 127
    in_cyrillic = bool(_CYRILLIC.search(run.neighbour.text))
    parts = _blots(inked, LINE_PIXELS)
    texts = [_text_of(printed.ink[:, start:end], in_cyrillic) for start, end in parts]
    if not all(texts) or _is_name(" ".join(texts)):
        return []
    size, baseline = _measure(printed, "".join(texts))
    style = _style(size, run, typed)
    top, bottom = baseline - ASCENT_EMS * style.size, baseline + DESCENT_EMS * style.size
    lines = []
    for (start, end), text in zip(parts, texts, strict=True):
        left = printed.box[0] + start / printed.scale
        words = [
            Word((left + first / printed.scale, top, left + last / printed.scale, bottom), word, style)
            for word, (first, last) in _placed_words(inked[:, start:end], text)
        ]
        lines.append(Line(words, run.neighbour.order))
    return lines


def _is_name(text: str) -> bool:
    """A word or two without small letters are a logo or a label in a drawing, and stay a picture."""
    return count_words(text) <= MAX_NAME_WORDS and text == text.upper() and not opening_alert(text)


def _text_of(ink: NDArray[np.uint8], in_cyrillic: bool) -> str:
    from manualqa.layout.source.ocr import recognise_line  # slow to import, and few pages need it

    inked = ink > 127
    dot = inked[inked.any(axis=1)]
    if max(dot.shape) < min(BULLET_SHARE * LINE_PIXELS, 1.5 * min(dot.shape)) and dot.mean() > 0.6:
        return "•"
    grey = 255 - np.pad(ink, MARGIN_PIXELS)
    text = read_cyrillic([grey])[0] if in_cyrillic else ""
    if not is_cyrillic(text):
        text, score = recognise_line(np.dstack([grey] * 3))
        is_lookalike = in_cyrillic and set(filter(str.isalpha, text)) <= LOOKALIKES and not text.isdecimal()
        text = text if score >= MIN_SCORE and not is_lookalike else ""
    # The model skips the letters that it lacks, and keeps its score. A Chinese character may be two blots.
    letters = len(text.replace(" ", "")) + len(UNSPACED.findall(text))
    return text.strip() if letters >= MIN_READ_SHARE * len(_blots(inked)) else ""


def _placed_words(inked: NDArray[np.bool_], text: str) -> list[tuple[str, Columns]]:
    """The widest gaps are the spaces."""
    words = text.split()
    gaps = [(before[1], after[0]) for before, after in pairwise(_blots(inked))]
    if len(gaps) < len(words) - 1:
        return [(text, (0, inked.shape[1]))]
    spaces = sorted(sorted(gaps, key=lambda gap: gap[0] - gap[1])[: len(words) - 1])
    starts, ends = [0, *(end for _, end in spaces)], [*(start for start, _ in spaces), inked.shape[1]]
    return list(zip(words, zip(starts, ends, strict=True), strict=True))


def _measure(printed: _Print, text: str) -> tuple[float, float]:
    """The size of the type, and its baseline."""
    if UNSPACED.search(text):
        size = height(printed.box) / SQUARE_LETTER_EMS[0]
        return size, printed.box[3] - SQUARE_LETTER_EMS[1] * size
    rows = printed.ink.sum(axis=1)
    rise = float(np.flatnonzero(rows >= BASELINE_INK_SHARE * rows.max())[-1] + 1) / printed.scale
    return rise / TALL_LETTER_EMS, printed.box[1] + rise


def _style(size: float, run: Run, typed: list[Line]) -> Style:
    """That of the nearest typed line of its size and colour, so that it joins its paragraph."""
    colour = run.marks[0].colour
    alike = [
        line
        for line in typed
        if abs(line.style.size - size) <= SAME_SIZE_SHARE * size
        and not colours_differ(line.style.colour, colour)
        and width(line.box) > height(line.box)
    ]
    nearest = min(alike, key=lambda line: distance(line.box, run.box), default=None)
    return nearest.style if nearest else Style(round(size, 1), REGULAR_WEIGHT, colour, UNKNOWN_FONT)
