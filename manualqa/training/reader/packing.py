"""Running BERT on sequences that are laid end to end. On a CPU this trains a third faster than padding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from manualqa.models.reader.module import token_types
from manualqa.models.ura.tokens import TokenSequence

PACKED_ATTENTION = "manualqa_packed"
# The matrix library prepares a plan for each new size, so the sizes are kept few.
_SIZE_STEP = 64


def packed_states(bert: Any, sequences: Sequence[TokenSequence], precision: str) -> list[Tensor]:
    """The last hidden states of each sequence. `bert` must have been loaded with PACKED_ATTENTION."""
    lengths = [len(sequence) for sequence in sequences]
    filler = np.zeros(_SIZE_STEP - sum(lengths) % _SIZE_STEP, np.int64)
    lengths.append(len(filler))
    # RoBERTa's positions begin after the number of its padding token.
    first = getattr(bert.embeddings, "padding_idx", -1) + 1
    rows = {
        "input_ids": [*(sequence.ids for sequence in sequences), filler],
        "token_type_ids": [*(sequence.segments for sequence in sequences), filler],
        "position_ids": [first + np.arange(length) for length in lengths],
    }
    inputs = {name: torch.tensor(np.concatenate(row)[None], device=bert.device) for name, row in rows.items()}
    inputs["token_type_ids"] = token_types(bert, inputs["token_type_ids"])
    with torch.autocast(bert.device.type, torch.bfloat16, enabled=precision == "bf16"):
        states = bert.encoder(bert.embeddings(**inputs), lengths=lengths).last_hidden_state
    return list(states[0].float().split(lengths)[:-1])


def _attend_within_sequences(
    _module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, **options: Any
) -> tuple[Tensor, None]:
    """From [1, heads, tokens, head width] to [1, tokens, heads, head width]."""
    parts = (
        states[0].split(options["lengths"], dim=1) for states in (query * options["scaling"], key, value)
    )
    outputs = [((q @ k.mT).softmax(-1) @ v).transpose(0, 1) for q, k, v in zip(*parts, strict=True)]
    return torch.cat(outputs)[None], None


transformers.AttentionInterface.register(PACKED_ATTENTION, _attend_within_sequences)
