"""The commands that have no peer: each on its own, on S3, and with one actor beside two."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from timing import Run, command, fresh, function, read_lines, timed, write_lines
from workloads import workload

from manualqa.infra.storage import open_folder

REPEATS = 5
TRAINING_STEPS = 10
IN_PROCESS = """
import json, sys, tempfile, manualqa
with tempfile.TemporaryDirectory() as crops, open(sys.argv[2]) as lines:
    answers = manualqa.open(sys.argv[1], out=crops).answer(list(map(json.loads, lines)))
print(json.dumps({"answers": len(answers)}))
"""


def corpus_store(data: Path, work: Path) -> Path:
    store = work / "corpus/manualqa/store"
    command("index", data / "manuals", "--store", store)
    return store


def show(name: str, run: Run) -> None:
    print(f"  {name:34} {run}" + (f"\n{'':37}{run.stages()}" if "seconds" in run.summary else ""))


def every_command(data: Path, work: Path, s3: str | None) -> None:
    store, here = corpus_store(data, work), fresh(work / "commands")
    here.mkdir()
    small = workload("small", data, here)
    first = read_lines(small.questions)[0]
    print("small: every command")
    show("run", command("run", small.manuals, small.questions, "--out", here / "run"))
    show("run, nothing changed", command("run", small.manuals, small.questions, "--out", here / "run"))
    for name in ("search", "evaluate"):
        show(name, command(name, small.questions, "--store", here / "run.store", "--out", here / name))
    show("faq", command("faq", "--store", here / "run.store", "--out", here / "faq"))
    show(
        "export",
        command("export", here / "faq", "--unreviewed", "--format", "html", "--out", here / "small-site"),
    )
    show(
        "manualqa.open(), then answer()",
        timed(sys.executable, "-c", IN_PROCESS, here / "run.store", small.questions),
    )
    training = "--store", here / "run.store", "--out", here / "model", "--max-steps", TRAINING_STEPS
    show(f"train, {TRAINING_STEPS} steps", command("train", here / "faq", *training))
    if s3:
        for path in small.manuals.iterdir():
            open_folder(s3).upload(f"manuals/{path.name}", path)
        arguments = "run", f"{s3}/manuals", small.questions, "--out", f"{s3}/small"
        show("run on S3", command(*arguments))
        show("run on S3, nothing changed", command(*arguments))

    (here / "corpus").mkdir()
    corpus = workload("corpus", data, here / "corpus")
    unscoped = write_lines(
        here / "unscoped.jsonl", [{"question": r["question"]} for r in read_lines(corpus.questions)]
    )
    print("corpus: every command")
    show("search", command("search", corpus.questions, "--store", store, "--out", here / "corpus/search"))
    show("manualqa.search()", function("search", corpus.questions, store, here / "corpus/function"))
    show(
        "search, no manual named", command("search", unscoped, "--store", store, "--out", here / "corpus/all")
    )
    show(
        "evaluate", command("evaluate", corpus.questions, "--store", store, "--out", here / "corpus/evaluate")
    )
    show("faq", command("faq", "--store", store, "--out", here / "corpus/faq"))
    show(
        "export",
        command("export", here / "corpus/faq", "--unreviewed", "--format", "html", "--out", here / "site"),
    )
    show("manualqa.open(), then answer()", timed(sys.executable, "-c", IN_PROCESS, store, corpus.questions))
    for name in ("inspect", "gc"):
        show(name, command(name, "--store", store))
    if s3:
        remote = open_folder(f"{s3}/store")
        for file in open_folder(store).walk():
            remote.upload(file.name, store / file.name)
        show(
            "answer on S3",
            command("answer", corpus.questions, "--store", remote.url, "--out", f"{s3}/corpus"),
        )
    for name, arguments in {
        "ask": ("ask", first["question"], "--store", store, "--manual", first["manual"]),
        "ask, no manual named": ("ask", first["question"], "--store", store),
        "--help": ("--help",),
    }.items():
        print(f"  {name:34} {statistics.median(_seconds(arguments) for _ in range(REPEATS)):.2f} s, median")


def scaling(data: Path, work: Path) -> None:
    here = fresh(work / "scaling")
    here.mkdir()
    large, runs = workload("large", data, here), {}
    for workers in (1, 2):
        options = "--store", here / f"store{workers}", "--workers", workers
        runs["index", workers] = command("index", large.manuals, *options)
        runs["answer", workers] = command(
            "answer", large.questions, *options, "--out", here / f"out{workers}"
        )
    print("large: two actors of one core each, beside one")
    for name in ("index", "answer"):
        one, two = runs[name, 1], runs[name, 2]
        # One actor's stages follow each other, so the rest of its time is start-up and writing.
        serial = one.seconds - sum(one.worker_seconds().values())
        print(
            f"  {name}: {one.seconds:.1f} s and {two.seconds:.1f} s, {one.seconds / two.seconds:.2f}x; "
            f"{(one.seconds - serial) / (two.seconds - serial):.2f}x without the driver's {serial:.1f} s"
        )


def _seconds(arguments: tuple[object, ...]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "manualqa", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start
