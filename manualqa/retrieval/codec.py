"""Token vectors as signs, one bit a dimension. It needs no training, so a store can be updated in place."""

from functools import cache
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from manualqa.models.roles import Digest
from manualqa.models.ura.tokens import UraTokenizer
from manualqa.text.words import FUNCTION_WORDS

# Raise it when the stored bytes change their meaning.
CODEC_VERSION = 1
# Raise it when other tokens are stored. Older vectors stay readable.
TOKEN_PRUNING_VERSION = 2

_FILLER = (*FUNCTION_WORDS, *".,:;!?()[]'\"-–—|<>•/\\=*_&“”‘’«»")
_INT8_PEAK = 127
_NO_ROWS = np.zeros((0, 0), np.uint8)


class Compressed(TypedDict):
    tokens: int
    # How many of the vectors in `signs` belong to each part, the heading first.
    part_vectors: list[int]
    pooled: bytes
    signs: bytes


@cache
def _worth_storing(tokenizer: UraTokenizer) -> NDArray[np.bool_]:
    """By token id. Function words and punctuation shape their neighbours' vectors, and are then dropped."""
    worth = np.ones(tokenizer.size, bool)
    worth[[ids[0] for word in _FILLER if len(ids := tokenizer.ids(word)) == 1]] = False
    return worth


def pool(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    total = vectors.sum(axis=0)
    return np.asarray(total / np.linalg.norm(total))


def stored_tokens(
    ids: NDArray[np.int64], parts: NDArray[np.int64], tokenizer: UraTokenizer
) -> NDArray[np.bool_]:
    """A token that recurs in its region is stored once, as its vectors there are much alike."""
    places = np.flatnonzero((parts >= 0) & _worth_storing(tokenizer)[ids])
    names = (parts * tokenizer.size + ids)[places]
    firsts = places[np.unique(names, return_index=True)[1]]
    kept = np.zeros(len(ids), bool)
    # Every passage needs one vector at least.
    kept[firsts if len(firsts) else 0] = True
    return kept


def compress(digest: Digest, parts: int, tokenizer: UraTokenizer) -> Compressed:
    kept = stored_tokens(digest.ids, digest.parts, tokenizer)
    return {
        "tokens": len(digest.ids),
        "part_vectors": np.bincount(digest.parts[kept].clip(0), minlength=parts).tolist(),
        "pooled": np.rint(digest.total * (_INT8_PEAK / np.abs(digest.total).max())).astype(np.int8).tobytes(),
        "signs": digest.signs[kept].tobytes(),
    }


def as_numpy(numbers: pa.Array) -> NDArray[Any]:
    """Arrow's own `to_numpy` imports pandas where that is installed, which takes 0.1 seconds."""
    return np.from_dlpack(numbers)


def binary_table(column: pa.ChunkedArray, width: int) -> NDArray[np.uint8]:
    """A binary column's bytes, end to end, in rows of this width."""
    return np.frombuffer(b"".join(column.to_pylist()), np.uint8).reshape(-1, width) if width else _NO_ROWS


def pooled_rows(column: pa.ChunkedArray) -> NDArray[np.int8]:
    return binary_table(column, len(column[0].as_py()) if len(column) else 0).view(np.int8)


def pooled_signs(vectors: pa.Table) -> bytes:
    """What the routing index keeps of each passage."""
    return np.packbits(pooled_rows(vectors["pooled"]) > 0, axis=1).tobytes()


def unit_rows(rows: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.float32]:
    vectors = rows.astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
