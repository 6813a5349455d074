"""The regions shown against the gold boxes.

The two are cut differently (a gold box holds a whole procedure, a region one step), so they match by area:
a box counts when at least half of it lies under the other side's boxes.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from manualqa.evaluation.measures import Measure, Weights, ratio
from manualqa.schemas.answers import Answer, RegionHit
from manualqa.schemas.questions import Gold, GoldRegion
from manualqa.schemas.regions import Label, Region

MIN_SHARE = 0.5
# Two boxes that cover this much of each other are the same box.
SAME_BOX_SHARE = 0.95

# For one question: the class of each box, and whether the other side covers it.
Verdicts = list[tuple[str, bool]]


def covered_share(box: Sequence[float], covers: Iterable[Sequence[float]]) -> float:
    """The share of `box` under the union of `covers`, summed in vertical strips."""
    x0, y0, x1, y1 = box
    clipped = [(max(x0, c[0]), max(y0, c[1]), min(x1, c[2]), min(y1, c[3])) for c in covers]
    inside = sorted((c for c in clipped if c[0] < c[2] and c[1] < c[3]), key=lambda c: c[1])
    area = 0.0
    for left, right in pairwise(sorted({x for c in inside for x in (c[0], c[2])})):
        reached = y0
        for start, top, end, bottom in inside:
            if start <= left and right <= end and bottom > reached:
                area += (right - left) * (bottom - max(top, reached))
                reached = bottom
    return area / ((x1 - x0) * (y1 - y0)) if area else 0.0


def same_page(row: Gold, wanted: GoldRegion, shown: RegionHit) -> bool:
    return shown["manual"] == row.manual and shown["page"] == wanted.page


def region_measures(gold: Sequence[Gold], answers: Mapping[int, Answer]) -> dict[str, Measure]:
    right: list[Verdicts] = []
    found: list[Verdicts] = []
    for i, row in enumerate(gold):
        shown = answers[i]["regions"] if row.regions and answers[i]["status"] == "answered" else []
        right.append([(region["label"], _is_right(row, region)) for region in shown])
        found.append([(wanted.label, _is_found(row, wanted, shown)) for wanted in row.regions])
    measures = {}
    for label in (None, *Label):
        precision, recall = _pooled(right, label), _pooled(found, label)
        suffix = f".{label}" if label else ""
        measures[f"region_precision{suffix}"] = precision
        measures[f"region_recall{suffix}"] = recall
        measures[f"region_f1{suffix}"] = _f1(precision, recall)
    return measures


def _is_right(row: Gold, region: RegionHit) -> bool:
    covers = (wanted.bbox for wanted in row.regions if same_page(row, wanted, region))
    return covered_share(region["bbox"], covers) >= MIN_SHARE


def _is_found(row: Gold, wanted: GoldRegion, shown: Sequence[RegionHit]) -> bool:
    covers = (region["bbox"] for region in shown if same_page(row, wanted, region))
    return covered_share(wanted.bbox, covers) >= MIN_SHARE


def _pooled(questions: Sequence[Verdicts], label: Label | None) -> Measure:
    kept = [[hit for name, hit in verdicts if label in (None, name)] for verdicts in questions]
    return ratio([sum(hits) for hits in kept], [len(hits) for hits in kept])


def _f1(precision: Measure, recall: Measure) -> Measure:
    def measure(weights: Weights) -> float:
        p, r = precision(weights), recall(weights)
        # Showing nothing leaves precision undefined, but has plainly scored zero.
        return 0.0 if r == 0 else 2 * p * r / (p + r)

    return measure


def regions_at(wanted: GoldRegion, regions: Mapping[int, Region]) -> list[int]:
    """The region that is the box; or else those inside it; or else those around it."""
    shares = {
        number: (covered_share(region.bbox, [wanted.bbox]), covered_share(wanted.bbox, [region.bbox]))
        for number, region in regions.items()
        if region.page == wanted.page
    }
    return (
        [number for number, pair in shares.items() if min(pair) >= SAME_BOX_SHARE]
        or [number for number, (inside, _) in shares.items() if inside >= MIN_SHARE]
        or [number for number, (_, around) in shares.items() if around >= MIN_SHARE]
    )
