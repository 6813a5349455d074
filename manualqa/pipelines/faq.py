"""`manualqa faq`: write questions and answers from the manuals in a store."""

import csv
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Unpack

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.infra.storage import read_file
from manualqa.models.llm.files import pin_writer
from manualqa.pipelines.answer_files import ANSWER_FILES, AnswerFiles, check_baseline
from manualqa.pipelines.batch import Row
from manualqa.pipelines.faq_book import Book
from manualqa.pipelines.model_choice import open_snapshot
from manualqa.pipelines.question_file import FAQ_QUESTIONS
from manualqa.pipelines.summary import summarise
from manualqa.question_writing.context import read_glossary
from manualqa.question_writing.english.parser import require_model
from manualqa.question_writing.exports import SPREADSHEET_COLUMNS, gold_row, spreadsheet_row
from manualqa.results.journal import Journal, scratch_database
from manualqa.results.output import Output, open_text
from manualqa.results.records import json_line, write_json
from manualqa.retrieval.routing.scope import Scopes
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.faq import FaqSettings, FaqSummary
from manualqa.schemas.questions import Question
from manualqa.schemas.settings import Compute
from manualqa.schemas.summaries import Failure
from manualqa.workers.engine.cluster import Cluster

FAQ_FILES = FAQ_QUESTIONS, "faq.csv", *ANSWER_FILES
MAX_GLOSSARY_BYTES = 1_000_000


def faq(
    store: Location,
    out: Location,
    *,
    manual: str = "",
    per_manual: int | None = None,
    glossary: Location | None = None,
    without: Sequence[str] = (),
    writer: str | None = None,
    writer_gpus: int = 1,
    model: Location | None = None,
    snapshot: int | None = None,
    baseline: Location | None = None,
    **compute: Unpack[Compute],
) -> FaqSummary:
    """Write a FAQ for each manual into `out`, computing only the manuals that have changed."""
    started = time.monotonic()
    if per_manual is not None and per_manual < 1:
        raise ManualQAError("--per-manual must be at least 1")
    require_model()
    settings = _settings(without, glossary, writer)
    output = Output(out, "faq", FAQ_FILES)
    check_baseline(baseline)
    opened, pinned = open_snapshot(store, snapshot, model)
    manuals = Scopes(pinned).resolve(manual) or sorted(pinned.segments)

    with (
        Cluster(writer=settings.writer, writer_gpus=writer_gpus, **compute) as cluster,
        output.writing(),
        scratch_database() as asked,
        scratch_database() as answered,
    ):
        book = Book(opened, pinned, manuals, settings, per_manual, cluster, output, asked)
        files = AnswerFiles(output, pinned, Journal(output.folder, answered), answered, baseline)
        book.compute(files.journal, files.intact_keys())
        failures: list[Failure] = [{"manual": name, "error": error} for name, error in book.errors.items()]
        for failure in failures:
            log.error("%s: %s", failure["manual"], failure["error"])

        with output.publishing() as drafts:
            _, changes = files.draft(drafts, lambda: _published(book))
            _write_questions(drafts, book, files.journal)
            counts = Counter(
                (i.manual, i.entry["rule"], i.entry["round_trip"], i.published) for i in book.items()
            )
            rules = Counter(rule for _, rule, _, published in counts.elements() if published)
            summary: FaqSummary = {
                **summarise(pinned.number, pinned.model.name, book.runtime, failures, cluster, started),
                "manuals": len(manuals),
                "pages": sum(pinned.segments[name].pages for name in manuals),
                "computed": len(book.computed - book.errors.keys()),
                "reused": len(set(book.manuals) - book.computed),
                "questions": counts.total(),
                "published": rules.total(),
                "failed_round_trip": sum(passed is False for _, _, passed, _ in counts.elements()),
                "rules": dict(rules.most_common()),
                "without_questions": sorted(set(book.manuals) - {name for name, *_ in counts}),
                "changes": changes,
                "settings": asdict(settings)
                | {"glossary": len(settings.glossary), "per_manual": per_manual}
                | asdict(cluster.requested),
            }
            write_json(drafts / "run.json", summary)
        files.drop_outdated({row.key for row in _published(book)})
        book.drop_outdated()
    return summary


def _settings(without: Sequence[str], glossary: Location | None, writer: str | None) -> FaqSettings:
    stages = {without} if isinstance(without, str) else set(without)
    concepts = read_glossary(str(glossary), read_file(glossary, MAX_GLOSSARY_BYTES)) if glossary else ()
    return FaqSettings(tuple(sorted(stages)), concepts, pin_writer(writer) if writer else None)


def _published(book: Book) -> Iterator[Row]:
    for item in book.items():
        if item.published:
            extra = {"kind": item.entry["kind"], "rule": item.entry["rule"]}
            yield Row(
                Question(item.id, item.entry["question"], item.manual, extra), book.answer_key(item), None
            )


def _write_questions(drafts: Path, book: Book, answers: Journal) -> None:
    # Without the byte order mark, Excel reads the CSV in a legacy encoding.
    with (
        open_text(drafts / FAQ_QUESTIONS) as gold,
        (drafts / "faq.csv").open("w", encoding="utf-8-sig", newline="") as spreadsheet,
    ):
        # Quoted throughout, so that no cell is split where the separator is a semicolon.
        table = csv.writer(spreadsheet, quoting=csv.QUOTE_ALL)
        table.writerow(SPREADSHEET_COLUMNS)
        for item in book.items():
            gold.write(json_line(gold_row(item)))
            if item.published:
                images = [region["image"] for region in answers[book.answer_key(item)]["regions"]]
                table.writerow(spreadsheet_row(item, images))
