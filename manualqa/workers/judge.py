"""The worker that runs a finished model for `train`: the teacher before it, and the trained one after."""

from collections.abc import Sequence

from manualqa.models.ura.model import load_model
from manualqa.models.ura.tokens import Part
from manualqa.schemas.models import Calibration, UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import HeldOut
from manualqa.training.calibration import calibrate_model
from manualqa.training.examples import TrainingSet


class Judge:
    def __init__(self, config: UraConfig, options: RuntimeOptions) -> None:
        self._model = load_model(config, options)

    def relevance(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[float]:
        return self._model.relevance(pairs)

    def calibrate(self, data: TrainingSet) -> tuple[Calibration, HeldOut]:
        return calibrate_model(self._model.config, self._model.requested, data)
