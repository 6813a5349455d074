"""What retrieval hands to a reader. It is kept as JSON, so that another threshold or writer reuses it."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

from manualqa.answering.candidates import Candidate, candidates_of
from manualqa.answering.confidence import confidence
from manualqa.answering.guarantees import reason_for_silence, refusal
from manualqa.answering.selection import Selection, select
from manualqa.retrieval.compound import MAX_PARTS
from manualqa.retrieval.hits import Ranking
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.reading import windows_of
from manualqa.retrieval.results import best_pages
from manualqa.schemas.answers import PageHit, Reason
from manualqa.schemas.models import Calibration
from manualqa.text.scripts import count_words

SHORTLIST_WORDS = 2500


class Excerpt(NamedTuple):
    """A run of one section's regions."""

    manual: str
    regions: Sequence[int]


class RetrievedPart(NamedTuple):
    # One part of the question, as it was looked up.
    question: str
    # What is reported if the part gets no answer.
    reason: Reason
    # The chance that the selection is right and complete.
    confidence: float = 0.0
    # The likeliest place, and what to quote from its manual. None if the search found nothing.
    best: Candidate | None = None
    selection: Selection | None = None
    # Set if a guarantee forbids the selection as an answer, whatever the threshold.
    is_refused: bool = False
    # The best text, best first, for a reader that makes its own selection.
    shortlist: Sequence[Excerpt] = ()

    def is_answered(self, threshold: float) -> bool:
        return self.selection is not None and not self.is_refused and self.confidence >= threshold


class Retrieved(NamedTuple):
    parts: Sequence[RetrievedPart]
    pages: list[PageHit]

    @classmethod
    def from_rankings(
        cls, rankings: Sequence[Ranking], indexes: ManualIndexes, calibration: Calibration
    ) -> Self:
        parts = [
            assess(ranking, indexes, calibration)._replace(shortlist=_shortlist(ranking, indexes))
            for ranking in rankings[:MAX_PARTS]
        ]
        # One quotation would answer only some of the remaining questions, so the answer stays partial.
        parts += [RetrievedPart(ranking.query.text, "not_found") for ranking in rankings[MAX_PARTS:]]
        return cls(parts, best_pages(rankings))

    @classmethod
    def from_json(cls, record: Sequence[Any]) -> Self:
        parts, pages = record
        return cls([_part_from_json(*part) for part in parts], pages)


def assess(ranking: Ranking, indexes: ManualIndexes, calibration: Calibration) -> RetrievedPart:
    """Selects what to quote for one part of a question, and says how far to trust it."""
    question = ranking.query.text
    candidates = candidates_of(ranking, indexes, calibration)
    if not candidates:
        return RetrievedPart(question, reason_for_silence(question))
    index = indexes[candidates[0].manual]
    selection = select(candidates, index)
    if reason := refusal(question, selection.quoted, index):
        return RetrievedPart(question, reason, 0.0, candidates[0], selection, is_refused=True)
    level = round(confidence(ranking, selection, calibration), 3)
    return RetrievedPart(question, reason_for_silence(question), level, candidates[0], selection)


def _shortlist(ranking: Ranking, indexes: ManualIndexes) -> list[Excerpt]:
    """The windows that were read, then those that were not."""
    read = [(window.hit, window.passage) for window in ranking.windows]
    excerpts: dict[Excerpt, None] = {}
    words = 0
    for hit, window in chain(read, windows_of(ranking.hits, indexes)):
        excerpt = Excerpt(hit.manual, tuple(dict.fromkeys(window.regions)))
        if excerpt not in excerpts:
            excerpts[excerpt] = None
            words += sum(map(count_words, window.texts))
        if words >= SHORTLIST_WORDS:
            break
    return list(excerpts)


def _part_from_json(*fields: Any) -> RetrievedPart:
    part = RetrievedPart(*fields)
    return part._replace(
        best=part.best and Candidate(*part.best),
        selection=part.selection and Selection(*part.selection),
        shortlist=[Excerpt(*excerpt) for excerpt in part.shortlist],
    )
