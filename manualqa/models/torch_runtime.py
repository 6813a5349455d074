"""URA on torch, plain or under DeepSpeed's inference engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from manualqa.infra.deepspeed_engine import inference_engine
from manualqa.models.batching import map_in_batches
from manualqa.models.tokens import TokenSequence
from manualqa.models.ura import Ura
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions

BATCH_TOKENS = {"cpu": 2048, "cuda": 65536}
# Decoding reads every weight for each token, so it gains from more rows than encoding does.
READING_BATCH_TOKENS = {"cpu": 8192, "cuda": 65536}
# Never fp16, in which T5 overflows.
_DTYPES = {"bf16": torch.bfloat16, "fp32": torch.float32}


def on_runtime(module: torch.nn.Module, options: RuntimeOptions) -> torch.nn.Module:
    dtype = _DTYPES[options.precision]
    if options.engine == "deepspeed":
        return inference_engine(module, options.device, dtype)
    return module.to(options.device, dtype)


def padded(rows: Sequence[NDArray[Any]], device: str | torch.device) -> torch.Tensor:
    return pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True).to(device)


class TorchRuntime:
    def __init__(self, config: UraConfig, options: RuntimeOptions) -> None:
        self.module = on_runtime(Ura(config), options)
        self._device = options.device

    def encode(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        def run(batch: list[TokenSequence]) -> list[NDArray[np.float32]]:
            return _unpadded(self._forward("encode", batch), batch)

        return map_in_batches(run, sequences, BATCH_TOKENS[self._device])

    def relevance(self, sequences: Sequence[TokenSequence]) -> list[float]:
        def run(batch: list[TokenSequence]) -> list[float]:
            return list(self._forward("relevance", batch).float().tolist())

        return map_in_batches(run, sequences, BATCH_TOKENS[self._device])

    def read(self, sequences: Sequence[TokenSequence]) -> list[tuple[NDArray[np.float32], list[int]]]:
        def run(batch: list[TokenSequence]) -> list[tuple[NDArray[np.float32], list[int]]]:
            logits, answers = self._forward("read", batch)
            return list(zip(_unpadded(logits, batch), answers, strict=True))

        return map_in_batches(run, sequences, READING_BATCH_TOKENS[self._device])

    @torch.inference_mode()
    def _forward(self, task: str, batch: list[TokenSequence]) -> Any:
        ids = padded([sequence.ids for sequence in batch], self._device)
        segments = padded([sequence.segments for sequence in batch], self._device)
        mask = padded([np.ones_like(sequence.ids) for sequence in batch], self._device)
        return self.module(task, ids, segments, mask)


def _unpadded(rows: torch.Tensor, batch: list[TokenSequence]) -> list[NDArray[np.float32]]:
    return [row[: len(sequence)] for row, sequence in zip(rows.cpu().float().numpy(), batch, strict=True)]
