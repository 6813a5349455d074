"""A reader's weights as differences from the pretrained ones. They are small, so eight bits each suffice."""

import safetensors.torch
import torch
from torch import nn

_INT8_PEAK = 127
_SCALE = ".scale"


@torch.no_grad()
def differences(trained: nn.Module, pretrained: nn.Module) -> bytes:
    """A matrix is stored as int8 with a scale for each row, and a vector as it is."""
    before = dict(pretrained.named_parameters())
    tensors = {}
    for name, parameter in trained.named_parameters():
        difference = parameter.cpu() - before[name]
        if not difference.any():
            continue
        if difference.ndim == 1:
            tensors[name] = difference
        else:
            scale = difference.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / _INT8_PEAK
            tensors[name] = (difference / scale).round().to(torch.int8)
            tensors[name + _SCALE] = scale
    return safetensors.torch.save(tensors)


@torch.no_grad()
def add_differences(pretrained: nn.Module, data: bytes) -> None:
    """Raises ValueError if they belong to another module."""
    parameters = dict(pretrained.named_parameters())
    try:
        tensors = safetensors.torch.load(data)
        for name, tensor in tensors.items():
            if not name.endswith(_SCALE):
                difference = tensor * tensors.get(name + _SCALE, 1.0)
                parameters[name].add_(difference.view_as(parameters[name]))
    except (KeyError, RuntimeError, safetensors.SafetensorError) as error:
        raise ValueError(error) from None
