"""The boxes that one would highlight for a quotation: its text, its rows, and the figures that go with it."""

from dataclasses import replace

from manualqa.answering.selection import Selection
from manualqa.layout.geometry import gap_x, gap_y, union
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.retrieval.results import region_hit
from manualqa.schemas.answers import RegionHit
from manualqa.schemas.regions import Region

# Text boxes this close, one above the other, make one crop.
JOINING_GAP_POINTS = 24


def highlights(selection: Selection, index: ManualIndex) -> list[RegionHit]:
    regions = index.regions
    shown = selection.quoted
    joined: list[Region] = []
    for region in (regions[number] for number in shown):
        if joined and _continues(joined[-1], region):
            last = joined.pop()
            region = replace(last, bbox=union((last.bbox, region.bbox)), text=f"{last.text}\n{region.text}")
        joined.append(region)
    figures = [regions[number] for number in selection.figures if number not in shown]
    return [region_hit(index.name, region, selection.score) for region in joined + figures]


def _continues(above: Region, below: Region) -> bool:
    same = (above.page, above.label, above.section) == (below.page, below.label, below.section)
    stacked = gap_x(above.bbox, below.bbox) < 0 and below.bbox[1] >= above.bbox[1]
    return same and stacked and gap_y(above.bbox, below.bbox) <= JOINING_GAP_POINTS
