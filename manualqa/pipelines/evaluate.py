"""`manualqa evaluate`: the papers' metrics for a gold file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from manualqa.answering.settings import AnswerSettings
from manualqa.evaluation.markdown import as_markdown
from manualqa.evaluation.names import check_floors, parse_floors, shortfalls
from manualqa.evaluation.pairing import checked_gold
from manualqa.evaluation.scoring import score
from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.infra.storage import open_folder, open_parent
from manualqa.pipelines.answer import answering
from manualqa.pipelines.search import write_results
from manualqa.results.formats import ANSWERS, SEARCH_RESULTS
from manualqa.results.guard import LossGuard
from manualqa.results.output import Output
from manualqa.results.records import read_answers, records_in, write_json
from manualqa.runs.arguments import OutFolder, StoreFolder
from manualqa.runs.model_choice import OpenSnapshot, SnapshotChoice
from manualqa.runs.publication import PublishOptions
from manualqa.schemas.evaluation import Evaluation
from manualqa.schemas.options import Option, Without, command
from manualqa.schemas.questions import Columns, Gold
from manualqa.schemas.summaries import EvaluationSummary, Failure
from manualqa.sources.gold import load_gold
from manualqa.workers.engine.executor import Compute, Executor

METRICS_FILES = "metrics.md", "metrics.json"


@command
def evaluate(
    gold: Annotated[
        Location, Option("A question file with answer, pages and regions columns.", is_argument=True)
    ],
    store: StoreFolder,
    out: OutFolder,
    *,
    answers: Annotated[Location | None, Option("Score this file, and run no model.", "FILE")] = None,
    by: Annotated[tuple[str, ...], Option("Break down by these gold columns.", "A,B")] = (),
    fail_under: Annotated[
        Mapping[str, float] | None,
        Option("Exit with 1 if a metric is below this.", "METRIC=VALUE", parse=parse_floors),
    ] = None,
    choice: SnapshotChoice,
    settings: AnswerSettings,
    columns: Annotated[Columns, Without({"keep_columns"})],
    publish: Annotated[PublishOptions, Without({"reviews"})],
    compute: Compute,
) -> EvaluationSummary:
    """Answer the gold questions and score them, or score the given `answers` file without running a model."""
    check_floors(fail_under or {})
    source = choice.open(store)
    page_counts = {name: segment.pages for name, segment in source.snapshot.segments.items()}
    rows = checked_gold(load_gold(gold, columns), page_counts, by)
    baseline = (
        list(records_in(open_folder(publish.baseline), ANSWERS.records_file)) if publish.baseline else None
    )

    def write_metrics(drafts: Path, **runs: Any) -> Evaluation:
        result = score(rows, **runs, page_counts=page_counts, baseline=baseline, by=by)
        (drafts / "metrics.md").write_text(as_markdown(result), encoding="utf-8")
        write_json(drafts / "metrics.json", result)
        return result

    failures: list[Failure] = []
    if answers is None:
        output = Output(out, "evaluate", (*METRICS_FILES, *ANSWERS.files))
        publish.check_row_count(len(rows), output)
        settings, questions = settings.pinned(), [row.question for row in rows]
        with (
            Executor.open(compute, settings.models.local) as executor,
            answering(executor, source, questions, output, settings, publish) as (summary, drafts),
        ):
            cascade = list(read_answers(drafts / ANSWERS.records_file, "the new answers"))
            further = _further_runs(executor, source, rows, output, settings)
            result, failures = write_metrics(drafts, answers=cascade, **further), summary["failures"]
    else:
        output = Output(out, "evaluate", METRICS_FILES)
        given = list(records_in(*open_parent(answers)))
        with output.writing(), output.publishing() as drafts:
            result = write_metrics(drafts, answers=given)
    missed = shortfalls(result, fail_under or {})
    for shortfall in missed:
        log.error("%s", shortfall)
    return {**result, "failures": failures, "shortfalls": missed}


def _further_runs(
    executor: Executor, source: OpenSnapshot, gold: Sequence[Gold], parent: Output, settings: AnswerSettings
) -> dict[str, Any]:
    """The separate setting, in which the right pages are given, and ranked regions. Each has a folder."""
    runs: dict[str, Any] = {}
    # They follow the gold file, which the main run's guard has accepted.
    unguarded = PublishOptions(guard=LossGuard(allow_removal=True))
    if located := [row for row in gold if row.pages]:
        output = Output(f"{parent.url}/separate", "answer", ANSWERS.files, ends_command=False)
        questions = [replace(row.question, manual=row.manual) for row in located]
        pages = {row.question.id: row.pages for row in located}
        always = replace(settings, min_confidence=0)
        with answering(executor, source, questions, output, always, unguarded, pages) as (_, drafts):
            runs["separate"] = list(read_answers(drafts / ANSWERS.records_file, "the new answers"))
    if boxed := [row.question for row in gold if row.regions]:
        output = Output(f"{parent.url}/regions", "search", SEARCH_RESULTS.files, ends_command=False)
        write_results(executor, source, boxed, output, unguarded, regions=True)
        lines = output.folder.read(SEARCH_RESULTS.records_file).splitlines()
        runs["ranked_regions"] = [json.loads(line) for line in lines]
    return runs
