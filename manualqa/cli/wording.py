"""Each command's result, as lines for a person."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from manualqa.schemas.answers import Answer
from manualqa.schemas.faq import FaqSummary
from manualqa.schemas.summaries import AnswerSummary, BatchSummary, IndexSummary
from manualqa.schemas.training import TrainSummary

NAMES_SHOWN = 10


def describe(command: str, result: Any, arguments: Mapping[str, Any]) -> Iterator[str]:
    dry_run, out = arguments.get("dry_run"), str(arguments.get("out")).rstrip("/")
    if command in ("index", "run"):
        yield from _plan(result) if dry_run else _indexed(result)
    if command in ("answer", "run") and not dry_run:
        yield from _answered(result, out)
    elif command == "search":
        yield f"{_batch(result)}: {result['error']:,} errors.\nResults: {out}/results.jsonl"
    elif command == "faq":
        yield from _faq(result, out)
    elif command == "train":
        yield from _trained(result, out)
    elif command == "ask":
        yield from _one_answer(result)
    elif command == "evaluate":
        from manualqa.evaluation.markdown import as_markdown

        yield as_markdown(result)
    elif command == "inspect" and "page" in arguments:
        yield f"Drew {out}"
    elif command == "inspect":
        yield from (*_table(result["snapshots"]), "", *_table(result["manuals"]), "")
        yield f"The store holds {result['store_bytes'] / 1e6:,.1f} MB."
    elif command == "gc":
        verb = "Would delete" if dry_run else "Deleted"
        yield f"{verb} {len(result['deleted']):,} files, {result['deleted_bytes'] / 1e6:,.1f} MB."
    elif command == "fetch":
        yield "The models are cached."


def _names(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more


def _plan(summary: IndexSummary) -> Iterator[str]:
    for verb, names in (
        ("add", summary["added"]),
        ("check", summary["changed"]),
        ("remove", summary["removed"]),
    ):
        yield from (f"would {verb} {name}" for name in names)
    yield f"{summary['manuals']:,} manuals are unchanged. Nothing was written."


def _indexed(summary: IndexSummary) -> Iterator[str]:
    yield (
        f"Snapshot {summary['snapshot']}: {summary['manuals']:,} manuals, {summary['pages']:,} pages. "
        f"{len(summary['added']):,} added, {len(summary['changed']):,} changed, "
        f"{len(summary['removed']):,} removed, {len(summary['failed']):,} failed; "
        f"{summary['pages_encoded']:,} pages encoded."
    )
    if summary["skipped"]:
        yield f"Skipped, as they are not .pdf files: {_names(summary['skipped'])}"
    if summary["empty_pages"]:
        yield f"Pages with no text: {_names([f'{name} ({n})' for name, n in summary['empty_pages'].items()])}"


def _batch(summary: BatchSummary) -> str:
    return f"{summary['questions']:,} questions ({summary['reused']:,} reused)"


def _answered(summary: AnswerSummary, out: str) -> Iterator[str]:
    yield (
        f"{_batch(summary)}: {summary['answered']:,} answered, {summary['no_answer']:,} not in the manuals, "
        f"{summary['error']:,} errors; {summary['seconds']['total']:.1f} s."
    )
    yield f"Answers: {out}/answers.jsonl\nReport:  {out}/report.html"


def _faq(summary: FaqSummary, out: str) -> Iterator[str]:
    yield (
        f"{summary['published']:,} questions published from {summary['manuals']:,} manuals "
        f"({summary['reused']:,} reused); {summary['failed_round_trip']:,} more failed the round trip; "
        f"{summary['seconds']['total']:.1f} s."
    )
    if silent := len(summary["without_questions"]):
        yield f"{silent:,} manuals gave no question, and run.json names them. The rules read English only."
    yield f"FAQ:    {out}/answers.jsonl and {out}/faq.csv\nReport: {out}/report.html"


def _trained(summary: TrainSummary, out: str) -> Iterator[str]:
    unused = (
        f" ({summary['unused_questions']:,} more had no page to read)" if summary["unused_questions"] else ""
    )
    steps, seconds = summary["steps"], summary["seconds"]["total"]
    yield f"{steps:,} steps on {summary['training_questions']:,} questions{unused}; {seconds:.1f} s."
    yield (
        f"Step {summary['best_step']:,} was the best: it finds the page of "
        f"{summary['held_out']['first_page_right']:.0%} of {summary['validation_questions']:,} held-out ones."
    )
    yield f"Model: {out}, for `manualqa index --model`\nCard:  {out}/README.md"


def _one_answer(answer: Answer) -> Iterator[str]:
    if answer["text"] is None:
        yield f"The manuals do not seem to say (confidence {answer['confidence']:.2f})."
        yield from (f"Nearest: {page['manual']}, page {page['page']}" for page in answer["pages"][:3])
        return
    stale = "; from the last version that could be read" if answer["stale"] else ""
    yield f"{answer['text']}\n\nConfidence {answer['confidence']:.2f}{stale}"
    for region in answer["regions"]:
        yield f"{region['manual']}, page {region['page']}, {region['label']}: {region['image']}"


def _table(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    lines = [list(row) for row in rows[:1]]
    lines += [[f"{cell:,}" if isinstance(cell, int) else cell or "" for cell in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        yield "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()
