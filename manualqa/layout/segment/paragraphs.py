"""Gathers lines into paragraphs, list entries and headings."""

import re
from collections import Counter
from dataclasses import dataclass

from manualqa.layout.drafts import ICON, Paragraph
from manualqa.layout.geometry import area, centre_x, contains, gap_x, union, width
from manualqa.layout.markers import FIGURE_CAPTION, Kind, Marker, opening_alert, opening_marker
from manualqa.layout.segment.edges import Edge
from manualqa.layout.sentences import ends_sentence, ends_with_colon, has_letters, join_lines, runs_on
from manualqa.layout.source.lines import Line
from manualqa.schemas.regions import Box

DEFAULT_LEADING_EMS = 1.35
MAX_LEADING_EMS = 2.1
LEADING_SLACK = 1.14
RUN_ON_LEADING_SLACK = 1.4
SAME_SIZE_RATIO = 1.09
TITLE_SIZE_RATIO = 1.2
ALIGNED_EMS = 0.5
MAX_INDENT_EMS = 4.0
NUMBER_GAP_EMS = 0.55
# A line this short is a label or a list entry, unless the sentence plainly runs on.
MIN_COLUMN_EMS = 9.0
LONG_LINE_EMS = 25.0

_CONTENTS_LEADER = re.compile(r"[.…·_]\s?[.…·_]\s?[.…·_]\s*[\divx]+$")


@dataclass(slots=True)
class _Open:
    lines: list[Line]
    marker: Marker | None
    right: float


def gather_paragraphs(
    lines: list[Line], rules: list[Edge], panels: list[Box], body_size: float
) -> list[Paragraph]:
    upright = sorted((line for line in lines if not line.turns), key=lambda line: line.baseline)
    above = _lines_above(upright)
    leading = _usual_leading(above)
    groups = [_Open([line], None, 0) for line in lines if line.turns]
    homes: dict[Line, _Open] = {}
    for line in upright:
        marker, previous = _marker(line), above.get(line)
        group = homes[previous] if previous else None
        if (
            group
            and group.lines[-1] is previous
            and (
                _continues(group, line, marker, leading)
                or (not marker and _continues_title(group.lines[-1], line, body_size))
            )
        ):
            if not any(
                previous.baseline < rule.at < line.baseline - line.style.size / 2
                and rule.covers(centre_x(line.box))
                for rule in rules
            ):
                group.lines.append(line)
                group.right = max(group.right, line.box[2])
                homes[line] = group
                continue
        homes[line] = _Open([line], marker, line.box[2])
        groups.append(homes[line])
    return [_paragraph(group, panels) for group in groups]


def _lines_above(lines: list[Line]) -> dict[Line, Line]:
    above = {}
    for index, line in enumerate(lines):
        for other in lines[index - 1 :: -1] if index else ():
            drop_ems = (line.baseline - other.baseline) / line.style.size
            if drop_ems > MAX_LEADING_EMS:
                break
            if drop_ems > 0.5 and gap_x(line.box, other.box) < 0:
                # Of two pieces of one printed line, the left one opens it.
                if line not in above or (
                    other.baseline > above[line].baseline - 1 and other.box[0] < above[line].box[0]
                ):
                    above[line] = other
    return above


def _usual_leading(above: dict[Line, Line]) -> dict[float, float]:
    """For each type size, the spacing in ems of the lines that are certainly in one paragraph."""
    seen: dict[float, Counter[float]] = {}
    for line, previous in above.items():
        if line.style.size == previous.style.size and runs_on(previous.text, line.text):
            drop_ems = round((line.baseline - previous.baseline) / line.style.size, 2)
            seen.setdefault(line.style.size, Counter())[drop_ems] += 1
    return {size: drops.most_common(1)[0][0] for size, drops in seen.items()}


def _marker(line: Line) -> Marker | None:
    if marker := opening_marker(line.text):
        return marker
    # A number without a full stop marks a step only if the type or a wide gap sets it apart.
    first, *rest = line.words
    if rest and first.text.isdecimal() and len(first.text) <= 2 and not rest[0].text[0].islower():
        apart = rest[0].box[0] - first.box[2] > NUMBER_GAP_EMS * line.style.size or first.style != line.style
        if apart and has_letters(line.text):
            return Marker(Kind.NUMBER, int(first.text))
    return None


