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
from manualqa.layout.segment.artwork import DRAWING_REACH_POINTS, Artwork, Drawing, is_panel
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark, Paint
from manualqa.schemas.regions import Box

MIN_SIDE_POINTS = 14.0
MIN_AREA_POINTS = 1100.0
# Parts this close together are one figure, unless text or a page gutter comes between them.
SIDE_BY_SIDE_POINTS = 26.0
STACKED_POINTS = 13.0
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
    prose = [line.box for line in lines if line.is_prose]
    parts = [
        Picture(d.box, d.marks)
        for d in drawings
        if not is_panel(d.box, lines) or len(d.marks) > MIN_DIAGRAM_MARKS
    ]
    parts = [part for part in parts if _is_large(part.box) or not in_table(part.box)]
    loose = []
    for box, members in cluster([mark.box for mark in straight], DRAWING_REACH_POINTS):
        marks = [straight[index] for index in members]
        has_drawing = any(_is_large(part.box) and touches(box, part.box, -1) for part in parts)
        if (
            _is_large(box)
            and (has_drawing or len(marks) >= MIN_DIAGRAM_MARKS)
            and not _covers_prose(box, prose, parts)
        ):
            parts.append(Picture(box, marks, [mark.box for mark in marks if mark.paint is Paint.RULE]))
        else:
            loose += marks
    parts = sorted(parts, key=lambda part: -area(part.box))[:MAX_PARTS]
    pictures = [part for part in parts if _is_large(part.box)]
    for mark in loose:
        _attach(mark, pictures, prose)
    merged = _merge(pictures + [part for part in parts if not _is_large(part.box)], prose, tables)
    return [picture for picture in merged if _is_large(picture.box)]


def _is_large(box: Box) -> bool:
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
    if not touches(a, b, SIDE_BY_SIDE_POINTS):
        return False
    if area(intersection(a, b)) > min(area(a), area(b)) / 2:
        return True
    if _is_large(a) and _is_large(b):
        beside = gap_y(a, b) < -min(height(a), height(b)) / 3
        if not (beside or distance(a, b) < STACKED_POINTS):
            return False
        if gap_x(a, b) > 0 and _has_own_column(a, b, prose) and _has_own_column(b, a, prose):
            return False
    elif distance(a, b) > SMALL_PART_POINTS:
        return False
    if any(holds_centre(table, a) or holds_centre(table, b) for table in tables):
        return distance(a, b) < DRAWING_REACH_POINTS
    return not _swallows(union((a, b)), [a, b], prose + tables)


def _has_own_column(box: Box, neighbour: Box, prose: list[Box]) -> bool:
    return any(
        gap_x(line, box) < 0 < gap_x(line, neighbour) and 0 < gap_y(line, box) < COLUMN_TEXT_POINTS
        for line in prose
    )
