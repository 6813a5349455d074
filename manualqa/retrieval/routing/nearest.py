"""Which manuals have the passages that are nearest to a question."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Up to this many passages, all are scored exactly. Above it, FAISS first picks this many for each question.
EXHAUSTIVE_PASSAGES = 4096
SHORTLIST = 256

_BITS_PER_CODE = 4


class PassageSigns:
    """One bit for each dimension of each passage's mean vector: 48 bytes a passage for `mini`."""

    def __init__(self, signs_of: Callable[[str], bytes], manuals: Collection[str], width: int) -> None:
        """`width` is the number of dimensions."""
        self._names, row_bytes = sorted(manuals), -(-width // 8)
        signs = list(map(signs_of, self._names))
        self._rows = np.frombuffer(b"".join(signs), np.uint8).reshape(-1, row_bytes)
        self._ends = np.cumsum([len(own) // row_bytes for own in signs])

    def nearest(self, questions: NDArray[np.float32]) -> list[dict[str, float]]:
        """For each question, the cosine of some manuals' best passages. The best manual comes first."""
        if len(self._rows) <= EXHAUSTIVE_PASSAGES:
            return [self.exact(question, np.arange(len(self._rows))) for question in questions]
        padded = np.pad(questions, ((0, 0), (0, -questions.shape[1] % 8)))
        # FAISS reads the bits of a byte from the lowest, and NumPy packs them from the highest.
        mirrored = padded.reshape(len(questions), -1, 8)[:, :, ::-1].reshape(len(questions), -1)
        _, shortlists = self._scanner.search(np.ascontiguousarray(mirrored), SHORTLIST)
        return [self.exact(q, rows[rows >= 0]) for q, rows in zip(questions, shortlists, strict=True)]

    def exact(self, question: NDArray[np.float32], rows: NDArray[np.intp]) -> dict[str, float]:
        # Whole numbers add up the same in any order, so equal passages get equal scores.
        scale = 2**12
        weights = np.rint(question * scale).astype(np.float32)
        bits = np.unpackbits(self._rows[rows], axis=1, count=len(question)).astype(np.float32)
        cosines = (2 * (bits @ weights) - weights.sum()) / (scale * len(question) ** 0.5)
        owners = np.searchsorted(self._ends, rows, side="right")
        order = np.lexsort((owners, -cosines))
        leaders = order[np.sort(np.unique(owners[order], return_index=True)[1])]
        return {self._names[owners[place]]: float(cosines[place]) for place in leaders}

    @cached_property
    def _scanner(self) -> Any:
        """Four signs are one code of a product quantiser. Its centroids are fixed, so nothing is trained."""
        import faiss

        width = self._rows.shape[1] * 8
        index = faiss.IndexPQ(width, width // _BITS_PER_CODE, _BITS_PER_CODE, faiss.METRIC_INNER_PRODUCT)
        bits = np.arange(2**_BITS_PER_CODE)[:, None] >> np.arange(_BITS_PER_CODE) & 1
        centroids = np.tile(2 * bits.astype(np.float32) - 1, (width // _BITS_PER_CODE, 1))
        faiss.copy_array_to_vector(centroids.ravel(), index.pq.centroids)
        index.is_trained = True
        index.add_sa_codes(self._rows)
        return faiss.IndexPQFastScan(index)  # type: ignore[arg-type]  # The stubs lack this constructor.
