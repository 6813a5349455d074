"""Short pieces of a line that MuPDF reports apart from it, such as an exponent that was written last."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from manualqa.layout.geometry import centre_x, gap_x
from manualqa.layout.source.lines import Line, Word
from manualqa.layout.source.typesetting.shifts import (
    DROP_EMS,
    MAX_CHARACTERS,
    MAX_GAP_EMS,
    RISE_EMS,
    TOUCHING_EMS,
    may_be_script,
    shift_beside,
)

MAX_INSERT_CHARACTERS = 2


def _apart(line: Line) -> list[Line]:
    """A numerator and a denominator that are written after their sentence come as one line."""
    if len(line.text) > MAX_CHARACTERS:
        return [line]
    top, bottom = line.words
    is_stacked = top.style == bottom.style and bottom.baseline - top.baseline > RISE_EMS[0] * top.style.size
    if is_stacked and bottom.spaced and (top.text + bottom.text).isdecimal():
        return [line.with_words([top]), line.with_words([bottom])]
    return [line]


def with_strays_attached(lines: list[Line]) -> list[Line]:
    """Raised text is a line of its own if it is written out of turn, or far from the baseline."""
    lines = [part for line in lines for part in (_apart(line) if len(line.words) == 2 else [line])]
    strays = [
        line
        for line in lines
        if line.turns == 0 and (len(line.text) <= MAX_INSERT_CHARACTERS or may_be_script(line.text))
    ]
    if not strays:
        return lines
    upright = sorted((line for line in lines if line.turns == 0), key=lambda line: line.baseline)
    baselines = [line.baseline for line in upright]
    # The words of each line that has changed. A line that was taken into another has none.
    changed: dict[Line, list[Word]] = {}
    for stray in sorted(strays, key=lambda line: line.box[0]):
        reach = 2 * stray.style.size
        level = upright[
            bisect_left(baselines, stray.baseline - reach) : bisect_right(baselines, stray.baseline + reach)
        ]
        near = [line for line in level if line is not stray and gap_x(line.box, stray.box) < reach]
        hosts = [line for line in near if _belongs(stray, changed.get(line, line.words))]
        if hosts and stray not in changed:
            host = min(hosts, key=lambda line: line.box[0])
            # The text after the raised part may be a line of its own too.
            rest = [line for line in near if line is not host and _goes_on(line, host, stray)]
            words = [word for line in (host, stray, *rest) for word in changed.get(line, line.words)]
            changed |= {line: [] for line in (stray, *rest)} | {host: _in_order(words, stray)}
    return [
        line.with_words(changed[line]) if line in changed else line
        for line in lines
        if changed.get(line, True)
    ]


def _belongs(stray: Line, words: list[Word]) -> bool:
    """Whether it is raised or lowered beside one of the words, or fills a gap between two."""
    first, x = stray.words[0], centre_x(stray.box)
    if any(word.box[0] < x < word.box[2] for word in words):
        return False
    if may_be_script(stray.text) and any(shift_beside(first, word) for word in words):
        return True
    return any(
        left.box[2] < x < right.box[0] and abs(left.baseline - first.baseline) < RISE_EMS[0] * left.style.size
        for left, right in pairwise(words)
    )


def _goes_on(line: Line, host: Line, stray: Line) -> bool:
    size = host.style.size
    is_level = abs(line.baseline - host.baseline) < DROP_EMS[0] * size
    return is_level and abs(line.box[0] - stray.box[2]) < MAX_GAP_EMS * size


def _in_order(words: list[Word], stray: Line) -> list[Word]:
    words = sorted(words, key=lambda word: centre_x(word.box))
    is_stray = [word in stray.words for word in words]
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        if is_stray[index - 1] != is_stray[index]:
            size = max(before.style.size, word.style.size)
            words[index] = word._replace(spaced=gap_x(before.box, word.box) > TOUCHING_EMS * size)
    return words
