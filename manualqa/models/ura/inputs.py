"""Token sequences as the padded arrays that `Ura` takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from manualqa.models.ura.tokens import TokenSequence
from manualqa.schemas.models import UraConfig

# Each edge of a box is embedded by which of this many steps across the page it lies at. Zero is no box.
BOX_STEPS = 32


def padded(rows: Sequence[NDArray[Any]], fill: int = 0) -> NDArray[Any]:
    if len(rows) == 1:
        return rows[0][None]
    lengths = np.array([len(row) for row in rows])
    table = np.full((len(rows), lengths.max(), *rows[0].shape[1:]), fill, rows[0].dtype)
    table[np.arange(table.shape[1]) < lengths[:, None]] = np.concatenate(rows)
    return table


def input_arrays(
    sequences: Sequence[TokenSequence], config: UraConfig, appearance_width: int
) -> dict[str, NDArray[Any]]:
    """Named as the fields of `Inputs`. What the model does not use is left out, as is a mask of all ones."""
    arrays = {
        "ids": padded([sequence.ids for sequence in sequences]),
        "segments": padded([sequence.segments for sequence in sequences]),
    }
    lengths = np.array([len(sequence) for sequence in sequences])
    if lengths.min() < lengths.max():
        arrays["mask"] = np.arange(lengths.max()) < lengths[:, None]
    if config.layout:
        arrays["boxes"] = padded([_boxes(sequence) for sequence in sequences])
    if config.vision:
        arrays["appearance"] = padded([_appearance(sequence, appearance_width) for sequence in sequences])
    return arrays


def _boxes(sequence: TokenSequence) -> NDArray[np.int64]:
    # The last row stays zero, for tokens of no part.
    by_part = np.zeros((max(1, len(sequence.features)) + 1, 4), np.int64)
    for part, look in enumerate(sequence.features):
        if look:
            by_part[part] = 1 + np.clip(np.multiply(look.box, BOX_STEPS), 0, BOX_STEPS - 1)
    return by_part[sequence.parts]


def _appearance(sequence: TokenSequence, width: int) -> NDArray[np.float16]:
    by_part = np.zeros((max(1, len(sequence.features)) + 1, width), np.float16)
    for part, look in enumerate(sequence.features):
        if look:
            by_part[part] = np.frombuffer(look.appearance, "<f2")
    return by_part[sequence.parts]
