"""The paper's reader: encode the question with its best page, select regions, and decode the text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from manualqa.answering.decoder_input import parts_to_read
from manualqa.answering.reader import Reading
from manualqa.answering.retrieved import RetrievedPart
from manualqa.models.roles import Decoder
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.results import region_hit
from manualqa.schemas.answers import QuotedLine
from manualqa.schemas.models import UraConfig


@dataclass(frozen=True)
class DecodingReader:
    indexes: ManualIndexes
    decoder: Decoder
    config: UraConfig
    beams: int

    def read(self, questions: Sequence[Sequence[RetrievedPart]]) -> list[list[Reading]]:
        readings = iter(self._read_parts(list(chain(*questions))))
        return [list(islice(readings, len(parts))) for parts in questions]

    def _read_parts(self, parts: Sequence[RetrievedPart]) -> list[Reading]:
        requests, region_numbers = [], []
        for part in parts:
            best = part.best
            assert best is not None
            page = parts_to_read(self.indexes[best.manual].regions, best.regions, self.config)
            scores = best.chances_by_region()
            focus = list(page).index(max(scores, key=scores.__getitem__))
            requests.append((part.question, list(page.values()), focus))
            region_numbers.append(list(page))
        readings = []
        for part, numbers, decoded in zip(
            parts, region_numbers, self.decoder.read(requests, self.beams), strict=True
        ):
            best = part.best
            assert best is not None
            has_selector = self.config.has_learnt("selection")
            chosen = _selected(numbers, decoded.logits) if has_selector else best.chances_by_region()
            regions = self.indexes[best.manual].regions
            shown = [region_hit(best.manual, regions[number], score) for number, score in chosen.items()]
            lines = [QuotedLine(manual=best.manual, region=n, text=regions[n].text) for n in sorted(chosen)]
            readings.append(Reading(decoded.text, "decoder", shown, lines))
        return readings


def _selected(numbers: Sequence[int], logits: dict[int, float]) -> dict[int, float]:
    """The regions of probability 0.5 or more, or failing those the likeliest."""
    bar = min(0.0, max(logits.values()))
    return {numbers[part]: (1 + math.tanh(logit / 2)) / 2 for part, logit in logits.items() if logit >= bar}
