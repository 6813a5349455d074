"""ura-base's reading beside transformers' `generate`: 300 tokens in and 32 out, in batches.

    python benchmarks/reading.py [--device cuda] [--rows N] [--random-weights] [--agreement]

The tokens are random, since their number alone decides the time. Prints answers a second, last as JSON.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
import transformers

from manualqa.models.hub import backbone_file, backbone_folder
from manualqa.models.presets import PRESETS
from manualqa.models.pretrained import load_pretrained
from manualqa.models.runtimes.choice import resolve_runtime
from manualqa.models.runtimes.torch_runtime import TorchRuntime
from manualqa.models.ura.tokens import TokenSequence
from manualqa.schemas.models import Backbone, UraConfig
from manualqa.schemas.settings import RuntimeOptions

TOKENS_IN, TOKENS_OUT = 300, 32
EXACTLY = range(TOKENS_OUT, TOKENS_OUT + 1)
# The last is as many as an actor gets at a time.
BATCHES = {"cpu": (8, 24), "cuda": (256, 1024)}


def token_rows(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(3, 32000, (count, TOKENS_IN))


def as_sequences(rows: np.ndarray) -> list[TokenSequence]:
    return [TokenSequence(row, np.ones_like(row), np.zeros_like(row)) for row in rows]


def with_random_weights(config: UraConfig, folder: str) -> UraConfig:
    torch.manual_seed(0)
    transformers.logging.disable_progress_bar()
    shape = transformers.AutoConfig.from_pretrained(backbone_file(config.encoder, "config.json").parent)
    transformers.AutoModelForSeq2SeqLM.from_config(shape).save_pretrained(folder)
    return replace(config, encoder=Backbone(folder, "random"))


def rate(answer: Callable[[np.ndarray], object], rows: np.ndarray, batch: int, device: str) -> float:
    answer(rows[: batch if device == "cuda" else 1])
    start = time.perf_counter()
    for first in range(0, len(rows), batch):
        answer(rows[first : first + batch])
    return round(len(rows) / (time.perf_counter() - start), 2)


def peer_model(config: UraConfig, device: str, dtype: torch.dtype) -> Callable[..., list[list[int]]]:
    model = load_pretrained(transformers.AutoModelForSeq2SeqLM, backbone_folder(config.encoder)).to(
        device, dtype
    )

    def generate(rows: np.ndarray) -> list[list[int]]:
        lengths = {"min_new_tokens": TOKENS_OUT, "max_new_tokens": TOKENS_OUT}
        return model.generate(torch.from_numpy(rows).to(device), do_sample=False, **lengths)[:, 1:].tolist()

    return generate


def our_model(config: UraConfig, options: RuntimeOptions) -> Callable[..., list[list[int]]]:
    runtime = TorchRuntime(config, resolve_runtime(config, options))
    return lambda rows, beams=1: [answer for _, answer in runtime.read(as_sequences(rows), beams, EXACTLY)]


def agreement(config: UraConfig, device: str) -> dict[str, float]:
    """The share of tokens alike, in fp32."""
    rows, exact = token_rows(8), RuntimeOptions(device, "deepspeed", "fp32")
    ours, on_cpu = our_model(config, exact), our_model(config, RuntimeOptions("cpu", "torch", "fp32"))
    pairs = {
        "greedy, with generate": (ours(rows), peer_model(config, device, torch.float32)(rows)),
        "greedy, with the CPU": (ours(rows), on_cpu(rows)),
        "4 beams, with the CPU": (ours(rows, 4), on_cpu(rows, 4)),
    }
    return {name: float(np.mean(np.equal(*pair))) for name, pair in pairs.items()}


def measure(config: UraConfig, device: str, count: int) -> dict[str, float]:
    rows, rates = token_rows(count), {}
    for engine in ("torch", "deepspeed"):
        ours = our_model(config, RuntimeOptions(device, engine))
        for batch in BATCHES[device][device == "cpu" :]:
            rates[f"manualqa, {engine}, {batch} a batch"] = rate(ours, rows, batch, device)
    for name, dtype in {"fp32": torch.float32, "bf16": torch.bfloat16}.items():
        if device == "cpu" or name == "bf16":
            peer = peer_model(config, device, dtype)
            for batch in BATCHES[device]:
                rates[f"generate, {name}, {batch} a batch"] = rate(peer, rows, batch, device)
    return rates


def report(device: str, rows: int, random_weights: bool, agree: bool) -> dict[str, dict[str, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        config = with_random_weights(PRESETS["ura-base"], scratch) if random_weights else PRESETS["ura-base"]
        figures = {"agreement": agreement(config, device)} if agree else {}
        return figures | {"answers/s": measure(config, device, rows)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--rows", type=int, default=24)
    parser.add_argument("--random-weights", action="store_true")
    parser.add_argument("--agreement", action="store_true")
    print(json.dumps(report(*vars(parser.parse_args()).values())))
