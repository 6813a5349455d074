"""Train the reader that ships as `mini`. See README.md beside this file.

    python training_data/train_mini.py DATA WORK

The result is WORK/round-2. A round that is finished is not run again.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
# They are never trained on. The confidence and the threshold are fitted on their questions.
VALIDATION_MANUALS = (
    "delta_11950_drill_press",
    "dewalt_dw720_saw",
    "metek_mrr_pro",
    "parrot_jumping_sumo",
    "philips_headphones_2000",
    "zanussi_zdln5521_dishwasher",
)
# Each round goes on from the one before. Its folders of labels, and its options.
ROUNDS = (
    (["training_manuals"], "--epochs 1 --batch-size 12 --learning-rate 1e-4 --seed 1"),
    (["training_manuals", "benchmark_manuals"], "--epochs 1 --batch-size 12 --learning-rate 8e-5 --seed 2"),
)
# How many manuals each off-topic message is asked of.
OFF_TOPIC_REPEATS = 3


def gold_rows(data: Path, folders: list[str]) -> list[dict[str, Any]]:
    rows = list(read_rows(data / "training" / "questions.jsonl"))
    for path in sorted(path for folder in folders for path in (HERE / folder).glob("*.jsonl")):
        rows += [{"manual": path.stem, **row} for row in read_rows(path)]
    trained_on = sorted({row["manual"] for row in rows}.difference(VALIDATION_MANUALS))
    messages = (HERE / "off_topic.txt").read_text(encoding="utf-8").splitlines()
    for manual, message in zip(cycle(trained_on), messages * OFF_TOPIC_REPEATS, strict=False):
        rows.append({"manual": manual, "question": message.replace(" // ", "\n")})
    return [
        {**row, "id": str(number), "split": "validation" if row["manual"] in VALIDATION_MANUALS else "train"}
        for number, row in enumerate(rows, 1)
    ]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def manualqa(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "manualqa", *map(str, arguments)], check=True)


def index_manuals(data: Path, names: set[str], work: Path) -> None:
    (work / "manuals").mkdir(parents=True, exist_ok=True)
    for pdf in [*data.glob("manuals/*.pdf"), *data.glob("training/manuals/*.pdf")]:
        if pdf.stem in names:
            (work / "manuals" / pdf.name).write_bytes(pdf.read_bytes())
    manualqa("index", work / "manuals", "--store", work / "store", "--model", "mini-base")


def main(data: Path, work: Path) -> None:
    model: Path | str = "mini-base"
    for number, (folders, options) in enumerate(ROUNDS, 1):
        out, gold = work / f"round-{number}", work / f"round-{number}.jsonl"
        if not (out / "config.json").exists():
            rows = gold_rows(data, folders)
            index_manuals(data, {row["manual"] for row in rows}, work)
            gold.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
            inputs = "--store", work / "store", "--text-manuals", HERE / "invented"
            manualqa("train", gold, *inputs, "--model", model, "--out", out, *options.split())
        model = out


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with manuals/ and training/.")
    parser.add_argument("work", type=Path, help="Where the store and the trained folders go.")
    main(**vars(parser.parse_args()))
