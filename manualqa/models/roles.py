"""The jobs that a model can do. Code asks a role to do its job, and never which model fills it.

The reader, which chooses regions, is in `manualqa.answering.reader`, because it may also be a set of rules.
An instruct model, as the reader or the writer, is a `LanguageModel` of `manualqa.models.llm.prompts`.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from manualqa.models.ura.tokens import Part, UraTokenizer


class Encoding(NamedTuple):
    ids: NDArray[np.int64]
    parts: NDArray[np.int64]
    # [tokens, width], of unit length.
    vectors: NDArray[np.float32]
    # From a model with a pooling of its own. Otherwise it is the sum of the token vectors.
    total: NDArray[np.float32] | None = None


class Digest(NamedTuple):
    """All that is stored of an encoding. On a GPU, only this leaves the device."""

    ids: NDArray[np.int64]
    parts: NDArray[np.int64]
    # [tokens, width / 8]
    signs: NDArray[np.uint8]
    # The pooled vector, of any length.
    total: NDArray[np.float32]


class Relevance(NamedTuple):
    logit: float
    # One for each region of the passage, if the reranker scores them too.
    region_logits: tuple[float, ...] = ()


class Decoded(NamedTuple):
    text: str
    # The selector's logit for each part in the window that was read.
    logits: dict[int, float]


class Encoder(Protocol):
    """Turns questions and passages into token vectors. Stored vectors depend on this role alone."""

    tokenizer: UraTokenizer

    def encode_questions(self, questions: Sequence[str]) -> list[Encoding]: ...

    def encode_searches(self, questions: Sequence[str]) -> list[Encoding]:
        """For the search inside a manual. These vectors may be tuned to that, and fit no other use."""

    def digest_passages(self, passages: Sequence[Sequence[Part]]) -> list[Digest]: ...


class Reranker(Protocol):
    """Reads a question and a passage together. The passage's first part is its heading."""

    def rerank(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[Relevance]: ...


class Decoder(Protocol):
    """Writes an answer from a question, a page, and the number of the part that retrieval found."""

    def read(self, requests: Sequence[tuple[str, Sequence[Part], int]], beams: int) -> list[Decoded]: ...
