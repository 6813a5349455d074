"""Options that several commands share."""

from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig

Device = Literal["auto", "cpu", "cuda"]
Engine = Literal["auto", "onnx", "torch", "deepspeed"]
Precision = Literal["auto", "int8", "bf16", "fp32"]

MAX_BEAMS = 16
DEFAULT_GRACE_DAYS = 7.0


class Compute(TypedDict, total=False):
    """Where and how the work runs: the keywords that every batch function takes."""

    # A Ray cluster to join. The default is an embedded one.
    address: str | None
    # How many actors run the model. The default is one for each CPU, or up to four for each GPU.
    workers: int | None
    device: Device
    engine: Engine
    precision: Precision


@dataclass(frozen=True)
class AnswerSettings:
    """The options that change an answer."""

    # None for the model's own.
    min_confidence: float | None = None
    # The instruct model that rewrites quotations, as NAME@REVISION.
    writer: str | None = None
    # For a model with a decoder. One is greedy decoding.
    beams: int = 1

    def __post_init__(self) -> None:
        if not 0 <= (self.min_confidence or 0) <= 1:
            raise ManualQAError("--min-confidence must be between 0 and 1")
        if not 1 <= self.beams <= MAX_BEAMS:
            raise ManualQAError(f"--beams must be between 1 and {MAX_BEAMS}")

    def threshold(self, model: UraConfig) -> float:
        # 0 and 0.0 must give one fingerprint.
        return float(model.calibration.threshold if self.min_confidence is None else self.min_confidence)


@dataclass(frozen=True)
class RuntimeOptions:
    """How a model is run. None of it changes a result beyond rounding."""

    device: Device = "auto"
    engine: Engine = "auto"
    precision: Precision = "auto"

    def __post_init__(self) -> None:
        for name, kind in (("device", Device), ("engine", Engine), ("precision", Precision)):
            if getattr(self, name) not in get_args(kind):
                raise ManualQAError(f"--{name} must be one of {', '.join(get_args(kind))}")
        if self.engine == "onnx" and (self.device == "cuda" or self.precision not in ("auto", "int8")):
            raise ManualQAError("--engine onnx runs int8 on a CPU only; choose --engine torch or deepspeed")
        if self.precision == "int8" and (self.device == "cuda" or self.engine not in ("auto", "onnx")):
            raise ManualQAError("--precision int8 needs --engine onnx on a CPU")

    @property
    def cpu_only(self) -> bool:
        return self.device == "cpu" or self.engine == "onnx" or self.precision == "int8"
