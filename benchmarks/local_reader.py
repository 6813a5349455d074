"""A local `--reader` beside batched transformers `generate`, with the same model, precision and prompts.

    python benchmarks/local_reader.py STORE QUESTIONS.jsonl [--model NAME] [--count N] [--device cuda]

Loading is not timed. `generate` has no schema, so it may write as many tokens as manualqa's median reply.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import median

import torch
import transformers
from timing import read_lines

from manualqa.answering.findings import retrieve
from manualqa.answering.llm.reader import first_prompts
from manualqa.answering.profile import load_profile
from manualqa.answering.settings import ReaderSettings
from manualqa.models.llm.files import model_folder, pin_model
from manualqa.models.llm.inputs import PromptEncoder
from manualqa.models.llm.local import LocalModel
from manualqa.models.llm.prompts import Prompt
from manualqa.models.pretrained import load_pretrained
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.runtimes.torch_runtime import DTYPES
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.store import Store

PEER_BATCH = 8


def prompts_for(store: Store, rows: list[dict]) -> dict[int, Prompt]:
    snapshot = store.snapshot()
    profile = load_profile(StoredCorpus(store, snapshot), snapshot.model, RuntimeOptions("cpu"))
    requests = [Request(row["question"], (row["manual"],)) for row in rows]
    return first_prompts(profile, requests, retrieve(profile, requests), ReaderSettings())


def peer_seconds(pinned: str, options: RuntimeOptions, prompts: list[Prompt], new_tokens: int) -> float:
    folder = model_folder(pinned)
    model = load_pretrained(transformers.AutoModelForCausalLM, folder, dtype=DTYPES[options.precision])
    encoder, model = PromptEncoder(folder, False, False), model.to(options.device)
    start = time.perf_counter()
    for first in range(0, len(prompts), PEER_BATCH):
        rows = {"input_ids": [encoder.tokens(prompt) for prompt in prompts[first : first + PEER_BATCH]]}
        inputs = encoder.tokenizer.pad(rows, padding_side="left", return_tensors="pt").to(options.device)
        with torch.inference_mode():
            model.generate(**inputs, max_new_tokens=new_tokens, do_sample=False).tolist()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--count", type=int, default=8)
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    rows, count = read_lines(arguments.questions), arguments.count
    prompts = prompts_for(Store.existing(arguments.store), rows[:: len(rows) // count][:count])
    pinned, options = pin_model(arguments.model), resolve_torch_runtime(RuntimeOptions(arguments.device))
    model, start = LocalModel(pinned, options), time.perf_counter()
    replies = [reply for _, reply in model.reply(prompts)]
    ours = time.perf_counter() - start
    written = [reply.output_tokens for reply in replies]
    peer = peer_seconds(pinned, options, list(prompts.values()), round(median(written)))
    figures = {"manualqa": round(ours, 1), "generate": round(peer, 1), "times as fast": round(peer / ours, 2)}
    read = round(median(reply.input_tokens for reply in replies))
    print(json.dumps({"prompts": len(prompts), "median tokens in": read, "tokens out": written, **figures}))


if __name__ == "__main__":
    main()
