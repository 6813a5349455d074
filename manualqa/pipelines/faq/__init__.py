"""`manualqa faq`: write questions and answers from the manuals in a store."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated, Any

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.infra.storage import read_file
from manualqa.models.llm.options import LanguageModels
from manualqa.pipelines.faq.entries import FaqEntries
from manualqa.pipelines.faq.files import SPREADSHEET, published_questions, write_questions
from manualqa.question_writing.context import read_glossary
from manualqa.question_writing.english.parser import require_model
from manualqa.question_writing.exports import Item, gold_row
from manualqa.results.formats import ANSWERS, SUMMARY_FILE
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.results.review_notes import NOTES_FILE
from manualqa.retrieval.routing.scope import Scopes
from manualqa.runs.arguments import ManualNames, OutFolder, StoreFolder
from manualqa.runs.incremental import incremental_run
from manualqa.runs.model_calls import model_calls
from manualqa.runs.model_choice import SnapshotChoice
from manualqa.runs.publication import PublishOptions
from manualqa.runs.rows import Row, published_rows
from manualqa.schemas.faq import STAGES, FaqSettings, FaqSummary
from manualqa.schemas.options import Option, command
from manualqa.schemas.questions import Question
from manualqa.schemas.summaries import Failure
from manualqa.sources.gold import FAQ_QUESTIONS
from manualqa.workers.engine.executor import Compute, Executor

FAQ_FILES = FAQ_QUESTIONS, SPREADSHEET, NOTES_FILE, *ANSWERS.files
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
    models: LanguageModels,
    choice: SnapshotChoice,
    publish: PublishOptions,
    compute: Compute,
) -> FaqSummary:
    """Write a FAQ for each manual into `out`, computing only the manuals that have changed.

    A manual that fails, or that `manual` leaves out, keeps the entries that `out` has for it.
    """
    if not models.reader:
        require_model()
    models = models.pinned()
    concepts = read_glossary(str(glossary), read_file(glossary, MAX_GLOSSARY_BYTES)) if glossary else ()
    settings = FaqSettings(tuple(sorted(set(without))), concepts, models.writer, models.reader)
    output, source = Output(out, "faq", FAQ_FILES), choice.open(store)
    manuals = Scopes(source.snapshot).resolve(manual) or sorted(source.snapshot.answering)

    with (
        Executor.open(compute, models.local) as executor,
        incremental_run(executor, source, output, ANSWERS, publish) as run,
        model_calls(models, executor, run.journal) as calls,
    ):
        entries = FaqEntries(run, settings, per_manual, calls)
        manuals = entries.with_revisions(manuals)
        entries.write(manuals)
        keys = {name: entries.manual_key(name) for name in manuals}
        written = [name for name in manuals if keys[name] in run.finished]
        entries.draw(written)
        errors = {name: run.errors[key] for name, key in keys.items() if key in run.errors}
        # What a superseded manual or another revision published must not stay beside the new entries.
        replaced = {source.snapshot.catalog[name].product_id for name in written}
        others = {
            name
            for name in source.snapshot.answering
            if source.snapshot.catalog[name].product_id not in replaced
        }
        rows = [_row(item, entries) for item in entries.published(written)]
        for row in published_rows(others, run.published, run.journal):
            rows.append(row._replace(error=errors.get(row.question.manual, row.error)))
        rows.sort(key=lambda row: row.question.manual)
        failures: list[Failure] = [{"manual": name, "error": error} for name, error in errors.items()]
        failures += [{"id": r.question.id, "error": run.errors[r.key]} for r in rows if r.key in run.errors]
        failures += [{"manual": name, "error": why} for name in written if (why := entries.shortfall(name))]
        for failure in failures:
            log.error("%s: %s", failure.get("manual") or failure["id"], failure["error"])

        def gold_rows() -> Iterator[dict[str, Any]]:
            kept = published_questions(output.folder, others and others & run.published.quotable_manuals)
            for name in sorted([*written, *kept]):
                yield from kept[name] if name in kept else map(gold_row, entries.items(name))

        also_keep = entries.journal_keys(list(source.snapshot.answering))
        with run.publishing(
            rows, entries.fingerprint, settings_choose_rows=True, also_keep=also_keep
        ) as drafts:
            write_questions(drafts, gold_rows(), run.journal)
            counts = Counter(
                (i.manual, i.entry["round_trip"]) for name in written for i in entries.items(name)
            )
            rules = Counter(item.entry["rule"] for item in entries.published(written))
            computed = sum(key in run.computed for key in keys.values())
            assert drafts.decisions is not None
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
                "changes": len(drafts.changes),
                "review": drafts.decisions.counts(),
                "usage": calls.usage,
                "settings": asdict(settings)
                | {"glossary": len(concepts), "per_manual": per_manual}
                | asdict(executor.requested),
                "fingerprint": entries.fingerprint,
            }
            write_json(drafts.folder / SUMMARY_FILE, summary)
    return summary


def _row(item: Item, entries: FaqEntries) -> Row:
    extra = {"kind": item.entry["kind"], "rule": item.entry["rule"]}
    return Row(
        Question(item.id, item.entry["question"], item.manual, extra),
        entries.answer_key(item),
        scope=(item.manual,),
    )
