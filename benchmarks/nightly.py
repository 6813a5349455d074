"""What a nightly job costs: with nothing changed, after an edit, and as its inputs grow.

    python benchmarks/nightly.py DATA WORK [MEASUREMENT ...]

DATA holds `manuals/` and `questions/manuals.jsonl`. WORK keeps stores between calls. Each figure is a whole
command in a new process, from start to exit. Needs Linux, for the peak memory of each process.
"""

import argparse
import shutil
import statistics
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import pymupdf
from timing import command, fresh, read_lines, write_lines

REPEATS = 5
SMALL_MANUALS, DISTINCT_SMALL_MANUALS = 10_000, 100
DISTINCT_QUESTIONS = 40


def second_night(manuals: Path, questions: Path, out: Path) -> None:
    command("run", manuals, questions, "--out", out)
    runs = [command("run", manuals, questions, "--out", out) for _ in range(REPEATS)]
    summary = runs[0].summary
    print(
        f"nothing changed, {summary['manuals']:,} manuals and {summary['questions']:,} questions "
        f"({summary['computed']} computed): {statistics.median(run.seconds for run in runs):.2f} s, "
        f"median of {REPEATS}"
    )


def unchanged(data: Path, work: Path) -> None:
    second_night(data / "manuals", data / "questions/manuals.jsonl", work / "real")


def many_manuals(_: Path, work: Path) -> None:
    """Copies of a few, so that the first night is short. The second reads only the listing."""
    manuals = work / "small-manuals"
    if not manuals.exists():
        for number in range(SMALL_MANUALS):
            with pymupdf.open() as document:
                minutes = number % DISTINCT_SMALL_MANUALS
                document.new_page().insert_text((72, 300), f"A full charge takes {minutes} minutes.")
                (folder := manuals / f"brand{number // 100}").mkdir(parents=True, exist_ok=True)
                document.save(folder / f"model{number}.pdf", no_new_id=True)
    rows = [{"question": "How long does it charge?", "manual": f"brand0/model{n}"} for n in range(100)]
    second_night(manuals, write_lines(work / "small.jsonl", rows), work / "small")


def edit(data: Path, work: Path) -> None:
    """Replace a word of body text in the middle of the longest manual."""
    original = max((data / "manuals").rglob("*.pdf"), key=lambda path: pymupdf.open(path).page_count)
    manual, store = Path(shutil.copy(original, work / "edited.pdf")), fresh(work / "edited.store")
    first = command("index", manual, "--store", store)
    with pymupdf.open(original) as document:
        page = next(p for p in document.pages(document.page_count // 2) if len(p.get_text("words")) > 150)
        words = page.get_text("words")
        word = next(word for word in words[len(words) // 2 :] if len(word[4]) > 5)
        page.add_redact_annot(pymupdf.Rect(word[:4]) + (0, 3, 0, -3))  # noqa: RUF005
        page.apply_redactions(images=0, graphics=0)
        page.insert_text((word[0], word[3] - 2), "new", fontsize=9)
        document.save(manual)
    second = command("index", manual, "--store", store)
    for name, run in (("first index", first), ("after the edit", second)):
        summary = run.summary
        print(f"{name}: {summary['pages_encoded']} of {summary['pages']} pages encoded, {run}")
        print(f"  seconds by stage: {summary['seconds']}")


def many_questions(data: Path, work: Path) -> None:
    """Few are distinct, so this measures the driver and not the model."""
    command("index", data / "manuals", "--store", work / "real.store")
    gold = read_lines(data / "questions/manuals.jsonl")
    distinct = gold[:: max(1, len(gold) // DISTINCT_QUESTIONS)][:DISTINCT_QUESTIONS]
    for count in (10_000, 100_000):
        rows = [
            {"question": row["question"], "manual": row["manual"]} for row in islice(cycle(distinct), count)
        ]
        arguments = write_lines(work / "many.jsonl", rows), "--store", work / "real.store"
        out = fresh(work / "many")
        for night in ("first night", "second night"):
            print(f"{count:,} rows, {night}: {command('answer', *arguments, '--out', out)}")


def distinct_questions(data: Path, work: Path) -> None:
    """Every row is worded differently, so the model answers each. The larger run takes half an hour."""
    command("index", data / "manuals", "--store", work / "real.store")
    gold = read_lines(data / "questions/manuals.jsonl")
    for count in (10_000, 100_000):
        rows = [
            {"question": f"{row['question']} #{number}", "manual": row["manual"]}
            for number, row in enumerate(islice(cycle(gold), count))
        ]
        arguments = write_lines(work / "many.jsonl", rows), "--store", work / "real.store"
        print(
            f"{count:,} questions: {command('answer', *arguments, '--out', fresh(work / 'many'))}", flush=True
        )


MEASUREMENTS: dict[str, Callable[[Path, Path], None]] = {
    function.__name__.replace("_", "-"): function
    for function in (unchanged, many_manuals, edit, many_questions, distinct_questions)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("measurements", nargs="*", help=f"of {', '.join(MEASUREMENTS)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.measurements) - MEASUREMENTS.keys():
        parser.error(f"unknown measurement {', '.join(sorted(unknown))}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.measurements or MEASUREMENTS:
        MEASUREMENTS[name](arguments.data, arguments.work)


if __name__ == "__main__":
    main()
