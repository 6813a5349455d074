"""What the scheduler needs of whatever runs its tasks."""

from collections.abc import Sequence
from typing import Any, Protocol

from manualqa.workers.engine.tasks import Remote, Task


class ActorDied(Exception):
    pass


class InputLost(Exception):
    """A task could not get a remote result, because the node that held it is gone."""


class Actors(Protocol):
    def start(self, cpus: int, gpus: float) -> Any: ...

    def submit(self, actor: Any, task: Task[Any]) -> tuple[Any, Remote[Any]]:
        """A handle to wait for, and the future result."""

    def wait(self, handles: Sequence[Any], seconds: float) -> Any | None:
        """A handle whose task has ended, if any does in time."""

    def outcome(self, handle: Any, result: Any, keep_remote: bool) -> tuple[float, Any]:
        """Seconds taken and result. Raises the task's error, `ActorDied` or `InputLost`."""

    def kill(self, actor: Any) -> None: ...
