"""How a pipeline asks for work. A job is a generator that waits for tasks: `yield from gather(tasks)`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from manualqa.schemas.errors import ManualQAError

Result = TypeVar("Result", covariant=True)
Value = TypeVar("Value")

DEFAULT_ATTEMPTS = 3


class Task(ABC, Generic[Result]):
    """A frozen record that an actor runs. Running it twice must be harmless, because actors die.

    `run` imports MuPDF and model runtimes itself, so that the driver does not load them.
    """

    # Its time is reported under this name.
    stage: ClassVar[str]

    @property
    def uses_model(self) -> bool:
        """Whether it goes to a GPU, if the cluster has any."""
        return False

    @abstractmethod
    def run(self) -> Result: ...


class ModelTask(Task[Result]):
    @property
    def uses_model(self) -> bool:
        return True


class Remote(Protocol[Result]):
    """A result that stayed in the cluster. A later task can hold it as a field."""

    def get(self) -> Result: ...


@dataclass(frozen=True)
class AtHand(Generic[Value]):
    """A value for a field that takes a remote result."""

    value: Value

    def get(self) -> Value:
        return self.value


class Submission(NamedTuple):
    tasks: Sequence[Task[Any]]
    keep_remote: bool
    attempts: int


# The error of the first task to fail is raised inside the job, and the other tasks are abandoned.
Job = Generator[Submission, list[Any], Value]


def gather(tasks: Iterable[Task[Value]], attempts: int = DEFAULT_ATTEMPTS) -> Job[list[Value]]:
    return (yield Submission(list(tasks), False, attempts))


def gather_remote(tasks: Iterable[Task[Value]], attempts: int = DEFAULT_ATTEMPTS) -> Job[list[Remote[Value]]]:
    return (yield Submission(list(tasks), True, attempts))


def result_of(task: Task[Value], attempts: int = DEFAULT_ATTEMPTS) -> Job[Value]:
    [result] = yield from gather([task], attempts)
    return result


class WorkerDied(ManualQAError):
    """Every attempt at a task ended with its actor's death, or its input was lost with a node."""

    def __init__(self, task: Task[Any], attempts: int) -> None:
        super().__init__(
            f"a worker died at each of {attempts} attempts to {task.stage}, perhaps for want of "
            "memory; finished work is kept, so run the command again, with fewer --workers if it recurs"
        )
        self.task = task


@dataclass(frozen=True)
class CheckPaths(Task[None]):
    """Every actor's first task."""

    stage = "check_paths"
    paths: Collection[str]

    def run(self) -> None:
        for path in self.paths:
            if not Path(path).exists():
                raise ManualQAError(
                    f"a worker cannot see {path}; on a cluster, use s3:// or a disk that every node mounts"
                )
