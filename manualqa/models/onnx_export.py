"""Export one task of the torch module as an int8 graph. Run as a program by `onnx_runtime`."""

import json
import sys
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from manualqa.infra.devices import int8_products_saturate
from manualqa.models.ura import Ura
from manualqa.schemas.models import UraConfig


class _OneSequence(torch.nn.Module):
    def __init__(self, ura: Ura, task: str) -> None:
        super().__init__()
        self.ura, self.task = ura, task

    def forward(self, ids: torch.Tensor, segments: torch.Tensor) -> torch.Tensor:
        output: torch.Tensor = self.ura(self.task, ids, segments, None)
        return output[0]


def export(config: UraConfig, tasks: list[str], folder: Path) -> None:
    ura = Ura(config, attention="eager")
    ids = torch.arange(1000, 1017)[None]
    tokens = {1: torch.export.Dim("tokens", min=2, max=max(config.separate_tokens, config.joint_tokens))}
    for task in tasks:
        program = torch.onnx.export(
            _OneSequence(ura, task).eval(),
            (ids, torch.zeros_like(ids)),
            input_names=["ids", "segments"],
            dynamic_shapes=(tokens, tokens),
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
            reduce_range=int8_products_saturate(),
        )


if __name__ == "__main__":
    export(UraConfig.from_json(json.loads(sys.argv[1])), sys.argv[3:], Path(sys.argv[2]))
