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

from manualqa.infra.ray_internals import trainer_without_sigint_handler
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.training import Validation
from manualqa.training.checkpoints import TrainingState
from manualqa.training.examples import TrainingSet
from manualqa.training.plan import TrainingPlan
from manualqa.workers.engine.ray_actors import await_placement
from manualqa.workers.engine.tasks import CheckPaths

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
    """The outcome is in the plan's checkpoints."""
    on_gpu = plan.options.device == "cuda"
    resources: dict[str, float] = {"CPU": cpus_each, "GPU": 1} if on_gpu else {"CPU": cpus_each}
    _await_room([resources] * plan.workers, wait_seconds)
    with tempfile.TemporaryDirectory() as logs, _relayed(report) as validations, _quiet_and_interruptible():
        trainer = DataParallelTrainer(
            _rank,
            train_loop_config={
                "arguments": (plan, ray.put(data), state, cpus_each, shared_paths, validations)
            },
            scaling_config=ray.train.ScalingConfig(
                num_workers=plan.workers, use_gpu=on_gpu, resources_per_worker=resources
            ),
            run_config=ray.train.RunConfig(name="train", storage_path=logs),
        )
        try:
            trainer.fit()
        except ray.train.TrainingFailedError as error:
            causes = list(getattr(error, "worker_failures", {}).values()) or [error]
            explained = next((cause for cause in causes if isinstance(cause, ManualQAError | OSError)), None)
            raise explained or ManualQAError(
                f"training stopped; --resume goes on from its last validation. The cause: {causes[0]}"
            ) from None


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
    Training(plan, ray.get(data)).run(state, validations.put)


@contextmanager
def _relayed(report: Callable[[Validation | None], None]) -> Iterator[Queue]:
    """Ray Train's own callbacks run in its controller, whose output the user does not see."""
    validations = Queue(actor_options={"num_cpus": 0})

    def relay() -> None:
        while (item := validations.get()) != _END:
            report(item)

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
