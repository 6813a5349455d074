"""Training with no labels, on manuals that no benchmark question is about.

    python benchmarks/training.py DATA WORK [RUN ...]

Each run is `train` on the FAQ of those manuals, then `index` and `evaluate` on `questions/manuals.jsonl`.
"""

import argparse
import shutil
from pathlib import Path

from timing import command, fresh, read_lines

_SMALL = "--epochs 1 --lora-rank 32 --drills 3 --temperature 0.05"
_REGIONS = (
    "--model ura-mini --tasks retrieval,contrast --epochs 1 --lora-rank 16 --temperature 0.05 --workers 2"
)
# The options of `train`; None leaves the preset of that name untrained.
RUNS = {
    "ura-small": None,
    "trained": _SMALL,
    "text": f"{_REGIONS} --modalities text",
    "vision": f"{_REGIONS} --modalities vision",
    "multimodal": f"{_REGIONS} --modalities text,layout,vision",
}


def gather(data: Path, names: set[str], folder: Path) -> Path:
    if not folder.exists():
        folder.mkdir(parents=True)
        for name in names:
            shutil.copy(data / "manuals" / f"{name}.pdf", folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("runs", nargs="*", help=f"of {', '.join(RUNS)}; by default all")
    arguments = parser.parse_args()
    data, work, gold = arguments.data, arguments.work, arguments.data / "questions/manuals.jsonl"
    asked_about = {row["manual"] for path in data.glob("questions/*.jsonl") for row in read_lines(path)}
    others = gather(data, {path.stem for path in data.glob("manuals/*.pdf")} - asked_about, work / "others")
    tested = gather(data, {row["manual"] for row in read_lines(gold)}, work / "tested")
    command("index", others, "--store", work / "others.store")
    command("faq", "--store", work / "others.store", "--out", work / "faq")
    for name in arguments.runs or RUNS:
        model = name if RUNS[name] is None else fresh(work / name / "model")
        if RUNS[name]:
            run = command(
                "train", work / "faq", "--store", work / "others.store", "--out", model, *RUNS[name].split()
            )
            print(f"{name}: {run.summary['steps']} steps, {run}; held out: {run.summary['held_out']}")
        command("index", tested, "--store", work / "tested.store", "--model", model)
        command("evaluate", gold, "--store", work / "tested.store", "--out", work / name / "scores")
        print(f"{name}: see {work / name / 'scores/metrics.md'}", flush=True)


if __name__ == "__main__":
    main()
