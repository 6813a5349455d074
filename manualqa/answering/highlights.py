"""The boxes that one would highlight for a quotation: its text, its rows, and the figures that go with it."""

from dataclasses import replace

from manualqa.answering.selection import Selection
from manualqa.layout.geometry import gap_x, gap_y, height, union
from manualqa.retrieval.intent import Intent, asked_for
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.retrieval.results import region_hit
from manualqa.schemas.answers import RegionHit
from manualqa.schemas.regions import Region, Role

MAX_FIGURES = 3
# Text boxes this close, one above the other, make one crop.
JOINING_GAP_POINTS = 24
# A table no taller than this is shown whole, with its header.
WHOLE_TABLE_POINTS = 200


def highlights(selection: Selection, index: ManualIndex, question: str) -> list[RegionHit]:
    regions = index.regions
    shown = sorted({*selection.quoted, *_table_context(selection, index)})
    joined: list[Region] = []
    for region in (regions[number] for number in shown):
        if joined and _continues(joined[-1], region):
            last = joined.pop()
            region = replace(last, bbox=union((last.bbox, region.bbox)), text=f"{last.text}\n{region.text}")
        joined.append(region)
    figures = [regions[number] for number in _figures(selection, index, question) if number not in shown]
    return [region_hit(index.name, region, selection.score) for region in joined + figures]


def _table_context(selection: Selection, index: ManualIndex) -> list[int]:
    regions, anchor = index.regions, index.regions[selection.anchor]
    if anchor.role != Role.ROW:
        return []
    table = [
        n
        for n in index.sections[anchor.section]
        if regions[n].unit == anchor.unit and regions[n].page == anchor.page
    ]
    if sum(height(regions[n].bbox) for n in table) <= WHOLE_TABLE_POINTS:
        return table
    return []


def _figures(selection: Selection, index: ManualIndex, question: str) -> list[int]:
    regions, anchor = index.regions, index.regions[selection.anchor]
    found = [selection.anchor] if anchor.role == Role.FIGURE else list(anchor.figures)
    found += [figure for number in selection.quoted for figure in regions[number].figures]
    if not found and Intent.LOCATION in asked_for(question):
        nearby = [n for n in index.sections[anchor.section] if regions[n].role == Role.FIGURE]
        found = sorted(nearby, key=lambda number: abs(number - selection.anchor))[:1]
    return sorted(list(dict.fromkeys(found))[:MAX_FIGURES])


def _continues(above: Region, below: Region) -> bool:
    same = (above.page, above.label) == (below.page, below.label)
    stacked = gap_x(above.bbox, below.bbox) < 0 and below.bbox[1] >= above.bbox[1]
    return same and stacked and gap_y(above.bbox, below.bbox) <= JOINING_GAP_POINTS
