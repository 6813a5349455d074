"""How a model is run."""

from dataclasses import dataclass
from typing import Annotated, Literal

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option

Device = Literal["auto", "cpu", "cuda"]
Engine = Literal["auto", "onnx", "torch", "deepspeed"]
Precision = Literal["auto", "int8", "bf16", "fp32"]


@dataclass(frozen=True)
class RuntimeOptions:
    """None of these changes a result beyond rounding."""

    device: Annotated[Device, Option("Where the model runs.")] = "auto"
    engine: Annotated[Engine, Option("auto: deepspeed on CUDA, else the fastest for the CPU.")] = "auto"
    precision: Annotated[Precision, Option("auto: the fastest that the engine has here.")] = "auto"

    def __post_init__(self) -> None:
        if self.engine == "onnx" and (self.device == "cuda" or self.precision not in ("auto", "int8")):
            raise ManualQAError("--engine onnx runs int8 on a CPU only; choose --engine torch or deepspeed")
        if self.precision == "int8" and (self.device == "cuda" or self.engine not in ("auto", "onnx")):
            raise ManualQAError("--precision int8 needs --engine onnx on a CPU")

    @property
    def cpu_only(self) -> bool:
        return self.device == "cpu" or self.engine == "onnx" or self.precision == "int8"
