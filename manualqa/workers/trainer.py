"""Training on Ray Train: one worker a rank, each running the loop under DeepSpeed."""

import logging
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import ray
import ray.train
from ray.train.collective import broadcast_from_rank_zero
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
from ray.util.queue import Queue

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.training import Validation
from manualqa.training.checkpoints import TrainingState
from manualqa.training.examples import TrainingSet
from manualqa.training.plan import TrainingPlan
from manualqa.workers.engine.host import Host

_END = "end"


def run_training(
    plan: TrainingPlan,
    data: TrainingSet,
    state: TrainingState,
    cpus_each: int,
    shared_paths: list[str],
    report: Callable[[Validation | None], None],
) -> None:
    """The outcome is in the plan's checkpoints."""
    on_gpu = plan.options.device == "cuda"
    resources = {"CPU": cpus_each, "GPU": 1} if on_gpu else {"CPU": cpus_each}
    with tempfile.TemporaryDirectory() as logs, _relayed(report) as news, _quiet_and_interruptible():
        trainer = DataParallelTrainer(
            _rank,
            train_loop_config={"arguments": (plan, ray.put(data), state, cpus_each, shared_paths, news)},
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


def _rank(config: dict[str, Any]) -> None:
    import torch

    from manualqa.infra.process_group import Rendezvous
    from manualqa.training.loop import Training

    plan, data, state, cpus, shared_paths, news = config["arguments"]
    Host().check(shared_paths)
    torch.set_num_threads(max(1, cpus))
    rank, rendezvous = ray.train.get_context().get_world_rank(), Rendezvous(ray.util.get_node_ip_address())
    address: Any = broadcast_from_rank_zero(rendezvous.open() if rank == 0 else None)
    # Ray shows each worker its own GPU alone.
    rendezvous.join(address, rank, plan.workers, plan.options.device)
    Training(plan, ray.get(data)).run(state, news.put)


@contextmanager
def _relayed(report: Callable[[Validation | None], None]) -> Iterator[Queue]:
    """Ray Train's own callbacks run in its controller, whose output the user does not see."""
    news = Queue(actor_options={"num_cpus": 0})

    def relay() -> None:
        while (item := news.get()) != _END:
            report(item)

    thread = threading.Thread(target=relay, daemon=True)
    thread.start()
    try:
        yield news
    finally:
        news.put(_END)
        thread.join()
        news.shutdown(force=True)


@contextmanager
def _quiet_and_interruptible() -> Iterator[None]:
    """Ray Train's own handler for Ctrl-C would outlive the run, and end the process with status 0."""
    logging.getLogger("ray.train").setLevel(logging.ERROR)
    with (
        warnings.catch_warnings(action="ignore"),
        patch.object(DataParallelTrainer, "_register_sigint_handler"),
    ):
        yield