def _continues(group: _Open, line: Line, marker: Marker | None, leading: dict[float, float]) -> bool:
    first, last, size = group.lines[0], group.lines[-1], line.style.size
    if max(size, last.style.size) > SAME_SIZE_RATIO * min(size, last.style.size):
        return False
    closed = ends_sentence(last.text) or ends_with_colon(last.text)
    running = runs_on(last.text, line.text)
    drop_ems = (line.baseline - last.baseline) / size
    if drop_ems > LEADING_SLACK * leading.get(size, DEFAULT_LEADING_EMS) and not (
        len(group.lines) == 1
        and (running or (size not in leading and not closed and width(last.box) > LONG_LINE_EMS * size))
    ):
        if not running or drop_ems > RUN_ON_LEADING_SLACK * (last.baseline - group.lines[-2].baseline) / size:
            return False
    # A line is full if the next one's first word would not have fitted on it.
    right = max(group.right, line.box[2], first.box[0] + MIN_COLUMN_EMS * size)
    full = last.box[2] + min(width(line.words[0].box), MAX_INDENT_EMS * 2 * size) + size > right
    text_left = (
        first.words[1].box[0]
        if len(first.words) > 1 and (group.marker or first.text.startswith(ICON))
        else first.box[0]
    )
    if marker and not _is_wrapped_sign(group, line, marker, full and not closed, text_left):
        return False
    if _CONTENTS_LEADER.search(last.text[-16:]) or FIGURE_CAPTION.match(line.text) and (closed or not full):
        return False
    if (opening_alert(line.text) and not running) or (len(group.lines) == 1 and _is_label(first)):
        return False
    hanging = bool(group.marker) and line.box[0] > first.box[0] + ALIGNED_EMS * size
    restyled = (line.style.weight, line.style.colour) != (last.style.weight, last.style.colour)
    if restyled and not (running and (full or last.is_prose)):
        heavier = line.style.weight > last.style.weight
        opens_heavy = len(group.lines) <= 2 and first.style == last.style and not heavier
        is_entry = hanging and group.marker is not None and group.marker.kind is not Kind.NUMBER
        if (closed or not full or opens_heavy) and not (is_entry and not heavier):
            return False
    if running:
        return (
            abs(line.box[0] - last.box[0]) < 2 * MAX_INDENT_EMS * size
            or abs(centre_x(line.box) - centre_x(last.box)) < size
        )
    if hanging:
        return line.box[0] < text_left + MAX_INDENT_EMS * size
    if group.marker and closed and (len(group.lines) == 1 or last.box[0] > line.box[0] + ALIGNED_EMS * size):
        return False
    if abs(centre_x(line.box) - centre_x(last.box)) < ALIGNED_EMS * size and not closed:
        return full or abs(line.box[0] - last.box[0]) > size
    indent_ems = (line.box[0] - last.box[0]) / size
    aligned = abs(indent_ems) < ALIGNED_EMS or (
        len(group.lines) == 1 and (indent_ems < 0 or not closed) and abs(indent_ems) < MAX_INDENT_EMS
    )
    return aligned and full


def _continues_title(last: Line, line: Line, body_size: float) -> bool:
    """A title is broken where it reads best, however short that leaves its first line."""
    is_title = line.style == last.style and line.style.size > TITLE_SIZE_RATIO * body_size
    close = line.baseline - last.baseline < DEFAULT_LEADING_EMS * line.style.size
    return (
        is_title and close and not ends_sentence(last.text) and not _CONTENTS_LEADER.search(last.text[-16:])
    )


def _is_label(line: Line) -> bool:
    alert = opening_alert(line.text)
    return bool(alert and alert.label_only)


def _is_wrapped_sign(group: _Open, line: Line, marker: Marker, mid_sentence: bool, text_left: float) -> bool:
    """Whether a number or dash is at the start of a line only because the sentence wrapped there."""
    if marker.kind is Kind.BULLET or not mid_sentence or not group.lines[-1].is_prose:
        return False
    if group.marker:
        return (
            marker.kind is group.marker.kind
            and abs(line.box[0] - text_left) < 1 < line.box[0] - group.lines[0].box[0]
            and marker.ordinal != 1
            and marker.kind is not Kind.DASH
        )
    return marker.ordinal > 1 and len(group.lines) > 1 and abs(line.box[0] - group.lines[-1].box[0]) < 1


def _paragraph(group: _Open, panels: list[Box]) -> Paragraph:
    box = union(line.box for line in group.lines)
    style = min((line.style for line in group.lines), key=lambda style: style.weight)
    panel = min((panel for panel in panels if contains(panel, box, style.size / 2)), key=area, default=None)
    text = join_lines([line.text for line in group.lines])
    return Paragraph(box, text, style, len(group.lines), group.marker, panel)
