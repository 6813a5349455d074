"""Gathers lines into paragraphs, list entries and headings."""

from collections import Counter

from manualqa.layout.drafts import UNKNOWN_FONT, Paragraph
from manualqa.layout.geometry import area, centre_x, contains, gap_x, union
from manualqa.layout.markers import Kind, Marker, opening_marker
from manualqa.layout.segment.joining import level_with
from manualqa.layout.segment.line_breaks import OpenParagraph, Seam
from manualqa.layout.segment.tables.edges import Edge
from manualqa.layout.sentences import has_letters, join_lines, runs_on
from manualqa.layout.source.lines import Line, icon_boxes
from manualqa.schemas.regions import Box

MIN_LEADING_EMS = 0.5
MAX_LEADING_EMS = 2.1
NUMBER_GAP_EMS = 0.55


def gather_paragraphs(
    lines: list[Line], rules: list[Edge], panels: list[Box], body_size: float
) -> list[Paragraph]:
    upright = sorted((line for line in lines if not line.turns), key=lambda line: line.baseline)
    above = _lines_above(upright)
    leading = _usual_leading(above)
    groups = [OpenParagraph([line], None) for line in lines if line.turns]
    ending_with: dict[Line, OpenParagraph] = {}
    for line in upright:
        marker, previous = _marker(line), above.get(line)
        if (
            previous in ending_with
            and Seam(ending_with[previous], line).holds(marker, leading.get(line.style.size), body_size)
            and not _is_ruled_off(previous, line, rules)
        ):
            ending_with[line] = ending_with.pop(previous)
            ending_with[line].lines.append(line)
        else:
            ending_with[line] = OpenParagraph([line], marker)
            groups.append(ending_with[line])
    return [_paragraph(group, panels) for group in groups]


def _is_ruled_off(upper: Line, lower: Line, rules: list[Edge]) -> bool:
    top, bottom = upper.baseline, lower.baseline - lower.style.size / 2
    return any(top < rule.at < bottom and rule.covers(centre_x(lower.box)) for rule in rules)


def _lines_above(lines: list[Line]) -> dict[Line, Line]:
    above: dict[Line, Line] = {}
    for index, line in enumerate(lines):
        for other in map(lines.__getitem__, range(index - 1, -1, -1)):
            drop_ems = (line.baseline - other.baseline) / line.style.size
            if drop_ems > MAX_LEADING_EMS:
                break
            if drop_ems < MIN_LEADING_EMS or gap_x(line.box, other.box) >= 0:
                continue
            # Of two pieces of one printed line, the left one opens it.
            nearest = above.setdefault(line, other)
            if level_with(nearest, other) and other.box[0] < nearest.box[0]:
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
        # Recognised text shows neither, so there the capital letter after it must do.
        if (apart or line.style.font == UNKNOWN_FONT) and has_letters(line.text):
            return Marker(Kind.NUMBER, int(first.text))
    return None


def _paragraph(group: OpenParagraph, panels: list[Box]) -> Paragraph:
    box = union(line.box for line in group.lines)
    style = min((line.style for line in group.lines), key=lambda style: style.weight)
    panel = min((panel for panel in panels if contains(panel, box, style.size / 2)), key=area, default=None)
    text = join_lines([line.text for line in group.lines])
    return Paragraph(box, text, style, len(group.lines), group.marker, panel, icons=icon_boxes(group.lines))
