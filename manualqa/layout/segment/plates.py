"""Numbered figures that stand so close together that they were found as one picture."""

import re
import unicodedata
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from manualqa.layout.geometry import (
    centre_y,
    contains,
    distance,
    height,
    merge_intervals,
    touches,
    union,
    width,
)
from manualqa.layout.markers import FIGURE_CAPTION
from manualqa.layout.segment.figures import Picture, is_large
from manualqa.layout.sentences import ends_sentence, has_letters
from manualqa.layout.source.lines import Line
from manualqa.layout.source.marks import Mark, Paint
from manualqa.schemas.regions import Box

TAG_REACH_POINTS = 30.0
MAX_TAGS = 40
# A longer straight line may part two figures.
DIVIDER_POINTS = 60.0
# Neighbouring figures may overlap by twice this.
BLEED_POINTS = 1.5
CAPTION_GAP_POINTS = 12.0
# A page with more lines of prose is no sheet of pictures.
MAX_SHEET_PROSE_LINES = 2

_BARE_NAME = re.compile(r"[A-Z]\d{0,2}|\d{1,2}[a-z]?")


class _Gap(NamedTuple):
    has_divider: bool
    borders_tag: bool
    width: float
    axis: int  # 0 for a vertical cut, 1 for a horizontal one
    middle: float


def split_plates(pictures: list[Picture], lines: list[Line]) -> list[Picture]:
    """Each figure that has a caption or a number of its own becomes a picture of its own."""
    if not pictures:
        return pictures
    if captions := [line for line in lines if FIGURE_CAPTION.match(line.text)]:
        return _split_by_captions(pictures, captions)
    if sum(line.is_prose for line in lines) <= MAX_SHEET_PROSE_LINES:
        return _split_by_bare_names(pictures, lines) or pictures
    return pictures


def _split_by_captions(pictures: list[Picture], captions: list[Line]) -> list[Picture]:
    own: dict[int, list[Line]] = defaultdict(list)
    for caption in captions:
        gap, nearest = min((distance(picture.box, caption.box), at) for at, picture in enumerate(pictures))
        if gap < TAG_REACH_POINTS:
            own[nearest].append(caption)
    parts = []
    for at, picture in enumerate(pictures):
        panels = _panels([picture], own[at]) if len(own[at]) > 1 else []
        parts += [panel for panel, _ in panels] or [picture]
    return parts


def _split_by_bare_names(pictures: list[Picture], lines: list[Line]) -> list[Picture]:
    """On a fold-out sheet, the names are the largest labels, and all stand at the top or at the foot."""
    whole = union(picture.box for picture in pictures)
    near = [line for line in lines if touches(whole, line.box, TAG_REACH_POINTS)]
    if any(ends_sentence(line.text) and has_letters(line.text) for line in near):
        return []  # numbers beside sentences are steps
    labels = [line for line in near if _BARE_NAME.fullmatch(_name(line))]
    largest = max((line.style.size for line in labels), default=0)
    tags = [line for line in labels if line.style.size == largest]
    if len(tags) < 2 or len(set(map(_name, tags))) < len(tags):
        return []
    panels = _panels(pictures, tags)
    if len({centre_y(tag.box) < centre_y(panel.box) for panel, tag in panels}) > 1:
        return []
    for panel, tag in panels:
        panel.box, panel.name = union((panel.box, tag.box)), _name(tag)
    return [panel for panel, _ in panels]


def _name(line: Line) -> str:
    return unicodedata.normalize("NFKC", line.text).rstrip(".")


def _panels(pictures: list[Picture], tags: list[Line]) -> list[tuple[Picture, Line]]:
    """One picture for each tag, or nothing if straight cuts cannot part them so."""
    marks, dividers = [], []
    for mark in (mark for picture in pictures for mark in picture.marks):
        if mark.paint is Paint.RULE and max(width(mark.box), height(mark.box)) > DIVIDER_POINTS:
            dividers.append(mark.box)
        elif sum(contains(mark.box, tag.box) for tag in tags) < 2:  # not the frame of the whole plate
            marks.append(mark)
    if not marks or len(tags) > MAX_TAGS:
        return []
    drawn, tagged = union(mark.box for mark in marks), union(tag.box for tag in tags)
    tags_below = tagged[3] - drawn[3] > drawn[1] - tagged[1]
    parts = _cut(marks, tags, dividers, tags_below)
    leaders = [leader for picture in pictures for leader in picture.leaders]
    for part, _ in parts:
        part.leaders = [leader for leader in leaders if contains(part.box, leader, BLEED_POINTS)]
    return parts


def _cut(marks: list[Mark], tags: list[Line], dividers: list[Box], below: bool) -> list[tuple[Picture, Line]]:
    if not marks:
        return []
    box = union(mark.box for mark in marks)
    if len(tags) == 1:
        return [(Picture(box, marks), tags[0])] if is_large(box) else []
    gap = max(_gaps(marks, tags, dividers, below), default=None)
    if gap is None:
        return []
    sides = [
        _cut(
            [mark for mark in marks if _is_before(mark.box, gap) == side],
            [tag for tag in tags if _is_before(tag.box, gap) == side],
            dividers,
            below,
        )
        for side in (True, False)
    ]
    return sides[0] + sides[1] if all(sides) else []


def _is_before(box: Box, gap: _Gap) -> bool:
    return box[gap.axis] + box[gap.axis + 2] < 2 * gap.middle


def _gaps(marks: list[Mark], tags: list[Line], dividers: list[Box], below: bool) -> list[_Gap]:
    """The empty strips that have tags on both sides."""
    boxes = [mark.box for mark in marks] + [tag.box for tag in tags]
    whole, gaps = union(boxes), []
    for axis in (0, 1):
        across = 1 - axis
        spans = ((box[axis] + BLEED_POINTS, box[axis + 2] - BLEED_POINTS) for box in boxes)
        filled = merge_intervals(span for span in spans if span[0] < span[1])
        for (_, start), (end, _) in pairwise(filled):
            if not 0 < sum(tag.box[axis] < start for tag in tags) < len(tags):
                continue
            has_divider = any(
                start <= rule[axis] and rule[axis + 2] <= end and _crosses(rule, whole, across)
                for rule in dividers
            )
            # A figure ends with the caption under it, or starts with the caption over it.
            edges = (abs(tag.box[3] - start) if below else abs(tag.box[1] - end) for tag in tags)
            borders_tag = axis == 1 and min(edges) < CAPTION_GAP_POINTS
            gaps.append(_Gap(has_divider, borders_tag, end - start, axis, (start + end) / 2))
    return gaps


def _crosses(rule: Box, whole: Box, axis: int) -> bool:
    shared = min(rule[axis + 2], whole[axis + 2]) - max(rule[axis], whole[axis])
    return 2 * shared > whole[axis + 2] - whole[axis]
