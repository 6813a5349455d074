import pytest

from manualqa.infra.machine import NodeSize
from manualqa.workers.engine.sizing import cpu_actors, cpu_ranks, gpu_actors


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


def test_training_ranks_fit_the_smallest_node():
    assert [cpu_ranks([8, 4], wanted) for wanted in (None, 3)] == [(2, 4), (3, 2)]


@pytest.mark.parametrize(
    ("nodes", "light", "heavy"),
    [([(0, 16)], 1, 1), ([(64, 6)], 6, 3), ([(0, 16), (4, 64), (8, 4)], 8, 6), ([(2, 0), (2, 0)], 2, 2)],
)
def test_actors_fit_the_cpus_and_the_memory_of_each_node(nodes, light, heavy):
    sizes = [NodeSize(cpus, 0, gigabytes * 1024**3) for cpus, gigabytes in nodes]
    assert (cpu_actors(sizes, is_light=True), cpu_actors(sizes, is_light=False)) == (light, heavy)
