"""Training on Ray Train: one worker a rank, each running the loop under DeepSpeed."""

import logging
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ray
import ray.train
from ray.train.collective import broadcast_from_rank_zero
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
from ray.util.queue import Queue
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from manualqa.infra.progress import log
from manualqa.infra.ray_internals import trainer_without_sigint_handler
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.training import Validation
from manualqa.training.checkpoints import Checkpoints, TrainingState
from manualqa.training.examples import TrainingSet
from manualqa.training.plan import TrainingPlan
from manualqa.workers.engine.ray_actors import await_placement
from manualqa.workers.engine.tasks import CheckPaths

ATTEMPTS_PER_CHECKPOINT = 3

_END = "end"


def run_training(
    plan: TrainingPlan,
    data: TrainingSet,
    state: TrainingState,
    cpus_each: int,
    shared_paths: list[str],
    wait_seconds: float,
    report: Callable[[Validation | None], None],
) -> None:
    """The outcome is in the plan's checkpoints. If a worker dies, all start again from the latest one."""
    checkpoints, reported, failures = Checkpoints(plan.checkpoints), state.step, 0

    def report_once(step: int, validation: Validation | None) -> None:
        nonlocal reported
        if step > reported:
            reported = step
            report(validation)

    while state.step < plan.steps:
        _await_room([_resources(plan, cpus_each)] * plan.workers, wait_seconds)
        cause = _attempt(plan, data, state, cpus_each, shared_paths, report_once)
        if cause is None:
            return
        reached = checkpoints.state() or state
        failures = 1 if reached.step > state.step else failures + 1
        if failures == ATTEMPTS_PER_CHECKPOINT:
            raise ManualQAError(
                f"training stopped {failures} times; --resume goes on from its last validation. "
                f"The cause: {cause}"
            )
        state = reached
        log.warning("a training worker failed, so training goes on from step %d", state.step)
        # The shares of a checkpoint that was not finished go.
        checkpoints.commit(state)


def _resources(plan: TrainingPlan, cpus: int) -> dict[str, float]:
    return {"CPU": cpus, "GPU": 1} if plan.options.device == "cuda" else {"CPU": cpus}


def _attempt(
    plan: TrainingPlan,
    data: TrainingSet,
    state: TrainingState,
    cpus_each: int,
    shared_paths: list[str],
    report: Callable[[int, Validation | None], None],
) -> BaseException | None:
    """Returns a failure that another attempt may not meet, and raises any other."""
    with tempfile.TemporaryDirectory() as logs, _relayed(report) as validations, _quiet_and_interruptible():
        trainer = DataParallelTrainer(
            _rank,
            train_loop_config={
                "arguments": (plan, ray.put(data), state, cpus_each, shared_paths, validations)
            },
            scaling_config=ray.train.ScalingConfig(
                num_workers=plan.workers,
                use_gpu=plan.options.device == "cuda",
                resources_per_worker=_resources(plan, cpus_each),
            ),
            run_config=ray.train.RunConfig(name="train", storage_path=logs),
        )
        try:
            trainer.fit()
        except ray.train.TrainingFailedError as error:
            causes: list[BaseException] = list(getattr(error, "worker_failures", {}).values()) or [error]
            for cause in causes:
                if isinstance(cause, ManualQAError | OSError):
                    raise cause from None
            return causes[0]
    return None


def _await_room(ranks: list[dict[str, float]], seconds: float) -> None:
    """Ray Train would wait for ever."""
    group = ray.util.placement_group(ranks)
    try:
        await_placement(group, seconds)
    finally:
        ray.util.remove_placement_group(group)


def _rank(config: dict[str, Any]) -> None:
    import torch

    from manualqa.infra.process_group import Rendezvous
    from manualqa.training.loop import Training

    plan, data, state, cpus, shared_paths, validations = config["arguments"]
    CheckPaths(shared_paths).run()
    torch.set_num_threads(max(1, cpus))
    rank, rendezvous = ray.train.get_context().get_world_rank(), Rendezvous(ray.util.get_node_ip_address())
    address: Any = broadcast_from_rank_zero(rendezvous.open() if rank == 0 else None)
    rendezvous.join(address, rank, plan.workers, plan.options.device)
    try:
        Training(plan, ray.get(data)).run(state, lambda validation: validations.put((state.step, validation)))
    except torch.OutOfMemoryError:
        # A smaller batch has fewer negatives and so trains another model; that is for the user to choose.
        raise ManualQAError(
            "the GPU has no memory for a training batch; halve --batch-size and double --accumulation"
        ) from None


@contextmanager
def _relayed(report: Callable[[int, Validation | None], None]) -> Iterator[Queue]:
    """Ray Train's own callbacks run in its controller, whose output the user does not see."""
    # On the driver's node, where it outlives a worker's.
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    validations = Queue(actor_options={"num_cpus": 0, "scheduling_strategy": here})

    def relay() -> None:
        while (item := validations.get()) != _END:
            report(*item)

    thread = threading.Thread(target=relay, daemon=True)
    thread.start()
    try:
        yield validations
    finally:
        validations.put(_END)
        thread.join()
        validations.shutdown(force=True)


@contextmanager
def _quiet_and_interruptible() -> Iterator[None]:
    logging.getLogger("ray.train").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), trainer_without_sigint_handler(DataParallelTrainer):
        yield
