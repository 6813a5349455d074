"""One manual's stored token vectors, matched with questions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from manualqa.models.matching import Matcher
from manualqa.retrieval.codec import as_numpy, binary_table

# Questions are matched together only while their candidates have no more vectors than this.
MAX_SHARED_VECTORS = 200_000


class Matches(NamedTuple):
    # [parts, question tokens]: each token's best cosine in each part of each candidate.
    by_part: NDArray[np.float32]
    # Where each candidate's parts start.
    starts: NDArray[np.intp]


class TokenVectors:
    def __init__(self, table: pa.Table, width: int, matcher: Matcher) -> None:
        part_vectors = table["part_vectors"].combine_chunks()
        self._signs, self._matcher = binary_table(table["signs"], width // 8), matcher
        self._counts = as_numpy(part_vectors.flatten()).astype(np.intp)
        self._parts = np.concatenate([[0], np.cumsum(as_numpy(part_vectors.value_lengths()), dtype=np.intp)])
        self._rows = np.concatenate([[0], np.cumsum(self._counts)])[self._parts]

    def match(
        self, questions: Sequence[NDArray[np.float32]], candidates: Sequence[NDArray[np.intp]]
    ) -> Iterator[Matches]:
        """For each question's token vectors and its passages, which are in rising order."""
        size = self._matcher.questions_at_once
        for start in range(0, len(questions), size):
            yield from self._together(questions[start : start + size], candidates[start : start + size])

    def _together(
        self, questions: Sequence[NDArray[np.float32]], candidates: Sequence[NDArray[np.intp]]
    ) -> Iterator[Matches]:
        passages = np.unique(np.concatenate(candidates)) if len(candidates) > 1 else candidates[0]
        rows, parts = _spanned(self._rows, passages), _spanned(self._parts, passages)
        if len(rows) > MAX_SHARED_VECTORS and (half := len(questions) // 2):
            yield from self._together(questions[:half], candidates[:half])
            yield from self._together(questions[half:], candidates[half:])
            return
        signs = self._signs.take(rows, axis=0)
        best = self._matcher.best_cosines(signs, self._counts[parts], np.concatenate(questions))
        column = 0
        for vectors, own in zip(questions, candidates, strict=True):
            places = np.searchsorted(parts, _spanned(self._parts, own))
            sizes = self._parts[own + 1] - self._parts[own]
            yield Matches(best[places, column : column + len(vectors)], np.cumsum(sizes) - sizes)
            column += len(vectors)


def _spanned(starts: NDArray[np.intp], chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    """Every number from `starts[i]` up to `starts[i + 1]`, for each chosen i."""
    sizes = starts[chosen + 1] - starts[chosen]
    return np.asarray(np.repeat(starts[chosen] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum()))
