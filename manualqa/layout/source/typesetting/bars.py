"""Short drawn lines that are part of a number: the bar of a stacked fraction, and a minus sign."""

from bisect import bisect_left, bisect_right
from itertools import groupby

from manualqa.layout.drafts import colours_differ
from manualqa.layout.geometry import centre_x, centre_y, gap_x, height, touches, width
from manualqa.layout.source.lines import ASCENT_EMS, DESCENT_EMS, Line, Word
from manualqa.layout.source.marks import Mark, Paint
from manualqa.layout.source.typesetting.fractions import written_fraction
from manualqa.schemas.regions import Box

MAX_BAR_POINTS = 24.0
# A page with more short lines than this has them in its drawings.
MAX_BARS = 400
OVERHANG_EMS = 0.8
# From the bar to the baselines of the numerator and the denominator.
ABOVE_EMS = (0.0, 0.65)
BELOW_EMS = (0.65, 1.35)
WORD_SPACE_EMS = 0.6
MINUS_LENGTH_EMS = (0.25, 0.85)
MINUS_HEIGHT_EMS = (0.18, 0.48)
MINUS_GAP_EMS = 0.3
TOUCHING_EMS = 0.15


def read_bars(lines: list[Line], marks: list[Mark]) -> tuple[list[Line], list[Mark]]:
    bars = [
        mark
        for mark in marks
        if mark.paint is Paint.RULE and height(mark.box) < width(mark.box) < MAX_BAR_POINTS
    ]
    if not 0 < len(bars) <= MAX_BARS:
        return lines, marks
    numbers = [word for line in lines if line.turns == 0 for word in line.words if word.text[0].isdecimal()]
    numbers.sort(key=lambda word: word.baseline)
    baselines = [word.baseline for word in numbers]
    used = set()
    for bar in bars:
        x0, y, x1, _ = bar.box
        level = numbers[
            bisect_left(baselines, y - MAX_BAR_POINTS) : bisect_right(baselines, y + MAX_BAR_POINTS)
        ]
        near = [word for word in level if word.box[0] < x1 + MAX_BAR_POINTS / 2 and word.box[2] > x0]
        changed = near and (_with_fraction(bar.box, near, lines) or _with_minus(bar, near, lines, marks))
        if changed:
            lines = changed
            used.add(bar)
    return lines, [mark for mark in marks if mark not in used] if used else marks


def _with_fraction(bar: Box, near: list[Word], lines: list[Line]) -> list[Line] | None:
    def part(reach: tuple[float, float], direction: int) -> Word | None:
        for word in near:
            size = word.style.size
            if (
                word.text.isdecimal()
                and reach[0] < direction * (word.baseline - centre_y(bar)) / size < reach[1]
                and abs(centre_x(word.box) - centre_x(bar)) < size / 4
            ):
                return word
        return None

    top, bottom = part(ABOVE_EMS, -1), part(BELOW_EMS, 1)
    if not top or not bottom or int(top.text) >= int(bottom.text):
        return None
    if width(bar) > width(bottom.box) + OVERHANG_EMS * bottom.style.size:
        return None
    rest = [
        line.with_words(list(words)) if top in line.words or bottom in line.words else line
        for line in lines
        for is_part, words in groupby(line.words, (top, bottom).__contains__)
        if not is_part
    ]
    beside = [
        line
        for line in rest
        if line.turns == 0
        and 0 < line.baseline - centre_y(bar) < WORD_SPACE_EMS * line.style.size
        and gap_x(line.box, bar) < WORD_SPACE_EMS * line.style.size
    ]
    words = [word for line in beside for word in line.words]
    before = max((word for word in words if word.box[0] < bar[0]), key=lambda word: word.box[0], default=None)
    after_digit = before is not None and before.text[-1].isdecimal()
    style = beside[0].style if beside else top.style
    baseline = beside[0].baseline if beside else centre_y(bar) + style.size / 3
    box = bar[0], baseline - ASCENT_EMS * style.size, bar[2], baseline + DESCENT_EMS * style.size
    fraction = Word(box, written_fraction(top.text, bottom.text, after_digit), style, not after_digit)
    order = min(line.order for line in lines if line in beside or top in line.words or bottom in line.words)
    joined = Line(_inserted(fraction, words), order)
    return sorted([*(line for line in rest if line not in beside), joined], key=lambda line: line.order)


def _with_minus(bar: Mark, near: list[Word], lines: list[Line], marks: list[Mark]) -> list[Line] | None:
    box = bar.box
    for word in near:
        size = word.style.size
        if not (
            MINUS_LENGTH_EMS[0] < width(box) / size < MINUS_LENGTH_EMS[1]
            and MINUS_HEIGHT_EMS[0] < (word.baseline - centre_y(box)) / size < MINUS_HEIGHT_EMS[1]
            and -TOUCHING_EMS < (word.box[0] - box[2]) / size < MINUS_GAP_EMS
            and height(box) < TOUCHING_EMS * size
        ):
            continue
        # A tick of a chart's axis or a leader line touches something, or is one of a row of dashes.
        others = (mark for mark in marks if mark is not bar and mark.paint not in (Paint.FILL, Paint.IMAGE))
        if any(touches(mark.box, box, size / 3) and not _surrounds(mark.box, word.box) for mark in others):
            return None
        line = next((line for line in lines if word in line.words), None)
        if line is None or colours_differ(bar.colour, word.style.colour):
            return None
        index = line.words.index(word)
        spaced = index == 0 or box[0] - line.words[index - 1].box[2] > TOUCHING_EMS * size
        signed = word._replace(box=(box[0], *word.box[1:]), text="−" + word.text, spaced=spaced)
        changed = line.with_words([*line.words[:index], signed, *line.words[index + 1 :]])
        return [changed if other is line else other for other in lines]
    return None


def _surrounds(box: Box, word: Box) -> bool:
    return box[0] < word[0] and box[2] > word[2] and box[1] < centre_y(word) < box[3]


def _inserted(new: Word, words: list[Word]) -> list[Word]:
    words = sorted([*words, new], key=lambda word: centre_x(word.box))
    index = words.index(new) + 1
    if index < len(words):
        after = words[index]
        words[index] = after._replace(
            spaced=after.text[0].isalnum() or gap_x(new.box, after.box) > after.style.size / 4
        )
    return words
