"""`manualqa train`: train URA on labelled or generated questions, into a model folder."""

import hashlib
import time
from dataclasses import asdict, replace
from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.infra.storage import is_file
from manualqa.models.presets import DEFAULT_PRESET, PAPER_PRESET, find_model, with_shipped_reader
from manualqa.models.trained_folder import CARD, CONFIG, WEIGHTS, config_record
from manualqa.pipelines.train.data import read_labels, training_set
from manualqa.pipelines.train.manuals import manuals_to_train_on
from manualqa.pipelines.train.reader import train_reader_folder, unused_settings
from manualqa.pipelines.train.stages import (
    calibrated,
    earlier_state,
    run_steps,
    starting_state,
    training_runtime,
)
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.runs.summary import summarise
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, Without, command
from manualqa.schemas.questions import Columns
from manualqa.schemas.training import TrainingSettings, TrainSummary
from manualqa.sources.gold import dataset_at, is_answer_folder
from manualqa.store.store import Store
from manualqa.training.card import model_card
from manualqa.training.checkpoints import STATE, Checkpoints
from manualqa.training.plan import TrainingPlan, model_to_train, tasks_to_train
from manualqa.workers.engine.executor import Compute, Executor

_NO_STORE = "give --store, the store of the manuals that these questions are about"


@command
def train(
    data: Annotated[
        Location, Option("A gold file, or a faq, answer, PM209 or VisualMRC folder.", is_argument=True)
    ],
    out: Annotated[Location, Option("The model folder. Checkpoints go in DIR.checkpoints.", "DIR")],
    *,
    store: Annotated[Location | None, Option("The store of the questions' manuals.", "DIR")] = None,
    model: Annotated[
        Location | None, Option("The preset or folder to start from; by default mini, or else ura-small.")
    ] = None,
    text_manuals: Annotated[
        Location | None, Option("More labelled manuals, as text files, for the reading task.", "DIR")
    ] = None,
    modalities: Annotated[
        tuple[str, ...], Option("Of text, layout and vision; by default text.", "A,B")
    ] = (),
    whole_pages: Annotated[bool, Option("Encode and read pages, not passages.")] = False,
    resume: Annotated[bool, Option("Go on from the last checkpoint, if any.")] = False,
    settings: TrainingSettings,
    columns: Annotated[Columns, Without({"keep_columns"})],
    compute: Annotated[Compute, Without({"engine", "reader_gpus", "writer_gpus"})],
) -> TrainSummary:
    """Train on a gold file or a `faq` folder, whose manuals are in `store`, or on PM209 or VisualMRC."""
    started = time.monotonic()
    if model is None:
        # The paper's options, and generated or published questions, are for the paper's model.
        for_paper = (
            modalities or whole_pages or resume or compute.address or not _is_for_reader(data, settings)
        )
        model = PAPER_PRESET if for_paper else DEFAULT_PRESET
    config = model_to_train(find_model(model), modalities, whole_pages)
    settings = replace(settings, tasks=tasks_to_train(config, settings.tasks))
    if compute.runtime.precision == "int8":
        raise ManualQAError("training runs in bf16 or fp32, not int8")
    output = Output(out, "train", (CARD, WEIGHTS, CONFIG))
    if settings.tasks == ("reading",):
        if resume or compute.address or (compute.workers or 1) > 1:
            raise ManualQAError(
                "the reading task runs in one process, without --resume, --address or --workers"
            )
        if unused := unused_settings(settings):
            raise ManualQAError(f"the reading task does not take {', '.join(unused)}")
        if store is None:
            raise ManualQAError(_NO_STORE)
        rows, start = read_labels(data, columns).rows, with_shipped_reader(config)
        return train_reader_folder(
            rows, Store.existing(store), text_manuals, start, settings, compute.runtime, output
        )
    if text_manuals is not None:
        raise ManualQAError("--text-manuals is only for the reading task")
    settings = replace(settings, learning_rate=settings.peak_learning_rate)
    work = Output(output.beside("checkpoints", "give --out a prefix"), "train", (STATE,))
    checkpoints = Checkpoints(work.url)
    earlier = earlier_state(checkpoints, resume)
    labels = read_labels(data, columns)
    if store is None and not labels.is_dataset:
        raise ManualQAError(_NO_STORE)

    with Executor.open(compute) as executor, work.writing():
        named = {row.manual for row in labels.rows}
        opened, snapshot, manuals = manuals_to_train_on(executor, data, store, named, work)
        examples = training_set(executor, labels, opened, manuals, config, settings)
        options = training_runtime(executor)
        ranks, cpus_each = executor.training_workers()
        plan = TrainingPlan(config, settings, options, ranks, len(examples.training), work.url)
        state = starting_state(plan, examples, earlier)
        resumed_from = state.step
        state = run_steps(executor, plan, examples, state, cpus_each, work)

        weights = checkpoints.folder.read(checkpoints.best_weights(state))
        location = f"{work.url}/{checkpoints.best_weights(state)}"
        trained, held_out = calibrated(
            executor, plan, examples, hashlib.sha256(weights).hexdigest(), location
        )
        learnt, checked = len(examples.training) - examples.drills, len(examples.validation)
        summary: TrainSummary = {
            **summarise(snapshot, trained.name, options, [], executor, started),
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


def _is_for_reader(data: Location, settings: TrainingSettings) -> bool:
    if settings.tasks:
        return "reading" in settings.tasks
    is_labelled = is_answer_folder(data) or (is_file(data) and not dataset_at(data))
    return is_labelled and not unused_settings(settings)
