"""The inner step of late interaction: each question vector's best cosine in each run of stored signs."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Signs = NDArray[np.uint8]
Counts = NDArray[np.intp]
Vectors = NDArray[np.float32]

# Unpacked, this many rows stay in the processor's cache.
_ROWS_AT_ONCE = 512


class Matcher(NamedTuple):
    # From [rows, width / 8] signs, how many rows each run has (one at least), and [vectors, width]:
    # the best dot products with the signs taken as 0 and 1, [runs, vectors].
    best_products: Callable[[Signs, Counts, Vectors], Vectors]
    # A GPU gains by comparing many questions with all of their candidates; a CPU would only do more work.
    questions_at_once: int

    def best_cosines(self, signs: Signs, counts: Counts, vectors: Vectors) -> Vectors:
        """[runs, vectors]; zero for a run of no rows."""
        best, filled = np.zeros((len(counts), len(vectors)), np.float32), counts > 0
        products = self.best_products(signs, counts[filled], vectors)
        best[filled] = (2 * products - vectors.sum(axis=1)) / vectors.shape[1] ** 0.5
        return best


def matcher_for(device: str) -> Matcher:
    if device == "cuda":
        return Matcher(partial(best_products_in_torch, device=device), 64)
    return Matcher(best_products_in_numpy, 1)


def best_products_in_numpy(signs: Signs, counts: Counts, vectors: Vectors) -> Vectors:
    products, columns = np.empty((len(signs), len(vectors)), np.float32), np.ascontiguousarray(vectors.T)
    for start in range(0, len(signs), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        np.matmul(np.unpackbits(signs[rows], axis=1).astype(np.float32), columns, out=products[rows])
    return np.maximum.reduceat(products, np.cumsum(counts) - counts)


def best_products_in_torch(signs: Signs, counts: Counts, vectors: Vectors, device: str) -> Vectors:
    import torch

    packed, lengths, columns = (torch.tensor(array, device=device) for array in (signs, counts, vectors.T))
    shifts = torch.arange(7, -1, -1, dtype=torch.uint8, device=device)
    bits = (packed[..., None] >> shifts & 1).flatten(1).float()
    return torch.segment_reduce(bits @ columns, "max", lengths=lengths, unsafe=True).cpu().numpy()
