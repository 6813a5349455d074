"""Training the reader's two networks, one after the other, in this process."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch import nn

from manualqa.infra.progress import log, progress
from manualqa.models.reader.module import ReaderModule
from manualqa.models.reader.weights import differences
from manualqa.models.ura.model import UraModel
from manualqa.retrieval.hits import fusion_of
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import TrainingSettings
from manualqa.training.reader.examples import ReaderExample, mine
from manualqa.training.reader.packing import PACKED_ATTENTION
from manualqa.training.reader.search_loss import SearchLoss
from manualqa.training.reader.window_loss import WindowLoss

# The question encoder sees each question once, in batches of this size. More epochs did not help.
SEARCH_BATCH_SIZE = 32
# The few weights that are not pretrained learn this much faster.
NEW_WEIGHTS_SPEED = 20
# The learning rate rises during the first share of the steps, and falls to zero during the last.
WARM_UP_SHARE, COOL_DOWN_SHARE = 0.06, 0.7
_STEPS_PER_REPORT = 100


class Learnt(NamedTuple):
    weights: bytes
    fusion: tuple[float, float, float]
    steps: int
    # The mean loss of each network's last steps.
    losses: dict[str, float]


def train_reader(
    start: UraModel,
    examples: Sequence[ReaderExample],
    indexes: ManualIndexes,
    settings: TrainingSettings,
    options: RuntimeOptions,
) -> Learnt:
    """`start` may have a trained reader already. `options` say where and in what precision to train."""
    fusion = fusion_of(start.config)
    log.info("searching for %d questions", len(examples))
    mined = mine(examples, start, fusion, indexes)
    reader = ReaderModule(start.config, PACKED_ATTENTION).to(options.device).requires_grad_(False)

    search = SearchLoss(reader, start.tokenizer, indexes, fusion.weights, options.precision)
    answerable = [example for example in examples if example.regions]
    steps = min(math.ceil(len(answerable) / SEARCH_BATCH_SIZE), settings.max_steps or len(answerable))
    batches = _batches(answerable, SEARCH_BATCH_SIZE, steps, settings.seed)
    pretrained = reader.tuned_for_search()
    losses = {"search": _optimise("search", search, pretrained, [search.fusion], batches, settings)}

    windows = WindowLoss(reader, start.joint_windows, indexes, options.precision, settings.seed)
    steps = settings.total_steps(math.ceil(len(mined) / settings.batch_size))
    batches = _batches(mined, settings.batch_size, steps, settings.seed)
    new = list(reader.region_head.parameters())
    losses["reading"] = _optimise("reading", windows, reader.tuned_for_reading(), new, batches, settings)

    late, pooled, lexical = (round(weight, 3) for weight in search.fusion.tolist())
    untrained = ReaderModule(start.config.without_training())
    return Learnt(differences(reader, untrained), (late, pooled, lexical), steps, losses)


def _batches(examples: Sequence[Any], size: int, steps: int, seed: int) -> list[Sequence[Any]]:
    random = Random(seed)
    batches: list[Sequence[Any]] = []
    while len(batches) < steps:
        epoch = random.sample(examples, len(examples))
        batches += [epoch[start : start + size] for start in range(0, len(epoch), size)]
    return batches[:steps]


def _optimise(
    name: str,
    loss_of: nn.Module,
    pretrained: list[nn.Parameter],
    new: list[nn.Parameter],
    batches: Sequence[Sequence[Any]],
    settings: TrainingSettings,
) -> float:
    for parameter in pretrained + new:
        parameter.requires_grad_(True)
    rate, steps = settings.peak_learning_rate, len(batches)
    groups = [{"params": pretrained, "lr": rate}, {"params": new, "lr": rate * NEW_WEIGHTS_SPEED}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min(1, (step + 1) / (WARM_UP_SHARE * steps), (steps - step) / (COOL_DOWN_SHARE * steps)),
    )
    losses = []
    with progress(f"training steps for {name}", steps) as advance:
        for step, batch in enumerate(batches, 1):
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(pretrained + new, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.item())
            advance(1)
            if step % _STEPS_PER_REPORT == 0:
                log.info("%s, step %d of %d: loss %.3f", name, step, steps, _recent_mean(losses))
    return round(_recent_mean(losses), 4)


def _recent_mean(losses: Sequence[float]) -> float:
    recent = losses[-_STEPS_PER_REPORT:]
    return sum(recent) / len(recent)
