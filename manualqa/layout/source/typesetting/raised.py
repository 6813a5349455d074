"""Raised and lowered text: exponents, indices, footnote marks and the parts of a built-up fraction."""

import re
from itertools import groupby

from manualqa.layout.geometry import union
from manualqa.layout.markers import CIRCLED, LOWERED, RAISED
from manualqa.layout.source.lines import Line, Word, text_of
from manualqa.layout.source.typesetting.fractions import FRACTION_PART, small_fraction, with_fractions
from manualqa.layout.source.typesetting.shifts import (
    DROP_EMS,
    TOUCHING_EMS,
    may_be_script,
    shift_beside,
)
from manualqa.layout.source.typesetting.strays import with_strays_attached

_RINGED = re.compile(rf"[{CIRCLED}]")


def read_raised(lines: list[Line]) -> list[Line]:
    read = []
    for line in with_strays_attached(lines):
        if line.turns == 0 and len(line.words) > 1 and not _is_level(line.words):
            words = _with_scripts(line.words)
            line = line if words == line.words else line.with_words(words)
        if not line.text.isascii() and FRACTION_PART.search(line.text):
            line = line.with_words(with_fractions(line.words))
        read.append(line)
    return read


def _is_level(words: list[Word]) -> bool:
    """Whether they share one size and one baseline."""
    return len({word.box[3] for word in words}) == 1


def _with_scripts(words: list[Word]) -> list[Word]:
    runs = [list(run) for _, run in groupby(words, lambda word: (round(word.baseline, 1), word.style.size))]
    main = max(runs, key=lambda run: (not may_be_script(text_of(run)), run[0].style.size, len(text_of(run))))[
        0
    ]
    written: list[Word] = []
    for index, run in enumerate(runs):
        before = written[-1] if written else None
        after = runs[index + 1][0] if index + 1 < len(runs) else None
        is_main = abs(run[0].baseline - main.baseline) < DROP_EMS[0] * main.style.size
        base, shift = None, 0
        if before and (fraction := small_fraction(run, before)):
            written.append(fraction)
            continue
        if not is_main and may_be_script(text_of(run)):
            for word, base in ((run[0], before), (run[-1], after)):
                if base and not _RINGED.match(base.text) and (shift := shift_beside(word, base)):
                    break
        if base and shift:
            written.append(_script_word(run, base, shift, follows=base is before))
        else:
            written += run
    return written


def _script_word(run: list[Word], base: Word, shift: int, follows: bool) -> Word:
    """It takes its base's type and height, so that it does not change the look of the line."""
    text = text_of(run)
    if shift < 0:
        text = text.translate(LOWERED)
    elif text == "TM":
        text = "™"
    elif text == "o" and follows and base.text[-1].isdigit():
        text = "°"
    elif sum(map(str.isalpha, text)) < 2:  # an ordinal's ending reads best as plain letters
        text = text.translate(RAISED)
    x0, _, x1, _ = union(word.box for word in run)
    touches = follows and x0 - base.box[2] < TOUCHING_EMS * base.style.size
    return Word((x0, base.box[1], x1, base.box[3]), text, base.style, run[0].spaced and not touches)
