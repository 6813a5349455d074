"""`manualqa faq`: write questions and answers from the manuals in a store."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.infra.storage import read_file
from manualqa.models.llm.files import pin_writer
from manualqa.pipelines.faq.entries import FaqEntries
from manualqa.question_writing.context import read_glossary
from manualqa.question_writing.english.parser import require_model
from manualqa.question_writing.exports import SPREADSHEET_COLUMNS, Item, gold_row, spreadsheet_row
from manualqa.results.formats import ANSWERS, SUMMARY_FILE
from manualqa.results.output import Output, open_text
from manualqa.results.records import json_line, write_json
from manualqa.retrieval.routing.scope import Scopes
from manualqa.runs.arguments import ManualNames, OutFolder, StoreFolder
from manualqa.runs.incremental import IncrementalRun, PublishOptions, Row, incremental_run
from manualqa.runs.model_choice import SnapshotChoice
from manualqa.schemas.faq import STAGES, FaqSettings, FaqSummary
from manualqa.schemas.options import Option, command
from manualqa.schemas.questions import Question
from manualqa.schemas.summaries import Failure
from manualqa.sources.question_files import FAQ_QUESTIONS
from manualqa.workers.engine.executor import Compute, Executor

FAQ_FILES = FAQ_QUESTIONS, "faq.csv", *ANSWERS.files
MAX_GLOSSARY_BYTES = 1_000_000


@command
def faq(
    store: StoreFolder,
    out: OutFolder,
    *,
    manual: ManualNames = "",
    per_manual: Annotated[
        int | None, Option("Publish only each manual's N most useful.", "N", at_least=1)
    ] = None,
    glossary: Annotated[
        Location | None, Option("Concepts that give vague questions a subject, one a line.", "FILE")
    ] = None,
    without: Annotated[tuple[str, ...], Option(f"Stages to switch off: {', '.join(STAGES)}.", "A,B")] = (),
    writer: Annotated[
        str | None, Option("A Hugging Face instruct model that rephrases the questions.", "MODEL")
    ] = None,
    choice: SnapshotChoice,
    publish: PublishOptions,
    compute: Compute,
) -> FaqSummary:
    """Write a FAQ for each manual into `out`, computing only the manuals that have changed."""
    require_model()
    concepts = read_glossary(str(glossary), read_file(glossary, MAX_GLOSSARY_BYTES)) if glossary else ()
    settings = FaqSettings(tuple(sorted(set(without))), concepts, pin_writer(writer) if writer else None)
    output, source = Output(out, "faq", FAQ_FILES), choice.open(store)
    manuals = Scopes(source.snapshot).resolve(manual) or sorted(source.snapshot.segments)

    with (
        Executor.open(compute, settings.writer) as executor,
        incremental_run(executor, source, output, ANSWERS, publish) as run,
    ):
        entries = FaqEntries(run, settings, per_manual)
        entries.write(manuals)
        keys = {name: entries.manual_key(name) for name in manuals}
        written = [name for name in manuals if keys[name] in run.finished]
        entries.draw(written)
        failures: list[Failure] = [
            {"manual": n, "error": run.errors[keys[n]]} for n in manuals if keys[n] in run.errors
        ]
        for failure in failures:
            log.error("%s: %s", failure["manual"], failure["error"])

        rows = [_row(item, entries) for item in entries.published(written)]
        with run.publishing(rows, also_keep=[keys[name] for name in written]) as drafts:
            _write_questions(drafts.folder, run, entries, written)
            counts = Counter(
                (i.manual, i.entry["round_trip"]) for name in written for i in entries.items(name)
            )
            rules = Counter(row.question.extra["rule"] for row in rows)
            computed = sum(key in run.computed for key in keys.values())
            summary: FaqSummary = {
                **run.summary(failures),
                "manuals": len(manuals),
                "pages": sum(source.snapshot.segments[name].pages for name in manuals),
                "computed": computed,
                "reused": len(written) - computed,
                "questions": counts.total(),
                "published": rules.total(),
                "failed_round_trip": sum(passed is False for _, passed in counts.elements()),
                "rules": dict(rules.most_common()),
                "without_questions": sorted(set(written) - {name for name, _ in counts}),
                "changes": drafts.changes,
                "settings": asdict(settings)
                | {"glossary": len(concepts), "per_manual": per_manual}
                | asdict(executor.requested),
            }
            write_json(drafts.folder / SUMMARY_FILE, summary)
    return summary


def _row(item: Item, entries: FaqEntries) -> Row:
    extra = {"kind": item.entry["kind"], "rule": item.entry["rule"]}
    return Row(Question(item.id, item.entry["question"], item.manual, extra), entries.answer_key(item))


def _write_questions(drafts: Path, run: IncrementalRun, entries: FaqEntries, manuals: Sequence[str]) -> None:
    # Without the byte order mark, Excel reads the CSV in a legacy encoding.
    with (
        open_text(drafts / FAQ_QUESTIONS) as gold,
        (drafts / "faq.csv").open("w", encoding="utf-8-sig", newline="") as spreadsheet,
    ):
        # Quoted throughout, so that no cell is split where the separator is a semicolon.
        table = csv.writer(spreadsheet, quoting=csv.QUOTE_ALL)
        table.writerow(SPREADSHEET_COLUMNS)
        for item in (item for name in manuals for item in entries.items(name)):
            gold.write(json_line(gold_row(item)))
            if item.published:
                images = [region["image"] for region in run.journal[entries.answer_key(item)]["regions"]]
                table.writerow(spreadsheet_row(item, images))
