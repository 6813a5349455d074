"""`manualqa search`: ranked pages or regions for a file of questions, with no text and no crops."""

from collections.abc import Sequence
from typing import Annotated

from manualqa.questions.loading import load_questions
from manualqa.results.formats import SEARCH_RESULTS, SUMMARY_FILE
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.runs.arguments import OutFolder, Questions, StoreFolder
from manualqa.runs.incremental import incremental_run
from manualqa.runs.model_choice import OpenSnapshot, SnapshotChoice
from manualqa.runs.publication import PublishOptions
from manualqa.runs.question_batch import QuestionBatch
from manualqa.schemas.options import Option, Without, command
from manualqa.schemas.questions import Columns, Question
from manualqa.schemas.summaries import BatchSummary
from manualqa.workers.answering import SearchQuestions
from manualqa.workers.engine.executor import Compute, Executor
from manualqa.workers.engine.tasks import result_of


@command
def search(
    questions: Questions,
    store: StoreFolder,
    out: OutFolder,
    *,
    regions: Annotated[bool, Option("Rank regions too.")] = False,
    choice: SnapshotChoice,
    columns: Columns,
    publish: Annotated[PublishOptions, Without({"baseline", "reviews"})],
    compute: Annotated[Compute, Without({"reader_gpus", "writer_gpus"})],
) -> BatchSummary:
    """Write the five best pages for every row of `questions` into `out`, and with `regions` the ten best."""
    output = Output(out, "search", SEARCH_RESULTS.files)
    rows = load_questions(questions, columns)
    publish.check_row_count(len(rows), output)
    with Executor.open(compute) as executor:
        return write_results(executor, choice.open(store), rows, output, publish, regions)


def write_results(
    executor: Executor,
    source: OpenSnapshot,
    questions: Sequence[Question],
    output: Output,
    publish: PublishOptions,
    regions: bool,
) -> BatchSummary:
    with incremental_run(executor, source, output, SEARCH_RESULTS, publish) as run:
        batch = QuestionBatch(run, questions, {"regions": regions})
        batch.compute(
            lambda asked: result_of(SearchQuestions(run.start_workers(), output.url, asked, regions))
        )
        with run.publishing(batch.rows, batch.fingerprint, also_keep=batch.route_keys) as drafts:
            summary = batch.summary(drafts.rows)
            write_json(drafts.folder / SUMMARY_FILE, summary)
    return summary
