"""The `reading` task of `train`. The reader is small, so it trains in this process, on one device."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from manualqa.answering.profile import load_profile
from manualqa.infra.devices import uses_local_gpu
from manualqa.infra.folder import Location
from manualqa.models.matching import matcher_for
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.trained_folder import CARD, CONFIG, WEIGHTS, config_record
from manualqa.models.ura.model import UraModel
from manualqa.pipelines.train.reader_data import ReaderData, reader_data
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.schemas.models import Trained, UraConfig
from manualqa.schemas.questions import Gold
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import HeldOut, TrainingSettings, TrainSummary
from manualqa.store.store import Store
from manualqa.training.reader.calibration import FIRST_CALIBRATION, PRIOR_QUESTIONS, calibrate, cases_of
from manualqa.training.reader.card import reader_card

# A window and a long question fit in this many tokens.
READER_TOKENS = 512
# For a reader that is trained already. With more of either, a few hundred labels made it worse.
TUNING_RATE, TUNING_EPOCHS = 1.5e-5, 2
_USED_SETTINGS = "tasks", "epochs", "max_steps", "batch_size", "learning_rate", "validation_share", "seed"


def train_reader_folder(
    rows: Sequence[Gold],
    store: Store,
    text_manuals: Location | None,
    start: UraConfig,
    settings: TrainingSettings,
    requested: RuntimeOptions,
    output: Output,
) -> TrainSummary:
    from manualqa.training.reader.loop import train_reader

    started = time.monotonic()
    if start.trained and settings.learning_rate is None:
        settings = replace(settings, learning_rate=TUNING_RATE)
    if start.trained and settings.epochs is None and settings.max_steps is None:
        settings = replace(settings, epochs=TUNING_EPOCHS)
    options = _training_runtime(requested)
    answering = RuntimeOptions(options.device)
    snapshot = store.snapshot()
    with output.writing():
        model = UraModel(replace(start, joint_tokens=READER_TOKENS), answering)
        data = reader_data(rows, store, snapshot, text_manuals, model, settings)
        indexes = ManualIndexes(data.corpus, matcher_for(options.device))
        learnt = train_reader(model, data.training, indexes, settings, options)
        trained, held_out = _calibrated(model.config, learnt.weights, learnt.fusion, data, answering)
        used = asdict(replace(settings, learning_rate=settings.peak_learning_rate))
        summary: TrainSummary = {
            "snapshot": snapshot.number,
            "model": trained.name,
            "engine": options.engine,
            "device": options.device,
            "precision": options.precision,
            "failures": [],
            "seconds": {"total": round(time.monotonic() - started, 2)},
            "training_questions": len(data.training),
            "drills": 0,
            "validation_questions": len(data.validation),
            "unused_questions": data.unused,
            "training_manuals": sorted({example.manual for example in data.training}),
            "validation_manuals": sorted({example.manual for example in data.validation}),
            "workers": 1,
            "steps": learnt.steps,
            "resumed_from": 0,
            "best_step": learnt.steps,
            "history": [{"step": learnt.steps, "training_loss": learnt.losses, "validation_loss": {}}],
            "held_out": held_out,
            "threshold": trained.calibration.threshold,
            "weights_bytes": len(learnt.weights),
            "settings": {name: used[name] for name in _USED_SETTINGS},
        }
        with output.publishing() as drafts:
            (drafts / WEIGHTS).write_bytes(learnt.weights)
            (drafts / CARD).write_text(reader_card(trained, start.name, summary), encoding="utf-8")
            write_json(drafts / CONFIG, config_record(trained))
    return summary


def unused_settings(settings: TrainingSettings) -> list[str]:
    """The options that were given and that only the paper's tasks have."""
    usual = asdict(TrainingSettings())
    changed = [name for name, value in asdict(settings).items() if value != usual[name]]
    return [f"--{name.replace('_', '-')}" for name in changed if name not in _USED_SETTINGS]


def _training_runtime(requested: RuntimeOptions) -> RuntimeOptions:
    import torch

    # The driver's own program shows that there is a card even if torch cannot see it.
    is_present = torch.cuda.is_available() or shutil.which("nvidia-smi") is not None
    has_gpu = requested.device != "cpu" and uses_local_gpu(is_present, requested.device == "cuda")
    return resolve_torch_runtime(RuntimeOptions("cuda" if has_gpu else "cpu", "torch", requested.precision))


def _calibrated(
    start: UraConfig,
    weights: bytes,
    fusion: tuple[float, float, float],
    data: ReaderData,
    options: RuntimeOptions,
) -> tuple[UraConfig, HeldOut]:
    """The stored weights run as they will when answering, so that the fit sees what users will."""
    prior = start.calibration if start.trained else FIRST_CALIBRATION
    assert prior.reader is not None
    prior = replace(prior, reader=replace(prior.reader, fusion=fusion))
    digest = hashlib.sha256(weights).hexdigest()
    family = start.name.partition("+")[0].removesuffix("-base")
    with tempfile.TemporaryDirectory() as scratch:
        location = Path(scratch, WEIGHTS)
        location.write_bytes(weights)
        trained = Trained(digest, ("reading",), "fused", prior, str(location))
        model = replace(start, name=f"{family}+{digest[:8]}", trained=trained)
        profile = load_profile(data.corpus, model, options)
        cases = cases_of(data.validation, profile)
    prior_questions = PRIOR_QUESTIONS if start.trained else 1
    calibration, held_out = calibrate(cases, prior, prior_questions, profile.retriever.indexes)
    return model.with_calibration(calibration), held_out
