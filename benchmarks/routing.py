"""Routing in a generated store of many short manuals, in families of ten.

    python benchmarks/routing.py make FOLDER --manuals 100000 --store STORE
    python benchmarks/routing.py ask FOLDER --questions QUESTIONS.jsonl
    python benchmarks/routing.py night FOLDER

The snapshot, catalogue and routing index are real. The passages' signs are synthetic: those of STORE with
some bits flipped for each family, and fewer for each member. All manuals share the regions and token vectors
of one example manual, so reading costs what it would, but the answers mean nothing.
"""

import argparse
import hashlib
import json
import resource
import shutil
import time
from collections import Counter
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
import pymupdf
from timing import read_lines

import manualqa
from manualqa.answering.findings import read, retrieve
from manualqa.answering.profile import load_profile
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request, pooled_vectors
from manualqa.retrieval.routing.nearest import PassageSigns
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Manual
from manualqa.sources.listing import list_manuals
from manualqa.store.routing import plan_shards, segment_id, write_shard
from manualqa.store.store import Store

EXAMPLE = Path(__file__).parents[1] / "examples/manuals/ovelune_p2.pdf"
PASSAGES, FAMILY, FAMILIES_PER_BRAND, WIDTH = 20, 10, 20, 384
QUESTIONS_COMPARED, QUESTIONS_TIMED = 200, 24
SYLLABLES = [consonant + vowel for consonant in "bdkmrtvz" for vowel in "aeiou"]


def product(number: int) -> str:
    brand, series = divmod(number // FAMILY, FAMILIES_PER_BRAND)
    name = "".join(SYLLABLES[brand // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(2))
    return f"{name.title()}nex K{chr(ord('A') + series)}{100 + 10 * (number % FAMILY)}"


def flipped(signs: np.ndarray, halvings: int, draw: np.random.Generator) -> np.ndarray:
    """Each bit flips with a chance of one half to the power of `halvings`."""
    masks = (draw.integers(0, 256, signs.shape, np.uint8) for _ in range(halvings))
    return signs ^ reduce(np.bitwise_and, masks)


def make(folder: Path, manuals: int, real_store: str) -> dict:
    real = Store.existing(real_store)
    corpus = StoredCorpus(real, real.snapshot())
    pool = np.frombuffer(b"".join(map(corpus.signs, corpus.names())), np.uint8).reshape(-1, WIDTH // 8)
    draw = np.random.default_rng(0)
    families = flipped(pool[draw.integers(0, len(pool), (manuals // FAMILY, PASSAGES))], 3, draw)
    signs = flipped(families.repeat(FAMILY, axis=0), 6, draw)

    manualqa.index(EXAMPLE, folder / "store", workers=1)
    store = Store(folder / "store")
    base = store.snapshot()
    [example] = base.segments.values()
    names = [product(number).lower().replace(" ", "/", 1) for number in range(manuals)]
    for name in names:
        (folder / "manuals" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"manuals/{name}.pdf").touch()
    files = list_manuals(folder / "manuals", ()).files
    segments = [
        replace(
            example, pdf=hashlib.sha256(name.encode()).hexdigest(), cover=f"{product(number)} User manual"
        )
        for number, name in enumerate(names)
    ]
    by_segment = {segment_id(segment): own.tobytes() for segment, own in zip(segments, signs, strict=True)}
    shards = plan_shards(segments)
    for name, members in shards.items():
        write_shard(store, name, {key: by_segment[key] for key in map(segment_id, members)})
    listed = {name: Manual(name, files[name].version, one) for name, one in zip(names, segments, strict=True)}
    store.commit(base, base.model, base.recipe, listed, routing=tuple(sorted(shards)))
    return {"manuals": manuals, "passages": manuals * PASSAGES, "shards": len(shards)}


def ask(folder: Path, questions_file: Path) -> dict:
    rows = read_lines(questions_file)
    questions = [row["question"] for row in rows[:: max(1, len(rows) // QUESTIONS_COMPARED)]]
    store, reads = Store.existing(folder / "store"), Counter()
    read_file = store.folder.read

    def counted(name: str) -> bytes:
        data = read_file(name)
        reads.update(requests=1, bytes=len(data))
        return data

    store.folder.read = counted
    start = time.process_time()
    snapshot = store.snapshot()
    corpus = StoredCorpus(store, snapshot)
    result = {"manuals": len(snapshot.manuals), "snapshot_seconds": round(time.process_time() - start, 1)}
    profile = load_profile(corpus, snapshot.model, RuntimeOptions())

    def seconds(stage, texts: list[str]) -> float:
        start = time.process_time()
        stage([Request(text, ()) for text in texts])
        return time.process_time() - start

    def answer(requests: list[Request]) -> None:
        read(profile, retrieve(profile, requests), 0.5)

    step = len(snapshot.manuals) // (QUESTIONS_TIMED + 1)
    named = [
        f"{product(place * step)}: {text}" for place, text in enumerate(questions[: QUESTIONS_TIMED + 1])
    ]
    for kind, (first, *texts) in (("named", named), ("unnamed", questions[: QUESTIONS_TIMED + 1])):
        result[kind] = {"first_answer_seconds": round(seconds(answer, [first]), 1), **reads}
        result[kind]["answer_ms"] = round(1000 * seconds(answer, texts) / len(texts))
        result[kind]["routing_ms"] = round(1000 * seconds(profile.retriever.route, texts) / len(texts), 1)
        # The figures for a question with no name come on top of the snapshot's.
        reads.clear()
    result["peak_megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

    vectors = pooled_vectors(profile.retriever.encoder, questions)
    found = PassageSigns(corpus.signs, corpus.names(), WIDTH).nearest(vectors)
    names = list(corpus.names())
    exhaustive = np.stack([best_products(corpus.signs(name), vectors) for name in names], axis=1)
    places = {name: place for place, name in enumerate(names)}
    # Members of a family may tie, and then either is right.
    same = [
        row[places[next(iter(fits))]] >= row.max() - 1e-3 for row, fits in zip(exhaustive, found, strict=True)
    ]
    return result | {"questions": len(same), "same_as_exhaustive": float(np.mean(same))}


def best_products(signs: bytes, vectors: np.ndarray) -> np.ndarray:
    bits = np.unpackbits(np.frombuffer(signs, np.uint8)).reshape(-1, WIDTH).astype(np.float32)
    return (bits @ vectors.T).max(axis=0)


def night(folder: Path) -> dict:
    """One manual changes. The times include starting Ray."""
    changed = next((folder / "manuals").rglob("*.pdf"))
    with pymupdf.open(shutil.copy(EXAMPLE, changed)) as document:
        document[1].insert_text((72, 400), f"Revised at {time.time():.0f}.")
        document.saveIncr()
    start = time.monotonic()
    summary = manualqa.index(folder / "manuals", folder / "store", workers=1)
    own = resource.getrusage(resource.RUSAGE_SELF)
    return {
        "changed": summary["changed"],
        "wall_seconds": round(time.monotonic() - start),
        "driver_processor_seconds": round(own.ru_utime + own.ru_stime),
        "driver_peak_megabytes": own.ru_maxrss // 1024,
        "stages": summary["seconds"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["make", "ask", "night"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--manuals", type=int, default=1000)
    parser.add_argument("--store")
    parser.add_argument("--questions", type=Path)
    given = parser.parse_args()
    steps = {
        "make": lambda: make(given.folder, given.manuals, given.store),
        "ask": lambda: ask(given.folder, given.questions),
        "night": lambda: night(given.folder),
    }
    print(json.dumps(steps[given.step]()))


if __name__ == "__main__":
    main()
