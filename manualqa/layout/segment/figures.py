"""Builds whole figures from drawings and the straight lines that belong to them."""

from dataclasses import dataclass, field

from manualqa.layout.geometry import (
    area,
    cluster,
    contains,
    distance,
    gap_x,
    gap_y,
    height,
    holds_centre,
    intersection,
    touches,
    union,
    width,
)
from manualqa.layout.segment.artwork import (
    DRAWING_REACH_POINTS,
    Artwork,
    Drawing,
    is_panel,
    without_lettering,
)
from manualqa.layout.segment.tables.ruled import CELL_ICON_POINTS
from manualqa.layout.source.lines import Line, body_size
from manualqa.layout.source.marks import Mark, Paint
from manualqa.schemas.regions import Box

MIN_SIDE_POINTS = 14.0
MIN_AREA_POINTS = 1100.0
# Parts this close together are one figure, unless text or a page gutter comes between them.
SIDE_BY_SIDE_POINTS = 26.0
STACKED_POINTS = 12.0
# Parts whose edges line up were placed as a set, and may stand further apart.
ALIGNED_POINTS = 4.0
ALIGNED_ROW_POINTS = 90.0
ALIGNED_STACK_POINTS = 20.0
SMALL_PART_POINTS = 9.0
COLUMN_TEXT_POINTS = 30.0
# A diagram of nothing but boxes and lines has at least this many.
MIN_DIAGRAM_MARKS = 9
MAX_PARTS = 400


@dataclass(slots=True)
class Picture:
    box: Box
    marks: list[Mark]
    # The straight lines that stick out of the drawing, which may point at labels.
    leaders: list[Box] = field(default_factory=list)
    # What the text calls it, if that is printed without a word such as "Fig.".
    name: str = ""

    def absorb(self, other: "Picture") -> None:
        self.box = union((self.box, other.box))
        self.marks = self.marks + other.marks
        self.leaders += other.leaders


def find_pictures(
    artwork: Artwork, drawings: list[Drawing], lines: list[Line], tables: list[Box]
) -> list[Picture]:
    def in_table(box: Box) -> bool:
        return any(contains(table, box, 3) for table in tables)

    panels = set(artwork.panels)
    straight = [m for m in artwork.straight if m not in panels and not m.is_white and not in_table(m.box)]
    text = without_lettering(lines)
    lettering = [line.box for line in set(lines).difference(text)]
    prose = [line.box for line in text if line.is_prose]
    parts = [
        Picture(d.box, d.marks)
        for d in drawings
        if not is_panel(d.box, text) or len(d.marks) > MIN_DIAGRAM_MARKS
    ]
    parts = [part for part in parts if height(part.box) >= CELL_ICON_POINTS or not in_table(part.box)]
    loose = []
    for box, members in cluster([mark.box for mark in straight], DRAWING_REACH_POINTS):
        marks = [straight[index] for index in members]
        is_solid = any(mark.paint is Paint.FILL and is_large(mark.box) for mark in marks)
        has_drawing = any((is_solid or is_large(part.box)) and touches(box, part.box, -1) for part in parts)
        has_drawing = has_drawing or (is_solid and any(contains(box, line) for line in lettering))
        if (
            is_large(box)
            and (has_drawing or len(marks) >= MIN_DIAGRAM_MARKS)
            and not _covers_prose(box, prose, parts)
        ):
            parts.append(Picture(box, marks, [mark.box for mark in marks if mark.paint is Paint.RULE]))
        else:
            loose += marks
    parts = sorted(parts, key=lambda part: -area(part.box))[:MAX_PARTS]
    pictures = [part for part in parts if is_large(part.box)]
    for mark in loose:
        _attach(mark, pictures, prose)
    size = body_size(lines)
    titles = [
        line.box
        for line in lines
        if line.style.weight > 500 and line.style.size >= size and len(line.words) > 1
    ]
    merged = _merge(pictures + [part for part in parts if not is_large(part.box)], prose + titles, tables)
    return [picture for picture in merged if is_large(picture.box)]


