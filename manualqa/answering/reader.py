"""The reader's role: from retrieved passages to an answer's text and regions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from manualqa.answering.highlights import highlights
from manualqa.answering.quotation import quote, text_of
from manualqa.answering.retrieved import RetrievedPart
from manualqa.answering.selection import select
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
            index = self.indexes[part.candidates[0].manual]
            selection = select(part, index)
            new = tuple(number for number in selection.quoted if (index.name, number) not in quoted)
            quoted.update((index.name, number) for number in new)
            if new:
                selection = replace(selection, quoted=new)
                lines = quote(selection, index, part.question)
                shown = highlights(selection, index, part.question)
                readings.append(Reading(text_of(lines), "quotation", shown, lines))
        return readings
