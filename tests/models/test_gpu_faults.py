"""GPUs that are small, old or unusable, played by stubs."""

from contextlib import nullcontext
from random import Random

import numpy as np
import pytest
import torch

from manualqa import ManualQAError
from manualqa.infra.devices import gpu_fault
from manualqa.infra.machine import NodeSize
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.runtimes.gpu_memory import TokenBudget
from manualqa.models.ura.model import UraModel
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.engine.executor import Compute, Executor


def gpu_with_room_for(tokens, lengths, failures):
    def work(batch):
        if len(batch) * max(lengths[position] for position in batch) > tokens:
            failures.append(batch)
            raise torch.OutOfMemoryError
        return [lengths[position] for position in batch]

    return work


@pytest.mark.parametrize("seed", range(10))
def test_batches_halve_until_they_fit_and_stay_so(seed):
    random, failures, budget = Random(seed), [], TokenBudget(4096)
    lengths = [random.randint(1, 100) for _ in range(300)]
    work = gpu_with_room_for(300, lengths, failures)
    for _ in range(2):
        done = [pair for batch, out in budget.run(lengths, work) for pair in zip(batch, out, strict=True)]
        assert sorted(done) == list(enumerate(lengths))
    assert 150 <= budget.tokens < 400
    assert len(failures) <= 5


@pytest.mark.parametrize(("room", "may_shrink"), [(5, True), (10, False)])
def test_what_cannot_fit_is_said_plainly(room, may_shrink):
    with pytest.raises(ManualQAError, match="the GPU has no memory for a batch"):
        list(TokenBudget(100, may_shrink).run([10, 10], gpu_with_room_for(room, [10, 10], [])))


def test_a_model_gives_the_same_vectors_on_a_small_gpu(tiny, passages, monkeypatch):
    model = UraModel(tiny, RuntimeOptions("cpu", "torch", "fp32"))
    expected, module, refused = model.digest_passages(passages), model.runtime.module, []

    def small_gpu(task, inputs):
        if len(inputs[0]) > 2:
            refused.append(len(inputs[0]))
            raise torch.OutOfMemoryError
        return module(task, inputs)

    monkeypatch.setattr(model.runtime, "module", small_gpu)
    for found, wanted in zip(model.digest_passages(passages), expected, strict=True):
        np.testing.assert_allclose(found.total, wanted.total, rtol=1e-3, atol=1e-3)
    assert refused


@pytest.fixture
def card(monkeypatch):
    """Installs a CUDA build of torch, and a card of the given capability or a driver's error."""

    def install(capability, builds=("sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "compute_120")):
        def get_capability():
            if isinstance(capability, Exception):
                raise capability
            return capability

        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
        for name, stub in {
            "is_available": lambda: not isinstance(capability, Exception),
            "get_device_capability": get_capability,
            "get_arch_list": lambda: list(builds),
            "get_device_name": lambda: "Card",
            "is_bf16_supported": lambda including_emulation=True: including_emulation or capability >= (8, 0),
        }.items():
            monkeypatch.setattr(torch.cuda, name, stub)

    return install


@pytest.mark.parametrize(
    ("capability", "precision"), [((7, 5), "fp32"), ((8, 9), "bf16"), ((10, 3), "bf16"), ((13, 0), "bf16")]
)
def test_a_usable_card_gets_a_precision_that_it_runs_natively(card, capability, precision):
    card(capability)
    assert gpu_fault() is None
    assert resolve_torch_runtime(RuntimeOptions("cuda")).precision == precision
    assert resolve_torch_runtime(RuntimeOptions("cuda", precision="bf16")).precision == "bf16"


@pytest.mark.parametrize(
    ("capability", "cause"),
    [
        ((7, 0), "no kernels for the Card"),
        ((11, 0), "no kernels for the Card"),
        (RuntimeError("The NVIDIA driver on your system is too old"), "driver on your system is too old"),
    ],
)
def test_a_gpu_that_torch_cannot_use_is_never_passed_over_in_silence(
    card, monkeypatch, caplog, capability, cause
):
    card(capability)
    monkeypatch.setattr("manualqa.infra.ray_session.ray_session", lambda address: nullcontext(True))
    monkeypatch.setattr("manualqa.infra.ray_session.living_nodes", lambda: [NodeSize(2, 1, 0)])
    with Executor.open(Compute()) as executor:
        assert executor.start(None).device == "cpu"
    assert cause in caplog.text
    with (
        Executor.open(Compute(runtime=RuntimeOptions("cuda"))) as executor,
        pytest.raises(ManualQAError, match=cause),
    ):
        executor.start(None)
