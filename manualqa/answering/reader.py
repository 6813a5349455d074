"""The reader's role: from retrieved passages to an answer's text and regions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from manualqa.answering.highlights import highlights
from manualqa.answering.quotation import quote, text_of
from manualqa.answering.retrieved import RetrievedPart
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.schemas.answers import QuotedLine, RegionHit


class Reading(NamedTuple):
    text: str
    # The `text_source` of the answer.
    source: str
    regions: list[RegionHit]
    quoted: list[QuotedLine]


class Reader(Protocol):
    def read(self, questions: Sequence[Sequence[RetrievedPart]]) -> list[list[Reading]]:
        """For each question, a reading for each of its parts that adds something."""


@dataclass(frozen=True)
class QuotingReader:
    indexes: ManualIndexes

    def read(self, questions: Sequence[Sequence[RetrievedPart]]) -> list[list[Reading]]:
        return [self._read_parts(parts) for parts in questions]

    def _read_parts(self, parts: Sequence[RetrievedPart]) -> list[Reading]:
        readings = []
        quoted: set[tuple[str, int]] = set()
        for part in parts:
            assert part.best is not None and part.selection is not None
            index, selection = self.indexes[part.best.manual], part.selection
            new = tuple(number for number in selection.quoted if (index.name, number) not in quoted)
            quoted.update((index.name, number) for number in new)
            if new:
                selection = selection._replace(quoted=new)
                lines = quote(selection, index, part.question)
                readings.append(Reading(text_of(lines), "quotation", highlights(selection, index), lines))
        return readings
