"""Export one task of the torch module as an int8 graph. Run as a program by `onnx_runtime`."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from manualqa.infra.devices import int8_products_saturate
from manualqa.models.hub import appearance_width
from manualqa.models.ura.embeddings import Inputs
from manualqa.models.ura.inputs import input_arrays
from manualqa.models.ura.module import Ura
from manualqa.models.ura.tokens import NO_PART, TokenSequence
from manualqa.schemas.models import UraConfig


class _OneSequence(torch.nn.Module):
    def __init__(self, ura: Ura, task: str) -> None:
        super().__init__()
        self.ura, self.task = ura, task

    def forward(self, arrays: dict[str, torch.Tensor]) -> list[torch.Tensor]:
        outputs = self.ura(getattr(Ura, self.task), Inputs(**arrays))
        return [output[0] for output in (outputs if isinstance(outputs, tuple) else [outputs])]


def export(config: UraConfig, tasks: list[str], folder: Path) -> None:
    ura = Ura(config, attention="eager")
    sample = TokenSequence(np.arange(1000, 1017), np.zeros(17, np.int64), np.full(17, NO_PART))
    arrays = {k: torch.tensor(v) for k, v in input_arrays([sample], config, appearance_width(config)).items()}
    tokens = {1: torch.export.Dim("tokens", min=2, max=max(config.separate_tokens, config.joint_tokens))}
    for task in tasks:
        program = torch.onnx.export(
            _OneSequence(ura, task).eval(),
            kwargs={"arrays": arrays},
            input_names=list(arrays),
            dynamic_shapes={"arrays": dict.fromkeys(arrays, tokens)},
            opset_version=20,
        )
        assert program is not None
        graph: onnx.ModelProto = program.model_proto
        # The quantiser infers shapes itself, and trips over the exporter's.
        del graph.graph.value_info[:]
        quantize_dynamic(
            graph,
            folder / f"{task}.onnx",
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            # A separate file of weights is mapped, not read, so it loads faster and actors share its memory.
            use_external_data_format=True,
            reduce_range=int8_products_saturate(),
        )


if __name__ == "__main__":
    export(
        UraConfig.from_json(json.loads(sys.argv[1])).with_weights_at(sys.argv[2]),
        sys.argv[4:],
        Path(sys.argv[3]),
    )
