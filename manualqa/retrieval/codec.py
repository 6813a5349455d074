"""Token vectors as signs, one bit a dimension. It needs no training, so a store can be updated in place."""

from functools import cache
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from manualqa.models.model import Digest
from manualqa.models.tokens import UraTokenizer
from manualqa.retrieval.words import FUNCTION_WORDS

# Raise it when the stored bytes change.
CODEC_VERSION = 1

_FILLER = (*FUNCTION_WORDS, *".,:;!?()[]'\"-–|>•")
_INT8_PEAK = 127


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
    kept = (parts >= 0) & _worth_storing(tokenizer)[ids]
    if not kept.any():
        kept[0] = True
    return kept


def compress(digest: Digest, parts: int, tokenizer: UraTokenizer) -> Compressed:
    kept = stored_tokens(digest.ids, digest.parts, tokenizer)
    return {
        "tokens": len(digest.ids),
        "part_vectors": np.bincount(digest.parts[kept].clip(0), minlength=parts).tolist(),
        "pooled": np.rint(digest.total * (_INT8_PEAK / np.abs(digest.total).max())).astype(np.int8).tobytes(),
        "signs": digest.signs[kept].tobytes(),
    }


def binary_rows(rows: list[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), len(rows[0]) if rows else 0)


def unit_rows(rows: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.float32]:
    vectors = rows.astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def similarities(question: NDArray[np.float32], signs: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Cosines, [stored vectors, question tokens], of full-precision question tokens with stored signs."""
    bits = np.unpackbits(signs, axis=1).astype(np.float32)
    return np.asarray((2 * (bits @ question.T) - question.sum(axis=1)) / question.shape[1] ** 0.5)
