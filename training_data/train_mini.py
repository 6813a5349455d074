"""Train the readers that ship as `mini` and `mini-multilingual`. See README.md beside this file.

    python training_data/train_mini.py DATA WORK [--preset mini-multilingual]

The result is the last folder WORK/PRESET-N. A round that is finished is not run again.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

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
# The multilingual reader holds out this one too, for its pages in five more languages.
MULTILINGUAL_VALIDATION_MANUAL = "philips_sonicare_3"
# How many manuals each off-topic message is asked of.
OFF_TOPIC_REPEATS = 3


class Round(NamedTuple):
    """Each goes on from the one before."""

    label_folders: list[str]
    text_manuals: str
    options: str
    # Whether DATA/training/questions.jsonl is learnt too.
    has_data_questions: bool = False


ENGLISH_LABELS = ["training_manuals", "benchmark_manuals"]
TRANSLATED_LABELS = ["other_languages", "translated"]
ROUNDS = {
    "mini": [
        Round(["training_manuals"], "invented", "--learning-rate 1e-4 --seed 1", has_data_questions=True),
        Round(ENGLISH_LABELS, "invented", "--learning-rate 8e-5 --seed 2", has_data_questions=True),
        Round(["training_manuals", "near_misses"], "invented_twins", "--learning-rate 5e-5 --seed 3"),
    ],
    "mini-multilingual": [
        Round(ENGLISH_LABELS + TRANSLATED_LABELS, "invented_in_other_languages", "--learning-rate 1.5e-4"),
    ],
}


def gold_rows(data: Path, preset: str, round_: Round) -> list[dict[str, Any]]:
    is_english = preset == "mini"
    held_out = {*VALIDATION_MANUALS} if is_english else {*VALIDATION_MANUALS, MULTILINGUAL_VALIDATION_MANUAL}
    rows = list(read_rows(data / "training" / "questions.jsonl")) if round_.has_data_questions else []
    for path in sorted(path for folder in round_.label_folders for path in (HERE / folder).glob("*.jsonl")):
        # English questions would make the multilingual reader's confidence too high.
        if is_english or path.stem not in held_out or path.parent.name in TRANSLATED_LABELS:
            rows += [{"manual": path.stem, **row} for row in read_rows(path)]
    trained_on = sorted({row["manual"] for row in rows} - held_out)
    messages = (HERE / "off_topic.txt").read_text(encoding="utf-8").splitlines()
    for manual, message in zip(cycle(trained_on), messages * OFF_TOPIC_REPEATS, strict=False):
        rows.append({"manual": manual, "question": message.replace(" // ", "\n")})
    return [
        {**row, "id": str(number), "split": "validation" if row["manual"] in held_out else "train"}
        for number, row in enumerate(rows, 1)
    ]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write_rows(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def manualqa(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "manualqa", *map(str, arguments)], check=True)


def index_manuals(data: Path, names: set[str], work: Path) -> None:
    (work / "manuals").mkdir(parents=True, exist_ok=True)
    for pdf in [*data.glob("manuals/*.pdf"), *data.glob("training/manuals/*.pdf")]:
        if pdf.stem in names:
            (work / "manuals" / pdf.name).write_bytes(pdf.read_bytes())
    manualqa("index", work / "manuals", "--store", work / "store", "--model", "mini-base")


def main(data: Path, work: Path, preset: str) -> None:
    model: Path | str = f"{preset}-base"
    for number, round_ in enumerate(ROUNDS[preset], 1):
        out = work / f"{preset}-{number}"
        if not (out / "config.json").exists():
            rows = gold_rows(data, preset, round_)
            index_manuals(data, {row["manual"] for row in rows}, work)
            gold = write_rows(out.with_suffix(".jsonl"), rows)
            inputs = "--store", work / "store", "--text-manuals", HERE / round_.text_manuals
            options = f"--epochs 1 --batch-size 12 {round_.options}".split()
            manualqa("train", gold, *inputs, "--model", model, "--out", out, *options)
        model = out


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with manuals/ and training/.")
    parser.add_argument("work", type=Path, help="Where the store and the trained folders go.")
    parser.add_argument("--preset", choices=ROUNDS, default="mini")
    main(**vars(parser.parse_args()))
