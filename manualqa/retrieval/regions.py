"""Ranked regions, for `search --regions`."""

from manualqa.retrieval.ranker import Ranking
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


def ranked_regions(ranking: Ranking) -> list[RegionHit]:
    """A region scores as its passage, less what it lacks of the passage's best. A figure follows its text."""
    scored: dict[tuple[str, int], RegionHit] = {}
    for hit in ranking.hits[:REGIONS_REPORTED]:
        own = hit.region_scores()
        for number in sorted(own, key=lambda number: -own[number]):
            score = hit.score + own[number] - max(own.values())
            for shown in (number, *hit.index.regions[number].figures):
                scored.setdefault(
                    (hit.index.name, shown), region_hit(hit.index.name, hit.index.regions[shown], score)
                )
    return sorted(scored.values(), key=lambda region: -region["score"])[:REGIONS_REPORTED]
