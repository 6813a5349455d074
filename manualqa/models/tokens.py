"""From text to token sequences, the same for every runtime. Nothing is cut: long inputs are windowed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from manualqa.models.hub import backbone_folder
from manualqa.schemas.models import Backbone
from manualqa.schemas.regions import Label

QUESTION_SEGMENT, PAGE_SEGMENT = 0, 1
# A token's `parts` entry when it is a special token, or belongs to the question in front of a page.
NO_PART = -1


class Part(NamedTuple):
    """One region's share of a model input."""

    text: str
    label: Label


@dataclass(frozen=True)
class TokenSequence:
    ids: NDArray[np.int64]
    segments: NDArray[np.int64]
    # Which part each token comes from. A part's first token is its region marker, if the model has them.
    parts: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)


class UraTokenizer:
    def __init__(self, backbone: Backbone) -> None:
        self._tokenizer = Tokenizer.from_file(str(backbone_folder(backbone) / "tokenizer.json"))
        self.size: int = self._tokenizer.get_vocab_size()
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "[SEP]" or "</s>" in a manual or question is only text.
        self._tokenizer.encode_special_tokens = True
        # SentencePiece vocabularies spell them out all the same.
        specials = {t.content: i for i, t in self._tokenizer.get_added_tokens_decoder().items() if t.special}
        self._harmless = dict.fromkeys(specials.values(), specials.get("<unk>") or specials["[UNK]"])
        # T5's sentinels serve as the paper's class tokens, so the vocabulary does not grow.
        sentinels = {label: self._tokenizer.token_to_id(f"<extra_id_{i}>") for i, label in enumerate(Label)}
        self._markers = {label: [] if token is None else [token] for label, token in sentinels.items()}
        self._opening, self._between, self._closing = self._special_tokens()

    def ids(self, text: str) -> list[int]:
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [self._harmless.get(token, token) for token in ids]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in the text each of its tokens lies."""
        return list(self._tokenizer.encode(text, add_special_tokens=False).offsets)

    def text(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids))).strip()

    def question(self, text: str, limit: int) -> list[TokenSequence]:
        ids = self.ids(text)
        return self._windows(self._opening, ids, [0] * len(ids), QUESTION_SEGMENT, limit)

    def page(self, parts: Sequence[Part], limit: int, question: str | None = None) -> list[TokenSequence]:
        """Alone, or with the question in front of every window for joint encoding."""
        ids: list[int] = []
        owners: list[int] = []
        for number, part in enumerate(parts):
            tokens = self._markers[part.label] + self.ids(part.text)
            ids += tokens
            owners += [number] * len(tokens)
        front = self._opening
        if question is not None:
            front = front + self.ids(question)[: limit // 2] + self._between
        return self._windows(front, ids, owners, PAGE_SEGMENT, limit)

    def _windows(
        self, front: list[int], ids: list[int], owners: list[int], segment: int, limit: int
    ) -> list[TokenSequence]:
        room = limit - len(front) - len(self._closing)
        count = max(1, -(-len(ids) // room))
        # Equal windows, so that the last is not a few tokens without context.
        cuts = [len(ids) * i // count for i in range(count + 1)]
        windows = []
        for start, end in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
            rest = ids[start:end] + self._closing
            parts = [NO_PART] * len(front) + owners[start:end] + [NO_PART] * len(self._closing)
            segments = [QUESTION_SEGMENT] * len(front) + [segment] * len(rest)
            windows.append(
                TokenSequence(*(np.array(row, np.int64) for row in (front + rest, segments, parts)))
            )
        return windows

    def _special_tokens(self) -> list[list[int]]:
        """What the backbone puts before, between and after a pair of texts."""
        probe = self._tokenizer.encode("a", "a")
        runs = groupby(zip(probe.special_tokens_mask, probe.ids, strict=True), key=lambda pair: pair[0])
        special = [[token for _, token in run] for is_special, run in runs if is_special]
        return [[], *special][-3:]
