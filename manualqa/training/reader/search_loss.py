"""What the question encoder learns: to put a right passage first, among its manual's stored vectors."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from manualqa.models.reader.module import ReaderModule
from manualqa.models.ura.tokens import TokenSequence, UraTokenizer
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.query import meaningful_tokens
from manualqa.text.words import terms
from manualqa.training.reader.examples import ReaderExample
from manualqa.training.reader.packing import packed_states

# Scores times this are logits.
SHARPNESS = 15.0
# Late interaction scores only this many passages. The cheaper signals are trained on all of them.
CANDIDATES = 32
CHEAP_LOSS_WEIGHT = 0.5
MAX_QUESTION_TOKENS = 256


class SearchLoss(nn.Module):
    """The score is that of `ManualIndex.search`, written in torch so that it has a gradient."""

    def __init__(
        self,
        reader: ReaderModule,
        tokenizer: UraTokenizer,
        indexes: ManualIndexes,
        fusion: Sequence[float],
        precision: str,
    ) -> None:
        super().__init__()
        self.encoder, self.fusion = reader.question_encoder, nn.Parameter(torch.tensor(fusion))
        self._tokenizer, self._indexes, self._precision = tokenizer, indexes, precision
        self._signs = cache(lambda name: indexes.corpus.vectors(name)["signs"].to_pylist())

    def forward(self, examples: Sequence[ReaderExample]) -> Tensor:
        sequences = [self._tokenizer.question(one.question, MAX_QUESTION_TOKENS)[0] for one in examples]
        states = packed_states(self.encoder, sequences, self._precision)
        losses = [
            self._loss(example, sequence, nn.functional.normalize(own, dim=-1).cpu())
            for example, sequence, own in zip(examples, sequences, states, strict=True)
        ]
        return torch.stack(losses).mean()

    def _loss(self, example: ReaderExample, sequence: TokenSequence, vectors: Tensor) -> Tensor:
        index = self._indexes[example.manual]
        is_right = torch.tensor([not example.regions.isdisjoint(one.regions) for one in index.passages])
        if not is_right.any():
            return vectors.sum() * 0
        late_weight, pooled_weight, lexical_weight = self.fusion
        pooled = torch.from_numpy(index.pooled) @ nn.functional.normalize(vectors.sum(0), dim=0)
        lexical = torch.from_numpy(index.lexical.scores(terms(example.question)))
        cheap = pooled_weight * pooled + lexical_weight * lexical

        # The right passages are always among the candidates.
        candidates = (cheap.detach() + 100 * is_right).topk(min(CANDIDATES, len(cheap))).indices
        places, token_terms = meaningful_tokens(self._tokenizer, example.question, sequence.parts)
        rarities = torch.tensor([index.lexical.rarity(term) for term in token_terms])
        matches = self._matches(example.manual, candidates.tolist(), vectors[places])
        scores = cheap[candidates] + late_weight * (matches @ rarities) / rarities.sum()
        full_loss = any_right_loss(SHARPNESS * scores, is_right[candidates])
        return full_loss + CHEAP_LOSS_WEIGHT * any_right_loss(SHARPNESS * cheap, is_right)

    def _matches(self, manual: str, passages: list[int], vectors: Tensor) -> Tensor:
        """[passages, question tokens]: the mean of a token's best cosines in the passage and its section."""
        index, width = self._indexes[manual], vectors.shape[1]
        stored = [self._signs(manual)[number] for number in passages]
        bits = np.unpackbits(np.frombuffer(b"".join(stored), np.uint8)).reshape(-1, width)
        cosines = (2 * torch.from_numpy(bits).float() @ vectors.T - vectors.sum(1)) / width**0.5
        owners = np.repeat(np.arange(len(passages)), [len(signs) * 8 // width for signs in stored])
        by_passage = _best_by_group(cosines, owners)
        sections = [index.regions[index.passages[number].regions[0]].section for number in passages]
        groups = np.unique(sections, return_inverse=True)[1]
        return (by_passage + _best_by_group(by_passage, groups)[groups]) / 2


def any_right_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    """The negative log of the softmax's share that goes to the right ones."""
    return logits.logsumexp(0) - logits[is_right].logsumexp(0)


def _best_by_group(rows: Tensor, groups: np.ndarray) -> Tensor:
    places = torch.from_numpy(groups)[:, None].expand_as(rows)
    best = rows.new_zeros(int(groups.max()) + 1, rows.shape[1])
    return best.scatter_reduce(0, places, rows, "amax", include_self=False)
