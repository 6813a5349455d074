"""The one loop that runs jobs: bounded, over actors that are replaced when they die."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from manualqa.schemas.errors import ManualQAError
from manualqa.workers.engine.actors import ActorDied, Actors, InputLost
from manualqa.workers.engine.pools import Pool, QueuedTask, RunningTask, Step
from manualqa.workers.engine.tasks import CheckPaths, Job, WorkerDied
from manualqa.workers.engine.waiting import RoomWait

JOBS_PER_ACTOR = 3
FAILED_STARTS_PER_ACTOR = 5
SECONDS_BETWEEN_RESIZES = 2.0


class Scheduler:
    def __init__(
        self,
        actors: Actors,
        cpu_pool: Pool,
        model_pool: Pool,
        check: CheckPaths,
        seconds: defaultdict[str, float],
        wait_seconds: float,
        idle_seconds: float | None = None,
        resize: Callable[[], None] = lambda: None,
    ) -> None:
        """An actor with no work for `idle_seconds` ends. `resize` may grow the pools now and then."""
        self._room, self._idle_seconds, self._resize = RoomWait(wait_seconds), idle_seconds, resize
        self._resized_at = time.monotonic()
        self._release_timer: threading.Timer | None = None
        self._actors, self._check_task, self._seconds = actors, check, seconds
        self._cpu_pool, self.model_pool = cpu_pool, model_pool
        self._pools = list({cpu_pool, model_pool})
        self._running: dict[Any, RunningTask] = {}
        self._finished: deque[Any] = deque()
        self._open_jobs = 0

    def run(self, jobs: Iterable[Job[Any]]) -> Iterator[Any]:
        """Each job's return value, in the order of finishing."""
        waiting = iter(jobs)
        self._cancel_release()
        self._forget_jobs()
        self._room.reset()
        while True:
            limit = JOBS_PER_ACTOR * sum(pool.size for pool in self._pools)
            while self._open_jobs < limit and (job := next(waiting, None)) is not None:
                self._open_jobs += 1
                self._resume(job, None)
            while self._finished:
                yield self._finished.popleft()
            if not self._open_jobs:
                self._release_later()
                return
            for pool in self._pools:
                self._dispatch(pool)
            if (handle := self._next_ready()) is None:
                continue
            running = self._running.pop(handle)
            if running.queued:
                self._finish_task(handle, running, running.queued)
            else:
                self._finish_check(handle, running)

    def close(self) -> None:
        self._cancel_release()
        self._release_all()

    def _release_later(self) -> None:
        """The driver may work alone for minutes now. If the next stage comes soon, it keeps the actors."""
        if self._idle_seconds is not None:
            self._release_timer = threading.Timer(self._idle_seconds, self._release_all)
            self._release_timer.daemon = True
            self._release_timer.start()

    def _cancel_release(self) -> None:
        if self._release_timer:
            self._release_timer.cancel()
            # It may be at work, and only one thread at a time may change the pools.
            self._release_timer.join()

    def _release_unused(self, pool: Pool, since: float) -> None:
        """An idle actor keeps its node up, and one that waits for room has an autoscaler start a node."""
        while pool.idle and pool.idle[0][1] < since:
            self._retire(pool, pool.idle.pop(0)[0])
        if pool.starting and pool.last_short < since:
            for handle, running in list(self._running.items()):
                if running.pool is pool and not running.queued:
                    self._retire(pool, self._running.pop(handle).actor)
            pool.starting = 0

    def _release_all(self) -> None:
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
                self._submit(pool, pool.idle.pop()[0], queued)
        if pool.queue:
            pool.last_short = time.monotonic()
        elif self._idle_seconds is not None:
            self._release_unused(pool, time.monotonic() - self._idle_seconds)
        while len(pool.actors) < pool.size and pool.starting < len(pool.queue):
            pool.actors.append(self._actors.start(pool.cpus, pool.gpus))
            self._check(pool, pool.actors[-1])

    def _check(self, pool: Pool, actor: Any) -> None:
        pool.starting += 1
        self._submit(pool, actor, None)

    def _submit(self, pool: Pool, actor: Any, queued: QueuedTask | None) -> None:
        handle, result = self._actors.submit(actor, queued.task if queued else self._check_task)
        self._running[handle] = RunningTask(pool, actor, result, queued)

    def _next_ready(self) -> Any | None:
        """None after a second in which nothing ended."""
        handle = self._actors.wait(list(self._running), 1.0)
        if handle is not None or any(running.queued for running in self._running.values()):
            self._room.reset()
        else:
            self._room.check("GPU" if self.model_pool.gpus and self.model_pool.queue else "CPU")
        if time.monotonic() > self._resized_at + SECONDS_BETWEEN_RESIZES:
            self._resize()
            self._resized_at = time.monotonic()
        return handle

    def _finish_task(self, handle: Any, running: RunningTask, queued: QueuedTask) -> None:
        pool, step = running.pool, queued.step
        try:
            seconds, result = self._actors.outcome(handle, running.result, step.submission.keep_remote)
        except ActorDied:
            self._retire(pool, running.actor)
            # Idle actors may have died on the same node, and each would use up one of the attempts.
            while pool.idle:
                self._check(pool, pool.idle.pop()[0])
            queued.deaths += 1
            if queued.deaths < step.submission.attempts:
                pool.queue.appendleft(queued)
            else:
                self._fail(step, WorkerDied(queued.task, queued.deaths))
        except Exception as error:
            pool.idle.append((running.actor, time.monotonic()))
            self._fail(step, WorkerDied(queued.task, 1) if isinstance(error, InputLost) else error)
        else:
            pool.idle.append((running.actor, time.monotonic()))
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
            pool.idle.append((running.actor, time.monotonic()))

    def _retire(self, pool: Pool, actor: Any) -> None:
        self._actors.kill(actor)
        pool.actors.remove(actor)

    def _fail(self, step: Step, error: BaseException) -> None:
        if not step.abandoned:
            step.abandoned = True
            self._resume(step.job, error)
