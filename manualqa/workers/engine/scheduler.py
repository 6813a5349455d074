"""The one loop that runs jobs: bounded, over actors that are replaced when they die."""

import logging
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from manualqa.schemas.errors import ManualQAError
from manualqa.workers.engine.tasks import CheckPaths, Job, Remote, Submission, Task, WorkerDied

log = logging.getLogger("manualqa")

JOBS_PER_ACTOR = 3
FAILED_STARTS_PER_ACTOR = 5
SECONDS_BEFORE_WAITING_NOTICE = 60.0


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
    idle: list[Any] = field(default_factory=list)
    queue: deque[QueuedTask] = field(default_factory=deque)
    starting: int = 0
    failed_starts: int = 0


@dataclass
class RunningTask:
    pool: Pool
    actor: Any
    result: Remote[Any]
    # None while the actor is being checked.
    queued: QueuedTask | None


class Scheduler:
    def __init__(
        self,
        actors: Actors,
        cpu_pool: Pool,
        model_pool: Pool,
        check: CheckPaths,
        seconds: defaultdict[str, float],
    ) -> None:
        self._actors, self._check_task, self._seconds = actors, check, seconds
        self._cpu_pool, self.model_pool = cpu_pool, model_pool
        self._pools = list({cpu_pool, model_pool})
        self._running: dict[Any, RunningTask] = {}
        self._finished: deque[Any] = deque()
        self._open_jobs = 0

    def run(self, jobs: Iterable[Job[Any]]) -> Iterator[Any]:
        """Each job's return value, in the order of finishing."""
        waiting = iter(jobs)
        limit = JOBS_PER_ACTOR * sum(pool.size for pool in self._pools)
        self._forget_jobs()
        while True:
            while self._open_jobs < limit and (job := next(waiting, None)) is not None:
                self._open_jobs += 1
                self._resume(job, None)
            while self._finished:
                yield self._finished.popleft()
            if not self._open_jobs:
                return
            for pool in self._pools:
                self._dispatch(pool)
            handle = self._next_ready()
            running = self._running.pop(handle)
            if running.queued:
                self._finish_task(handle, running, running.queued)
            else:
                self._finish_check(handle, running)

    def close(self) -> None:
        for pool in self._pools:
            for actor in pool.actors:
                self._actors.kill(actor)
            pool.actors, pool.idle, pool.starting = [], [], 0
        self._running.clear()

    def _forget_jobs(self) -> None:
        """Those of an earlier run that ended in an error."""
        for pool in self._pools:
            pool.queue.clear()
        for running in self._running.values():
            if running.queued:
                running.queued.step.abandoned = True
        self._finished.clear()
        self._open_jobs = 0

    def _resume(self, job: Job[Any], outcome: Any) -> None:
        try:
            submission = job.throw(outcome) if isinstance(outcome, BaseException) else job.send(outcome)
            while not submission.tasks:
                submission = job.send([])
        except StopIteration as stop:
            self._open_jobs -= 1
            self._finished.append(stop.value)
            return
        step = Step(job, submission)
        tasks = [QueuedTask(step, position) for position in range(len(submission.tasks))]
        # A job under way goes before new ones, so that its work is saved early.
        is_new = outcome is None
        for queued in tasks if is_new else reversed(tasks):
            pool = self.model_pool if queued.task.uses_model else self._cpu_pool
            pool.queue.insert(len(pool.queue) if is_new else 0, queued)

    def _dispatch(self, pool: Pool) -> None:
        while pool.queue and pool.idle:
            queued = pool.queue.popleft()
            if not queued.step.abandoned:
                self._submit(pool, pool.idle.pop(), queued)
        while len(pool.actors) < pool.size and pool.starting < len(pool.queue):
            pool.actors.append(self._actors.start(pool.cpus, pool.gpus))
            self._check(pool, pool.actors[-1])

    def _check(self, pool: Pool, actor: Any) -> None:
        pool.starting += 1
        self._submit(pool, actor, None)

    def _submit(self, pool: Pool, actor: Any, queued: QueuedTask | None) -> None:
        handle, result = self._actors.submit(actor, queued.task if queued else self._check_task)
        self._running[handle] = RunningTask(pool, actor, result, queued)

    def _next_ready(self) -> Any:
        notice_at = time.monotonic() + SECONDS_BEFORE_WAITING_NOTICE
        while (handle := self._actors.wait(list(self._running), 1.0)) is None:
            if time.monotonic() > notice_at and not any(task.queued for task in self._running.values()):
                log.warning("waiting for the cluster to have room for a worker")
                notice_at += SECONDS_BEFORE_WAITING_NOTICE
        return handle

    def _finish_task(self, handle: Any, running: RunningTask, queued: QueuedTask) -> None:
        pool, step = running.pool, queued.step
        try:
            seconds, result = self._actors.outcome(handle, running.result, step.submission.keep_remote)
        except ActorDied:
            self._retire(pool, running.actor)
            # Idle actors may have died on the same node, and each would use up one of the attempts.
            while pool.idle:
                self._check(pool, pool.idle.pop())
            queued.deaths += 1
            if queued.deaths < step.submission.attempts:
                pool.queue.appendleft(queued)
            else:
                self._fail(step, WorkerDied(queued.task, queued.deaths))
        except Exception as error:
            pool.idle.append(running.actor)
            self._fail(step, WorkerDied(queued.task, 1) if isinstance(error, InputLost) else error)
        else:
            pool.idle.append(running.actor)
            self._seconds[queued.task.stage] += seconds
            step.results[queued.position] = result
            if len(step.results) == len(step.submission.tasks) and not step.abandoned:
                self._resume(step.job, [step.results[position] for position in sorted(step.results)])

    def _finish_check(self, handle: Any, running: RunningTask) -> None:
        pool = running.pool
        pool.starting -= 1
        try:
            self._actors.outcome(handle, running.result, keep_remote=True)
        except ActorDied as error:
            self._retire(pool, running.actor)
            pool.failed_starts += 1
            if pool.failed_starts > FAILED_STARTS_PER_ACTOR * pool.size:
                raise ManualQAError(f"Ray cannot start a worker: {error}") from None
        else:
            pool.failed_starts = 0
            pool.idle.append(running.actor)

    def _retire(self, pool: Pool, actor: Any) -> None:
        self._actors.kill(actor)
        pool.actors.remove(actor)

    def _fail(self, step: Step, error: BaseException) -> None:
        if not step.abandoned:
            step.abandoned = True
            self._resume(step.job, error)
