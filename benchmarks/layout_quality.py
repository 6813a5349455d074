"""How many gold figures and tables the layout stage finds, and how many words it loses or repeats.

    python benchmarks/layout_quality.py DATA [--misses] [--no-model]

PyMuPDF's layout model is measured the same way. It is slow, so its words are counted on every tenth page.
"""

import argparse
import json
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import pymupdf
import pymupdf4llm

from manualqa.layout.geometry import area, grown, holds_centre, intersection, union
from manualqa.layout.manual import assemble
from manualqa.layout.page import read_page
from manualqa.layout.pdf import open_pdf, read_outline
from manualqa.layout.sentences import comparable
from manualqa.schemas.regions import Box, Label, Region, Role

MIN_IOU = 0.5
MODEL_PAGE_STEP = 10
RIM_SHARE = 0.13
RUNNING_LINE_PAGES = 3
BOX_SLACK_POINTS = 1.0
BAD_PAGE_SHARE = 0.01


class Found(NamedTuple):
    kind: str  # figure, table or text
    box: Box
    text: str | None = None  # None: whatever is printed in the box
    unit: int | None = None  # None: a whole table


def ours(regions: list[Region]) -> list[Found]:
    def kind(region: Region) -> str:
        return "figure" if region.role is Role.FIGURE else "table" if region.label is Label.TABLE else "text"

    return [Found(kind(region), region.bbox, letters(region.text), region.unit) for region in regions]


def models(page: pymupdf.Page) -> list[Found]:
    """Through pymupdf4llm, since the bare model labels only text and leaves pictures to that layer."""
    (parsed,) = json.loads(pymupdf4llm.to_json(page.parent, pages=[page.number], use_ocr=False))["pages"]
    kinds = {"picture": "figure", "table": "table"}
    return [
        Found(kinds.get(box["boxclass"], "text"), (box["x0"], box["y0"], box["x1"], box["y1"]))
        for box in parsed["boxes"]
    ]


def letters(text: str) -> str:
    return comparable(unicodedata.normalize("NFKC", text))


def iou(a: Box, b: Box) -> float:
    shared = area(intersection(a, b))
    return shared / (area(a) + area(b) - shared)


def best_iou(kind: str, gold: Box, found: list[Found]) -> float:
    parts = [part for part in found if part.kind == kind]
    boxes = [part.box for part in parts]
    for start, first in enumerate(parts if kind == "table" else ()):
        if first.unit is None:
            # The model gives no rows, so it is credited with the best possible cut of its table.
            boxes.append(intersection(first.box, (first.box[0], gold[1], first.box[2], gold[3])))
        else:
            run = [part.box for part in parts[start:] if part.unit == first.unit]
            boxes += [union(run[:end]) for end in range(2, len(run) + 1)]
    return max((iou(gold, box) for box in boxes), default=0.0)


def body_words(document: pymupdf.Document) -> dict[int, list[tuple[Box, str]]]:
    """PyMuPDF's words, less the lines that recur at the rim of several pages, and less lone characters."""
    lines: dict[tuple[int, int, int], list[tuple[Box, str]]] = defaultdict(list)
    for page in document:
        for *corners, text, block, line, _ in page.get_text("words", flags=pymupdf.TEXT_CLIP):
            box = tuple(pymupdf.Rect(corners) * page.rotation_matrix)
            lines[page.number + 1, block, line].append((box, letters(text)))
    at_rim = {}
    for key, words in lines.items():
        sheet = document[key[0] - 1].rect
        inner = (RIM_SHARE * sheet.width, RIM_SHARE * sheet.height)
        if not holds_centre(
            (*inner, sheet.width - inner[0], sheet.height - inner[1]), union(b for b, _ in words)
        ):
            at_rim[key] = "".join(filter(str.isalpha, "".join(text for _, text in words)))
    pages_with = Counter(text for _, text in {(key[0], text) for key, text in at_rim.items()})
    body = defaultdict(list)
    for key, words in lines.items():
        if pages_with[at_rim.get(key)] < RUNNING_LINE_PAGES:
            body[key[0]] += [(box, text) for box, text in words if len(text) > 1]
    return body


def tally(words: list[tuple[Box, str]], found: list[Found]) -> tuple[Counter[str], list[str]]:
    """A word is kept by each region that covers it and has it in its text."""
    counts, wrong = Counter(words=len(words), pages=1), []
    for box, text in words:
        having = [part.box for part in found if part.text is None or text in part.text]
        lost = not any(holds_centre(grown(other, BOX_SLACK_POINTS), box) for other in having)
        repeated = sum(holds_centre(other, box) for other in having) > 1
        counts.update(lost=lost, repeated=repeated)
        wrong += [("-" if lost else "+") + text] * (lost or repeated)
    counts["bad pages"] += len(wrong) > BAD_PAGE_SHARE * len(words)
    return counts, wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what the layout stage missed")
    parser.add_argument("--no-model", action="store_true", help="skip PyMuPDF's layout model")
    arguments = parser.parse_args()
    gold: dict[tuple[str, int], set[tuple[str, Box]]] = defaultdict(set)
    for line in (arguments.shared / "questions/manuals.jsonl").read_text(encoding="utf-8").splitlines():
        question = json.loads(line)
        for region in question["regions"]:
            if region["label"] not in (Label.TEXT, Label.TITLE):
                kind = "table" if region["label"] == Label.TABLE else "figure"
                gold[question["manual"], region["page"]].add((kind, tuple(region["bbox"])))

    boxes: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted((arguments.shared / "manuals").glob("*.pdf")):
        # The model gets a copy of its own, since it may rewrite the pages that it reads.
        with open_pdf(path) as document, open_pdf(path) as copy:
            numbers = range(1, document.page_count + 1)
            regions = assemble([read_page(document, number) for number in numbers], read_outline(document))
            body = body_words(document)
            for number in numbers:
                results = {"manualqa": ours([region for region in regions if region.page == number])}
                sampled, targets = number % MODEL_PAGE_STEP == 0, sorted(gold[path.stem, number])
                if (sampled or targets) and not arguments.no_model:
                    results["layout model"] = models(copy[number - 1])
                for name, found in results.items():
                    report = arguments.misses and name == "manualqa"
                    for kind, box in targets:
                        overlap = best_iou(kind, box, found)
                        boxes[name][kind, overlap >= MIN_IOU] += 1
                        if report and overlap < MIN_IOU:
                            print(f"{path.stem} page {number}: {kind} {box} has IoU {overlap:.2f}")
                    counts, wrong = tally(body[number], found)
                    words[f"{name}, every tenth page"] += counts if sampled else Counter()
                    if name == "manualqa":
                        words["manualqa, all pages"] += counts
                    if report and counts["bad pages"]:
                        print(
                            f"{path.stem} page {number}: {len(wrong)} of {counts['words']} words", *wrong[:8]
                        )

    for name, counts in boxes.items():
        for kind in ("figure", "table"):
            hits, total = counts[kind, True], counts[kind, True] + counts[kind, False]
            print(f"{name:32} {kind}s found: {hits} of {total} ({hits / total:.1%})")
    for name, counts in sorted(words.items()):
        lost, repeated = (counts[key] / counts["words"] for key in ("lost", "repeated"))
        print(
            f"{name:32} of {counts['words']:,} words, {lost:.2%} lost and {repeated:.2%} repeated; "
            f"over {BAD_PAGE_SHARE:.0%} on {counts['bad pages']} of {counts['pages']} pages"
        )


if __name__ == "__main__":
    main()
