"""URA on torch, plain or under DeepSpeed's inference engine."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from manualqa.infra.deepspeed_engine import inference_engine
from manualqa.models.hub import appearance_width
from manualqa.models.runtimes.gpu_memory import TokenBudget, loading_onto_gpu
from manualqa.models.ura.embeddings import Inputs
from manualqa.models.ura.inputs import input_arrays
from manualqa.models.ura.module import Ura
from manualqa.models.ura.tokens import TokenSequence
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions

BATCH_TOKENS = {"cpu": 2048, "cuda": 65536}
# Decoding reads every weight for each token, so it gains from more rows than encoding does.
CPU_READING_BATCH_TOKENS = 16384
# With ura-base, a batch then takes about a quarter of the GPU's memory.
GPU_BYTES_PER_READING_TOKEN = 250_000
# A row's decoder cache is as large whatever its input, so a short input counts as this long.
MIN_READING_TOKENS = 256
# Never fp16, in which T5 overflows.
DTYPES = {"bf16": torch.bfloat16, "fp32": torch.float32}


def choose_attention_kernels() -> None:
    """Any fused one but cuDNN's, which builds a plan for every new shape; nearly every batch here has one."""
    torch.backends.cuda.enable_cudnn_sdp(False)


def on_runtime(module: torch.nn.Module, options: RuntimeOptions, ranks: int = 1) -> torch.nn.Module:
    dtype = DTYPES[options.precision]
    choose_attention_kernels()
    with loading_onto_gpu():
        if options.engine == "deepspeed" or ranks > 1:
            return inference_engine(module, options.device, dtype, ranks)
        return module.to(options.device, dtype)


class TorchRuntime:
    def __init__(self, config: UraConfig, options: RuntimeOptions) -> None:
        self.module = on_runtime(Ura(config), options)
        self._config, self._appearance_width, self._device = config, appearance_width(config), options.device
        reading_tokens = CPU_READING_BATCH_TOKENS
        if self._device == "cuda":
            reading_tokens = torch.cuda.get_device_properties().total_memory // GPU_BYTES_PER_READING_TOKEN
        self._budget, self._reading_budget = (
            TokenBudget(BATCH_TOKENS[self._device]),
            TokenBudget(reading_tokens),
        )

    def encode(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        rows = self._run(sequences, lambda inputs: self.module(Ura.represent, inputs)[:1])
        return [vectors[: len(sequence)] for (vectors,), sequence in zip(rows, sequences, strict=True)]

    def encode_for_search(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        rows = self._run(sequences, lambda inputs: [self.module(Ura.represent_for_search, inputs)])
        return [vectors[: len(sequence)] for (vectors,), sequence in zip(rows, sequences, strict=True)]

    def digest(
        self, sequences: Sequence[TokenSequence]
    ) -> list[tuple[NDArray[np.uint8], NDArray[np.float32]]]:
        rows = self._run(sequences, lambda inputs: self.module(Ura.represent, inputs)[1:])
        return [(signs[: len(one)], total) for (signs, total), one in zip(rows, sequences, strict=True)]

    def relevance(self, sequences: Sequence[TokenSequence]) -> list[float]:
        rows = self._run(sequences, lambda inputs: [self.module(Ura.relevance, inputs).float()])
        return [float(logit) for (logit,) in rows]

    def select(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        return [
            logits for (logits,) in self._run(sequences, lambda inputs: [self.module(Ura.select, inputs)])
        ]

    def read(
        self, sequences: Sequence[TokenSequence], beams: int, tokens: range
    ) -> list[tuple[NDArray[np.float32], list[int]]]:
        lengths = [max(len(sequence), MIN_READING_TOKENS * beams) for sequence in sequences]
        return self._run(sequences, lambda inputs: self.module(Ura.read, inputs, beams, tokens), lengths)

    @torch.inference_mode()
    def _run(
        self,
        sequences: Sequence[TokenSequence],
        task: Callable[[Inputs], Sequence[Any]],
        reading_lengths: list[int] | None = None,
    ) -> list[Any]:
        """For each sequence, its row of each of the task's outputs."""

        # No result is awaited here, so a GPU's copies and kernels overlap the making of the next batch.
        def start(batch: list[int]) -> list[Any]:
            arrays = input_arrays([sequences[i] for i in batch], self._config, self._appearance_width)
            results = task(Inputs.on(self._device, **arrays))
            return [r.to("cpu", non_blocking=True) if torch.is_tensor(r) else r for r in results]

        budget = self._reading_budget if reading_lengths else self._budget
        outputs = list(budget.run(reading_lengths or list(map(len, sequences)), start))
        if self._device == "cuda":
            torch.cuda.synchronize()
        rows: dict[int, Any] = {}
        for batch, results in outputs:
            columns = (result.numpy() if torch.is_tensor(result) else result for result in results)
            rows.update(zip(batch, zip(*columns, strict=True), strict=True))
        return [rows[position] for position in range(len(sequences))]
