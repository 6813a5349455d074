"""Batches that shrink to fit the GPU."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch

from manualqa.models.runtimes.batching import length_sorted_batches
from manualqa.schemas.errors import ManualQAError

log = logging.getLogger("manualqa")

Output = TypeVar("Output")


class TokenBudget:
    """How many tokens a batch may hold. It halves when the GPU runs out of memory, and stays so."""

    def __init__(self, tokens: int, may_shrink: bool = True) -> None:
        """The ranks of a split model must take the same batches, so none of them may shrink alone."""
        self.tokens, self._may_shrink = tokens, may_shrink

    def run(
        self, lengths: Sequence[int], work: Callable[[list[int]], Output]
    ) -> Iterator[tuple[list[int], Output]]:
        """Each batch of positions in `lengths`, with the result of the work on it."""
        left = set(range(len(lengths)))
        while left:
            positions = sorted(left)
            for places in length_sorted_batches([lengths[position] for position in positions], self.tokens):
                batch = [positions[place] for place in places]
                try:
                    output = work(batch)
                except torch.OutOfMemoryError:
                    self._halve(len(batch), lengths[batch[0]])
                    break
                left.difference_update(batch)
                yield batch, output
            if left:
                # Only now is the error gone, and with it the failed batch's tensors.
                torch.cuda.empty_cache()

    def _halve(self, rows: int, longest: int) -> None:
        if rows == 1 or not self._may_shrink:
            raise _no_room(f"a batch of {rows} with {longest:,} tokens each") from None
        self.tokens = rows * longest // 2
        log.warning("the GPU ran out of memory, so a batch now holds %d tokens", self.tokens)


@contextmanager
def loading_onto_gpu() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise _no_room("the model's weights") from None


def _no_room(what: str) -> ManualQAError:
    return ManualQAError(
        f"the GPU has no memory for {what}; finished work is kept. Run fewer --workers, choose a smaller "
        "model or split it over more GPUs, or pass --device cpu"
    )
