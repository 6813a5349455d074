"""Fits the confidence of `mini-multilingual`, so that it means what `mini`'s does in a mixed store.

    python training_data/calibrate_multilingual.py STORE QUESTIONS.jsonl MANUAL [MANUAL ...]

STORE only gives the manuals' regions. It prints the value of MULTILINGUAL_CALIBRATION in schemas/models.py.
"""

import json
import sys
from pathlib import Path

import numpy as np

from manualqa.answering.confidence import chance_of, retrieval_features
from manualqa.answering.profile import load_profile
from manualqa.answering.retrieved import assess
from manualqa.models.presets import MULTILINGUAL
from manualqa.models.ura.model import load_model
from manualqa.retrieval.corpus import MemoryCorpus, StoredCorpus
from manualqa.retrieval.encoding import encode_regions
from manualqa.retrieval.query import Request
from manualqa.schemas.models import PRESET_CALIBRATION, Calibration
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.store import Store
from manualqa.training.calibration import RIDGE, fit_logistic

QUESTIONS_PER_MANUAL = 70
WITHHELD = 0.1


def covers(quoted: list, box: dict) -> bool:
    x0, y0, x1, y1 = box["bbox"]
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    on_page = (region.bbox for region in quoted if region.page == box["page"])
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in on_page)


def fitted(features: list, labels: list[bool]) -> tuple[float, ...]:
    shares = np.full(len(labels), 1 / len(labels))
    return tuple(np.round(fit_logistic(np.array(features), np.array(labels), shares, RIDGE), 2).tolist())


def main(store_url: str, questions: str, *manuals: str) -> None:
    store, corpus = Store.existing(store_url), MemoryCorpus()
    stored, model = StoredCorpus(store, store.snapshot()), load_model(MULTILINGUAL, RuntimeOptions())
    labelled = [json.loads(line) for line in Path(questions).read_text(encoding="utf-8").splitlines()]
    rows = []
    for name in manuals:
        regions = stored.regions(name)
        corpus.add(name, regions, encode_regions(regions, MULTILINGUAL, model))
        own = [row for row in labelled if row["manual"] == name]
        rows += [own[place] for place in np.linspace(0, len(own) - 1, QUESTIONS_PER_MANUAL, dtype=int)]
    profile = load_profile(corpus, MULTILINGUAL, RuntimeOptions())
    indexes = profile.retriever.indexes
    rankings = profile.retriever.rank([Request(row["question"], (row["manual"],)) for row in rows])
    features, is_right = [], []
    for row, (ranking, *_) in zip(rows, rankings, strict=True):
        if row.get("regions") and (selection := assess(ranking, indexes, profile.calibration).selection):
            quoted = [indexes[row["manual"]].regions[number] for number in selection.quoted]
            features.append(retrieval_features(ranking))
            is_right.append(all(covers(quoted, box) for box in row["regions"]))
    # These features cannot tell a near miss from an answer, so `answerable` is not fitted.
    weights = PRESET_CALIBRATION.answerable, fitted([one.found for one in features], is_right)
    levels = [chance_of(one, Calibration(*weights, 0.0)) for one in features]
    print(Calibration(*weights, round(float(np.quantile(levels, WITHHELD)), 2)))
    print(f"{len(levels)} questions, {sum(is_right)} quoted in full")


if __name__ == "__main__":
    main(*sys.argv[1:])
