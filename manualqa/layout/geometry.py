"""Arithmetic on boxes. These run in inner loops, where PyMuPDF's `Rect` is far too slow.

The most used ones compare instead of calling `min` and `max`, which take several times as long.
"""

from collections.abc import Iterable

from manualqa.schemas.regions import Box

Interval = tuple[float, float]


def width(box: Box) -> float:
    return box[2] - box[0]


def height(box: Box) -> float:
    return box[3] - box[1]


def area(box: Box) -> float:
    wide, tall = box[2] - box[0], box[3] - box[1]
    return wide * tall if wide > 0 and tall > 0 else 0.0


def centre_x(box: Box) -> float:
    return (box[0] + box[2]) / 2


def centre_y(box: Box) -> float:
    return (box[1] + box[3]) / 2


def union(boxes: Iterable[Box]) -> Box:
    (x0, y0, x1, y1), *others = boxes
    for left, top, right, bottom in others:
        x0, y0 = left if left < x0 else x0, top if top < y0 else y0
        x1, y1 = right if right > x1 else x1, bottom if bottom > y1 else y1
    return x0, y0, x1, y1


def intersection(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def shifted(box: Box, right: float, down: float) -> Box:
    return box[0] + right, box[1] + down, box[2] + right, box[3] + down


def gap_x(a: Box, b: Box) -> float:
    """The horizontal distance between two boxes; negative by as much as they overlap."""
    return (a[0] if a[0] > b[0] else b[0]) - (a[2] if a[2] < b[2] else b[2])


def gap_y(a: Box, b: Box) -> float:
    return (a[1] if a[1] > b[1] else b[1]) - (a[3] if a[3] < b[3] else b[3])


def distance(a: Box, b: Box) -> float:
    across, down = gap_x(a, b), gap_y(a, b)
    return across if across > down else down


def touches(a: Box, b: Box, reach: float = 0.0) -> bool:
    return a[0] - reach <= b[2] and b[0] - reach <= a[2] and a[1] - reach <= b[3] and b[1] - reach <= a[3]


def contains(outer: Box, inner: Box, slack: float = 0.0) -> bool:
    return (
        outer[1] - slack <= inner[1]
        and inner[3] <= outer[3] + slack
        and outer[0] - slack <= inner[0]
        and inner[2] <= outer[2] + slack
    )


def holds_centre(outer: Box, inner: Box) -> bool:
    return (
        2 * outer[1] <= inner[1] + inner[3] <= 2 * outer[3]
        and 2 * outer[0] <= inner[0] + inner[2] <= 2 * outer[2]
    )


def merge_intervals(intervals: Iterable[Interval], reach: float = 0.0) -> list[Interval]:
    merged: list[Interval] = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1] + reach:
            if end > merged[-1][1]:
                merged[-1] = merged[-1][0], end
        else:
            merged.append((start, end))
    return merged


def gutters(boxes: Iterable[Box], min_width: float) -> list[Interval]:
    """The vertical strips between the boxes that none of them enters."""
    columns = merge_intervals(((box[0], box[2]) for box in boxes), min_width)
    return [(columns[index][1], columns[index + 1][0]) for index in range(len(columns) - 1)]


def cluster(boxes: list[Box], reach: float) -> list[tuple[Box, list[int]]]:
    """Merge boxes that lie within reach, until no two hulls do; each hull comes with its members' indices."""
    groups = [(box, [index]) for index, box in enumerate(boxes)]
    while True:
        # A sweep down the page compares each box only with the hulls still open at its height.
        groups.sort(key=lambda group: group[0][1])
        closed: list[tuple[Box, list[int]]] = []
        active: list[tuple[Box, list[int]]] = []
        for (x0, y0, x1, y1), members in groups:
            top, kept = y0 - reach, []
            for group in active:
                a0, b0, a1, b1 = group[0]
                if b1 < top:
                    closed.append(group)
                elif a0 - reach <= x1 and x0 - reach <= a1:
                    x0, y0 = a0 if a0 < x0 else x0, b0 if b0 < y0 else y0
                    x1, y1 = a1 if a1 > x1 else x1, b1 if b1 > y1 else y1
                    group[1].extend(members)
                    members = group[1]
                else:
                    kept.append(group)
            kept.append(((x0, y0, x1, y1), members))
            active = kept
        if len(closed) + len(active) == len(groups):
            return groups
        groups = closed + active
