"""Writing answer tokens from a joint encoding."""

from typing import Any

import torch
from torch import Tensor

MAX_ANSWER_TOKENS = 128


def greedy_decode(backbone: Any, hidden: Tensor, mask: Tensor) -> list[list[int]]:
    answers: list[list[int]] = [[] for _ in hidden]
    rows = list(range(len(hidden)))
    tokens = torch.full((len(rows),), backbone.config.decoder_start_token_id, device=hidden.device)
    cache = None
    for _ in range(MAX_ANSWER_TOKENS):
        output = backbone(
            encoder_outputs=(hidden,),
            attention_mask=mask,
            decoder_input_ids=tokens[:, None],
            cache=cache,
            use_cache=True,
        )
        tokens, cache = output.logits[:, -1].argmax(-1), output.cache
        chosen = tokens.tolist()
        going = [place for place, token in enumerate(chosen) if token != backbone.config.eos_token_id]
        for place in going:
            answers[rows[place]].append(chosen[place])
        if not going:
            break
        if len(going) < len(rows):
            # Finished rows leave, so that one long answer does not cost the whole batch.
            keep = torch.tensor(going, device=hidden.device)
            rows, tokens, hidden, mask = [rows[i] for i in going], tokens[keep], hidden[keep], mask[keep]
            cache.batch_select_indices(keep)
    return answers
