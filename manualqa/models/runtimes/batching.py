"""Length-sorted batches under a token budget."""

from collections.abc import Iterator, Sequence


def length_sorted_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Positions, longest first. A batch with its padding fits the budget, unless it is a single item."""
    order = sorted(range(len(lengths)), key=lambda position: -lengths[position])
    start = 0
    while start < len(order):
        size = max(1, budget // lengths[order[start]])
        yield order[start : start + size]
        start += size
