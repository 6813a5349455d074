"""BM25 over one manual's passages, with that manual's statistics alone."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from manualqa.retrieval.codec import as_numpy

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


class LexicalIndex:
    def __init__(self, passage_terms: pa.ListArray, stem: Callable[[str], str] = str) -> None:
        """Terms with the same `stem` count as one."""
        self._size, self._stem = len(passage_terms), stem
        encoded = passage_terms.flatten().dictionary_encode()
        self._numbers: dict[str, int] = {}
        stems = map(stem, encoded.dictionary.to_pylist())
        numbers = np.array([self._numbers.setdefault(one, len(self._numbers)) for one in stems], np.int64)
        lengths = as_numpy(passage_terms.value_lengths())
        owners = np.repeat(np.arange(self._size), lengths)
        pairs = numbers[as_numpy(encoded.indices)] * self._size + owners
        postings, counts = np.unique(pairs, return_counts=True)
        term_numbers, self._passages = np.divmod(postings, max(1, self._size))
        self._starts = np.searchsorted(term_numbers, np.arange(len(self._numbers) + 1))
        relative_lengths = lengths[self._passages] * self._size / max(1, lengths.sum())
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * relative_lengths)
        self._weights = counts / (counts + damping)

    def rarity(self, term: str) -> float:
        """Inverse document frequency; highest for a term that the manual never uses."""
        number = self._numbers.get(self._stem(term))
        holders = 0 if number is None else self._starts[number + 1] - self._starts[number]
        return float(np.log1p((self._size - holders + 0.5) / (holders + 0.5)))

    def scores(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """As a share of the highest score possible, so that questions and manuals compare."""
        scores = np.zeros(self._size, np.float32)
        rarities = {self._stem(term): self.rarity(term) for term in terms}
        for term, rarity in rarities.items():
            if (number := self._numbers.get(term)) is not None:
                span = slice(self._starts[number], self._starts[number + 1])
                scores[self._passages[span]] += rarity * self._weights[span]
        return scores / (sum(rarities.values()) or 1.0)
