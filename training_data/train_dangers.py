"""Fit the model that finds reports of danger: `python training_data/train_dangers.py`.

It learns from `dangers/`, and from the sentences of the reader's questions as harmless ones.
The threshold is set by cross-validation, so that few ordinary messages are taken for a report.
"""

import json
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy import optimize, sparse, special

from manualqa.retrieval.danger_model import BUCKETS, KINDS, WEIGHTS_FILE, features
from manualqa.retrieval.hazards import listed_kinds
from manualqa.text.messages import clean_message
from manualqa.text.words import sentences

HERE = Path(__file__).parent
LABELS = (*KINDS, "harmless")
FOLDS = 4
PENALTY = 0.02
# The most of the harmless sentences in `dangers/`, which were written to look like reports, that may pass.
FALSE_ALARMS = 0.02


def written() -> dict[str, int]:
    lines = (
        line for path in sorted(HERE.glob("dangers/*.tsv")) for line in path.read_text("utf-8").splitlines()
    )
    return {text: LABELS.index(label) for label, text in (line.split("\t") for line in lines)}


def ordinary() -> list[str]:
    """A few questions do report a danger. Those that the phrase lists know are left out."""
    lines = (line for path in sorted(HERE.glob("*/*.jsonl")) for line in path.read_text("utf-8").splitlines())
    messages = (clean_message(json.loads(line)["question"]) for line in lines)
    return sorted({one for message in messages if not listed_kinds(message) for one in sentences(message)})


def matrix_of(texts: list[str]) -> sparse.csr_array:
    """As `learnt_kind` adds them up."""
    rows = [features(text) for text in texts]
    values = np.concatenate([np.full(len(row), len(row) ** -0.5) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((values, np.concatenate(rows), starts), (len(rows), BUCKETS))
    return sparse.hstack([matrix, np.ones((len(rows), 1))], "csr")


def fitted(matrix: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """Logistic regression."""
    targets = np.eye(len(LABELS))[labels]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(LABELS))
        logs = special.log_softmax(matrix @ weights, axis=1)
        gradient = matrix.T @ (np.exp(logs) - targets) + PENALTY * weights
        return PENALTY * flat @ flat / 2 - (logs * targets).sum(), gradient.ravel()

    start = np.zeros(matrix.shape[1] * len(LABELS))
    result = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return result.x.reshape(-1, len(LABELS))


def main() -> None:
    examples = written()
    count = len(examples)
    for text in ordinary():
        examples.setdefault(text, LABELS.index("harmless"))
    matrix, labels = matrix_of(list(examples)), np.array(list(examples.values()))
    folds, margins = np.array([crc32(text.encode()) % FOLDS for text in examples]), np.zeros(len(labels))
    for fold in range(FOLDS):
        logits = matrix[folds == fold] @ fitted(matrix[folds != fold], labels[folds != fold])
        margins[folds == fold] = special.logsumexp(logits[:, :-1], axis=1) - logits[:, -1]
    is_report, is_written = labels < len(KINDS), np.arange(len(labels)) < count
    threshold = np.quantile(margins[is_written & ~is_report], 1 - FALSE_ALARMS)
    groups = {"reports": is_report, "look-alikes": is_written & ~is_report, "ordinary": ~is_written}
    is_listed = np.array([bool(listed_kinds(text)) for text in examples])
    for name, group in groups.items():
        listed, either = is_listed[group].sum(), (is_listed | (margins > threshold))[group].sum()
        print(f"{name}: of {group.sum():,}, the lists find {listed:,}, and with the model {either:,}")
    weights = fitted(matrix, labels)
    weights[-1, -1] += threshold
    np.save(WEIGHTS_FILE, weights.astype(np.float16))


if __name__ == "__main__":
    main()
