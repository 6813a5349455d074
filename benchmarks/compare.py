"""manualqa beside the stock stack, in turn, in one run.

    python benchmarks/compare.py DATA WORK [--sizes small corpus] [--peers stock stock-int8]

DATA holds `manuals/` and `questions/`. Every figure is a whole command, start-up included, on a new store.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

from timing import Run, command, fresh, read_lines, timed, write_lines

ROOT = Path(__file__).parents[1]
SMALL_QUESTIONS = 10


def inputs(size: str, data: Path, work: Path) -> tuple[Path, Path]:
    rows = [row for path in sorted(data.glob("questions/*.jsonl")) for row in read_lines(path)]
    # A repeated question would cost us nothing, and the peers as much as any other.
    rows = list({(row["manual"], row["question"]): row for row in rows}.values())
    manuals = data / "manuals"
    if size == "small":
        rows = [row for row in rows if row["manual"] == rows[0]["manual"]][:SMALL_QUESTIONS]
        manuals = work / "manuals"
        manuals.mkdir()
        shutil.copy(data / "manuals" / f"{rows[0]['manual']}.pdf", manuals)
    return manuals, write_lines(work / "questions.jsonl", rows)


def function(name: str, *arguments: Path) -> Run:
    call = f"manualqa.{name}(*{json.dumps(list(map(str, arguments)))})"
    return timed(sys.executable, "-c", f"import json, manualqa; print(json.dumps({call}))")


def show(name: str, run: Run, count: int, unit: str, ours: Run) -> None:
    line = f"  {name:18} {count / run.seconds:6.1f} {unit}/s  {run}"
    if "work_seconds" in run.summary:
        work = run.summary["work_seconds"]
        line += f"\n{'':21}manualqa is {run.seconds / ours.seconds:.2f}x as fast; {work / ours.seconds:.2f}x"
        line += f" if only the peer is spared its start-up of {run.seconds - work:.1f} s"
    else:
        line += f"\n{'':21}seconds by stage, summed over workers: {run.summary['seconds']}"
    print(line, flush=True)


def compare(size: str, data: Path, work: Path, peers: dict[str, list[object]]) -> None:
    fresh(work).mkdir(parents=True)
    manuals, questions = inputs(size, data, work)

    ours = command("index", manuals, "--store", work / "store")
    pages = ours.summary["pages"]
    print(f"{size}: index {pages} pages")
    show("manualqa index", ours, pages, "pages", ours)
    show("manualqa.index()", function("index", manuals, work / "function-store"), pages, "pages", ours)
    for name, peer in peers.items():
        show(name, timed(*peer, "index", manuals, work / f"{name}-store"), pages, "pages", ours)

    ours = command("answer", questions, "--store", work / "store", "--out", work / "out")
    count = ours.summary["computed"]
    print(f"{size}: answer {count} questions")
    show("manualqa answer", ours, count, "answers", ours)
    called = function("answer", questions, work / "store", work / "function-out")
    show("manualqa.answer()", called, count, "answers", ours)
    for name, peer in peers.items():
        run = timed(*peer, "answer", questions, work / f"{name}-store", work / f"{name}-out")
        show(name, run, count, "answers", ours)

    first = read_lines(questions)[0]
    asked = command("ask", first["question"], "--store", work / "store", "--manual", first["manual"])
    print(f"{size}: ask, in a new process: {asked.seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sizes", nargs="+", choices=["small", "corpus"], default=["small", "corpus"])
    parser.add_argument(
        "--peers", nargs="*", choices=["stock", "stock-int8"], default=["stock", "stock-int8"]
    )
    parser.add_argument("--peer-python", type=Path, default=ROOT / ".venv-peers/bin/python")
    arguments = parser.parse_args()

    stock, graphs = [arguments.peer_python, ROOT / "benchmarks/peers/stock.py"], arguments.work / "int8"
    programs = {"stock": stock, "stock-int8": [*stock, "--int8", graphs]}
    # Downloads and exports happen once on a machine, and are timed for nobody.
    timed(sys.executable, "-c", "import manualqa; manualqa.fetch(); print('{}')")
    if arguments.peers and not graphs.exists():
        timed(*stock, "export", graphs)
    for size in arguments.sizes:
        compare(
            size, arguments.data, arguments.work / size, {name: programs[name] for name in arguments.peers}
        )


if __name__ == "__main__":
    main()
