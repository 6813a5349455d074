"""What a sentence-transformers model does after its transformer: pooling, and any dense layers."""

import json

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from manualqa.models.hub import backbone_file
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Backbone, SentenceEncoder

_ACTIVATIONS = {"Identity": nn.Identity, "Tanh": nn.Tanh, "ReLU": nn.ReLU, "GELU": nn.GELU}


class SentenceHead(nn.Module):
    def __init__(self, backbone: Backbone, settings: SentenceEncoder) -> None:
        super().__init__()
        self._pooling = settings.pooling
        self.dense = nn.Sequential(*(_dense_layer(backbone, folder) for folder in settings.dense))

    def forward(self, hidden: Tensor, attended: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's vector and each sequence's, of one width."""
        return self.dense(hidden), self.dense(self._pooled(hidden.float(), attended).to(hidden.dtype))

    def _pooled(self, hidden: Tensor, attended: Tensor) -> Tensor:
        if self._pooling == "cls":
            return hidden[:, 0]
        if self._pooling == "max":
            return hidden.masked_fill(~attended[..., None], -torch.inf).amax(1)
        weights = attended.float()
        if self._pooling == "weightedmean":
            weights = weights * weights.cumsum(1)
        elif self._pooling == "lasttoken":
            weights = weights * (weights.cumsum(1) == weights.sum(1, keepdim=True))
        return (hidden * weights[..., None]).sum(1) / weights.sum(1, keepdim=True)


def _dense_layer(backbone: Backbone, folder: str) -> nn.Module:
    config = json.loads(backbone_file(backbone, f"{folder}/config.json").read_bytes())
    activation = config["activation_function"].rpartition(".")[2]
    if activation not in _ACTIVATIONS:
        raise ManualQAError(f"{backbone.repository} uses the activation {activation}, which cannot be run")
    linear = nn.Linear(config["in_features"], config["out_features"], config["bias"])
    weights = load_file(backbone_file(backbone, f"{folder}/model.safetensors"))
    linear.load_state_dict({name.removeprefix("linear."): value for name, value in weights.items()})
    return nn.Sequential(linear, _ACTIVATIONS[activation]())
