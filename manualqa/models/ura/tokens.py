"""From text to token sequences, the same for every runtime. Nothing is cut: long inputs are windowed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from manualqa.models.hub import backbone_file
from manualqa.schemas.models import Backbone, UraConfig
from manualqa.schemas.regions import Label, RegionFeatures

QUESTION_SEGMENT, PAGE_SEGMENT = 0, 1
# A token's `parts` entry when it is a special token, or belongs to the question in front of a page.
NO_PART = -1


class Part(NamedTuple):
    """One region's share of a model input."""

    text: str
    label: Label
    look: RegionFeatures | None = None


@dataclass(frozen=True, slots=True)
class TokenSequence:
    ids: NDArray[np.int64]
    segments: NDArray[np.int64]
    # Which part each token comes from. A part's first token is its region marker, if the model has them.
    parts: NDArray[np.int64]
    # By part.
    features: Sequence[RegionFeatures | None] = ()

    def __len__(self) -> int:
        return len(self.ids)

    def openings(self) -> dict[int, int]:
        """Where each part begins."""
        parts, places = np.unique(self.parts, return_index=True)
        return {part: place for part, place in zip(parts.tolist(), places.tolist(), strict=True) if part >= 0}


class _Run:
    """The tokens of some parts, end to end, and what goes in front of any window on them."""

    def __init__(
        self,
        front: list[int],
        segment: int,
        by_part: list[list[int]],
        features: Sequence[RegionFeatures | None],
    ) -> None:
        self.front, self._segment, self._features = front, segment, features
        self.ids: list[int] = []
        self.owners: list[int] = []
        for number, tokens in enumerate(by_part):
            self.ids += tokens
            self.owners += [number] * len(tokens)

    def cut(self, start: int, end: int, closing: list[int]) -> TokenSequence:
        rest = self.ids[start:end] + closing
        parts = [NO_PART] * len(self.front) + self.owners[start:end] + [NO_PART] * len(closing)
        segments = [QUESTION_SEGMENT] * len(self.front) + [self._segment] * len(rest)
        rows = np.array([self.front + rest, segments, parts], np.int64)
        return TokenSequence(rows[0], rows[1], rows[2], self._features)


class UraTokenizer:
    def __init__(
        self,
        backbone: Backbone,
        markers: bool = False,
        page_text: bool = True,
        prompts: tuple[str, str] = ("", ""),
    ) -> None:
        """`prompts` go in front of a question and of a passage."""
        self._tokenizer = Tokenizer.from_file(str(backbone_file(backbone, "tokenizer.json")))
        self.size: int = self._tokenizer.get_vocab_size()
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "[SEP]" or "</s>" in a manual or question is only text.
        self._tokenizer.encode_special_tokens = True
        # SentencePiece vocabularies spell them out all the same.
        specials = {t.content: i for i, t in self._tokenizer.get_added_tokens_decoder().items() if t.special}
        unknown = specials.get("<unk>", specials.get("[UNK]"))
        self._harmless = {} if unknown is None else dict.fromkeys(specials.values(), unknown)
        self._markers = {label: [self._spare_token(i)] if markers else [] for i, label in enumerate(Label)}
        self._page_text = page_text
        self._opening, self._between, self.closing = self._special_tokens()
        self._question_front, self._page_front = (self._opening + self.ids(p.rstrip(" ")) for p in prompts)

    @classmethod
    def of(cls, config: UraConfig) -> "UraTokenizer":
        own = config.sentence
        prompts = (own.query_prompt, own.passage_prompt) if own else ("", "")
        return cls(config.encoder, config.has_markers, config.text, prompts)

    def ids(self, text: str) -> list[int]:
        return self._ids([text])[0]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where in the text each of its tokens lies."""
        return list(self._tokenizer.encode(text, add_special_tokens=False).offsets)

    def text(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids))).strip()

    def question(self, text: str, limit: int) -> list[TokenSequence]:
        return self._windows(_Run(self._question_front, QUESTION_SEGMENT, [self.ids(text)], ()), limit)

    def pages(
        self, pages: Sequence[Sequence[Part]], limit: int, questions: Sequence[str] | None = None
    ) -> list[list[TokenSequence]]:
        """Each page alone, or with its question in front of every window for joint encoding."""
        return [self._windows(run, limit) for run in self._runs(pages, limit, questions)]

    def window(self, parts: Sequence[Part], limit: int, question: str | None, focus: int) -> TokenSequence:
        """All of the page if it fits, or else the part numbered `focus` with as much around it as does."""
        [run] = self._runs([parts], limit, None if question is None else [question])
        room = limit - len(run.front) - len(self.closing)
        # An answer goes on from where it was found more often than back.
        before = max(0, room - run.owners.count(focus)) // 3
        start = max(0, min(bisect_left(run.owners, focus) - before, len(run.ids) - room))
        # From a part's beginning, so that every part has its marker.
        if start:
            start = bisect_right(run.owners, run.owners[start - 1])
        return run.cut(start, start + room, self.closing)

    def _runs(
        self, pages: Sequence[Sequence[Part]], limit: int, questions: Sequence[str] | None
    ) -> Iterator[_Run]:
        texts = iter(self._ids([part.text if self._page_text else "" for part in chain(*pages)]))
        fronts = [self._page_front] * len(pages)
        if questions is not None:
            fronts = [self._opening + ids[: limit // 2] + self._between for ids in self._ids(questions)]
        for parts, front in zip(pages, fronts, strict=True):
            tokens = [self._markers[part.label] + next(texts) for part in parts]
            yield _Run(front, PAGE_SEGMENT, tokens, [part.look for part in parts])

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        # Headings and questions recur.
        distinct = list(dict.fromkeys(texts))
        encodings = self._tokenizer.encode_batch_fast(distinct, add_special_tokens=False)
        found = {text: encoding.ids for text, encoding in zip(distinct, encodings, strict=True)}
        for text, ids in found.items():
            if not self._harmless.keys().isdisjoint(ids):
                found[text] = [self._harmless.get(token, token) for token in ids]
        return [found[text] for text in texts]

    def _windows(self, run: _Run, limit: int) -> list[TokenSequence]:
        count = max(1, -(-len(run.ids) // (limit - len(run.front) - len(self.closing))))
        # Equal windows, so that the last is not a few tokens without context.
        cuts = (len(run.ids) * i // count for i in range(count + 1))
        return [run.cut(start, end, self.closing) for start, end in pairwise(cuts)]

    def _spare_token(self, number: int) -> int:
        """T5's sentinels or BERT's unused entries serve as class tokens, so the vocabulary does not grow."""
        spares = (self._tokenizer.token_to_id(name) for name in (f"<extra_id_{number}>", f"[unused{number}]"))
        # A vocabulary with none to spare gives its last and rarest entries.
        return int(next((token for token in spares if token is not None), self.size - 2 - number))

    def _special_tokens(self) -> list[list[int]]:
        """What the backbone puts before, between and after a pair of texts."""
        alone, pair = self._tokenizer.encode("a"), self._tokenizer.encode("a", "a")
        opening = alone.special_tokens_mask.index(0)
        closing = alone.special_tokens_mask[::-1].index(0)
        inner = list(zip(pair.special_tokens_mask, pair.ids, strict=True))[opening : len(pair) - closing]
        between = [token for is_special, token in inner if is_special]
        return [alone.ids[:opening], between, alone.ids[len(alone) - closing :]]
