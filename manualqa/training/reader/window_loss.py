"""What the cross-encoder learns: which window answers, whether any does, and with which regions."""

from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from manualqa.models.reader.module import ReaderModule
from manualqa.models.ura.tokens import Part, TokenSequence
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.windows import marked_parts
from manualqa.schemas.passages import Passage
from manualqa.training.reader.examples import MinedExample, ReaderExample
from manualqa.training.reader.packing import packed_states
from manualqa.training.reader.search_loss import any_right_loss

# Beside the choice among a question's windows, which has the weight 1.
ANSWERS_WEIGHT, REGIONS_WEIGHT, BEST_REGION_WEIGHT = 0.4, 0.7, 0.5

Tokenise = Callable[[Sequence[tuple[str, Sequence[Part]]]], list[list[TokenSequence]]]


class WindowLoss(nn.Module):
    def __init__(
        self, reader: ReaderModule, tokenise: Tokenise, indexes: ManualIndexes, precision: str, seed: int
    ) -> None:
        super().__init__()
        self.reader, self._tokenise, self._indexes = reader, tokenise, indexes
        self._precision, self._random = precision, Random(seed)

    def forward(self, batch: Sequence[MinedExample]) -> Tensor:
        drawn = [(mined.example, *mined.draw(self._random)) for mined in batch]
        pairs = [
            (example.question, marked_parts(window, self._indexes[example.manual].regions))
            for example, right, wrong in drawn
            for window in right + wrong
        ]
        sequences = [first for first, *_ in self._tokenise(pairs)]
        states = packed_states(self.reader.cross_encoder.base_model, sequences, self._precision)
        window_logits = self.reader.window_logits(torch.stack([own[0] for own in states])).cpu()
        outputs = zip(sequences, states, window_logits, strict=True)
        losses = []
        for example, right, wrong in drawn:
            own = list(islice(outputs, len(right) + len(wrong)))
            losses.append(_choice_loss(torch.stack([logit for _, _, logit in own]), len(right), example))
            if example.is_exact:
                for window, (sequence, state, _) in zip(right, own, strict=False):
                    token_logits = self.reader.token_logits(state).cpu()
                    losses.append(_region_loss(token_logits, sequence, window, example) / len(right))
        return torch.stack(losses).sum() / len(batch)


def _choice_loss(logits: Tensor, right_count: int, example: ReaderExample) -> Tensor:
    """The right windows come first."""
    if right_count > 1 and not example.is_exact:
        # Only one window of the page need answer.
        logits = torch.cat([logits[:right_count].max()[None], logits[right_count:]])
        right_count = 1
    is_right = torch.arange(len(logits)) < right_count
    loss = ANSWERS_WEIGHT * binary_cross_entropy_with_logits(logits, is_right.float(), reduction="sum")
    return loss + any_right_loss(logits, is_right) if right_count else loss


def _region_loss(
    token_logits: Tensor, sequence: TokenSequence, window: Passage, example: ReaderExample
) -> Tensor:
    # Part 0 is the heading. Lines beyond the longest input have no tokens.
    lines = torch.arange(1, max(1, int(sequence.parts.max())) + 1)
    belongs = (torch.from_numpy(sequence.parts) == lines[:, None]).float()
    logits = belongs @ token_logits / belongs.sum(1).clamp(min=1)
    is_right = torch.tensor([number in example.regions for number in window.regions[: len(logits)]])
    each = binary_cross_entropy_with_logits(logits, is_right.float(), reduction="sum")
    loss: Tensor = REGIONS_WEIGHT * each / len(logits) ** 0.5
    return loss + BEST_REGION_WEIGHT * any_right_loss(logits, is_right) if is_right.any() else loss
