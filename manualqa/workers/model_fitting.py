"""Tasks that run a finished model for `train`: the teacher before it, and the trained model after."""

from collections.abc import Sequence
from dataclasses import dataclass

from manualqa.infra.devices import gpu_fault
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.ura.model import load_model
from manualqa.models.ura.tokens import Part
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Calibration, UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import HeldOut
from manualqa.training.examples import TrainingSet
from manualqa.workers.engine.tasks import ModelTask


@dataclass(frozen=True)
class AskTeacher(ModelTask[list[float]]):
    stage = "relevance"
    teacher: UraConfig
    runtime: RuntimeOptions
    pairs: Sequence[tuple[str, Sequence[Part]]]

    def run(self) -> list[float]:
        return load_model(self.teacher, self.runtime).relevance(self.pairs)


@dataclass(frozen=True)
class Calibrate(ModelTask[tuple[Calibration, HeldOut]]):
    stage = "calibrate"
    model: UraConfig
    runtime: RuntimeOptions
    data: TrainingSet

    def run(self) -> tuple[Calibration, HeldOut]:
        from manualqa.training.calibration import calibrate_model

        return calibrate_model(self.model, self.runtime, self.data)


@dataclass(frozen=True)
class ResolveRuntime(ModelTask[RuntimeOptions]):
    """Only a worker can tell what its GPU does well, since the driver may have none."""

    stage = "train"
    options: RuntimeOptions

    def run(self) -> RuntimeOptions:
        if fault := gpu_fault():
            raise ManualQAError(f"torch cannot train on a worker's GPU: {fault}")
        return resolve_torch_runtime(self.options)
