"""`manualqa faq` on the command line: its options, and its result as lines for a person."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from manualqa.cli import options as o
from manualqa.schemas.faq import STAGES, FaqSummary


def faq(
    store: o.Store,
    out: o.Out,
    manual: o.Manual = "",
    per_manual: Annotated[
        int | None, Option(metavar="N", help="Publish only each manual's N most useful.")
    ] = None,
    glossary: Annotated[
        str | None, Option(metavar="FILE", help="Concepts that give vague questions a subject, one a line.")
    ] = None,
    without: Annotated[
        list[str] | None, Option(metavar="A,B", help=f"Stages to switch off: {', '.join(STAGES)}.")
    ] = None,
    writer: Annotated[
        str | None,
        Option(metavar="MODEL", help="A Hugging Face instruct model that rephrases the questions."),
    ] = None,
    model: o.Model = None,
    snapshot: o.Snapshot = None,
    baseline: o.Baseline = None,
    address: o.Address = None,
    workers: o.Workers = None,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    max_errors: o.MaxErrors = 0,
    json: o.Json = False,
) -> None:
    """Write questions and answers from the manuals."""
    arguments = dict(locals())
    # Here, because that module imports this one to register it.
    from manualqa.cli.commands import _call

    _call("faq", arguments)


def describe_faq(summary: FaqSummary, out: str) -> Iterator[str]:
    yield (
        f"{summary['published']:,} questions published from {summary['manuals']:,} manuals "
        f"({summary['reused']:,} reused); {summary['failed_round_trip']:,} more failed the round trip; "
        f"{summary['seconds']['total']:.1f} s."
    )
    if silent := len(summary["without_questions"]):
        yield f"{silent:,} manuals gave no question, and run.json names them. The rules read English only."
    yield f"FAQ:    {out}/answers.jsonl and {out}/faq.csv\nReport: {out}/report.html"