def is_large(box: Box) -> bool:
    return min(width(box), height(box)) >= MIN_SIDE_POINTS and area(box) >= MIN_AREA_POINTS


def _covers_prose(box: Box, prose: list[Box], parts: list[Picture]) -> bool:
    """Whether a frame is around a passage of text, rather than around a picture with a few notes."""
    text = sum(area(line) for line in prose if holds_centre(box, line))
    return text > sum(area(part.box) for part in parts if holds_centre(box, part.box)) / 3


def _attach(mark: Mark, pictures: list[Picture], prose: list[Box]) -> None:
    """A leader line points into its picture; a separator only runs alongside."""
    for picture in pictures:
        along = gap_y if width(mark.box) > height(mark.box) else gap_x
        if touches(mark.box, picture.box, 3) and along(mark.box, picture.box) < 0:
            if not _swallows(union((picture.box, mark.box)), [picture.box], prose):
                picture.absorb(Picture(mark.box, [mark], [mark.box] if mark.paint is Paint.RULE else []))
            return


def _swallows(hull: Box, parts: list[Box], others: list[Box]) -> bool:
    return any(
        touches(hull, other)
        and area(intersection(hull, other))
        > area(other) / 4 + sum(area(intersection(part, other)) for part in parts)
        for other in others
    )


def _merge(pictures: list[Picture], prose: list[Box], tables: list[Box]) -> list[Picture]:
    merged: list[Picture] = []
    for picture in pictures:
        while other := next((p for p in merged if _belong_together(p.box, picture.box, prose, tables)), None):
            merged = [p for p in merged if p is not other]
            other.absorb(picture)
            picture = other
        merged.append(picture)
    return merged


def _belong_together(a: Box, b: Box, prose: list[Box], tables: list[Box]) -> bool:
    if not touches(a, b, ALIGNED_ROW_POINTS):
        return False
    if area(intersection(a, b)) > min(area(a), area(b)) / 2:
        return True
    if is_large(a) and is_large(b):
        beside = gap_y(a, b) < -min(height(a), height(b)) / 3
        if beside:
            reach = (
                ALIGNED_ROW_POINTS
                if max(abs(a[1] - b[1]), abs(a[3] - b[3])) < ALIGNED_POINTS
                else SIDE_BY_SIDE_POINTS
            )
        else:
            reach = ALIGNED_STACK_POINTS if abs(a[0] - b[0]) < ALIGNED_POINTS else STACKED_POINTS
        if distance(a, b) > reach:
            return False
        if gap_y(a, b) > 0 and _have_own_rows(a, b, prose):
            return False
        if gap_x(a, b) > 0 and _has_own_column(a, b, prose) and _has_own_column(b, a, prose):
            return False
    elif distance(a, b) > SMALL_PART_POINTS:
        return False
    if any(holds_centre(table, a) or holds_centre(table, b) for table in tables):
        return distance(a, b) < DRAWING_REACH_POINTS
    return not _swallows(union((a, b)), [a, b], prose + tables)


def _have_own_rows(a: Box, b: Box, prose: list[Box]) -> bool:
    """Whether each of two stacked pictures has its own text beside it, with a break between the texts."""
    beside = [line for line in prose if 0 < gap_x(line, a) < COLUMN_TEXT_POINTS]
    seam = (a[0], min(a[3], b[3]), a[2], max(a[1], b[1]))
    is_broken = all(gap_y(line, seam) > height(line) / 2 for line in beside)
    return is_broken and all(any(gap_y(line, box) < 0 for line in beside) for box in (a, b))


def _has_own_column(box: Box, neighbour: Box, prose: list[Box]) -> bool:
    return any(
        gap_x(line, box) < 0 < gap_x(line, neighbour) and 0 < gap_y(line, box) < COLUMN_TEXT_POINTS
        for line in prose
    )
