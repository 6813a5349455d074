"""The inputs of the speed benchmark. No two manuals have the same bytes, nor two questions the same words."""

import shutil
from pathlib import Path
from typing import NamedTuple

import pymupdf
from timing import fresh, read_lines, write_lines

SMALL_QUESTIONS = 10
# One for each copy of the corpus.
OPENERS = "", "Hello. ", "Hi. ", "Sorry. ", "OK. ", "Hey. ", "Thanks. ", "Right. ", "Well. ", "So. "
SIZES = "small", "corpus", "large"


class Workload(NamedTuple):
    manuals: Path
    questions: Path
    pages: int
    count: int


def workload(size: str, data: Path, work: Path) -> Workload:
    """`small` is one manual and ten questions, and `large` ten times `corpus`."""
    rows = [row for path in sorted(data.glob("questions/*.jsonl")) for row in read_lines(path)]
    # A repeated question would cost us nothing, and the peers as much as any other.
    rows = list({(row["manual"], row["question"]): row for row in rows}.values())
    manuals = data / "manuals" if size == "corpus" else fresh(work / "manuals")
    if size == "small":
        rows = [row for row in rows if row["manual"] == rows[0]["manual"]][:SMALL_QUESTIONS]
        manuals.mkdir()
        shutil.copy(data / "manuals" / f"{rows[0]['manual']}.pdf", manuals)
    if size == "large":
        write_copies(data / "manuals", manuals, len(OPENERS))
        rows = [
            {"id": f"{i}/{row['id']}", "manual": f"{i}/{row['manual']}", "question": opener + row["question"]}
            for i, opener in enumerate(OPENERS)
            for row in rows
        ]
    return Workload(manuals, write_lines(work / "questions.jsonl", rows), pages_in(manuals), len(rows))


def write_copies(manuals: Path, target: Path, copies: int) -> None:
    """With other bytes, as work is shared only between files that are the same."""
    for copy in range(copies):
        for path in shutil.copytree(manuals, target / str(copy)).rglob("*.pdf"):
            path.chmod(0o644)
            path.write_bytes(path.read_bytes() + b"\n%%copy %d\n" % copy)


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
