"""Trained weights: only the tensors that differ from the backbone's, as safetensors, LoRA pairs included."""

from collections.abc import Collection
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from manualqa.models.trained_folder import read_weights
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Trained


class LowRankLinear(nn.Linear):
    """A frozen layer plus the product of two thin matrices, which starts at zero (Hu et al., 2021)."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.weight, layer.bias
        # In the unit of the layer's own weights, which in T5 differ a hundredfold from layer to layer.
        self.unit = float(f"{layer.weight.detach().std() * layer.in_features**0.5:.2g}")
        self.lora_down = nn.Parameter(torch.randn(rank, layer.in_features) * layer.in_features**-0.5)
        self.lora_up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, input: Tensor) -> Tensor:
        thin = nn.functional.linear(input, self.lora_down) * self.unit
        return super().forward(input) + nn.functional.linear(thin, self.lora_up)


def add_adapters(module: nn.Module, rank: int) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Linear:
                setattr(parent, name, LowRankLinear(child, rank))


def serialise(model: nn.Module, tuned: Collection[str]) -> bytes:
    """What is being trained, and what an earlier training changed."""
    tensors = {
        name: parameter.detach().cpu().clone()
        for name, parameter in model.named_parameters()
        if parameter.requires_grad or name in tuned
    }
    for name, layer in model.named_modules():
        if isinstance(layer, LowRankLinear):
            tensors[f"{name}.lora_up"] *= layer.unit
    return safetensors.torch.save(tensors)


@torch.no_grad()
def load_weights(model: nn.Module, trained: Trained) -> set[str]:
    """LoRA pairs are merged into their layers, so they cost nothing later. Returns the names changed."""
    parameters: dict[str, Any] = dict(model.named_parameters())
    changed = set()
    try:
        tensors = safetensors.torch.load(read_weights(trained))
        for name, tensor in tensors.items():
            if not name.endswith((".lora_up", ".lora_down")):
                parameters[name].copy_(tensor.view_as(parameters[name]))
                changed.add(name)
        for layer in (name.removesuffix(".lora_up") for name in tensors if name.endswith(".lora_up")):
            up, down = (tensors[f"{layer}.lora_{side}"].float() for side in ("up", "down"))
            parameters[f"{layer}.weight"].addmm_(up, down)
            changed.add(f"{layer}.weight")
    except (KeyError, RuntimeError, safetensors.SafetensorError) as error:
        raise ManualQAError(f"{trained.location} does not fit the model in its config: {error}") from None
    return changed
