"""The paper's reading: encode the question with its best page, select regions, and decode the text."""

import math
from collections.abc import Sequence

from manualqa.answering.decoder_input import parts_to_read
from manualqa.models.model import Model
from manualqa.retrieval.ranker import Ranking
from manualqa.retrieval.regions import region_hit
from manualqa.schemas.answers import RegionHit


def read_pages(model: Model, rankings: Sequence[Ranking], beams: int) -> list[tuple[str, list[RegionHit]]]:
    hits = [ranking.hits[0] for ranking in rankings]
    pages = [parts_to_read(hit.index.regions, hit.passage, model.config) for hit in hits]
    requests = []
    for ranking, hit, parts in zip(rankings, hits, pages, strict=True):
        scores = hit.region_scores()
        focus = list(parts).index(max(scores, key=scores.__getitem__))
        requests.append((ranking.query.text, list(parts.values()), focus))
    answers = []
    for hit, parts, reading in zip(hits, pages, model.read(requests, beams), strict=True):
        has_selector = model.config.has_learnt("selection")
        chosen = _selected(list(parts), reading.logits) if has_selector else hit.region_scores()
        regions = [region_hit(hit.index.name, hit.index.regions[n], score) for n, score in chosen.items()]
        answers.append((reading.text, regions))
    return answers


def _selected(numbers: Sequence[int], logits: dict[int, float]) -> dict[int, float]:
    """The regions of probability 0.5 or more, or failing those the likeliest."""
    bar = min(0.0, max(logits.values()))
    return {numbers[part]: (1 + math.tanh(logit / 2)) / 2 for part, logit in logits.items() if logit >= bar}
