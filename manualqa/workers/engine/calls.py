"""How a pipeline asks for work. A job is a generator: it yields calls, and is sent their results."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar

from manualqa.schemas.errors import ManualQAError


@dataclass(frozen=True)
class Worker:
    """What an actor builds once and keeps: a class in `manualqa.workers`, and its arguments.

    The class goes by name so that the driver never imports MuPDF or a model's runtime.
    """

    module: str
    name: str
    arguments: tuple[Any, ...]
    runs_model: bool = False


@dataclass(frozen=True)
class Call:
    worker: Worker
    method: str
    arguments: tuple[Any, ...]
    # Leave the result in the cluster: the job is sent a reference, to pass as a later call's argument.
    keep_remote: bool = False
    # Calls are idempotent, so one whose actor died is given to another.
    attempts: int = 3


class WorkerDied(ManualQAError):
    """Every attempt at a call ended with its actor's death, or its input was lost with a node."""

    def __init__(self, call: Call) -> None:
        super().__init__(
            f"a worker died at each of {call.attempts} attempts to {call.method}, perhaps for want of "
            "memory; finished work is kept, so run the command again, with fewer --workers if it recurs"
        )
        self.call = call


Result = TypeVar("Result")
# The first call to fail is raised inside the job, and the others are abandoned.
Job = Generator[list[Call], list[Any], Result]
