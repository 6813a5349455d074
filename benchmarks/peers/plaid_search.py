"""FastPlaid through PyLate, on given vectors: plaid_search.py VECTORS.npz INDEX."""

import json
import sys
import time

import numpy as np
from pylate import indexes

RESULTS = 32


def main(vectors: str, folder: str) -> None:
    arrays = np.load(vectors)
    passages, questions = (
        np.split(arrays[name], np.cumsum(arrays[f"{name}_lengths"])[:-1])
        for name in ("passages", "questions")
    )
    common = {"index_folder": folder, "device": "cpu", "show_progress": False}
    indexes.PLAID(override=True, **common).add_documents(list(map(str, range(len(passages)))), passages)
    runs = {}
    for name, settings in {"defaults": {}, "256 full scores": {"n_full_scores": 256}}.items():
        index = indexes.PLAID(**common, **settings)
        index(questions[:2], k=RESULTS)
        start = time.perf_counter()
        found = index(questions, k=RESULTS)
        rate = round(len(questions) / (time.perf_counter() - start), 1)
        runs[f"FastPlaid, {name}"] = {
            "rate": rate,
            "found": [[int(hit["id"]) for hit in hits] for hits in found],
        }
    print(json.dumps(runs))


if __name__ == "__main__":
    main(*sys.argv[1:])
