"""The scheduler's records: which task waits for which pool, and which actor has it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from manualqa.workers.engine.tasks import Job, Remote, Submission, Task


@dataclass
class Step:
    """A job, paused until the tasks that it submitted are done."""

    job: Job[Any]
    submission: Submission
    results: dict[int, Any] = field(default_factory=dict)
    abandoned: bool = False


@dataclass
class QueuedTask:
    step: Step
    position: int
    deaths: int = 0

    @property
    def task(self) -> Task[Any]:
        return self.step.submission.tasks[self.position]


@dataclass(eq=False)
class Pool:
    """Actors of one shape. They start as work queues up, and get work only once they answer."""

    cpus: int
    gpus: float
    size: int
    actors: list[Any] = field(default_factory=list)
    # Each with the time at which it became idle, the earliest first.
    idle: list[tuple[Any, float]] = field(default_factory=list)
    queue: deque[QueuedTask] = field(default_factory=deque)
    starting: int = 0
    failed_starts: int = 0
    # When a task last had to wait for an actor.
    last_short: float = 0.0


@dataclass
class RunningTask:
    pool: Pool
    actor: Any
    result: Remote[Any]
    # None while the actor is being checked.
    queued: QueuedTask | None
