"""The paper's reading: encode the question with its best page, select regions, and decode the text."""

from collections.abc import Sequence

from manualqa.models.model import Model
from manualqa.models.tokens import Part
from manualqa.retrieval.hits import Hit
from manualqa.retrieval.ranker import Ranking
from manualqa.retrieval.regions import region_hit
from manualqa.schemas.answers import RegionHit


def read_pages(model: Model, rankings: Sequence[Ranking]) -> list[tuple[str, list[RegionHit]]]:
    pages = [_page_of(ranking.hits[0]) for ranking in rankings]
    requests = []
    for ranking, numbers in zip(rankings, pages, strict=True):
        best = ranking.hits[0]
        parts = [Part(best.index.regions[n].text, best.index.regions[n].label) for n in numbers]
        requests.append((ranking.query.text, parts, numbers.index(best.passage.regions[0])))
    return [
        (reading.text, _by_late_interaction(ranking.hits[0]))
        for ranking, reading in zip(rankings, model.read(requests), strict=True)
    ]


def _page_of(hit: Hit) -> list[int]:
    return [number for number, region in hit.index.regions.items() if region.page == hit.passage.page]


def _by_late_interaction(hit: Hit) -> list[RegionHit]:
    """Until the selector is trained."""
    return [
        region_hit(hit.index.name, hit.index.regions[n], score) for n, score in hit.region_scores().items()
    ]
