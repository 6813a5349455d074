"""Small drawings that are part of a line of text: buttons, bullets, and the rings around numbers."""

from collections.abc import Callable
from itertools import pairwise

from manualqa.layout.drafts import ICON
from manualqa.layout.geometry import centre_x, centre_y, gap_x, gap_y, height, holds_centre, width
from manualqa.layout.markers import CELL_SIGNS, COMPARISONS, CROSS, TICK, circled, opening_marker
from manualqa.layout.segment.artwork import Drawing
from manualqa.layout.segment.joining import level_with
from manualqa.layout.source.glyphs.signs import CROSSED_BOX, RING
from manualqa.layout.source.lines import ASCENT_EMS, DESCENT_EMS, Line, Word
from manualqa.layout.source.marks import Paint
from manualqa.schemas.regions import Box

MAX_HEIGHT_EMS = 2.7
MAX_WIDTH_EMS = 6.0
MAX_ICON_POINTS = (90.0, 40.0)
MIN_ICON_POINTS = 1.5
REACH_EMS = 1.3
BULLET_EMS = 0.55
BULLET_REACH_EMS = 2.2
MIN_CELL_SIGN_EMS = 0.25
ALIGNED_POINTS = 1.5
SURE_BULLET_EMS = 0.45
MAX_SIGN_EMS = 1.7
DEGREE_RISE_EMS = 0.2
CLOSE_EMS = 0.2
WORD_SPACE_EMS = 0.5

_SET_CLOSE = ("°", "+", "±", *COMPARISONS)


def place_icons(
    lines: list[Line], drawings: list[Drawing], sign_of: Callable[[Drawing], str | None]
) -> tuple[list[Line], list[Drawing]]:
    """The lines with their icons and drawn signs in place, and the drawings that are neither."""
    lines, others = list(lines), []
    cells: list[tuple[Line, Drawing]] = []
    for drawing in sorted(drawings, key=lambda drawing: -drawing.box[0]):
        box = drawing.box
        small = width(box) <= MAX_ICON_POINTS[0] and height(box) <= MAX_ICON_POINTS[1]
        level = _level_lines(box, lines) if small and min(width(box), height(box)) >= MIN_ICON_POINTS else []
        if not level:
            others.append(drawing)
        elif not _place(drawing, level, lines, sign_of):
            key = _row_key(box, level, lines)
            if key and (sign := sign_of(drawing)) and sign not in COMPARISONS:
                cells.append((key.with_words([icon_word(box, key, sign)]), drawing))
            else:
                others.append(drawing)
    lines = _with_signs_in_their_rows(lines)
    for cell, drawing in reversed(cells):
        # A lone dot or square is more likely a detail of a picture.
        if cell.text in (TICK, CROSS) or any(_in_line(drawing, other) for _, other in cells):
            lines.append(cell)
        else:
            others.append(drawing)
    return sorted(lines, key=lambda line: line.order), others


def _in_line(a: Drawing, b: Drawing) -> bool:
    offset = min(abs(centre_x(a.box) - centre_x(b.box)), abs(centre_y(a.box) - centre_y(b.box)))
    return a is not b and offset < ALIGNED_POINTS and abs(height(a.box) - height(b.box)) < height(a.box) / 2


def _with_signs_in_their_rows(lines: list[Line]) -> list[Line]:
    """Signs are often written after the rest of their table, whose rows are found by the order of writing."""
    signs = sorted((line for line in lines if line.text in CELL_SIGNS), key=lambda line: line.box[0])
    texts = [line for line in lines if line.text not in CELL_SIGNS] if signs else lines
    for sign in signs:
        level = [line for line in texts if level_with(line, sign)]
        is_bullet = any(0 < line.box[0] - sign.box[2] < BULLET_REACH_EMS * line.style.size for line in level)
        key = None if is_bullet else _row_key(sign.box, level, texts)
        sign.order = key.order if key else sign.order
    return texts + signs


def _row_key(box: Box, level: list[Line], lines: list[Line]) -> Line | None:
    """The text before a drawing that stands like a table's cell: in that text's row, under a header."""
    key = max((line for line in level if line.box[2] < box[0]), key=lambda line: line.box[2], default=None)
    if key is None or height(box) < MIN_CELL_SIGN_EMS * key.style.size:
        return None
    headers = (line for line in lines if line.box[3] < box[1] and line.box[0] > key.box[2])
    return key if any(gap_x(line.box, box) < REACH_EMS * line.style.size for line in headers) else None


def icon_word(box: Box, beside: Line, text: str = ICON) -> Word:
    """It takes the height of the type, so that a tall icon does not disturb the paragraph's leading."""
    size, baseline = beside.style.size, beside.baseline
    type_box = box[0], baseline - ASCENT_EMS * size, box[2], baseline + DESCENT_EMS * size
    return Word(type_box, text, beside.style, drawn=box)


def _level_lines(box: Box, lines: list[Line]) -> list[Line]:
    return [
        line
        for line in lines
        if line.box[1] < box[3]
        and line.box[3] > box[1]
        and -gap_y(box, line.box) > 0.5 * min(height(box), height(line.box))
        and height(box) <= MAX_HEIGHT_EMS * line.style.size
        and width(box) <= MAX_WIDTH_EMS * line.style.size
        and not line.turns
    ]


