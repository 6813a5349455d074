"""The inputs of the speed benchmark. No manual or question occurs twice."""

import shutil
from pathlib import Path
from random import Random
from typing import NamedTuple

import pymupdf
from timing import fresh, read_lines, write_lines

SMALL_QUESTIONS, LARGE_QUESTIONS = 10, 1200
# `large` adds these to `corpus`.
MORE_MANUALS = "training/manuals", "sets/owners/manuals", "sets/siblings/manuals"
MORE_QUESTIONS = "training/questions.jsonl", "sets/owners/gold.jsonl", "sets/siblings/gold.jsonl"
SIZES = "small", "corpus", "large"


class Workload(NamedTuple):
    manuals: Path
    questions: Path
    pages: int
    count: int


def workload(size: str, data: Path, work: Path) -> Workload:
    """`small` is one manual and ten questions, and `large` all the English manuals."""
    paths = sorted(data.glob("questions/*.jsonl"))
    paths += [data / name for name in MORE_QUESTIONS if size == "large"]
    rows = [row for path in paths for row in read_lines(path)]
    # A repeated question would cost us nothing, and the peers as much as any other.
    rows = list({(row["manual"], row["question"]): row for row in rows}.values())
    manuals = data / "manuals" if size == "corpus" else fresh(work / "manuals")
    if size == "small":
        rows = [row for row in rows if row["manual"] == rows[0]["manual"]][:SMALL_QUESTIONS]
        manuals.mkdir()
        shutil.copy(data / "manuals" / f"{rows[0]['manual']}.pdf", manuals)
    if size == "large":
        manuals.mkdir()
        for path in (pdf for folder in ("manuals", *MORE_MANUALS) for pdf in (data / folder).glob("*.pdf")):
            shutil.copy(path, manuals)
        rows = [{**row, "id": str(number)} for number, row in enumerate(rows)]
        rows = Random(0).sample(rows, LARGE_QUESTIONS)
    return Workload(manuals, write_lines(work / "questions.jsonl", rows), pages_in(manuals), len(rows))


def write_sample(manuals: Path, target: Path, every: int) -> int:
    """Every so many pages of each manual. Returns their number."""
    fresh(target).mkdir()
    for number, path in enumerate(sorted(manuals.rglob("*.pdf"))):
        with pymupdf.open(path) as document:
            if pages := list(range(every // 2, len(document), every)):
                document.select(pages)
                document.save(target / f"{number}.pdf")
    return pages_in(target)


def pages_in(manuals: Path) -> int:
    return sum(pymupdf.open(path).page_count for path in manuals.rglob("*.pdf"))
