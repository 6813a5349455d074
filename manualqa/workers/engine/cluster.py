"""The actors of one command. Ray is imported and started only when there is work for it."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from manualqa.infra.devices import torch_sees_cuda
from manualqa.infra.storage import is_remote
from manualqa.models.runtimes.choice import fetch_model, resolve_runtime
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import Device, Engine, Precision, RuntimeOptions
from manualqa.workers.engine.calls import Job, Result
from manualqa.workers.engine.sizing import CPUS_PER_GPU, cpu_ranks, gpu_actors

if TYPE_CHECKING:
    from manualqa.workers.engine.scheduler import Scheduler
    from manualqa.workers.writer_group import RemoteWriter, WriterGroup


class Cluster:
    def __init__(
        self,
        address: str | None = None,
        workers: int | None = None,
        device: Device = "auto",
        engine: Engine = "auto",
        precision: Precision = "auto",
        writer: str | None = None,
        writer_gpus: int = 1,
    ) -> None:
        if writer_gpus < 1 or (writer_gpus > 1 and not writer):
            raise ManualQAError("--writer-gpus must be at least 1, and more needs a --writer")
        if workers is not None and workers < 1:
            raise ManualQAError("--workers must be at least 1")
        self.requested = self._runtime = RuntimeOptions(device, engine, precision)
        self._address, self._workers, self._embedded = address, workers, False
        self._writer, self._writer_ranks = writer, writer_gpus
        self._writer_group: WriterGroup | None = None
        # Whether the model is known to be small enough for several actors to share a GPU.
        self._is_light = False
        self._shared_paths: list[str] = []
        self._scheduler: Scheduler | None = None
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._exit = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._exit.__exit__(*error)

    def share(self, *locations: str) -> None:
        """Name files that every worker must see; an actor that does not stops the run."""
        self._shared_paths += [location for location in locations if not is_remote(location)]

    def start(self, model: UraConfig | None) -> RuntimeOptions:
        """How a model will run here: as requested, with the device decided."""
        if model:
            resolve_runtime(model, self.requested)
            self._is_light = not model.has_decoder and not (self._writer and self._writer_ranks == 1)
        self._started()
        if model and self._embedded:
            # Here rather than in the actors, where nobody would see why the first run waits.
            fetch_model(model, resolve_runtime(model, self._runtime))
        return self._runtime

    @property
    def model_workers(self) -> int:
        return self._started().model_pool.size

    def run(self, jobs: Iterable[Job[Result]]) -> Iterator[Result]:
        return self._started().run(jobs)

    def remote_writer(self) -> "RemoteWriter | None":
        """None unless the writer is split; otherwise each model actor loads its own."""
        return self._writer_group.writer(self._writer) if self._writer and self._writer_group else None

    def training_workers(self) -> tuple[int, int]:
        """How many, and the CPUs of each: by default one for each GPU, or else for each node."""
        from manualqa.infra.ray_session import node_cpus, present_resources

        self._started()
        if self._runtime.device == "cuda":
            gpus = int(present_resources().get("GPU", 0))
            workers, most, cpus_each = self._workers or max(1, gpus), gpus, 0
        else:
            (workers, cpus_each), most = cpu_ranks(node_cpus(), self._workers), sum(node_cpus())
        # Only an autoscaler could end the wait for more.
        if self._embedded and workers > most:
            raise ManualQAError(f"--workers {workers}: this machine has room for {most}")
        return workers, cpus_each

    @contextmanager
    def lent(self, stage: str) -> Iterator[None]:
        """Ends the actors, so that other work can have their resources. They start again when needed."""
        self._started().close()
        start = time.perf_counter()
        yield
        self._seconds[stage] += time.perf_counter() - start

    def take_seconds(self) -> dict[str, float]:
        """Seconds by stage since the last call, summed over workers."""
        seconds = {stage: round(spent, 2) for stage, spent in self._seconds.items()}
        self._seconds.clear()
        return seconds

    def _started(self) -> "Scheduler":
        if self._scheduler is None:
            start = time.perf_counter()
            self._scheduler = self._connect()
            self._exit.callback(self._scheduler.close)
            self._seconds["start_ray"] = time.perf_counter() - start
        return self._scheduler

    def _connect(self) -> "Scheduler":
        from manualqa.infra.ray_session import can_provide, present_resources, ray_session
        from manualqa.workers.engine.scheduler import Pool, Scheduler

        embedded = self._embedded = self._exit.enter_context(ray_session(self._address))
        use_gpus = not self._runtime.cpu_only and can_provide("GPU") and (not embedded or torch_sees_cuda())
        if self._runtime.device == "cuda" and not use_gpus:
            raise ManualQAError("--device cuda: this cluster has no GPU that torch can use, and can add none")
        if not can_provide("CPU"):
            raise ManualQAError("this cluster has no CPU for workers, and can add none")
        self._runtime = replace(self._runtime, device="cuda" if use_gpus else "cpu")

        cpus, gpus = (int(present_resources().get(name, 0)) for name in ("CPU", "GPU"))
        if self._writer_ranks > 1:
            gpus = self._reserve_for_writer(gpus)
        if self._runtime.device == "cuda":
            size, share = gpu_actors(cpus, gpus, self._workers, self._is_light, can_grow=not embedded)
            # The pools ask for different resources, so neither can starve the other.
            model_pool = Pool(cpus=0, gpus=share, size=size)
            wished_for = 1 if embedded else round(CPUS_PER_GPU * size * share)
            cpu_pool = Pool(cpus=1, gpus=0, size=max(cpus, wished_for))
        else:
            cpu_pool = model_pool = Pool(cpus=1, gpus=0, size=self._workers or max(1, cpus))
        return Scheduler(cpu_pool, model_pool, self._shared_paths, self._seconds)

    def _reserve_for_writer(self, gpus: int) -> int:
        """Returns the GPUs that are left. With none, the retrieval model runs on the CPUs."""
        from manualqa.workers.writer_group import WriterGroup

        ranks = self._writer_ranks
        if self._runtime.device == "cuda" and self._embedded and gpus < ranks:
            raise ManualQAError(f"--writer-gpus {ranks}: this machine has {gpus}")
        self._writer_group = WriterGroup(ranks, self._runtime)
        self._exit.callback(self._writer_group.close)
        if gpus <= ranks:
            self._runtime = replace(self._runtime, device="cpu")
        return gpus - ranks
