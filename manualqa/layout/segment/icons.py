"""Small drawings that are part of a line of text: buttons, bullets, and the rings around numbers."""

from manualqa.layout.drafts import ICON
from manualqa.layout.geometry import centre_x, centre_y, gap_x, gap_y, height, holds_centre, width
from manualqa.layout.markers import circled, opening_marker
from manualqa.layout.segment.artwork import Drawing
from manualqa.layout.segment.joining import level_with
from manualqa.layout.source.lines import ASCENT_EMS, DESCENT_EMS, Line, Word
from manualqa.schemas.regions import Box

MAX_HEIGHT_EMS = 2.7
MAX_WIDTH_EMS = 6.0
MAX_ICON_POINTS = (90.0, 40.0)
MIN_ICON_POINTS = 1.5
REACH_EMS = 1.3
BULLET_EMS = 0.55
BULLET_REACH_EMS = 2.2


def place_icons(lines: list[Line], drawings: list[Drawing]) -> tuple[list[Line], list[Drawing]]:
    """The lines with their icons marked, and the drawings that are not icons."""
    lines, others = list(lines), []
    for drawing in sorted(drawings, key=lambda drawing: -drawing.box[0]):
        box = drawing.box
        small = width(box) <= MAX_ICON_POINTS[0] and height(box) <= MAX_ICON_POINTS[1]
        if not (small and min(width(box), height(box)) >= MIN_ICON_POINTS and _place(box, lines)):
            others.append(drawing)
    return sorted(lines, key=lambda line: line.order), others


def icon_word(box: Box, beside: Line, text: str = ICON) -> Word:
    """It takes the height of the type, so that a tall icon does not disturb the paragraph's leading."""
    size, baseline = beside.style.size, beside.baseline
    type_box = box[0], baseline - ASCENT_EMS * size, box[2], baseline + DESCENT_EMS * size
    return Word(type_box, text, beside.style, drawn=box)


def _place(box: Box, lines: list[Line]) -> bool:
    level = [
        line
        for line in lines
        if line.box[1] < box[3]
        and line.box[3] > box[1]
        and -gap_y(box, line.box) > 0.5 * min(height(box), height(line.box))
        and height(box) <= MAX_HEIGHT_EMS * line.style.size
        and width(box) <= MAX_WIDTH_EMS * line.style.size
        and not line.turns
    ]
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
    if host in is_dot and before and len(near) == 1 and box[0] > host.box[2]:
        return False
    if not before and opening_marker(host.text):
        return True  # the sign of a note, in the margin of its first bullet
    words = [*host.words, icon_word(box, host, "•" if host in is_dot and not before else ICON)]
    for other in near:
        if other is not host and before and other.box[0] > box[0] and level_with(host, other):
            words += other.words
            lines.remove(other)
    words.sort(key=lambda word: centre_x(word.box))
    spaced = [
        word._replace(spaced=True) if previous.text in (ICON, "•") and word.text[0] not in ".,;:)" else word
        for previous, word in zip([words[0], *words], words, strict=False)
    ]
    lines[lines.index(host)] = host.with_words(spaced)
    return True


def _enclose(box: Box, line: Line, enclosed: list[Word], lines: list[Line]) -> bool:
    """A key cap keeps its lettering, and a ringed number becomes one character."""
    ring = enclosed[0]
    if len(enclosed) == 1 and width(box) < 1.3 * height(box) and circled(ring.text) != ring.text:
        ringed = ring._replace(text=circled(ring.text), box=(box[0], ring.box[1], box[2], ring.box[3]))
        lines[lines.index(line)] = line.with_words([ringed if word is ring else word for word in line.words])
        return True
    return len(enclosed) < len(line.words)
