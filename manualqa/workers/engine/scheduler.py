"""The one `ray.wait` loop: bounded, over actors that are replaced when they die."""

import logging
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import ray
from ray.exceptions import ActorUnschedulableError, RayError, RayTaskError

from manualqa.schemas.errors import ManualQAError
from manualqa.workers.engine.calls import Call, Job, WorkerDied
from manualqa.workers.engine.host import Host

log = logging.getLogger("manualqa")

JOBS_PER_ACTOR = 3
FAILED_STARTS_PER_ACTOR = 5
SECONDS_BEFORE_WAITING_NOTICE = 60.0


@dataclass
class Step:
    """A job, paused until the calls that it yielded are done."""

    job: Job[Any]
    results: list[Any]
    remaining: int
    abandoned: bool = False


@dataclass
class Ticket:
    step: Step
    position: int
    call: Call
    attempts: int = 0
    result: Any = None


@dataclass(eq=False)
class Pool:
    """Actors of one shape. They start as work queues up, and get work only once they answer."""

    cpus: int
    gpus: float
    size: int
    actors: list[Any] = field(default_factory=list)
    idle: list[Any] = field(default_factory=list)
    queue: deque[Ticket] = field(default_factory=deque)
    starting: int = 0
    failed_starts: int = 0


class Scheduler:
    def __init__(
        self, cpu_pool: Pool, model_pool: Pool, shared_paths: Sequence[str], seconds: defaultdict[str, float]
    ) -> None:
        self._seconds = seconds
        self._cpu_pool, self.model_pool = cpu_pool, model_pool
        self._pools = list({cpu_pool, model_pool})
        self._shared_paths = shared_paths
        self._host: Any = ray.remote(Host)
        self._running: dict[Any, tuple[Pool, Any, Ticket | None]] = {}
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
            self._settle(self._next_ready())

    def close(self) -> None:
        for pool in self._pools:
            for actor in pool.actors:
                ray.kill(actor)
            pool.actors, pool.idle, pool.starting = [], [], 0
        self._running.clear()

    def _forget_jobs(self) -> None:
        """Those of an earlier run that ended in an error."""
        for pool in self._pools:
            pool.queue.clear()
        for *_, ticket in self._running.values():
            if ticket:
                ticket.step.abandoned = True
        self._finished.clear()
        self._open_jobs = 0

    def _resume(self, job: Job[Any], outcome: Any) -> None:
        try:
            calls = job.throw(outcome) if isinstance(outcome, BaseException) else job.send(outcome)
            while not calls:
                calls = job.send([])
        except StopIteration as stop:
            self._open_jobs -= 1
            self._finished.append(stop.value)
            return
        step = Step(job, [None] * len(calls), len(calls))
        tickets = [Ticket(step, position, call) for position, call in enumerate(calls)]
        # A job under way goes before new ones, so that its work is saved early.
        is_new = outcome is None
        for ticket in tickets if is_new else reversed(tickets):
            pool = self.model_pool if ticket.call.worker.runs_model else self._cpu_pool
            pool.queue.insert(len(pool.queue) if is_new else 0, ticket)

    def _dispatch(self, pool: Pool) -> None:
        while pool.queue and pool.idle:
            ticket = pool.queue.popleft()
            if not ticket.step.abandoned:
                actor, call = pool.idle.pop(), ticket.call
                seconds, ticket.result = actor.call.options(num_returns=2).remote(
                    call.worker, call.method, *call.arguments
                )
                self._running[seconds] = pool, actor, ticket
        while len(pool.actors) < pool.size and pool.starting < len(pool.queue):
            actor = self._host.options(num_cpus=pool.cpus, num_gpus=pool.gpus).remote()
            pool.actors.append(actor)
            self._check(pool, actor)

    def _check(self, pool: Pool, actor: Any) -> None:
        pool.starting += 1
        self._running[actor.check.remote(self._shared_paths)] = pool, actor, None

    def _next_ready(self) -> Any:
        notice_at = time.monotonic() + SECONDS_BEFORE_WAITING_NOTICE
        while not (ready := ray.wait(list(self._running), timeout=1.0)[0]):
            if time.monotonic() > notice_at and not any(ticket for *_, ticket in self._running.values()):
                log.warning("waiting for the cluster to have room for a worker")
                notice_at += SECONDS_BEFORE_WAITING_NOTICE
        return ready[0]

    def _settle(self, reference: Any) -> None:
        pool, actor, ticket = self._running.pop(reference)
        if ticket is None:
            self._admit(pool, actor, reference)
            return
        try:
            self._seconds[ticket.call.method] += ray.get(reference)
            result = ticket.result if ticket.call.keep_remote else ray.get(ticket.result)
        except RayTaskError as error:
            pool.idle.append(actor)
            lost_input = isinstance(error.cause, RayError)
            self._fail(ticket.step, WorkerDied(ticket.call) if lost_input else error.cause)
        except RayError:
            self._retire(pool, actor)
            # Idle actors may have died on the same node, and each would use up one of the attempts.
            while pool.idle:
                self._check(pool, pool.idle.pop())
            ticket.attempts += 1
            if ticket.attempts < ticket.call.attempts:
                pool.queue.appendleft(ticket)
            else:
                self._fail(ticket.step, WorkerDied(ticket.call))
        else:
            pool.idle.append(actor)
            ticket.step.results[ticket.position] = result
            ticket.step.remaining -= 1
            if not ticket.step.remaining and not ticket.step.abandoned:
                self._resume(ticket.step.job, ticket.step.results)

    def _admit(self, pool: Pool, actor: Any, reference: Any) -> None:
        pool.starting -= 1
        try:
            ray.get(reference)
        except RayError as error:
            if isinstance(error, RayTaskError):
                raise error.cause from None
            self._retire(pool, actor)
            pool.failed_starts += 1
            without_answer = isinstance(error, ActorUnschedulableError)
            if without_answer or pool.failed_starts > FAILED_STARTS_PER_ACTOR * pool.size:
                raise ManualQAError(f"Ray cannot start a worker: {error}") from None
        else:
            pool.failed_starts = 0
            pool.idle.append(actor)

    def _retire(self, pool: Pool, actor: Any) -> None:
        ray.kill(actor)
        pool.actors.remove(actor)

    def _fail(self, step: Step, error: BaseException) -> None:
        if not step.abandoned:
            step.abandoned = True
            self._resume(step.job, error)
