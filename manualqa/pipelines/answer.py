"""`manualqa answer`: answer a file of questions from a store."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from manualqa.answering.settings import AnswerSettings
from manualqa.decisions.topics import TOPICS_FILE
from manualqa.questions.loading import load_questions
from manualqa.results.formats import ANSWERS, SUMMARY_FILE
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.results.review_notes import NOTES_FILE
from manualqa.retrieval.query import Request
from manualqa.runs.arguments import OutFolder, Questions, StoreFolder
from manualqa.runs.incremental import incremental_run
from manualqa.runs.model_choice import OpenSnapshot, SnapshotChoice
from manualqa.runs.publication import PublishOptions
from manualqa.runs.question_batch import QuestionBatch
from manualqa.schemas.options import command
from manualqa.schemas.questions import Columns, Question
from manualqa.schemas.summaries import AnswerSummary
from manualqa.workers.answering import AnswerQuestions, DrawFindings, Journaled
from manualqa.workers.engine.executor import Compute, Executor
from manualqa.workers.engine.tasks import Job, gather_remote, result_of

ANSWER_FILES = TOPICS_FILE, NOTES_FILE, *ANSWERS.files


@command
def answer(
    questions: Questions,
    store: StoreFolder,
    out: OutFolder,
    choice: SnapshotChoice,
    settings: AnswerSettings,
    columns: Columns,
    publish: PublishOptions,
    compute: Compute,
) -> AnswerSummary:
    """Write one record for every row of `questions` into `out`, computing only what has changed."""
    settings = settings.with_pinned_writer()
    output = Output(out, "answer", ANSWER_FILES)
    rows = load_questions(questions, columns)
    publish.check_row_count(len(rows), output)
    with (
        Executor.open(compute, settings.writer) as executor,
        answering(executor, choice.open(store), rows, output, settings, publish) as (summary, _),
    ):
        return summary


@contextmanager
def answering(
    executor: Executor,
    source: OpenSnapshot,
    questions: Sequence[Question],
    output: Output,
    settings: AnswerSettings,
    publish: PublishOptions,
    given_pages: Mapping[str, tuple[int, ...]] | None = None,
) -> Iterator[tuple[AnswerSummary, Path]]:
    """Gives the summary and the folder of drafts. The caller may add to both; leaving publishes them."""
    settings = replace(settings, min_confidence=settings.threshold(source.model))
    with incremental_run(executor, source, output, ANSWERS, publish) as run:
        batch = QuestionBatch(run, questions, asdict(settings), given_pages)

        def job(requests: dict[str, Request]) -> Job[Journaled]:
            profile, retrieved = run.start_workers(settings.beams), batch.retrieved_earlier(requests)
            task = AnswerQuestions(profile, settings, requests, retrieved, executor.remote_writer())
            [findings] = yield from gather_remote([task])
            return (yield from result_of(DrawFindings(run.snapshot_address, output.url, findings)))

        batch.compute(job)
        with run.publishing(batch.rows, batch.fingerprint, also_keep=batch.route_keys) as drafts:
            summary: AnswerSummary = {
                **batch.summary(drafts.rows),
                "answered": drafts.statuses["answered"],
                "no_answer": drafts.statuses["no_answer"],
                "changes": len(drafts.changes),
                "review": drafts.decisions.counts() if drafts.decisions else None,
            }
            yield summary, drafts.folder
            write_json(drafts.folder / SUMMARY_FILE, summary)
