"""pymupdf4llm's layout, then PyLate with ColBERTv2 and PLAID: colbert_index.py MANUALS INDEX

Prints the seconds of work, without imports and model loading, as JSON.
"""

import json
import sys
import time
from pathlib import Path

import pymupdf4llm
from pylate import indexes, models

PASSAGE_WORDS = 110


def main(manuals: str, folder: str) -> None:
    model = models.ColBERT("colbert-ir/colbertv2.0", device="cpu")
    start, passages = time.perf_counter(), []
    for path in sorted(Path(manuals).rglob("*.pdf")):
        for page in pymupdf4llm.to_markdown(path, page_chunks=True, use_ocr=False):
            words = page["text"].split()
            passages += [" ".join(words[i : i + PASSAGE_WORDS]) for i in range(0, len(words), PASSAGE_WORDS)]
    index = indexes.PLAID(index_folder=folder, override=True, device="cpu", show_progress=False)
    index.add_documents(list(map(str, range(len(passages)))), model.encode(passages, is_query=False))
    print(json.dumps({"work_seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
