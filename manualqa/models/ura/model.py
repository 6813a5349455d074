"""URA as the rest of the product uses it: text in, vectors, scores and answers out."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from manualqa.models.presets import with_shipped_reader
from manualqa.models.roles import Decoded, Digest, Encoding, Relevance
from manualqa.models.runtimes.choice import load_runtime, prepare_runtime
from manualqa.models.ura.tokens import Part, TokenSequence, UraTokenizer
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions

Output = TypeVar("Output")

ANSWER_TOKENS = range(0, 225)
# For a region that lies beyond the reader's longest input.
_UNREAD_LOGIT = -5.0


class UraModel:
    """Fills the roles of encoder, reranker and decoder with one module."""

    def __init__(self, config: UraConfig, options: RuntimeOptions) -> None:
        self.config, self.requested, self.options = config, options, prepare_runtime(config, options)
        self.tokenizer = UraTokenizer.of(config)
        self.runtime = load_runtime(config, self.options)

    def encode_questions(self, questions: Sequence[str]) -> list[Encoding]:
        return self.encode_windows(
            [self.tokenizer.question(text, self.config.separate_tokens) for text in questions]
        )

    def encode_searches(self, questions: Sequence[str]) -> list[Encoding]:
        if not self.config.has_reader:
            return self.encode_questions(questions)
        inputs = [self.tokenizer.question(text, self.config.separate_tokens) for text in questions]
        return _encodings(self.runtime.encode_for_search, inputs)

    def encode_windows(self, inputs: list[list[TokenSequence]]) -> list[Encoding]:
        encodings = _encodings(self.runtime.encode, inputs)
        if not self.config.sentence:
            return encodings
        totals = map(_summed, _by_input(self.runtime.digest, inputs))
        return [one._replace(total=total) for one, total in zip(encodings, totals, strict=True)]

    def digest_passages(self, passages: Sequence[Sequence[Part]]) -> list[Digest]:
        inputs = self.tokenizer.pages(passages, self.config.separate_tokens)
        return [
            Digest(*_tokens_of(windows), _joined([signs for signs, _ in outputs]), _summed(outputs))
            for windows, outputs in zip(inputs, _by_input(self.runtime.digest, inputs), strict=True)
        ]

    def rerank(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[Relevance]:
        if self.config.has_reader:
            return self._read_windows(pairs)
        if self.config.reranks_by == "relevance":
            return [Relevance(logit) for logit in self.relevance(pairs)]
        return [Relevance(max(logits), tuple(logits)) for _heading, *logits in self.select(pairs)]

    def relevance(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[float]:
        """For each question and passage, the cross-encoder's logit for the passage's best window."""
        return [max(logits) for logits in _by_input(self.runtime.relevance, self.joint_windows(pairs))]

    def select(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[list[float]]:
        """For each question and passage, the selector's logit for each part."""
        inputs, selections = self.joint_windows(pairs), []
        for windows, outputs in zip(inputs, _by_input(self.runtime.select, inputs), strict=True):
            by_part: dict[int, float] = {}
            # A part that a window's end cuts has its marker in the earlier window.
            for window, logits in zip(windows, outputs, strict=True):
                by_part = _at_markers(window, logits) | by_part
            selections.append([by_part[part] for part in range(len(by_part))])
        return selections

    def read(self, requests: Sequence[tuple[str, Sequence[Part], int]], beams: int = 1) -> list[Decoded]:
        """Answer each question from a page. Of a long page, read the window that holds the given part."""
        limit = self.config.joint_tokens
        windows = [
            self.tokenizer.window(parts, limit, question, focus) for question, parts, focus in requests
        ]
        outputs = self.runtime.read(windows, beams, ANSWER_TOKENS)
        return [
            Decoded(self.tokenizer.text(answer), _at_markers(window, logits))
            for window, (logits, answer) in zip(windows, outputs, strict=True)
        ]

    def _read_windows(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[Relevance]:
        sequences = [first for first, *_ in self.joint_windows(pairs)]
        relevances = []
        for (_, parts), sequence, logits in zip(
            pairs, sequences, self.runtime.select(sequences), strict=True
        ):
            # Shifted by one, since tokens of no part have the number -1.
            owners = sequence.parts + 1
            counts = np.bincount(owners, minlength=len(parts) + 1)
            totals = np.bincount(owners, logits[: len(sequence)], minlength=len(parts) + 1)
            _no_part, _heading, *means = np.where(counts, totals / counts.clip(min=1), _UNREAD_LOGIT).tolist()
            relevances.append(Relevance(float(logits[0]), tuple(means)))
        return relevances

    @cached_property
    def _joint_tokenizer(self) -> UraTokenizer:
        return UraTokenizer(self.config.cross_encoder) if self.config.cross_encoder else self.tokenizer

    def joint_windows(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[list[TokenSequence]]:
        questions, passages = [question for question, _ in pairs], [parts for _, parts in pairs]
        return self._joint_tokenizer.pages(passages, self.config.joint_tokens, questions)


@lru_cache(maxsize=2)
def load_model(config: UraConfig, options: RuntimeOptions) -> UraModel:
    """One copy in a process, whichever workers use it. A store of several languages needs two models."""
    return UraModel(with_shipped_reader(config), options)


def _encodings(
    run: Callable[[Sequence[TokenSequence]], list[NDArray[np.float32]]], inputs: list[list[TokenSequence]]
) -> list[Encoding]:
    return [
        Encoding(*_tokens_of(windows), _joined(vectors))
        for windows, vectors in zip(inputs, _by_input(run, inputs), strict=True)
    ]


def _by_input(
    run: Callable[[Sequence[TokenSequence]], list[Output]], inputs: list[list[TokenSequence]]
) -> list[list[Output]]:
    outputs = iter(run([window for windows in inputs for window in windows]))
    return [list(islice(outputs, len(windows))) for windows in inputs]


def _joined(rows: list[NDArray[Any]]) -> NDArray[Any]:
    return rows[0] if len(rows) == 1 else np.concatenate(rows)


def _summed(outputs: list[tuple[NDArray[np.uint8], NDArray[np.float32]]]) -> NDArray[np.float32]:
    return sum((total for _, total in outputs[1:]), start=outputs[0][1])


def _tokens_of(windows: list[TokenSequence]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return _joined([window.ids for window in windows]), _joined([window.parts for window in windows])


def _at_markers(window: TokenSequence, logits: NDArray[np.float32]) -> dict[int, float]:
    return {part: float(logits[place]) for part, place in window.openings().items()}
