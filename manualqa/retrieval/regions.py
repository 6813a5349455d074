"""Ranked regions, for `search --regions`."""

from collections.abc import Sequence

from manualqa.retrieval.ranker import Ranking, interleaved
from manualqa.schemas.answers import RegionHit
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
    }


def ranked_regions(rankings: Sequence[Ranking]) -> list[RegionHit]:
    """A figure follows the best text that it illustrates."""
    scored = [
        (score, hit.index, number)
        for hit in interleaved(rankings)[:REGIONS_REPORTED]
        for number, score in hit.region_scores().items()
    ]
    found: dict[tuple[str, int], RegionHit] = {}
    for score, index, number in sorted(scored, key=lambda entry: -entry[0]):
        for shown in (number, *index.regions[number].figures):
            found.setdefault((index.name, shown), region_hit(index.name, index.regions[shown], score))
    return list(found.values())[:REGIONS_REPORTED]
