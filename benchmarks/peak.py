"""The int8 encoder's share of one core's matrix-multiply peak: python benchmarks/peak.py STORE"""

import json
import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = "1"

import torch

from manualqa.models.hub import backbone_file
from manualqa.models.ura.model import UraModel
from manualqa.retrieval.passages import cut_passages, parts_of
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.segments import read_regions
from manualqa.store.store import Store

EVERY = 8
SIDE = 1536


def peak_operations() -> float:
    left, right, seconds = *torch.randint(-127, 128, (2, SIDE, SIDE), dtype=torch.int8), []
    for _ in range(20):
        start = time.perf_counter()
        torch._int_mm(left, right)
        seconds.append(time.perf_counter() - start)
    return 2 * SIDE**3 / min(seconds)


def main(location: str) -> None:
    store = Store.existing(location)
    snapshot = store.snapshot()
    model, passages = UraModel(snapshot.model, RuntimeOptions()), []
    for segment in snapshot.segments.values():
        regions = read_regions(store, segment.regions_file)
        passages += [parts_of(passage, regions) for passage in cut_passages(regions, model.config)[::EVERY]]
    model.digest_passages(passages[:8])
    start = time.perf_counter()
    lengths = [len(digest.ids) for digest in model.digest_passages(passages)]
    seconds = time.perf_counter() - start

    shape = json.loads(backbone_file(model.config.encoder, "config.json").read_bytes())
    width, layers = shape["hidden_size"], shape["num_hidden_layers"]
    per_token = 2 * layers * (4 * width**2 + 2 * width * shape["intermediate_size"])
    operations, peak = sum(n * per_token + 4 * layers * width * n**2 for n in lengths), peak_operations()
    figures = {
        "tokens/s": round(sum(lengths) / seconds),
        "encoder GOP/s": round(operations / seconds / 1e9),
        "peak GOP/s": round(peak / 1e9),
        "share": round(operations / seconds / peak, 3),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(sys.argv[1])
