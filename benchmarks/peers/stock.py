"""The stock stack: what a team would assemble from PyMuPDF and sentence-transformers, at their defaults.

    stock.py index MANUALS STORE
    stock.py answer QUESTIONS STORE OUT
    stock.py export MANUALS

Prints the seconds of work, without imports and model loading, as JSON. Runs in the peers' environment.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pymupdf
from sentence_transformers import (
    CrossEncoder,
    SentenceTransformer,
    export_dynamic_quantized_onnx_model,
    export_static_quantized_openvino_model,
)

MODELS = {
    SentenceTransformer: "sentence-transformers/all-MiniLM-L6-v2",
    CrossEncoder: "cross-encoder/ms-marco-MiniLM-L6-v2",
}
PASSAGE_WORDS = 110
PASSAGES_READ = 10
INSTRUCTIONS = "avx512_vnni"
INT8_FILES = {
    "onnx": f"onnx/model_qint8_{INSTRUCTIONS}.onnx",
    "openvino": "openvino/openvino_model_qint8_quantized.xml",
}


def export(manuals: Path, backend: str, folder: Path) -> None:
    """To int8, each by the library's own route. OpenVINO's needs text to calibrate on."""
    texts = [passage["text"] for path in sorted(manuals.rglob("*.pdf")) for passage in passages_of(path, "")]
    (folder / "texts").mkdir(parents=True)
    (folder / "texts/train.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts[::16]))
    for kind, name in MODELS.items() if backend != "torch" else ():
        model, target = (
            kind(name, backend=backend, model_kwargs={"export": True}),
            str(folder / kind.__name__),
        )
        model.save_pretrained(target)
        if backend == "onnx":
            export_dynamic_quantized_onnx_model(model, INSTRUCTIONS, target)
        else:
            calibration = {"dataset_config_name": "default", "dataset_split": "train", "column_name": "text"}
            export_static_quantized_openvino_model(
                model, None, target, dataset_name=str(folder / "texts"), **calibration
            )


def load(kind, backend: str, folder: Path):
    if backend == "torch":
        return kind(MODELS[kind])
    return kind(str(folder / kind.__name__), backend=backend, model_kwargs={"file_name": INT8_FILES[backend]})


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
    parser.add_argument("--backend", choices=["torch", *INT8_FILES], default="torch")
    parser.add_argument("--models", type=Path, help="the folder of exported models")
    arguments = parser.parse_args()
    kinds = {"index": [SentenceTransformer], "answer": list(MODELS), "export": []}[arguments.command]
    models = [load(kind, arguments.backend, arguments.models) for kind in kinds] or [
        arguments.backend,
        arguments.models,
    ]
    start = time.perf_counter()
    {"index": index, "answer": answer, "export": export}[arguments.command](*arguments.paths, *models)
    print(json.dumps({"work_seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
