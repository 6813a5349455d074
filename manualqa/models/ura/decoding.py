"""Writing answer tokens from a joint encoding, by beam search. One beam is greedy decoding."""

from typing import Any

import torch
from torch import Tensor

from manualqa.models.ura.t5 import DecoderSteps

# Asking a GPU which answers have ended makes the host wait for it.
STEPS_BETWEEN_CHECKS = {"cpu": 1, "cuda": 8}
# Ended answers leave the batch once they are this share of it, so that one long answer does not cost all.
LEAVING_SHARE = {"cpu": 0.2, "cuda": 0.75}


def decode(backbone: Any, hidden: Tensor, mask: Tensor, beams: int, tokens: range) -> list[list[int]]:
    """For each input, the answer with the highest mean log probability that the beams find."""
    config, device, longest = backbone.config, hidden.device, tokens[-1]
    steps = DecoderSteps(backbone, hidden, mask, beams, longest)
    search = _Beams(len(hidden), beams, longest, config.eos_token_id, device)
    inputs, answers = list(range(len(hidden))), dict[int, list[int]]()
    latest = torch.full((len(hidden) * beams,), config.decoder_start_token_id, device=device)
    for step in range(longest):
        logits = steps(latest)
        if step < tokens.start:
            logits[:, config.eos_token_id] = -torch.inf
        if (origins := search.extend(logits, step)) is not None:
            steps.reorder(origins)
        is_last = step + 1 == longest
        if is_last or (step + 1) % STEPS_BETWEEN_CHECKS[device.type] == 0:
            ended = (search.ended.all(1) | is_last).tolist()
            if sum(ended) >= LEAVING_SHARE[device.type] * len(inputs):
                best = zip(inputs, search.best(), ended, strict=True)
                answers.update((number, answer) for number, answer, has_ended in best if has_ended)
                going = [place for place, has_ended in enumerate(ended) if not has_ended]
                if not going:
                    break
                inputs, places = [inputs[place] for place in going], torch.tensor(going, device=device)
                steps.keep(places)
                search.keep(places)
        latest = search.tokens[..., step].flatten()
    return [answers[number] for number in range(len(hidden))]


class _Beams:
    """Tensors begin [inputs, beams], the best beam first. An ended beam keeps its score, and competes."""

    def __init__(self, inputs: int, beams: int, length: int, end: int, device: torch.device) -> None:
        self.tokens = torch.full((inputs, beams, length), end, device=device)
        self.ended = torch.zeros(inputs, beams, dtype=torch.bool, device=device)
        self._end, self._lengths = end, torch.zeros(inputs, beams, device=device)
        # The beams start alike, so only one may go on.
        self._sums = torch.full((inputs, beams), -torch.inf, device=device)
        self._sums[:, 0] = 0

    def extend(self, logits: Tensor, step: int) -> Tensor | None:
        """The row that each row now continues; None with one beam."""
        inputs, beams = self.ended.shape
        if beams == 1:
            self._write(logits.max(-1).indices[:, None], step)
            return None
        gains, choices = (t.view(inputs, beams, beams) for t in logits.float().log_softmax(-1).topk(beams))
        stay = torch.full((beams,), -torch.inf, device=logits.device)
        stay[0] = 0
        sums = self._sums[..., None] + torch.where(self.ended[..., None], stay, gains)
        lengths = self._lengths + ~self.ended
        chosen = (sums / lengths[..., None]).flatten(1).topk(beams).indices
        origins = chosen // beams
        self._sums, self._lengths = sums.flatten(1).gather(1, chosen), lengths.gather(1, origins)
        self.ended = self.ended.gather(1, origins)
        self.tokens = self.tokens.gather(1, origins[..., None].expand_as(self.tokens))
        self._write(choices.flatten(1).gather(1, chosen), step)
        return (origins + beams * torch.arange(inputs, device=origins.device)[:, None]).flatten()

    def keep(self, inputs: Tensor) -> None:
        self.tokens, self.ended = self.tokens[inputs], self.ended[inputs]
        self._sums, self._lengths = self._sums[inputs], self._lengths[inputs]

    def best(self) -> list[list[int]]:
        return [
            row[: row.index(self._end)] if self._end in row else row for row in self.tokens[:, 0].tolist()
        ]

    def _write(self, chosen: Tensor, step: int) -> None:
        self.tokens[..., step] = chosen = chosen.masked_fill(self.ended, self._end)
        self.ended = chosen == self._end
