"""Length-sorted batches under a token budget."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import TypeVar

Item = TypeVar("Item", bound=Sized)
Output = TypeVar("Output")


def length_sorted_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Positions, longest first. A batch with its padding fits the budget, unless it is a single item."""
    order = sorted(range(len(lengths)), key=lambda position: -lengths[position])
    start = 0
    while start < len(order):
        size = max(1, budget // lengths[order[start]])
        yield order[start : start + size]
        start += size


def map_in_batches(
    run: Callable[[list[Item]], Iterable[Output]], items: Sequence[Item], budget: int
) -> list[Output]:
    outputs: dict[int, Output] = {}
    for batch in length_sorted_batches([len(item) for item in items], budget):
        outputs.update(zip(batch, run([items[position] for position in batch]), strict=True))
    return [outputs[position] for position in range(len(items))]
