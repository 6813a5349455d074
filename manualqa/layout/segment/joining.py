"""Pieces of one printed line that MuPDF reports apart: after a list marker, or across justified spaces."""

import re
from collections.abc import Callable

from manualqa.layout.geometry import centre_y, gap_x, gap_y, height
from manualqa.layout.markers import BULLETS, CIRCLED, opening_marker
from manualqa.layout.source.lines import Line

TOUCHING_EMS = 0.12
WORD_SPACE_EMS = 0.6
MARKER_GAP_EMS = 3.6
JUSTIFIED_GAP_EMS = 7.0
NEIGHBOUR_LINE_EMS = 1.0
LEVEL_SHARE = 0.6

_SIGN = re.compile(rf"[{BULLETS}{CIRCLED}]")
_SECTION_NUMBER = re.compile(r"[A-Z]?\d{1,2}(?:\.\d{1,2})*\.?")


def join_fragments(lines: list[Line]) -> list[Line]:
    """The joins that are safe even inside a table."""

    def belongs(left: Line, right: Line, gap_ems: float) -> bool:
        if _SIGN.fullmatch(left.text):
            return gap_ems < MARKER_GAP_EMS and not _SIGN.fullmatch(right.text)
        return gap_ems < WORD_SPACE_EMS and (gap_ems < TOUCHING_EMS or abs(left.order - right.order) == 1)

    return _join(lines, belongs)


def join_running_text(lines: list[Line]) -> list[Line]:
    """The joins that would merge neighbouring cells, and so must wait until the tables are out."""

    def belongs(left: Line, right: Line, gap_ems: float) -> bool:
        if is_bare_marker(left.text):
            return gap_ems < MARKER_GAP_EMS and not is_bare_marker(right.text)
        if gap_ems < WORD_SPACE_EMS:
            return True
        return gap_ems < JUSTIFIED_GAP_EMS and _is_bridged(left, right, lines)

    return _join(lines, belongs)


def is_bare_marker(text: str) -> bool:
    if _SECTION_NUMBER.fullmatch(text):
        return True
    return (
        len(text) <= len("(10)") and not text[-2:].strip(".)").isalpha()
        if opening_marker(text + " ")
        else False
    )


def _is_bridged(left: Line, right: Line, lines: list[Line]) -> bool:
    """A gutter runs on through the lines above and below; a stretched space does not."""
    if not 0 < right.order - left.order <= len(left.words):
        return False
    reach = NEIGHBOUR_LINE_EMS * left.style.size
    return any(
        other.box[0] < left.box[2] and other.box[2] > right.box[0] and gap_y(other.box, left.box) < reach
        for other in lines
    )


def level_with(a: Line, b: Line) -> bool:
    # Written out, since a page calls this hundreds of times.
    _, a_top, _, a_bottom = a.box
    _, b_top, _, b_bottom = b.box
    shared = (a_bottom if a_bottom < b_bottom else b_bottom) - (a_top if a_top > b_top else b_top)
    return shared > LEVEL_SHARE * (a_bottom - a_top) or shared > LEVEL_SHARE * (b_bottom - b_top)


def printed_rows(lines: list[Line]) -> list[list[Line]]:
    """Lines that stand level with each other, top to bottom and then left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box[1] + line.box[3]):
        if rows and level_with(rows[-1][0], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box[0]) if len(row) > 1 else row for row in rows]


def _join(lines: list[Line], belongs: Callable[[Line, Line, float], bool]) -> list[Line]:
    done = [line for line in lines if line.turns]
    # Lines that may still grow to the right, filed by height so that each piece meets only a few.
    bands: dict[int, list[int]] = {}
    band_points = max((height(line.box) for line in lines if not line.turns), default=1.0) / 2 + 1
    for line in sorted((line for line in lines if not line.turns), key=lambda line: line.box[0]):
        band = int(centre_y(line.box) / band_points)
        filed = bands.get(band - 1, []) + bands.get(band, []) + bands.get(band + 1, [])
        near = [index for index in filed if level_with(done[index], line)]
        if near:
            index = max(near, key=lambda i: done[i].box[2])
            left = done[index]
            gap_ems = gap_x(left.box, line.box) / min(left.style.size, line.style.size)
            if gap_ems > -WORD_SPACE_EMS and belongs(left, line, gap_ems):
                done[index] = left.joined(line, spaced=gap_ems > TOUCHING_EMS or is_bare_marker(left.text))
                continue
        bands.setdefault(band, []).append(len(done))
        done.append(line)
    return sorted(done, key=lambda line: line.order)
