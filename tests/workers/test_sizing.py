import pytest

from manualqa.workers.engine.sizing import cpu_ranks, gpu_actors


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
