"""The scheduler, on actors that run in this process, end in any order and die when told to."""

import time
from collections import defaultdict
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace

import pytest

from manualqa import ManualQAError
from manualqa.workers.engine import scheduler as scheduling
from manualqa.workers.engine.actors import ActorDied, InputLost
from manualqa.workers.engine.pools import Pool
from manualqa.workers.engine.scheduler import JOBS_PER_ACTOR, Scheduler
from manualqa.workers.engine.tasks import (
    CheckPaths,
    ModelTask,
    Task,
    WorkerDied,
    gather,
    gather_remote,
    result_of,
)
from tests.infra.processes import wait_until


class FakeActors:
    def __init__(self, seed=0, dies=lambda task: False, has_room=lambda gpus: True):
        self.random, self.dies, self.has_room = Random(seed), dies, has_room
        self.alive, self.ran, self._running = {}, [], {}

    def start(self, cpus, gpus):
        self.alive[actor := object()] = gpus
        return actor

    def submit(self, actor, task):
        assert actor in self.alive
        assert all(actor is not busy for busy, _ in self._running.values())
        self._running[handle := object()] = actor, task
        return handle, None

    def wait(self, handles, seconds):
        placed = [handle for handle in handles if self.has_room(self.alive[self._running[handle][0]])]
        return self.random.choice(placed) if placed else None

    def outcome(self, handle, result, keep_remote):
        actor, task = self._running.pop(handle)
        self.ran.append((task, self.alive[actor]))
        if self.dies(task):
            raise ActorDied("killed")
        value = task.run()
        return 1.0, SimpleNamespace(get=lambda: value) if keep_remote else value

    def kill(self, actor):
        del self.alive[actor]


@dataclass(frozen=True)
class Invert(Task):
    stage = "invert"
    number: int

    def run(self):
        return 1 / self.number


@dataclass(frozen=True)
class Total(ModelTask):
    stage = "total"
    parts: list

    def run(self):
        return sum(part.get() for part in self.parts)


def scheduler_of(actors, paths=(), seconds=None, wait_seconds=60, **options):
    seconds = defaultdict(float) if seconds is None else seconds
    pools = Pool(1, 0, size=3), Pool(0, 1, size=1)
    return Scheduler(actors, *pools, CheckPaths(paths), seconds, wait_seconds, **options)


@pytest.mark.parametrize("seed", range(20))
def test_results_keep_their_order_whoever_dies(seed):
    actors = FakeActors(seed)
    actors.dies = lambda task: actors.random.random() < 0.15

    def job(count):
        return count, (yield from gather(map(Invert, range(1, count)), attempts=50))

    results = dict(scheduler_of(actors).run(map(job, range(1, 9))))
    assert results == {count: [1 / n for n in range(1, count)] for count in range(1, 9)}
    assert len(actors.alive) <= 3


def test_each_task_goes_to_its_pool_and_is_timed_by_stage():
    def job():
        return (yield from result_of(Total((yield from gather_remote([Invert(1), Invert(2)])))))

    actors, seconds = FakeActors(), defaultdict(float)
    scheduler = scheduler_of(actors, seconds=seconds)
    assert list(scheduler.run([job()])) == [1.5]
    assert {(task.stage, gpus) for task, gpus in actors.ran if task.stage in seconds} == {
        ("invert", 0),
        ("total", 1),
    }
    assert seconds == {"invert": 2, "total": 1}
    scheduler.close()
    assert actors.alive == {}


def test_a_task_that_kills_every_actor_is_named_after_its_attempts():
    actors = FakeActors(dies=lambda task: task == Invert(7))
    with pytest.raises(WorkerDied) as death:
        list(scheduler_of(actors).run([gather([Invert(1), Invert(7)], attempts=2)]))
    assert death.value.task == Invert(7)
    assert [task for task, _ in actors.ran].count(Invert(7)) == 2


def test_an_error_reaches_its_job_and_the_jobs_other_tasks_are_dropped():
    def job():
        try:
            yield from gather(map(Invert, range(1000)))
        except ZeroDivisionError:
            return (yield from result_of(Invert(4)))

    actors = FakeActors()
    assert list(scheduler_of(actors).run([job()])) == [0.25]
    assert len(actors.ran) < 100


def test_a_lost_input_counts_as_a_death():
    def lost():
        raise InputLost

    with pytest.raises(WorkerDied):
        list(scheduler_of(FakeActors()).run([result_of(Total([SimpleNamespace(get=lost)]))]))


def test_only_a_few_jobs_are_open_at_once():
    opened = []
    jobs = (opened.append(n) or result_of(Invert(n)) for n in range(1, 10_000))
    next(scheduler_of(FakeActors()).run(jobs))
    assert len(opened) <= 4 * JOBS_PER_ACTOR + 1


@pytest.mark.parametrize(
    ("actors", "paths", "message"),
    [
        (FakeActors(dies=lambda task: True), (), "cannot start a worker"),
        (FakeActors(), ["/no/such"], "cannot see"),
    ],
)
def test_actors_that_cannot_work_end_the_run(actors, paths, message):
    with pytest.raises(ManualQAError, match=message):
        list(scheduler_of(actors, paths).run([result_of(Invert(1))]))


@pytest.mark.parametrize(("lacking", "task"), [("CPU", Invert(1)), ("GPU", Total([]))])
def test_the_wait_for_room_ends_and_names_what_is_lacking(lacking, task):
    actors = FakeActors(has_room=lambda gpus: bool(gpus) != (lacking == "GPU"))
    with pytest.raises(ManualQAError, match=f"no {lacking} for a worker for 0.05 seconds.*--wait-seconds"):
        list(scheduler_of(actors, wait_seconds=0.05).run([result_of(task)]))


def test_a_slow_task_is_not_a_lack_of_room():
    actors = FakeActors()
    scheduler = scheduler_of(actors, wait_seconds=0.01)
    list(scheduler.run([result_of(Invert(1))]))
    done_at = time.monotonic() + 0.1
    actors.has_room = lambda gpus: time.monotonic() > done_at
    assert list(scheduler.run([result_of(Invert(2))])) == [0.5]


def test_parsers_end_while_the_model_works_and_all_end_after_the_stage():
    def job():
        yield from gather(map(Invert, range(1, 9)))
        held_after_parsing = set(actors.alive.values())
        time.sleep(0.1)
        yield from gather([Total([])] * 2)
        return held_after_parsing, set(actors.alive.values())

    actors = FakeActors()
    scheduler = scheduler_of(actors, idle_seconds=0.05)
    assert list(scheduler.run([job()])) == [({0}, {1})]
    wait_until(lambda: not actors.alive, "every actor has ended")
    assert list(scheduler.run([result_of(Invert(2))])) == [0.5]
    scheduler.close()


def test_the_next_stage_keeps_the_actors():
    actors = FakeActors()
    scheduler = scheduler_of(actors, idle_seconds=60)
    for _ in range(2):
        list(scheduler.run([result_of(Invert(1))]))
    assert [task.stage for task, _ in actors.ran] == ["check_paths", "invert", "invert"]
    scheduler.close()


def test_a_pool_that_grows_in_mid_run_starts_more_actors(monkeypatch):
    monkeypatch.setattr(scheduling, "SECONDS_BETWEEN_RESIZES", -1)
    actors, pool = FakeActors(), Pool(1, 0, size=1)
    scheduler = Scheduler(
        actors, pool, pool, CheckPaths(()), defaultdict(float), 60, resize=lambda: setattr(pool, "size", 8)
    )
    assert len(list(scheduler.run(result_of(Invert(n)) for n in range(1, 100)))) == 99
    assert len(actors.alive) == 8
