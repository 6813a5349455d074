"""URA as the rest of the product uses it: text in, vectors, scores and answers out."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from manualqa.models.runtimes import load_runtime, settle
from manualqa.models.tokens import Part, TokenSequence, UraTokenizer
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions

Output = TypeVar("Output")


class Encoding(NamedTuple):
    ids: NDArray[np.int64]
    parts: NDArray[np.int64]
    # [tokens, width], of unit length.
    vectors: NDArray[np.float32]


class Reading(NamedTuple):
    text: str
    # The selector's logit for each part in the window that was read.
    logits: dict[int, float]


class Model:
    def __init__(self, config: UraConfig, options: RuntimeOptions) -> None:
        self.config, self.requested, self.options = config, options, settle(config, options)
        self.tokenizer = UraTokenizer(config.encoder)
        self.runtime = load_runtime(config, self.options)

    def encode_questions(self, questions: Sequence[str]) -> list[Encoding]:
        return self._encode(
            [self.tokenizer.question(text, self.config.separate_tokens) for text in questions]
        )

    def encode_passages(self, passages: Sequence[Sequence[Part]]) -> list[Encoding]:
        return self._encode([self.tokenizer.page(parts, self.config.separate_tokens) for parts in passages])

    def relevance(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[float]:
        """For each question and passage, the logit of the passage's best window."""
        limit = self.config.joint_tokens
        windows = [self._joint_tokenizer.page(parts, limit, question) for question, parts in pairs]
        return [max(logits) for logits in _by_input(self.runtime.relevance, windows)]

    def read(self, requests: Sequence[tuple[str, Sequence[Part], int]]) -> list[Reading]:
        """Answer each question from a page. Of a long page, read the window that holds the given part."""
        windows = [
            max(
                self.tokenizer.page(parts, self.config.joint_tokens, question),
                key=lambda window: np.count_nonzero(window.parts == focus),
            )
            for question, parts, focus in requests
        ]
        readings = []
        for window, (logits, answer) in zip(windows, self.runtime.read(windows), strict=True):
            parts, markers = np.unique(window.parts, return_index=True)
            by_part = {
                int(p): float(logits[marker]) for p, marker in zip(parts, markers, strict=True) if p >= 0
            }
            readings.append(Reading(self.tokenizer.text(answer), by_part))
        return readings

    @cached_property
    def _joint_tokenizer(self) -> UraTokenizer:
        return UraTokenizer(self.config.cross_encoder) if self.config.cross_encoder else self.tokenizer

    def _encode(self, inputs: list[list[TokenSequence]]) -> list[Encoding]:
        encodings = []
        for windows, outputs in zip(inputs, _by_input(self.runtime.encode, inputs), strict=True):
            vectors = np.concatenate(outputs)
            vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
            ids, parts = (np.concatenate([getattr(w, row) for w in windows]) for row in ("ids", "parts"))
            encodings.append(Encoding(ids, parts, vectors))
        return encodings


@lru_cache(maxsize=1)
def load_model(config: UraConfig, options: RuntimeOptions) -> Model:
    """One copy in a process, whichever workers use it."""
    return Model(config, options)


def _by_input(
    run: Callable[[Sequence[TokenSequence]], list[Output]], inputs: list[list[TokenSequence]]
) -> list[list[Output]]:
    outputs = iter(run([window for windows in inputs for window in windows]))
    return [list(islice(outputs, len(windows))) for windows in inputs]
