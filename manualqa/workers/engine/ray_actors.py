"""The scheduler's actors, on Ray. There is one class, so a CPU can parse one moment and encode the next."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ray
from ray.exceptions import ActorUnschedulableError, RayError, RayTaskError

from manualqa.schemas.errors import ManualQAError
from manualqa.workers.engine.actors import ActorDied, InputLost
from manualqa.workers.engine.tasks import Task
from manualqa.workers.engine.waiting import RoomWait


class Host:
    def run(self, task: Task[Any]) -> tuple[float, Any]:
        """Seconds taken and result, which Ray returns as two objects."""
        start = time.perf_counter()
        result = task.run()
        return time.perf_counter() - start, result


@dataclass(frozen=True)
class RemoteResult:
    reference: Any

    def get(self) -> Any:
        return ray.get(self.reference)


class RayActors:
    def __init__(self) -> None:
        self._host: Any = ray.remote(Host)

    def start(self, cpus: int, gpus: float) -> Any:
        return self._host.options(num_cpus=cpus, num_gpus=gpus).remote()

    def submit(self, actor: Any, task: Task[Any]) -> tuple[Any, RemoteResult]:
        seconds, result = actor.run.options(num_returns=2).remote(task)
        return seconds, RemoteResult(result)

    def wait(self, handles: Sequence[Any], seconds: float) -> Any | None:
        return next(iter(ray.wait(list(handles), timeout=seconds)[0]), None)

    def outcome(self, handle: Any, result: Any, keep_remote: bool) -> tuple[float, Any]:
        try:
            return ray.get(handle), result if keep_remote else result.get()
        except RayTaskError as error:
            raise (InputLost() if isinstance(error.cause, RayError) else error.cause) from None
        except ActorUnschedulableError as error:
            raise ManualQAError(f"Ray cannot start a worker: {error}") from None
        except RayError as error:
            raise ActorDied(str(error)) from None

    def kill(self, actor: Any) -> None:
        ray.kill(actor)


def await_placement(group: Any, seconds: float) -> None:
    """Until the cluster has room for every bundle of a placement group."""
    room, resource = RoomWait(seconds), "GPU" if group.bundle_specs[0].get("GPU") else "CPU"
    while not group.wait(1.0):
        room.check(resource)
