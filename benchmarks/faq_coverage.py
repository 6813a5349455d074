"""How many of a gold file's questions a FAQ anticipates, judged by their regions alone.

python benchmarks/faq_coverage.py FAQ_DIR GOLD.jsonl --store STORE
"""

import argparse
from collections import defaultdict
from pathlib import Path

from timing import read_lines

from manualqa.layout.geometry import area, intersection
from manualqa.store.store import Store

MIN_IOU = 0.3


def iou(a, b) -> float:
    shared = area(intersection(a, b))
    return shared / (area(a) + area(b) - shared)


def covered(gold: list[dict], written: list[dict]) -> list[bool]:
    """For each answerable gold question: does one of its boxes match a written question's?"""
    boxes = defaultdict(list)
    for row in written:
        for region in row["regions"]:
            boxes[row["manual"], region["page"]].append(region["bbox"])
    return [
        any(iou(r["bbox"], box) >= MIN_IOU for r in row["regions"] for box in boxes[row["manual"], r["page"]])
        for row in gold
        if row["regions"]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faq", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--store", required=True)
    arguments = parser.parse_args()
    gold = read_lines(arguments.gold)
    published = [row for row in read_lines(arguments.faq / "questions.jsonl") if row["published"]]
    segments = Store.existing(arguments.store).snapshot(None).segments

    for kind in [None, *sorted({row["kind"] for row in gold if row["regions"]})]:
        found = covered([row for row in gold if kind in (None, row["kind"])], published)
        print(f"{kind or 'all':10} {sum(found)} of {len(found)} covered: {sum(found) / len(found):.1%}")
    for title, names in ("all manuals", set(segments)), ("gold manuals", {row["manual"] for row in gold}):
        count, pages = sum(row["manual"] in names for row in published), sum(segments[n].pages for n in names)
        print(f"{title}: {count} published on {pages} pages, {count / pages:.2f} a page")


if __name__ == "__main__":
    main()
