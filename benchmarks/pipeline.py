"""`index` and `answer` beside the peers, at each size."""

from collections.abc import Sequence
from pathlib import Path

from timing import PEERS, Run, command, fresh, function, timed
from workloads import Workload, workload, write_sample

STOCK_BACKENDS = {"stock": "torch", "stock-onnx": "onnx", "stock-openvino": "openvino"}
PEER_NAMES = (*STOCK_BACKENDS, "colbert")
COLBERT_SAMPLES_EVERY = 12

_SCRIPTS = Path(__file__).with_name("peers")


def compare(data: Path, work: Path, sizes: Sequence[str], peers: Sequence[str]) -> None:
    programs = {
        name: [PEERS["stock"], _SCRIPTS / "stock.py", "--backend", backend, "--models", work / name]
        for name, backend in STOCK_BACKENDS.items()
        if name in peers
    }
    for name, program in programs.items():
        if not (work / name).exists():
            timed(*program, "export", data / "manuals")
    # For each peer and command: a run, and how many pages or questions it had.
    samples: dict[tuple[str, str], tuple[Run, int]] = {}
    if "colbert" in peers:
        pages = write_sample(data / "manuals", work / "sample", COLBERT_SAMPLES_EVERY)
        run = timed(PEERS["late"], _SCRIPTS / "colbert_index.py", work / "sample", fresh(work / "colbert"))
        samples["colbert", "index"] = run, pages
        print(f"colbert: index a sample of {pages} pages: {run}")

    for size in sizes:
        fresh(work / size).mkdir()
        load, here = workload(size, data, work / size), work / size
        for name, count, unit in (("index", load.pages, "pages"), ("answer", load.count, "answers")):
            print(f"{size}: {name}, {count:,} {unit}")
            ours = command(name, *_arguments(name, load, here / "manualqa", flags=True))
            print(f"  {'manualqa':15} {count / ours.seconds:6.1f} {unit}/s  {ours}\n{'':18}{ours.stages()}")
            if name == "index":
                print(f"{'':18}{ours.summary['embedding_bytes'] / ours.summary['tokens']:.1f} bytes a token")
            if size != "large":
                called = function(name, *_arguments(name, load, here / "function"))
                print(f"  {'as a function':15} {count / called.seconds:6.1f} {unit}/s  {called}")
            for peer in peers:
                if peer in programs:
                    samples[peer, name] = (
                        timed(*programs[peer], name, *_arguments(name, load, here / peer)),
                        count,
                    )
                if (peer, name) in samples:
                    print(f"  {peer:15} {_beside(*samples[peer, name], count, unit, ours)}")


def _arguments(name: str, load: Workload, folder: Path, flags: bool = False) -> list[object]:
    store, out = ["--store"] * flags + [folder / "store"], ["--out"] * flags + [folder / "out"]
    return [load.manuals, *store] if name == "index" else [load.questions, *store, *out]


def _beside(run: Run, timed_on: int, count: int, unit: str, ours: Run) -> str:
    work = run.summary["work_seconds"]
    start_up = run.seconds - work
    seconds = start_up + work * count / timed_on
    detail = run if timed_on == count else f"{seconds:.1f} s, scaled from {timed_on:,}"
    ratio = f"manualqa is {seconds / ours.seconds:.2f}x as fast"
    return f"{count / seconds:6.1f} {unit}/s  {detail}\n{'':18}{ratio}; start-up {start_up:.1f} s"
