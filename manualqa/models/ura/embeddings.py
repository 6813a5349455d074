"""What URA adds to a backbone's token embeddings: segment, 2D position and appearance (equations 4 and 5)."""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from manualqa.models.hub import appearance_width
from manualqa.models.ura.inputs import BOX_STEPS
from manualqa.schemas.models import UraConfig


class Inputs(NamedTuple):
    # Each begins [batch, tokens].
    ids: Tensor
    segments: Tensor
    # None when nothing is padded.
    mask: Tensor | None = None
    boxes: Tensor | None = None
    appearance: Tensor | None = None

    def attended(self) -> Tensor:
        return torch.ones_like(self.ids, dtype=torch.bool) if self.mask is None else self.mask

    @classmethod
    def on(cls, device: str | torch.device, **arrays: object) -> Self:
        tensors = {name: torch.as_tensor(array) for name, array in arrays.items()}
        if torch.device(device).type == "cuda":
            # From pinned memory the copy runs while the host prepares the next batch.
            tensors = {name: t.pin_memory().to(device, non_blocking=True) for name, t in tensors.items()}
        return cls(**tensors)


class AddedEmbeddings(nn.Module):
    """All zero at first, so that an untrained model equals its backbone."""

    def __init__(self, config: UraConfig, token_embeddings: Tensor) -> None:
        super().__init__()
        width = token_embeddings.shape[1]
        # T5's token embeddings are hundreds of times as large as BERT's. In this unit, one learning rate
        # suits both.
        self.unit = float(f"{token_embeddings.std():.2g}")
        self.segment = nn.Embedding(2, width)
        self.edges = nn.ModuleList(
            nn.Embedding(BOX_STEPS + 1, width, padding_idx=0) for _ in range(4 if config.layout else 0)
        )
        self.appearance = nn.Linear(appearance_width(config), width, bias=False) if config.vision else None
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, inputs: Inputs) -> Tensor:
        added: Tensor = self.segment(inputs.segments)
        if inputs.boxes is not None:
            for side, edge in enumerate(self.edges):
                added = added + edge(inputs.boxes[..., side])
        if self.appearance is not None and inputs.appearance is not None:
            added = added + self.appearance(inputs.appearance.to(added.dtype))
        return added * self.unit
