"""Which examples are held out, and in what order the rest are seen. Both follow from the seed alone."""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from random import Random

from manualqa.schemas.errors import ManualQAError
from manualqa.training.examples import Example


def split_examples(
    examples: Sequence[Example], share: float, seed: int
) -> tuple[list[Example], list[Example]]:
    """For training and for validation. Whole manuals are held out, or whole pages if there is one manual."""
    by_page = len({example.manual for example in examples}) == 1
    groups: dict[Hashable, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.pages[0] if by_page else example.manual, []).append(example)
    if len(groups) < 2:
        raise ManualQAError("training needs questions on two pages at least, as one is held out")
    waiting, wanted = list(groups.values()), share * len(examples)
    Random(seed).shuffle(waiting)
    training, validation = list[Example](), list[Example]()
    # Failing a closer fit, the smallest is held out; the largest never is.
    largest = max(waiting, key=len)
    for group in waiting:
        is_closer = group is not largest and len(validation) + len(group) / 2 < wanted
        (validation if is_closer else training).extend(group)
    if not validation:
        validation = min(waiting, key=len)
        training = [example for group in waiting if group is not validation for example in group]
    return training, validation


def steps_per_epoch(examples: int, batch_size: int, batches_per_step: int) -> int:
    return math.ceil(math.ceil(examples / batch_size) / batches_per_step)


def batches_of(examples: Sequence[Example], size: int, random: Random) -> list[list[Example]]:
    """Mostly of one manual each, since a question is told from the other pages of its own manual."""
    manuals = sorted({example.manual for example in examples})
    places = dict(zip(random.sample(manuals, len(manuals)), count()))
    ordered = sorted(random.sample(examples, len(examples)), key=lambda example: places[example.manual])
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return random.sample(batches, len(batches))


def endless_batches(examples: Sequence[Example], size: int, seed: int) -> Iterator[list[Example]]:
    for epoch in count():
        yield from batches_of(examples, size, Random(f"{seed} {epoch}"))
