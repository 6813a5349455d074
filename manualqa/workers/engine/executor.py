"""The actors of one command. Ray is imported and started only when there is work for it."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

from manualqa.infra.devices import smallest_gpu_bytes, uses_local_gpu
from manualqa.infra.machine import NodeSize, usable_memory
from manualqa.infra.storage import is_remote
from manualqa.models.llm.prompts import Role
from manualqa.models.runtimes.choice import prepare_runtime, resolve_runtime
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.options import Option
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.engine.pools import Pool
from manualqa.workers.engine.scheduler import Scheduler
from manualqa.workers.engine.sizing import (
    CPUS_PER_GPU,
    DRIVER_BYTES,
    cpu_actors,
    cpu_ranks,
    gpu_actors,
    gpu_room,
)
from manualqa.workers.engine.tasks import CheckPaths, Job, Task, Value, result_of
from manualqa.workers.language_pools import LanguagePools

# On a cluster, an actor with no work ends after this long. Starting another costs a few seconds.
IDLE_SECONDS = 30.0


@dataclass(frozen=True)
class Compute:
    """Where and how the work runs."""

    address: Annotated[str | None, Option("A Ray cluster to join; by default an embedded one starts.")] = None
    workers: Annotated[
        int | None,
        Option("Actors that run the model; by default as many as the CPUs or GPUs can use.", at_least=1),
    ] = None
    wait_seconds: Annotated[
        float, Option("Give up if a cluster has no room for a worker for this long.", "S", above=0)
    ] = 1200.0
    runtime: RuntimeOptions = field(default_factory=RuntimeOptions)
    reader_gpus: Annotated[
        int, Option("Split a reader that is larger than one GPU over N.", "N", at_least=1)
    ] = 1
    writer_gpus: Annotated[
        int, Option("Split a writer that is larger than one GPU over N.", "N", at_least=1)
    ] = 1


class Executor:
    def __init__(self, compute: Compute, language_models: Mapping[Role, str] | None = None) -> None:
        """`language_models` are those to load from their files."""
        ranks: dict[Role, int] = {"reader": compute.reader_gpus, "writer": compute.writer_gpus}
        self.language_pools = LanguagePools(language_models or {}, ranks)
        self.requested = self._runtime = compute.runtime
        self._address, self._workers, self._embedded = compute.address, compute.workers, False
        self.wait_seconds = compute.wait_seconds
        self.shared_paths: set[str] = set()
        self._fetched: set[UraConfig] = set()
        self._scheduler: Scheduler | None = None
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._exit = ExitStack()

    @classmethod
    @contextmanager
    def open(cls, compute: Compute, language_models: Mapping[Role, str] | None = None) -> Iterator[Self]:
        """Leaving ends the actors, and the Ray that was started for them."""
        executor = cls(compute, language_models)
        with executor._exit:
            yield executor

    def share(self, *locations: str) -> None:
        """Name files that every worker must see; an actor that does not stops the run."""
        self.shared_paths.update(location for location in locations if not is_remote(location))

    def start(self, model: UraConfig | None) -> RuntimeOptions:
        """How a model will run here: as requested, with the device decided."""
        if model and model not in self._fetched:
            # A runtime that this model cannot use is refused before Ray starts.
            resolve_runtime(model, self.requested)
            self._started(model)
            if self._embedded:
                # Here rather than in the actors, where nobody would see why the first run waits.
                prepare_runtime(model, self._runtime)
            self._fetched.add(model)
        self._started()
        return self._runtime

    @property
    def model_workers(self) -> int:
        return self._started().model_pool.size

    def run(self, jobs: Iterable[Job[Value]]) -> Iterator[Value]:
        return self._started().run(jobs)

    def run_one(self, task: Task[Value]) -> Value:
        [result] = self.run([result_of(task)])
        return result

    def training_workers(self) -> tuple[int, int]:
        """How many, and the CPUs of each: by default one for each GPU, or else for each node."""
        self._started()
        nodes = self._nodes()
        if self._runtime.device == "cuda":
            gpus = sum(node.gpus for node in nodes)
            workers, most, cpus_each = self._workers or max(1, gpus), gpus, 0
        else:
            cpus = [node.cpus for node in nodes if node.cpus]
            (workers, cpus_each), most = cpu_ranks(cpus, self._workers), sum(cpus)
        # Only an autoscaler could end the wait for more.
        if self._embedded and workers > most:
            raise ManualQAError(f"--workers {workers}: this machine has room for {most}")
        return workers, cpus_each

    @contextmanager
    def released(self, stage: str) -> Iterator[None]:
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

    def _started(self, model: UraConfig | None = None) -> Scheduler:
        """The pools are sized for the model of the first call."""
        if self._scheduler is None:
            start = time.perf_counter()
            self._scheduler = self._connect(model)
            self._exit.callback(self._scheduler.close)
            self._seconds["start_ray"] = time.perf_counter() - start
        return self._scheduler

    def _connect(self, model: UraConfig | None) -> Scheduler:
        from manualqa.infra.ray_session import ray_session
        from manualqa.workers.engine.ray_actors import RayActors

        self._embedded = self._exit.enter_context(ray_session(self._address))
        nodes = self._nodes()
        cpus, gpus = sum(node.cpus for node in nodes), sum(node.gpus for node in nodes)
        self._runtime = replace(self._runtime, device="cuda" if self._uses_gpus(gpus) else "cpu")
        if self.language_pools.least_gpus:
            gpus = self._reserve_for_language_models(gpus)
        loads_writer = self.language_pools.writer_is_in_workers
        is_light = bool(model and not model.has_decoder and not loads_writer)
        cpu_pool = model_pool = Pool(cpus=1, gpus=0, size=self._workers or 1)
        if self._runtime.device == "cuda":
            # Ray does not tell how large a cluster's GPUs are.
            room = gpu_room(nodes[0], smallest_gpu_bytes()) if self._embedded else 0
            size, share = gpu_actors(cpus, gpus, self._workers, is_light, not self._embedded, room)
            # The pools ask for different resources, so neither can starve the other.
            model_pool = Pool(cpus=0, gpus=share, size=size)
            cpu_pool.size = 1 if self._embedded else round(CPUS_PER_GPU * size * share)

        def resize() -> None:
            self._grow(cpu_pool, model_pool, is_light)

        resize()
        check, idle_seconds = CheckPaths(self.shared_paths), None if self._embedded else IDLE_SECONDS
        return Scheduler(
            RayActors(), cpu_pool, model_pool, check, self._seconds, self.wait_seconds, idle_seconds, resize
        )

    def _nodes(self) -> list[NodeSize]:
        from manualqa.infra.ray_session import living_nodes

        if self._embedded:
            return [node._replace(memory_bytes=usable_memory() - DRIVER_BYTES) for node in living_nodes()]
        return living_nodes()

    def _uses_gpus(self, present: int) -> bool:
        """On a cluster, `--device cuda` is a request to the autoscaler, and `auto` means GPUs that are up."""
        demanded = self._runtime.device == "cuda"
        if self._runtime.cpu_only or not (demanded or present):
            return False
        return not self._embedded or uses_local_gpu(present > 0, demanded)

    def _grow(self, cpu_pool: Pool, model_pool: Pool, is_light: bool) -> None:
        """To fill the nodes that are up. A pool never shrinks, so that a lost node is asked for again."""
        nodes, only_parses = self._nodes(), cpu_pool is not model_pool
        if only_parses or not self._workers:
            cpu_pool.size = max(cpu_pool.size, cpu_actors(nodes, is_light or only_parses))
        if only_parses and not self._workers:
            gpus = sum(node.gpus for node in nodes) - self.language_pools.reserved_gpus
            model_pool.size = max(model_pool.size, gpus * round(1 / model_pool.gpus))

    def _reserve_for_language_models(self, gpus: int) -> int:
        """Returns the GPUs that are left. With none, the retrieval model runs on the CPUs."""
        pools, needed = self.language_pools, self.language_pools.least_gpus
        if self._runtime.device == "cuda" and self._embedded and gpus < needed:
            raise ManualQAError(f"the reader and the writer need {needed} GPUs, and this machine has {gpus}")
        self._exit.callback(pools.close)
        pools.reserve(gpus, self._runtime, self.wait_seconds)
        if gpus <= pools.reserved_gpus:
            self._runtime = replace(self._runtime, device="cpu")
        return gpus - pools.reserved_gpus
