"""FastPlaid through PyLate, on given vectors: plaid_search.py VECTORS.npz INDEX BITS."""

import json
import sys
import time

import numpy as np
from pylate import indexes

RESULTS = 32
# The last is its default.
FULL_SCORES = 128, 256, 1024, 8192


def main(vectors: str, folder: str, bits: str) -> None:
    arrays = np.load(vectors)
    passages, questions = (
        np.split(arrays[name], np.cumsum(arrays[f"{name}_lengths"])[:-1])
        for name in ("passages", "questions")
    )
    common = {"index_folder": folder, "device": "cpu", "show_progress": False}
    names = list(map(str, range(len(passages))))
    indexes.PLAID(override=True, nbits=int(bits), **common).add_documents(names, passages)
    runs = {}
    for full_scores in FULL_SCORES:
        index = indexes.PLAID(**common, n_full_scores=full_scores)
        index(questions[:2], k=RESULTS)
        start = time.perf_counter()
        found = index(questions, k=RESULTS)
        rate = round(len(questions) / (time.perf_counter() - start), 1)
        runs[f"FastPlaid, {bits} bits, {full_scores} full scores"] = {
            "rate": rate,
            "found": [[int(hit["id"]) for hit in hits] for hits in found],
        }
    print(json.dumps(runs))


if __name__ == "__main__":
    main(*sys.argv[1:])
