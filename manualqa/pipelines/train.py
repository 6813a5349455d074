"""`manualqa train`: train URA on labelled or generated questions, into a model folder."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import asdict, replace

from manualqa.infra.folder import Location
from manualqa.models.presets import DEFAULT_TO_TRAIN, find_model
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.trained_folder import CARD, CONFIG, WEIGHTS, config_record
from manualqa.pipelines.summary import summarise
from manualqa.pipelines.training_data import read_labels, training_set
from manualqa.pipelines.training_manuals import manuals_to_train_on
from manualqa.pipelines.training_run import calibrated, earlier_state, run_steps, starting_state
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Retrieval
from manualqa.schemas.questions import Columns
from manualqa.schemas.settings import Device, Precision
from manualqa.schemas.training import (
    FULL_LEARNING_RATE,
    LORA_LEARNING_RATE,
    TEMPERATURE,
    TrainingSettings,
    TrainSummary,
)
from manualqa.training.card import model_card
from manualqa.training.checkpoints import STATE, Checkpoints
from manualqa.training.plan import TrainingPlan, model_to_train, tasks_to_train
from manualqa.workers.engine.cluster import Cluster


def train(
    data: Location,
    out: Location,
    *,
    store: Location | None = None,
    model: Location = DEFAULT_TO_TRAIN,
    tasks: Sequence[str] = (),
    modalities: Sequence[str] = (),
    retrieval: Retrieval = "fused",
    whole_pages: bool = False,
    epochs: int | None = None,
    max_steps: int | None = None,
    batch_size: int = 8,
    accumulation: int = 1,
    learning_rate: float | None = None,
    lora_rank: int = 0,
    dropout: bool = False,
    temperature: float = TEMPERATURE,
    negatives: int = 3,
    hard_negatives: int = 1,
    teacher: bool = False,
    drills: int = 0,
    validation_share: float = 0.1,
    validate_every: int | None = None,
    seed: int = 0,
    resume: bool = False,
    question_column: str = "question",
    id_column: str = "id",
    manual_column: str = "manual",
    address: str | None = None,
    workers: int | None = None,
    device: Device = "auto",
    precision: Precision = "auto",
) -> TrainSummary:
    """Train on a gold file or a `faq` folder, whose manuals are in `store`, or on PM209 or VisualMRC."""
    started = time.monotonic()
    config = model_to_train(find_model(model), _listed(modalities), whole_pages)
    usual_rate = LORA_LEARNING_RATE if lora_rank else FULL_LEARNING_RATE
    settings = TrainingSettings(
        tasks=tasks_to_train(config, _listed(tasks)),
        retrieval=retrieval,
        epochs=epochs,
        max_steps=max_steps,
        batch_size=batch_size,
        accumulation=accumulation,
        learning_rate=usual_rate if learning_rate is None else learning_rate,
        lora_rank=lora_rank,
        dropout=dropout,
        temperature=temperature,
        negatives=negatives,
        hard_negatives=hard_negatives,
        teacher=teacher,
        drills=drills,
        validation_share=validation_share,
        validate_every=validate_every,
        seed=seed,
    )
    if precision == "int8":
        raise ManualQAError("training runs in bf16 or fp32, not int8")
    output = Output(out, "train", (CARD, WEIGHTS, CONFIG))
    work = Output(output.beside("checkpoints", "give --out a prefix"), "train", (STATE,))
    checkpoints = Checkpoints(work.url)
    earlier = earlier_state(checkpoints, resume)
    labels = read_labels(data, Columns(question_column, id_column, manual_column))
    if store is None and not labels.is_dataset:
        raise ManualQAError("give --store, the store of the manuals that these questions are about")

    with Cluster(address, workers, device) as cluster, work.writing():
        named = {row.manual for row in labels.rows}
        opened, snapshot, segments = manuals_to_train_on(cluster, data, store, named, work)
        examples = training_set(cluster, labels, opened, segments, config, settings)
        options = resolve_torch_runtime(replace(cluster.start(None), engine="deepspeed", precision=precision))
        ranks, cpus_each = cluster.training_workers()
        plan = TrainingPlan(config, settings, options, ranks, len(examples.training), work.url)
        state = starting_state(plan, examples, earlier)
        resumed_from = state.step
        state = run_steps(cluster, plan, examples, state, cpus_each, work)

        weights = checkpoints.folder.read(checkpoints.best_weights(state))
        location = f"{work.url}/{checkpoints.best_weights(state)}"
        trained, held_out = calibrated(cluster, plan, examples, hashlib.sha256(weights).hexdigest(), location)
        learnt, checked = len(examples.training) - examples.drills, len(examples.validation)
        summary: TrainSummary = {
            **summarise(snapshot, trained.name, options, [], cluster, started),
            "training_questions": learnt,
            "drills": examples.drills,
            "validation_questions": checked,
            "unused_questions": len(labels.rows) - learnt - checked,
            "training_manuals": sorted({example.manual for example in examples.training}),
            "validation_manuals": sorted({example.manual for example in examples.validation}),
            "workers": ranks,
            "steps": state.step,
            "resumed_from": resumed_from,
            "best_step": state.best_step,
            "history": state.history,
            "held_out": held_out,
            "threshold": trained.calibration.threshold,
            "weights_bytes": len(weights),
            "settings": asdict(settings),
        }
        with output.writing(), output.publishing() as drafts:
            (drafts / WEIGHTS).write_bytes(weights)
            (drafts / CARD).write_text(model_card(trained, summary), encoding="utf-8")
            write_json(drafts / CONFIG, config_record(trained))
        checkpoints.commit(replace(state, finished=True))
    return summary


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
