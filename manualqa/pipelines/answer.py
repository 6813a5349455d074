"""`manualqa answer`: answer a file of questions from a store."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, Unpack

from manualqa.answering.version import ANSWER_VERSION
from manualqa.infra.folder import Location
from manualqa.pipelines.answer_files import ANSWER_FILES, AnswerFiles, check_baseline
from manualqa.pipelines.batch import Batch
from manualqa.pipelines.model_choice import answer_settings, open_snapshot
from manualqa.pipelines.question_file import load_questions
from manualqa.pipelines.summary import summarise
from manualqa.results.journal import Journal, scratch_database
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.retrieval.query import Request
from manualqa.schemas.questions import Columns, Question
from manualqa.schemas.settings import AnswerSettings, Compute
from manualqa.schemas.snapshots import Snapshot
from manualqa.schemas.summaries import AnswerSummary
from manualqa.store.store import Store
from manualqa.workers.engine.calls import Call, Job, Worker
from manualqa.workers.engine.cluster import Cluster
from manualqa.workers.messages import Journaled


def answer(
    questions: Location,
    store: Location,
    out: Location,
    *,
    model: Location | None = None,
    snapshot: int | None = None,
    min_confidence: float | None = None,
    writer: str | None = None,
    writer_gpus: int = 1,
    beams: int = 1,
    question_column: str = "question",
    id_column: str = "id",
    manual_column: str = "manual",
    keep_columns: Sequence[str] = (),
    baseline: Location | None = None,
    allow_removal: bool = False,
    **compute: Unpack[Compute],
) -> AnswerSummary:
    """Write one record for every row of `questions` into `out`, computing only what has changed."""
    settings = answer_settings(min_confidence, writer, beams)
    output = Output(out, "answer", ANSWER_FILES)
    columns = Columns(question_column, id_column, manual_column, tuple(keep_columns))
    rows = load_questions(questions, columns, output, allow_removal)
    check_baseline(baseline)
    with Cluster(writer=settings.writer, writer_gpus=writer_gpus, **compute) as cluster:
        return write_answers(
            cluster, *open_snapshot(store, snapshot, model), rows, output, settings, baseline
        )


def write_answers(
    cluster: Cluster,
    store: Store,
    snapshot: Snapshot,
    questions: Sequence[Question],
    out: Output,
    settings: AnswerSettings,
    baseline: Location | None = None,
    given_pages: Mapping[str, tuple[int, ...]] | None = None,
    finish: Callable[[AnswerSummary], Mapping[str, Any]] = dict,
) -> AnswerSummary:
    """`finish` makes the content of `run.json` from the summary."""
    started = time.monotonic()
    settings = replace(settings, min_confidence=settings.threshold(snapshot.model))
    options = asdict(settings) | asdict(cluster.requested)
    batch = Batch(store, snapshot, questions, options | {"answer": ANSWER_VERSION}, given_pages)
    illustrator = Worker("illustrator", "Illustrator", (store.url, snapshot.number, out.url))

    def job(answerer: Worker, requests: dict[str, Request]) -> Job[Journaled]:
        [findings] = yield [
            Call(answerer, "answer", (requests, settings, cluster.remote_writer()), keep_remote=True)
        ]
        [journaled] = yield [Call(illustrator, "draw", (findings,))]
        return Journaled(*journaled)

    with out.writing(), scratch_database() as database:
        files = AnswerFiles(out, snapshot, Journal(out.folder, database), database, baseline)
        batch.compute(cluster, out, files.journal, files.intact_keys(), job)
        computed, reused, failures = batch.counts()
        with out.publishing() as drafts:
            statuses, changes = files.draft(drafts, batch.rows)
            summary: AnswerSummary = {
                **summarise(snapshot.number, snapshot.model.name, batch.runtime, failures, cluster, started),
                "questions": len(questions),
                "computed": computed,
                "reused": reused,
                "answered": statuses["answered"],
                "no_answer": statuses["no_answer"],
                "error": statuses["error"],
                "changes": changes,
                "settings": options,
            }
            write_json(drafts / "run.json", finish(summary))
        files.drop_outdated(batch.finished_keys())
    return summary
