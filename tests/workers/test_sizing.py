import pytest

from manualqa.infra.machine import NodeSize
from manualqa.workers.engine.sizing import cpu_actors, cpu_ranks, gpu_actors, gpu_room


@pytest.mark.parametrize(
    ("cpus", "gpus", "wanted", "is_light", "can_grow", "expected"),
    [
        (16, 1, None, True, False, (4, 0.25)),
        (24, 2, None, True, True, (6, 0.3333)),
        (16, 1, None, False, False, (1, 1)),
        (16, 2, 5, False, False, (5, 0.3333)),
        (0, 0, 4, True, True, (4, 1)),
    ],
)
def test_only_a_light_model_shares_a_gpu_unasked(cpus, gpus, wanted, is_light, can_grow, expected):
    assert gpu_actors(cpus, gpus, wanted, is_light, can_grow) == expected


@pytest.mark.parametrize(
    ("cpus", "gpus", "memory", "gpu_memory", "expected"),
    [
        (16, 1, 127, 79, 16),
        (64, 1, 500, 140, 16),
        (24, 4, 500, 79, 24),
        (16, 1, 127, 22, 5),
        (16, 1, 40, 79, 6),
        (16, 1, 15, 8, 4),
        (1, 2, 127, 79, 2),
    ],
)
def test_a_known_gpu_takes_an_actor_for_each_cpu_as_far_as_both_memories_allow(
    cpus, gpus, memory, gpu_memory, expected
):
    room = gpu_room(NodeSize(cpus, gpus, memory * 1024**3), gpu_memory * 1024**3)
    actors, share = gpu_actors(cpus, gpus, None, True, False, room)
    assert actors == expected == gpus * round(1 / share)
    assert gpu_actors(cpus, gpus, None, False, False, room) == (gpus, 1)


def test_training_ranks_fit_the_smallest_node():
    assert [cpu_ranks([8, 4], wanted) for wanted in (None, 3)] == [(2, 4), (3, 2)]


@pytest.mark.parametrize(
    ("nodes", "light", "heavy"),
    [([(0, 16)], 1, 1), ([(64, 6)], 6, 3), ([(0, 16), (4, 64), (8, 4)], 8, 6), ([(2, 0), (2, 0)], 2, 2)],
)
def test_actors_fit_the_cpus_and_the_memory_of_each_node(nodes, light, heavy):
    sizes = [NodeSize(cpus, 0, gigabytes * 1024**3) for cpus, gigabytes in nodes]
    assert (cpu_actors(sizes, is_light=True), cpu_actors(sizes, is_light=False)) == (light, heavy)
