"""The stock stack: what a team would assemble from PyMuPDF and sentence-transformers, at their defaults.

    stock.py index MANUALS STORE [--int8 MODELS]
    stock.py answer QUESTIONS STORE OUT [--int8 MODELS]
    stock.py export MODELS

Prints the seconds of work, without imports and model loading, as JSON. Runs in the peers' environment.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pymupdf
from sentence_transformers import CrossEncoder, SentenceTransformer, export_dynamic_quantized_onnx_model

MODELS = {
    SentenceTransformer: "sentence-transformers/all-MiniLM-L6-v2",
    CrossEncoder: "cross-encoder/ms-marco-MiniLM-L6-v2",
}
PASSAGE_WORDS = 110
PASSAGES_READ = 10
INSTRUCTIONS = "avx512_vnni"


def export(folder: Path) -> None:
    for kind, name in MODELS.items():
        model, target = kind(name, backend="onnx", model_kwargs={"export": True}), str(folder / kind.__name__)
        model.save_pretrained(target)
        export_dynamic_quantized_onnx_model(model, INSTRUCTIONS, target)


def load(kind, int8: Path | None):
    if int8 is None:
        return kind(MODELS[kind])
    file = {"file_name": f"onnx/model_qint8_{INSTRUCTIONS}.onnx"}
    return kind(str(int8 / kind.__name__), backend="onnx", model_kwargs=file)


def passages_of(path: Path, manual: str) -> list[dict]:
    passages = []
    for page in pymupdf.open(path):
        packed = []
        for *box, text, _, is_image in page.get_text("blocks"):
            if is_image or not (words := text.split()):
                continue
            if not packed or len(packed[-1]["text"].split()) + len(words) > PASSAGE_WORDS:
                packed.append({"manual": manual, "page": page.number + 1, "text": "", "boxes": []})
            packed[-1]["text"] += " " + " ".join(words)
            packed[-1]["boxes"].append(box)
        passages += packed
    return passages


def index(manuals: Path, store: Path, encoder) -> None:
    passages = []
    for path in sorted(manuals.rglob("*.pdf")):
        passages += passages_of(path, path.relative_to(manuals).with_suffix("").as_posix())
    store.mkdir(parents=True, exist_ok=True)
    np.save(store / "vectors.npy", encoder.encode([passage["text"] for passage in passages]))
    (store / "passages.json").write_text(json.dumps(passages))


def answer(questions: Path, store: Path, out: Path, encoder, reader) -> None:
    rows = [json.loads(line) for line in questions.read_text(encoding="utf-8").splitlines()]
    passages, vectors = json.loads((store / "passages.json").read_text()), np.load(store / "vectors.npy")
    manuals = np.array([passage["manual"] for passage in passages])
    found = []
    for row, vector in zip(rows, encoder.encode([row["question"] for row in rows]), strict=True):
        scope = np.flatnonzero(manuals == row["manual"])
        found.append([passages[i] for i in scope[np.argsort(-vectors[scope] @ vector)[:PASSAGES_READ]]])
    pairs = [(row["question"], p["text"]) for row, some in zip(rows, found, strict=True) for p in some]
    logits = iter(reader.predict(pairs))
    out.mkdir(parents=True, exist_ok=True)
    with (out / "answers.jsonl").open("w") as lines:
        for row, some in zip(rows, found, strict=True):
            ranked = [some[i] for i in np.argsort([-next(logits) for _ in some])]
            pages = [{"manual": row["manual"], "page": n} for n in dict.fromkeys(p["page"] for p in ranked)]
            regions = [{**pages[0], "bbox": box} for box in ranked[0]["boxes"]]
            record = {"status": "answered", "text": ranked[0]["text"], "pages": pages[:5], "regions": regions}
            print(json.dumps({"id": row["id"], **record}), file=lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["index", "answer", "export"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--int8", type=Path)
    arguments = parser.parse_args()
    kinds = {"index": [SentenceTransformer], "answer": list(MODELS), "export": []}[arguments.command]
    models = [load(kind, arguments.int8) for kind in kinds]
    start = time.perf_counter()
    {"index": index, "answer": answer, "export": export}[arguments.command](*arguments.paths, *models)
    print(json.dumps({"work_seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
