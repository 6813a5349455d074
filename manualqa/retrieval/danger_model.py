"""A small linear model that tells whether a sentence reports a danger. It finds what the phrase lists miss.

`training_data/train_dangers.py` fits its weights.
"""

from functools import cache
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from manualqa.text.words import words

WEIGHTS_FILE = Path(__file__).with_name("danger_model.npy")
# In the order of `reading.danger_reported` in the language files.
KINDS = "fire", "sparks", "battery", "gas", "shock", "explosion", "melting"
BUCKETS = 2**16
_PIECE_LETTERS = 4


def features(sentence: str) -> NDArray[np.intp]:
    """Its words, pairs of words and pieces of words, each as the number of a bucket."""
    own = words(sentence)
    found = {*own, *map(" ".join, pairwise(["^", *own, "?" if sentence.endswith(("?", "？")) else "."]))}
    for word in (f"<{word}>" for word in own if len(word) >= _PIECE_LETTERS):
        found.update(f"#{word[at : at + _PIECE_LETTERS]}" for at in range(len(word) - _PIECE_LETTERS + 1))
    return np.array(sorted({crc32(one.encode()) % BUCKETS for one in found}), np.intp)


def learnt_kind(sentence: str) -> int | None:
    """The place in `KINDS` of the danger that the sentence reports, or None."""
    weights, own = _weights(), features(sentence)
    # A column for each kind and one for "harmless". The last row is the bias, which includes the threshold.
    logits = weights[own].sum(axis=0, dtype=np.float32) / len(own) ** 0.5 + weights[-1]
    return int(logits[:-1].argmax()) if np.logaddexp.reduce(logits[:-1]) > logits[-1] else None


@cache
def _weights() -> NDArray[np.float16]:
    return np.asarray(np.load(WEIGHTS_FILE))
