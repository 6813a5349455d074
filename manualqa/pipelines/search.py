"""`manualqa search`: ranked pages or regions for a file of questions, with no text and no crops."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Unpack

from manualqa.answering.version import ANSWER_VERSION
from manualqa.infra.folder import Location
from manualqa.pipelines.batch import Batch
from manualqa.pipelines.model_choice import open_snapshot
from manualqa.pipelines.question_file import load_questions
from manualqa.pipelines.summary import summarise
from manualqa.results.journal import Journal, scratch_database
from manualqa.results.output import Output
from manualqa.results.records import write_json, write_records
from manualqa.retrieval.query import Request
from manualqa.schemas import tables
from manualqa.schemas.answers import SearchResult
from manualqa.schemas.questions import Columns, Question
from manualqa.schemas.settings import Compute
from manualqa.schemas.snapshots import Snapshot
from manualqa.schemas.summaries import BatchSummary
from manualqa.store.store import Store
from manualqa.workers.engine.calls import Call, Job, Worker
from manualqa.workers.engine.cluster import Cluster
from manualqa.workers.messages import Journaled

SEARCH_FILES = "results.parquet", "results.jsonl", "run.json"


def search(
    questions: Location,
    store: Location,
    out: Location,
    *,
    regions: bool = False,
    model: Location | None = None,
    snapshot: int | None = None,
    question_column: str = "question",
    id_column: str = "id",
    manual_column: str = "manual",
    keep_columns: Sequence[str] = (),
    allow_removal: bool = False,
    **compute: Unpack[Compute],
) -> BatchSummary:
    """Write the five best pages for every row of `questions` into `out`, and with `regions` the ten best."""
    output = Output(out, "search", SEARCH_FILES)
    columns = Columns(question_column, id_column, manual_column, tuple(keep_columns))
    rows = load_questions(questions, columns, output, allow_removal)
    with Cluster(**compute) as cluster:
        return write_results(cluster, *open_snapshot(store, snapshot, model), rows, output, regions)


def write_results(
    cluster: Cluster,
    store: Store,
    snapshot: Snapshot,
    questions: Sequence[Question],
    out: Output,
    regions: bool,
) -> BatchSummary:
    started = time.monotonic()
    options = {"regions": regions} | asdict(cluster.requested)
    batch = Batch(store, snapshot, questions, options | {"search": ANSWER_VERSION})

    def job(answerer: Worker, requests: dict[str, Request]) -> Job[Journaled]:
        [journaled] = yield [Call(answerer, "search", (requests, regions, out.url))]
        return Journaled(*journaled)

    with out.writing(), scratch_database() as database:
        journal = Journal(out.folder, database)
        batch.compute(cluster, out, journal, journal.keys(), job)
        computed, reused, failures = batch.counts()
        with out.publishing() as drafts:
            write_records(drafts / "results", _results(batch, journal), tables.SEARCH_RESULTS)
            summary: BatchSummary = {
                **summarise(snapshot.number, snapshot.model.name, batch.runtime, failures, cluster, started),
                "questions": len(questions),
                "computed": computed,
                "reused": reused,
                "error": len(failures),
                "settings": options,
            }
            write_json(drafts / "run.json", summary)
        journal.keep_only(batch.finished_keys())
    return summary


def _results(batch: Batch, journal: Journal) -> Iterator[SearchResult]:
    for question, key, error in batch.rows():
        found = {"pages": [], "regions": []} if error else journal[key]
        yield {
            "id": question.id,
            "question": question.text,
            "pages": found["pages"],
            "regions": found["regions"],
            "error": error,
            "extra": question.extra,
        }
