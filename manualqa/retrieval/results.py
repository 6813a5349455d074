"""Rankings as the pages and regions that users see."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from manualqa.retrieval.hits import Hit, Ranking, Window
from manualqa.retrieval.manual_index import PAGES_REPORTED, ManualIndexes
from manualqa.schemas.answers import PageHit, RegionHit
from manualqa.schemas.regions import Region

REGIONS_REPORTED = 10


def region_hit(manual: str, region: Region, score: float) -> RegionHit:
    return {
        "manual": manual,
        "page": region.page,
        "label": region.label.value,
        "bbox": [round(edge, 1) for edge in region.bbox],
        "text": region.text,
        "score": round(score, 4),
        "image": None,
        "alt": None,
    }


def best_pages(rankings: Sequence[Ranking]) -> list[PageHit]:
    best: dict[tuple[str, int], float] = {}
    for hit in _interleaved(rankings):
        best.setdefault((hit.manual, hit.page), hit.score)
    leaders = sorted(list(best.items())[:PAGES_REPORTED], key=lambda entry: -entry[1])
    return [{"manual": name, "page": page, "score": round(score, 4)} for (name, page), score in leaders]


def ranked_regions(rankings: Sequence[Ranking], indexes: ManualIndexes) -> list[RegionHit]:
    """A figure follows the best text that it illustrates."""
    scored = [
        (score, indexes[hit.manual], number)
        for hit in _interleaved(rankings)[:REGIONS_REPORTED]
        for number, score in hit.region_scores().items()
    ]
    found: dict[tuple[str, int], RegionHit] = {}
    for score, index, number in sorted(scored, key=lambda entry: -entry[0]):
        for shown in (number, *index.regions[number].figures):
            found.setdefault((index.name, shown), region_hit(index.name, index.regions[shown], score))
    return list(found.values())[:REGIONS_REPORTED]


def _interleaved(rankings: Sequence[Ranking]) -> list[Hit | Window]:
    """The hits for the parts of one question, taking turns."""
    return [hit for hit in chain(*zip_longest(*(ranking.places() for ranking in rankings))) if hit]
