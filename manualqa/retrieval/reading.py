"""The trained reader's pass over the windows that search found. It reads on only while it is unsure."""

from collections.abc import Iterator, Sequence
from itertools import islice

from manualqa.models.roles import Relevance, Reranker
from manualqa.retrieval.hits import Hit, Ranking, Window
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.windows import marked_parts
from manualqa.schemas.models import ReaderWeights
from manualqa.schemas.passages import Passage
from manualqa.text.messages import shortened

# About as long as the longest tickets that the reader has learnt from.
MAX_QUESTION_CHARACTERS = 600
WINDOWS_PER_ROUND = 2
MAX_WINDOWS = 6
# A window is not read if it would not take the lead with this logit, nor with a little more than the best.
CONVINCING_LOGIT, LOGIT_LEAD = 2.0, 0.5


def read_windows(
    rankings: Sequence[Ranking], reader: Reranker, weights: ReaderWeights, indexes: ManualIndexes
) -> list[Ranking]:
    found = [list(islice(windows_of(ranking.hits, indexes), MAX_WINDOWS)) for ranking in rankings]
    questions = [shortened(ranking.query.text, MAX_QUESTION_CHARACTERS) for ranking in rankings]
    relevances: list[list[Relevance]] = [[] for _ in rankings]
    while True:
        wanted = [
            (place, hit, window)
            for place, windows in enumerate(found)
            for hit, window in _next_round(windows, relevances[place], weights)
        ]
        if not wanted:
            break
        pairs = [
            (questions[place], marked_parts(window, indexes[hit.manual].regions))
            for place, hit, window in wanted
        ]
        for (place, _, _), relevance in zip(wanted, reader.rerank(pairs), strict=True):
            relevances[place].append(relevance)
    return [
        ranking._replace(windows=_scored(windows, own, weights, indexes))
        for ranking, windows, own in zip(rankings, found, relevances, strict=True)
    ]


def windows_of(hits: Sequence[Hit], indexes: ManualIndexes) -> Iterator[tuple[Hit, Passage]]:
    """Each window that holds a part of a hit, with the best such hit. They keep the order of the hits."""
    seen = set()
    for hit in hits:
        for window in indexes[hit.manual].windows_around(hit.passage):
            if (hit.manual, window) not in seen:
                seen.add((hit.manual, window))
                yield hit, window


def ranked_windows(windows: Sequence[Window], weights: ReaderWeights) -> list[Window]:
    # Unread passages count as if they had the lowest logit, so that scores of both kinds compare.
    lowest = min((window.relevance.logit for window in windows), default=0.0)
    scored = [
        window._replace(score=window.hit.score + weights.relevance * (window.relevance.logit - lowest))
        for window in windows
    ]
    return sorted(scored, key=lambda window: -window.score)


def _next_round(
    windows: Sequence[tuple[Hit, Passage]], read: Sequence[Relevance], weights: ReaderWeights
) -> Sequence[tuple[Hit, Passage]]:
    following = windows[len(read) : len(read) + WINDOWS_PER_ROUND]
    if not read:
        return following
    scores = [hit.score + weights.relevance * own.logit for (hit, _), own in zip(windows, read, strict=False)]
    possible_logit = max(CONVINCING_LOGIT, max(own.logit for own in read) + LOGIT_LEAD)
    return [one for one in following if one[0].score + weights.relevance * possible_logit > max(scores)]


def _scored(
    windows: Sequence[tuple[Hit, Passage]],
    relevances: Sequence[Relevance],
    weights: ReaderWeights,
    indexes: ManualIndexes,
) -> list[Window]:
    read = []
    for (hit, window), relevance in zip(windows, relevances, strict=False):
        best_line = relevance.region_logits.index(max(relevance.region_logits))
        page = indexes[hit.manual].regions[window.regions[best_line]].page
        read.append(Window(hit, window, page, relevance, hit.score))
    return ranked_windows(read, weights)
