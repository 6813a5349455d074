"""Check that the CUDA path agrees with the CPU, then time it. Needs neither Ray nor PyMuPDF.

    python benchmarks/gpu.py STORE QUESTIONS.jsonl... [--random-weights] [--actors 1 4 16]

Only the store's regions are read, so its pages count as parsed. Processes stand in for Ray's actors, and do
what those do: encode manuals into Parquet, and answer batches of questions, without crops.
Ends with status 1 if the devices disagree. `--device cpu` runs the same code without a GPU.
"""

import argparse
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np
from timing import read_lines

from manualqa.answering.findings import read, retrieve
from manualqa.answering.profile import load_profile
from manualqa.models.ura.model import load_model
from manualqa.retrieval.codec import unit_rows
from manualqa.retrieval.corpus import MemoryCorpus
from manualqa.retrieval.encoding import encode_regions
from manualqa.retrieval.passages import cut_passages, parts_of
from manualqa.retrieval.query import Request
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.segments import read_regions, write_vectors
from manualqa.store.store import Store

EXACT = RuntimeOptions("cpu", "torch", "fp32")
QUESTIONS_PER_CALL = 256
SECONDS_TIMED = 2.0
FLOORS = {"mean cosine": 0.999, "same first page": 0.93}


def encode_corpus(folder: str, options: RuntimeOptions) -> MemoryCorpus:
    store, corpus = Store(folder), MemoryCorpus()
    config = store.snapshot().model
    for name, segment in store.snapshot().segments.items():
        regions = read_regions(store, segment.regions_file)
        encoded = encode_regions(regions, config, load_model(config, options))
        write_vectors(store, f"vectors/{os.getpid()}", encoded.rows, options)
        corpus.add(name, regions, encoded)
    return corpus


def answer_all(folder: str, corpus: MemoryCorpus, options: RuntimeOptions, requests: list[Request]) -> list:
    """With a new profile, so that loading the manuals counts."""
    profile, findings = load_profile(corpus, Store(folder).snapshot().model, options), []
    for start in range(0, len(requests), QUESTIONS_PER_CALL):
        batch = requests[start : start + QUESTIONS_PER_CALL]
        findings += read(profile, retrieve(profile, batch), profile.calibration.threshold)
    return findings


def agreement(folder: str, options: RuntimeOptions, requests: list[Request]) -> dict[str, float]:
    store, sides = Store(folder), []
    segment = max(store.snapshot().segments.values(), key=lambda segment: segment.pages)
    for side in (EXACT, options):
        model, regions = load_model(store.snapshot().model, side), read_regions(store, segment.regions_file)
        parts = [parts_of(passage, regions) for passage in cut_passages(regions, model.config)[:256]]
        sides.append(
            (
                np.concatenate([unit_rows(digest.total[None]) for digest in model.digest_passages(parts)]),
                np.array([own.logit for own in model.rerank([(requests[0].question, one) for one in parts])]),
                answer_all(folder, encode_corpus(folder, side), side, requests),
            )
        )
    vectors, logits, findings = zip(*sides, strict=True)
    pairs = list(zip(*findings, strict=True))
    return {
        "mean cosine": float((vectors[0] * vectors[1]).sum(axis=1).mean()),
        "largest difference of logits": float(np.abs(logits[0] - logits[1]).max()),
        "same first page": np.mean([a["pages"][0]["page"] == b["pages"][0]["page"] for a, b in pairs]),
        "same text": np.mean([a["text"] == b["text"] for a, b in pairs]),
    }


def from_token_ids(folder: str, options: RuntimeOptions) -> float:
    """Pages a second in one process, for the model's stage alone: from token ids to signs in host memory."""
    store, model, sequences = Store(folder), load_model(Store(folder).snapshot().model, options), []
    segments = store.snapshot().segments.values()
    for segment in segments:
        regions = read_regions(store, segment.regions_file)
        parts = [parts_of(passage, regions) for passage in cut_passages(regions, model.config)]
        sequences += chain(*model.tokenizer.pages(parts, model.config.separate_tokens))
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        model.runtime.digest(sequences)
        seconds.append(time.perf_counter() - start)
    return sum(segment.pages for segment in segments) / statistics.median(seconds)


def work(task: str, folder: str, options: RuntimeOptions, requests: list[Request], seconds: float) -> float:
    """In an actor: whole passes for about this long, of which none reuses anything. Returns the rate."""
    done, start = 0, time.perf_counter()
    while not done or time.perf_counter() - start < seconds:
        if task == "pages":
            work.corpus = encode_corpus(folder, options)
            done += sum(segment.pages for segment in Store(folder).snapshot().segments.values())
        else:
            done += len(answer_all(folder, work.corpus, options, requests))
    return done / (time.perf_counter() - start)


def speeds(folder: str, device: str, requests: list[Request], counts: list[int]) -> None:
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"))
    actors = [ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) for _ in range(max(counts))]

    def together(count: int, task: str, options: RuntimeOptions, seconds: float) -> float:
        calls = [actor.submit(work, task, folder, options, requests, seconds) for actor in actors[:count]]
        return sum(call.result() for call in calls)

    for engine in ("deepspeed", "torch"):
        options = RuntimeOptions(device, engine)
        print(f"mini, {engine}: {from_token_ids(folder, options):.0f} pages/s from token ids", flush=True)
        for task in ("pages", "questions"):
            together(len(actors), task, options, 0)
            rates = {count: round(together(count, task, options, SECONDS_TIMED)) for count in counts}
            print(f"mini, {engine}: {task}/s by number of actors: {rates}", flush=True)
    for actor in actors:
        actor.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cuda")
    parser.add_argument("--actors", type=int, nargs="+", default=[1, 4, 16])
    parser.add_argument("--reading-rows", type=int, default=2048, help="0 leaves ura-base out")
    parser.add_argument("--random-weights", action="store_true", help="for ura-base")
    arguments = parser.parse_args()
    rows = [row for path in arguments.questions for row in read_lines(path)]
    requests = sorted({Request(row["question"], (row["manual"],)) for row in rows}, key=lambda r: r[::-1])

    source = Store.existing(arguments.store)
    snapshot = source.snapshot()
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder)
        for segment in snapshot.segments.values():
            store.folder.write(segment.regions_file, source.folder.read(segment.regions_file))
        store.commit(None, snapshot.model, snapshot.recipe, snapshot.manuals)
        found = agreement(folder, RuntimeOptions(arguments.device, "deepspeed", "bf16"), requests)
        print(
            "mini in bf16, beside the CPU in fp32:",
            {k: round(float(v), 5) for k, v in found.items()},
            flush=True,
        )
        speeds(folder, arguments.device, requests, arguments.actors)
    agrees = all(found[name] >= floor for name, floor in FLOORS.items())
    if arguments.reading_rows:
        import reading

        figures = reading.report(
            arguments.device, arguments.reading_rows, arguments.random_weights, agree=True
        )
        print("ura-base:", figures)
        agrees &= min(figures["agreement"].values()) > 0.9
    sys.exit(0 if agrees else "The devices disagree.")


if __name__ == "__main__":
    main()
