"""One rank's part in training. The ranks have joined a process group; nothing here knows how."""

import math
from collections.abc import Callable
from itertools import islice
from random import Random
from typing import Any

import torch
import torch.distributed as dist

from manualqa.infra.deepspeed_engine import training_engine
from manualqa.models.runtimes.torch_runtime import choose_attention_kernels
from manualqa.models.ura.weights import serialise
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.training import Validation
from manualqa.training.batches import Batcher
from manualqa.training.checkpoints import Checkpoints, TrainingState
from manualqa.training.examples import TrainingSet
from manualqa.training.objective import Objective
from manualqa.training.order import batches_of, endless_batches
from manualqa.training.plan import TrainingPlan

WARMUP_SHARE = 0.1
MAX_VALIDATION_QUESTIONS = 4096


class Training:
    def __init__(self, plan: TrainingPlan, data: TrainingSet) -> None:
        self._plan, self._data, self._settings = plan, data, plan.settings
        self._rank, self._checkpoints = dist.get_rank(), Checkpoints(plan.checkpoints)
        self._batcher = Batcher(data.manuals, plan.model, plan.settings)
        choose_attention_kernels()
        torch.manual_seed(plan.settings.seed)
        self._objective = Objective(plan.model, plan.settings)
        trained = [parameter for parameter in self._objective.parameters() if parameter.requires_grad]
        optimizer = torch.optim.AdamW(
            trained, plan.settings.peak_learning_rate, weight_decay=0.01, fused=True
        )
        bf16 = plan.options.precision == "bf16"
        self._engine: Any = training_engine(
            self._objective, optimizer, plan.options.device, bf16, plan.settings.accumulation
        )

    def run(self, state: TrainingState, report: Callable[[Validation | None], None]) -> TrainingState:
        """Goes on from `state`. The first rank reports each step, with its validation if it has one."""
        plan, settings = self._plan, self._settings
        if state.step:
            self._checkpoints.load(self._engine, state.step)
        per_step = settings.accumulation * plan.workers
        everyones = enumerate(endless_batches(self._data.training, settings.batch_size, settings.seed))
        own = islice(everyones, state.step * per_step + self._rank, None, plan.workers)
        means = _Means()
        while state.step < plan.steps:
            self._objective.train(settings.dropout)
            for group in self._engine.optimizer.param_groups:
                group["lr"] = settings.peak_learning_rate * _schedule(state.step, plan.steps)
            for number, examples in islice(own, settings.accumulation):
                # Seeded by the batch's number, so that a resumed run draws what an unbroken one would.
                random = Random(f"{settings.seed} batch {number}")
                torch.manual_seed(random.getrandbits(63))
                losses = self._engine(self._batcher.build(examples, random))
                self._engine.backward(sum(losses.values()))
                self._engine.step()
                means.add(losses)
            state.step += 1
            validation = None
            if state.step % plan.validate_every == 0 or state.step == plan.steps:
                validation = self._checkpoint(state, means.take())
            if self._rank == 0:
                report(validation)
        return state

    def _checkpoint(self, state: TrainingState, training_loss: dict[str, float]) -> Validation:
        validation = Validation(
            step=state.step, training_loss=training_loss, validation_loss=self._validate()
        )
        if not math.isfinite(_total(validation)):
            raise ManualQAError(f"the loss is not a number at step {state.step}; lower --learning-rate")
        state.history.append(validation)
        state.best_step, state.finished = min(state.history, key=_total)["step"], False
        self._checkpoints.save_share(self._engine, state.step)
        dist.barrier()
        if self._rank == 0:
            if state.best_step == state.step:
                weights = serialise(self._objective.ura, self._objective.ura.tuned)
                self._checkpoints.folder.write(self._checkpoints.best_weights(state), weights)
            self._checkpoints.commit(state)
        return validation

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        self._objective.eval()
        size, means = self._settings.batch_size, _Means()
        batches = batches_of(self._data.validation, size, Random(0))[
            : math.ceil(MAX_VALIDATION_QUESTIONS / size)
        ]
        for number, examples in islice(enumerate(batches), self._rank, None, self._plan.workers):
            means.add(self._objective(self._batcher.build(examples, Random(number))))
        return means.take()


class _Means:
    def __init__(self) -> None:
        self._sums: dict[str, Any] = {}
        self._count = 0

    def add(self, losses: dict[str, torch.Tensor]) -> None:
        self._sums = {name: self._sums.get(name, 0) + loss.detach() for name, loss in losses.items()}
        self._count += 1

    def take(self) -> dict[str, float]:
        """Over every rank's batches since the last call."""
        shares: list[Any] = [None] * dist.get_world_size()
        dist.all_gather_object(
            shares, ({name: float(total) for name, total in self._sums.items()}, self._count)
        )
        self._sums, self._count = {}, 0
        batches = sum(count for _, count in shares)
        return {
            name: round(sum(sums.get(name, 0) for sums, _ in shares) / batches, 5) for name in shares[0][0]
        }


def _schedule(step: int, steps: int) -> float:
    """Up in a line, then down in a line."""
    warmup = math.ceil(WARMUP_SHARE * steps)
    return min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))


def _total(validation: Validation) -> float:
    return sum(validation["validation_loss"].values())
