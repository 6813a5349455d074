"""The stages of `train` that follow its data: where to start, the steps, and the calibration."""

from dataclasses import asdict, replace

from manualqa.infra.progress import log, progress
from manualqa.infra.storage import is_remote
from manualqa.models.runtimes.choice import fetch_model, resolve_torch_runtime
from manualqa.results.output import Output
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import PRESET_CALIBRATION, Trained, UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import HeldOut, Validation
from manualqa.training.card import by_task
from manualqa.training.checkpoints import Checkpoints, TrainingState
from manualqa.training.examples import TrainingSet
from manualqa.training.plan import TrainingPlan
from manualqa.workers.engine.executor import Executor
from manualqa.workers.model_fitting import Calibrate, ResolveRuntime


def earlier_state(checkpoints: Checkpoints, resume: bool) -> TrainingState | None:
    state = checkpoints.state()
    if state is None or not state.step:
        return None
    if not state.finished and not resume:
        raise ManualQAError(
            f"{checkpoints.folder.url} holds an unfinished run, at step {state.step}; "
            "pass --resume to go on with it, or delete that folder to start again"
        )
    return state if resume else None


def training_runtime(executor: Executor) -> RuntimeOptions:
    options = replace(executor.start(None), engine="deepspeed")
    return (
        executor.run_one(ResolveRuntime(options))
        if options.device == "cuda"
        else resolve_torch_runtime(options)
    )


def starting_state(plan: TrainingPlan, data: TrainingSet, earlier: TrainingState | None) -> TrainingState:
    # A run may be made longer.
    fixed = replace(plan.settings, epochs=None, max_steps=None, validate_every=None)
    questions = [example._replace(teacher=()) for example in data.training + data.validation]
    run = fingerprint(plan.model.to_json(), asdict(fixed), asdict(plan.options), plan.workers, questions)
    if earlier and earlier.run != run:
        raise ManualQAError(
            f"{plan.checkpoints} is of a run with another model, data, setting, device or number of workers; "
            "repeat that command, or delete the folder to start again"
        )
    return earlier or TrainingState(run)


def run_steps(
    executor: Executor,
    plan: TrainingPlan,
    data: TrainingSet,
    state: TrainingState,
    cpus_each: int,
    work: Output,
) -> TrainingState:
    from manualqa.workers.trainer import run_training

    if state.step >= plan.steps:
        return state
    fetch_model(plan.model, plan.options)
    # An earlier run's shares go now, so that none can mix with this one's.
    Checkpoints(plan.checkpoints).commit(state)
    log.info("training on %d questions, validating on %d", len(data.training), len(data.validation))
    with progress("training steps", plan.steps) as advance, executor.released("train"):
        advance(state.step)

        def report(validation: Validation | None) -> None:
            advance(1)
            if validation:
                log.info(
                    "step %d: validation loss %s", validation["step"], by_task(validation["validation_loss"])
                )

        shared_paths = [] if is_remote(work.url) else [work.marker_url]
        run_training(plan, data, state, cpus_each, shared_paths, executor.wait_seconds, report)
    reached = Checkpoints(plan.checkpoints).state()
    assert reached is not None
    return reached


def calibrated(
    executor: Executor, plan: TrainingPlan, data: TrainingSet, digest: str, location: str
) -> tuple[UraConfig, HeldOut]:
    start, settings = plan.model, plan.settings
    tasks = tuple(dict.fromkeys((*(start.trained.tasks if start.trained else ()), *settings.tasks)))
    trained = Trained(digest, tasks, settings.retrieval, PRESET_CALIBRATION, location)
    model = replace(start, name=f"{start.name.partition('+')[0]}+{digest[:8]}", trained=trained)
    manuals = {example.manual: data.manuals[example.manual] for example in data.validation}
    validation = TrainingSet(manuals, [], data.validation, data.unanswerable)
    calibration, held_out = executor.run_one(Calibrate(model, executor.start(model), validation))
    return model.with_calibration(calibration), held_out
