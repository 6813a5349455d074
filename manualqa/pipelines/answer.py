"""`manualqa answer`: answer a file of questions from a store."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from manualqa.answering.settings import AnswerSettings
from manualqa.decisions.topics import TOPICS_FILE
from manualqa.questions.loading import load_questions
from manualqa.results.formats import ANSWERS, SUMMARY_FILE
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.results.review_notes import NOTES_FILE
from manualqa.retrieval.query import Request
from manualqa.runs.arguments import DryRun, OutFolder, Questions, StoreFolder
from manualqa.runs.estimate import plan_answers
from manualqa.runs.incremental import incremental_run
from manualqa.runs.model_calls import model_calls
from manualqa.runs.model_choice import OpenSnapshot, SnapshotChoice
from manualqa.runs.publication import PublishOptions
from manualqa.runs.question_batch import QuestionBatch, retrieval_key
from manualqa.schemas.options import command
from manualqa.schemas.questions import Columns, Question
from manualqa.schemas.summaries import AnswerPlan, AnswerSummary
from manualqa.workers.answering import AnswerQuestions, DrawFindings, Findings, Journaled, RetrieveQuestions
from manualqa.workers.engine.executor import Compute, Executor
from manualqa.workers.engine.tasks import AtHand, Job, Remote, gather_remote, result_of

# A batch waits for its slowest reply, so it must be much larger than the number of requests at once.
QUESTIONS_PER_REQUEST_SLOT = 32

ANSWER_FILES = TOPICS_FILE, NOTES_FILE, *ANSWERS.files


@command
def answer(
    questions: Questions,
    store: StoreFolder,
    out: OutFolder,
    *,
    dry_run: DryRun = False,
    choice: SnapshotChoice,
    settings: AnswerSettings,
    columns: Columns,
    publish: PublishOptions,
    compute: Compute,
) -> AnswerSummary | AnswerPlan:
    """Write one record for every row of `questions` into `out`, computing only what has changed."""
    settings = settings.pinned()
    output = Output(out, "answer", ANSWER_FILES)
    rows = load_questions(questions, columns)
    publish.check_row_count(len(rows), output)
    if dry_run:
        return plan_answers(choice.open(store), rows, output, settings, compute)
    with (
        Executor.open(compute, settings.models.local) as executor,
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
    with (
        incremental_run(executor, source, output, ANSWERS, publish) as run,
        model_calls(settings.models, executor, run.journal) as calls,
    ):
        batch = QuestionBatch(run, questions, settings.to_json(source.model), given_pages)

        def find(requests: dict[str, Request]) -> Job[Remote[Findings]]:
            profile, retrieved = run.start_workers(settings.beams), batch.retrieved_earlier(requests)
            if not calls.roles:
                [remote] = yield from gather_remote([AnswerQuestions(profile, settings, requests, retrieved)])
                return remote
            retrieved = yield from result_of(RetrieveQuestions(profile, requests, retrieved))
            owners = list(map(retrieval_key, requests))
            task = partial(AnswerQuestions, profile, settings, requests, retrieved)
            found = yield from calls.complete(task, owners.__getitem__)
            found = found.renamed(lambda key: batch.journal_key(key, calls.errors.get(retrieval_key(key))))
            return AtHand(found)

        def job(requests: dict[str, Request]) -> Job[Journaled]:
            findings = yield from find(requests)
            return (yield from result_of(DrawFindings(run.snapshot_address, output.url, findings)))

        batch.compute(job, QUESTIONS_PER_REQUEST_SLOT * settings.models.concurrency if calls.roles else 0)
        replies = calls.journal_keys({retrieval_key(row.key) for row in batch.rows})
        with run.publishing(batch.rows, batch.fingerprint, also_keep=[*batch.route_keys, *replies]) as drafts:
            summary: AnswerSummary = {
                **batch.summary(drafts.rows),
                "answered": drafts.statuses["answered"],
                "no_answer": drafts.statuses["no_answer"],
                "changes": len(drafts.changes),
                "review": drafts.decisions.counts() if drafts.decisions else None,
                "usage": calls.usage,
            }
            yield summary, drafts.folder
            write_json(drafts.folder / SUMMARY_FILE, summary)
