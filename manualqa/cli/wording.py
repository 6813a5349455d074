"""Each command's result, as lines for a person."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, cast

from manualqa.schemas.answers import Answer
from manualqa.schemas.decisions import ExportSummary, ReviewSummary
from manualqa.schemas.faq import FaqSummary
from manualqa.schemas.summaries import (
    AnswerPlan,
    AnswerSummary,
    BatchSummary,
    CollectionSummary,
    EvaluationSummary,
    IndexSummary,
    Inspection,
    ReviewCounts,
    RunSummary,
    Usage,
)
from manualqa.schemas.training import TrainSummary

NAMES_SHOWN = 10
_REFUSALS = {
    "unknown_product": "The store has no manual for that product.",
    "ambiguous_product": "The answer depends on the product. Name it, or give --manual.",
    "conflict": "Two revisions of the manual differ. Remove one, or index with --catalog and `supersedes`.",
    "unsupported_language": "The store's model does not read the language of the question or of the manual.",
}

Arguments = Mapping[str, Any]
Describe = Callable[[Any, Arguments], Iterator[str]]


def run(summary: RunSummary, arguments: Arguments) -> Iterator[str]:
    yield from index(summary, arguments)
    yield from answer(summary, arguments)


def index(summary: IndexSummary, arguments: Arguments) -> Iterator[str]:
    return _plan(summary) if arguments["dry_run"] else _indexed(summary)


def search(summary: BatchSummary, arguments: Arguments) -> Iterator[str]:
    yield f"{_batch(summary)}: {summary['error']:,} errors.\nResults: {_out(arguments)}/results.jsonl"


def evaluate(summary: EvaluationSummary, _: Arguments) -> Iterator[str]:
    from manualqa.evaluation.markdown import as_markdown

    yield as_markdown(summary)


def inspect(inspection: Inspection, arguments: Arguments) -> Iterator[str]:
    if "page" in arguments:
        yield f"Drew {_out(arguments)}"
        return
    if "out" in arguments:
        yield f"Wrote {_out(arguments)}. Correct it, and give it to `manualqa index --catalog`."
        return
    for rows in (inspection["snapshots"], inspection["manuals"], inspection["catalog"]):
        yield from (*_table(rows), "")
    yield f"The store holds {inspection['store_bytes'] / 1e6:,.1f} MB."


def gc(summary: CollectionSummary, arguments: Arguments) -> Iterator[str]:
    verb = "Would delete" if arguments["dry_run"] else "Deleted"
    yield f"{verb} {len(summary['deleted']):,} files, {summary['deleted_bytes'] / 1e6:,.1f} MB."
    if count := summary["blanked_decisions"]:
        yield f"{'Would take' if arguments['dry_run'] else 'Took'} its text out of {count:,} decisions."
    yield from (f"Not purged: {one['place']}: {one['reason']}." for one in summary["not_reached"])


def fetch(*_: Any) -> Iterator[str]:
    yield "The models are cached."


def answer(summary: AnswerSummary, arguments: Arguments) -> Iterator[str]:
    if arguments["dry_run"]:
        yield from _answer_plan(cast(AnswerPlan, summary))
        return
    out = _out(arguments)
    yield (
        f"{_batch(summary)}: {summary['answered']:,} answered, {summary['no_answer']:,} with no answer, "
        f"{summary['error']:,} errors; {summary['seconds']['total']:.1f} s."
    )
    yield from _needs_review(summary["review"])
    yield from _usage(summary["usage"])
    yield f"Answers: {out}/answers.jsonl\nReport:  {out}/report.html"


def faq(summary: FaqSummary, arguments: Arguments) -> Iterator[str]:
    out = _out(arguments)
    yield (
        f"{summary['published']:,} questions published from {summary['manuals']:,} manuals "
        f"({summary['reused']:,} reused); {summary['failed_round_trip']:,} more failed the round trip; "
        f"{summary['seconds']['total']:.1f} s."
    )
    yield from _usage(summary["usage"])
    if silent := len(summary["without_questions"]):
        advice = "" if "reader" in arguments else " The rules read English only; a --reader reads others."
        yield f"{silent:,} manuals gave no question, and run.json names them.{advice}"
    yield from _needs_review(summary["review"])
    yield f"FAQ:    {out}/answers.jsonl and {out}/faq.csv\nReport: {out}/report.html"


def review(summary: ReviewSummary, arguments: Arguments) -> Iterator[str]:
    yield f"{summary['recorded']:,} decisions recorded; {summary['unchanged']:,} were there already."
    yield (
        f"{summary['approved']:,} approved, {summary['rejected']:,} rejected, "
        f"{summary['unreviewed']:,} unreviewed."
    )
    yield from _needs_review(summary)
    if summary["gold_questions"]:
        yield f"Gold: {summary['gold_questions']:,} questions in {arguments['gold']}"


def export(summary: ExportSummary, arguments: Arguments) -> Iterator[str]:
    yield f"{summary['exported']:,} articles in {_out(arguments)}, of which {summary['added']:,} are new."
    for article in summary["withdrawn"]:
        yield f"Withdrawn: {article['path']} ({article['id']}: {article['reason']})"
    named = {article["id"] for article in summary["withdrawn"]}
    for reason in dict.fromkeys(entry["reason"] for entry in summary["held_back"]):
        if ids := [e["id"] for e in summary["held_back"] if e["reason"] == reason and e["id"] not in named]:
            yield f"Held back ({reason}): {_names(ids)}"


def train(summary: TrainSummary, arguments: Arguments) -> Iterator[str]:
    out = _out(arguments)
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


def ask(answer: Answer, _: Arguments) -> Iterator[str]:
    if answer["reader"] == "fallback":
        yield "The --reader gave no usable reply, so this is the default reader's answer.\n"
    if answer["text"] is None:
        if answer["reason"] == "hazard":
            yield "This reports a danger, and no safe answer was found. Pass it to a person."
        unsure = f"The manuals do not seem to say (confidence {answer['confidence']:.2f})."
        yield _REFUSALS.get(answer["reason"] or "", unsure)
        yield from (f"Nearest: {page['manual']}, page {page['page']}" for page in answer["pages"][:3])
        return
    stale = "; from the last version that could be read" if answer["stale"] else ""
    review = "" if answer["review"] == "unreviewed" else f"; review: {answer['review']}"
    yield f"{answer['text']}\n\nConfidence {answer['confidence']:.2f}{stale}{review}"
    if answer["partial"]:
        yield "A part of the question has no answer."
    for region in answer["regions"]:
        yield f"{region['manual']}, page {region['page']}, {region['label']}: {region['image']}"


def _needs_review(counts: ReviewCounts | None) -> Iterator[str]:
    if counts and counts["outdated"]:
        yield f"{counts['outdated']:,} decisions are outdated, because the manual now says something else."
    if counts and counts["missing"]:
        yield f"Approved, but no longer in the run: {_names(counts['missing'])}"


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


def _answer_plan(plan: AnswerPlan) -> Iterator[str]:
    yield f"Would compute {plan['to_compute']:,} of {plan['questions']:,} questions."
    if estimate := plan["estimate"]:
        yield f"The reader would get about {_tokens(estimate)}. Each second search adds one prompt."


def _usage(usage: Mapping[str, Usage]) -> Iterator[str]:
    for role, used in usage.items():
        yield f"The {role} got {_tokens(used)}; {used['reused']:,} more replies were reused."


def _tokens(usage: Usage) -> str:
    return (
        f"{usage['prompts']:,} prompts: {usage['input_tokens']:,} tokens in, {usage['output_tokens']:,} out"
    )


def _indexed(summary: IndexSummary) -> Iterator[str]:
    yield (
        f"Snapshot {summary['snapshot']}: {summary['manuals']:,} manuals, {summary['pages']:,} pages. "
        f"{len(summary['added']):,} added, {len(summary['changed']):,} changed, "
        f"{len(summary['removed']):,} removed, {len(summary['failed']):,} failed; "
        f"{summary['pages_encoded']:,} pages encoded."
    )
    if summary["skipped"]:
        yield f"Skipped, as they are not .pdf files: {_names(summary['skipped'])}"
    if summary["revisions"]:
        yield (
            f"Revisions of one manual: {_names([' and '.join(names) for names in summary['revisions']])}. "
            "Where they differ, there is no answer. Remove the older, or give --catalog with `supersedes`."
        )
    if summary["only_in_catalog"]:
        yield f"In the catalogue, but not among the manuals: {_names(summary['only_in_catalog'])}"
    if summary["empty_pages"]:
        yield f"Pages with no text: {_names([f'{name} ({n})' for name, n in summary['empty_pages'].items()])}"


def _batch(summary: BatchSummary) -> str:
    return f"{summary['questions']:,} questions ({summary['reused']:,} reused)"


def _table(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    lines = [list(row) for row in rows[:1]]
    lines += [[f"{cell:,}" if isinstance(cell, int) else cell or "" for cell in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        yield "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip()


def _out(arguments: Arguments) -> str:
    return str(arguments["out"]).rstrip("/")