def _place(
    drawing: Drawing, level: list[Line], lines: list[Line], sign_of: Callable[[Drawing], str | None]
) -> bool:
    box = drawing.box
    for line in level:
        if enclosed := [word for word in line.words if holds_centre(box, word.box)]:
            return _enclose(box, line, enclosed, lines)
    is_dot = [line for line in level if max(width(box), height(box)) < BULLET_EMS * line.style.size]
    reach = BULLET_REACH_EMS if is_dot else REACH_EMS
    near = [line for line in level if gap_x(box, line.box) < reach * line.style.size]
    if not near:
        return False
    before = [line for line in near if line.box[0] < centre_x(box)]
    # An icon in a sentence belongs to the line through its middle; one in the margin, to the top line.
    host = min(near, key=lambda line: line.box[1])
    if before:
        host = max(before, key=lambda line: (line.box[1] < centre_y(box) < line.box[3], line.box[0]))
    sign = _in_sentence(sign_of(drawing), box, host) if _may_be_sign(drawing, host, not before) else None
    if not sign and host in is_dot and before and len(near) == 1 and box[0] > host.box[2]:
        return False
    if not sign and not before and opening_marker(host.text):
        return True  # the sign of a note, in the margin of its first bullet
    # An unknown sign against a number may change its meaning, so it must not pass for a bullet.
    is_bullet = host in is_dot and not before and not _leads_number(box, host, CLOSE_EMS)
    text = sign or ("•" if is_bullet else ICON)
    words = [*host.words, icon_word(box, host, text)]
    for other in near:
        if other is not host and before and other.box[0] > box[0] and level_with(host, other):
            words += other.words
            lines.remove(other)
    words.sort(key=lambda word: centre_x(word.box))
    spaced = [
        word._replace(spaced=True)
        if previous.text in (ICON, "•", text) and word.text[0] not in ".,;:)"
        else word
        for previous, word in zip([words[0], *words], words, strict=False)
    ]
    lines[lines.index(host)] = host.with_words(_closed_up(spaced) if text in _SET_CLOSE else spaced)
    return True


def _leads_number(box: Box, line: Line, reach_ems: float) -> bool:
    after = next((word for word in line.words if centre_x(word.box) > centre_x(box)), None)
    if after is None or not after.text.lstrip("+-−–±.")[:1].isdigit():
        return False
    return gap_x(box, after.box) < reach_ems * line.style.size


def _may_be_sign(drawing: Drawing, line: Line, opens_line: bool) -> bool:
    """Looking at a drawing is slow, and most are plain bullets, or buttons in a sentence."""
    box, size = drawing.box, line.style.size
    if not opens_line:
        return drawing.marks[0].paint is not Paint.IMAGE and height(box) < MAX_SIGN_EMS * size
    if _leads_number(box, line, WORD_SPACE_EMS):
        return height(box) < MAX_SIGN_EMS * size
    is_even = len(drawing.marks) == 1 and abs(width(box) - height(box)) < size / 20
    return not (is_even and height(box) < SURE_BULLET_EMS * size) and height(box) < MAX_SIGN_EMS * size


def _in_sentence(sign: str | None, box: Box, line: Line) -> str | None:
    """What a drawn sign means beside text. A dot or a square there is a bullet or a button."""
    size = line.style.size
    after = next((word.text for word in line.words if centre_x(word.box) > centre_x(box)), "")
    before = next((word.text for word in reversed(line.words) if centre_x(word.box) < centre_x(box)), "")
    if sign == RING and before[-1:].isdigit() and box[3] < line.baseline - DEGREE_RISE_EMS * size:
        return "°"
    if sign == CROSS and before[-1:].isdigit() and after[:1].isdigit():
        return "×"
    if sign in COMPARISONS:
        # Elsewhere, the plain ones are arrows.
        return sign if sign in "≤≥" or _leads_number(box, line, WORD_SPACE_EMS) else None
    if sign in ("+", "±"):
        return sign if after[:1].isdigit() else None
    return sign if sign in (TICK, CROSS, CROSSED_BOX) else None


def _closed_up(words: list[Word]) -> list[Word]:
    return words[:1] + [
        word._replace(spaced=False)
        if (previous.text in _SET_CLOSE or word.text in _SET_CLOSE)
        and gap_x(previous.box, word.box) < CLOSE_EMS * word.style.size
        else word
        for previous, word in pairwise(words)
    ]


def _enclose(box: Box, line: Line, enclosed: list[Word], lines: list[Line]) -> bool:
    """A key cap keeps its lettering, and a ringed number becomes one character."""
    ring = enclosed[0]
    if len(enclosed) == 1 and width(box) < 1.3 * height(box) and circled(ring.text) != ring.text:
        ringed = ring._replace(text=circled(ring.text), box=(box[0], ring.box[1], box[2], ring.box[3]))
        lines[lines.index(line)] = line.with_words([ringed if word is ring else word for word in line.words])
        return True
    return len(enclosed) < len(line.words)
