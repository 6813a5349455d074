"""The worker that runs a finished model for `train`: the teacher before it, and the trained one after."""

import tempfile
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from random import Random

from manualqa.models.model import load_model
from manualqa.models.ura.tokens import Part
from manualqa.retrieval.ranker import Ranker
from manualqa.schemas.models import Calibration, UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.schemas.training import HeldOut
from manualqa.store.segments import write_regions
from manualqa.store.store import Store
from manualqa.training.calibration import calibrate, score_scale
from manualqa.training.examples import TrainingSet
from manualqa.workers.encoder import Encoder

MAX_CALIBRATION_QUESTIONS = 2048


class Judge:
    def __init__(self, config: UraConfig, options: RuntimeOptions) -> None:
        self._model = load_model(config, options)

    def relevance(self, pairs: Sequence[tuple[str, Sequence[Part]]]) -> list[float]:
        return self._model.relevance(pairs)

    def calibrate(self, data: TrainingSet) -> tuple[Calibration, HeldOut]:
        """Through a store of the validation manuals, so that it sees what users will."""
        examples = Random(0).sample(data.validation, min(len(data.validation), MAX_CALIBRATION_QUESTIONS))
        examples.sort(key=lambda example: example.manual)
        config, manuals = self._model.config, {}
        with tempfile.TemporaryDirectory() as scratch:
            store, encoder = Store(scratch), Encoder(scratch, config, self._model.requested)
            for number, (name, manual) in enumerate(data.manuals.items()):
                regions_file, pages = f"regions/{number}", max(manual.passages_on)
                write_regions(store, regions_file, list(manual.regions.values()))
                encoded = encoder.encode(regions_file, range(1, pages + 1), f"vectors/{number}", ())
                segment = Segment(name, "", pages, 0, 0, 0, "", regions_file, (encoded.vectors_file,))
                manuals[name] = Manual(name, "", segment)
            snapshot = Snapshot(0, "", config, "", manuals)
            scale = score_scale(Ranker(store, snapshot, self._model), examples[:: 1 + len(examples) // 256])
            scaled = copy(self._model)
            scaled.config = config.with_calibration(replace(config.calibration, scale=scale))
            return calibrate(Ranker(store, snapshot, scaled), examples, data)
