"""Other models from the same labels, to compare with `mini`.

    python training_data/trials.py DATA WORK reader --questions 1000
    python training_data/trials.py DATA WORK ura-small --questions 1600

Each learns a random sample of the questions on real manuals. The result is the folder WORK/KIND-QUESTIONS.
"""

import argparse
from pathlib import Path
from random import Random
from typing import Any

from train_mini import ROUNDS, gold_rows, index_manuals, manualqa, write_rows

from manualqa.layout.geometry import holds_centre
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.store.store import Store

OPTIONS = {
    "reader": "--model mini-base --epochs 1 --batch-size 12 --learning-rate 1e-4",
    "ura-small": "--model ura-small --epochs 1 --lora-rank 32 --temperature 0.05 --validation-share 0.05",
}


def with_answers(rows: list[dict[str, Any]], store: Store) -> list[dict[str, Any]]:
    """A decoder learns from an answer's text, which is that of the labelled boxes."""
    corpus = StoredCorpus(store, store.snapshot())
    regions = {name: corpus.regions(name).values() for name in corpus.names()}
    for row in rows:
        texts = (
            region.text
            for box in row.get("regions", ())
            for region in regions[row["manual"]]
            if region.page == box["page"] and holds_centre(box["bbox"], region.bbox)
        )
        row["answer"] = " ".join(filter(None, texts)) or None
    return rows


def main(data: Path, work: Path, kind: str, questions: int) -> None:
    rows = gold_rows(data, "mini", ROUNDS["mini"][1])
    index_manuals(data, {row["manual"] for row in rows}, work)
    sample = Random(0).sample([row for row in rows if row["split"] == "train"], questions)
    if kind == "reader":
        sample += [row for row in rows if row["split"] == "validation"]
    else:
        sample = with_answers(sample, Store.existing(work / "store"))
    out = work / f"{kind}-{questions}"
    gold = write_rows(out.with_suffix(".jsonl"), sample)
    manualqa("train", gold, "--store", work / "store", "--out", out, *OPTIONS[kind].split())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("kind", choices=OPTIONS)
    parser.add_argument("--questions", type=int, required=True)
    main(**vars(parser.parse_args()))
