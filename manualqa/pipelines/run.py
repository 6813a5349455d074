"""`manualqa run`: index, then answer, on the same actors."""

from dataclasses import replace
from typing import Annotated, cast

from manualqa.answering.settings import AnswerSettings
from manualqa.infra.folder import Location
from manualqa.pipelines.answer import ANSWER_FILES, answering
from manualqa.pipelines.index import update_store
from manualqa.pipelines.index.options import IndexOptions
from manualqa.questions.loading import load_questions
from manualqa.results.output import Output
from manualqa.runs.arguments import Manuals, OutFolder, Questions, RerankerName
from manualqa.runs.estimate import plan_answers
from manualqa.runs.model_choice import OpenSnapshot, SnapshotChoice, chosen_model
from manualqa.runs.publication import PublishOptions
from manualqa.schemas.options import Option, Without, command
from manualqa.schemas.questions import Columns
from manualqa.schemas.summaries import AnswerSummary, IndexSummary, RunPlan, RunSummary
from manualqa.workers.engine.executor import Compute, Executor


@command
def run(
    manuals: Manuals,
    questions: Questions,
    out: OutFolder,
    *,
    store: Annotated[Location | None, Option("The store; by default OUT.store.", "DIR")] = None,
    indexing: Annotated[IndexOptions, Without({"repair"})],
    reranker: RerankerName = None,
    settings: AnswerSettings,
    columns: Columns,
    publish: PublishOptions,
    compute: Compute,
) -> RunSummary | RunPlan:
    """Index `manuals` into `store`, by default `OUT.store`, and answer `questions` into `out`.

    A dry run checks the questions, and returns the plan for the manuals and the questions.
    """
    settings = settings.pinned()
    output = Output(out, "answer", ANSWER_FILES)
    rows = load_questions(questions, columns)
    publish.check_row_count(len(rows), output)
    store = output.beside("store", "give --store") if store is None else store
    if reranker:
        # A wrong name is refused before hours of indexing.
        chosen_model(indexing.model, None, indexing.encoder, reranker)
    with Executor.open(compute, settings.models.local) as executor:
        if indexing.dry_run:
            plan = update_store(executor, manuals, store, indexing)
            is_current = plan["manuals"] and not (plan["added"] or plan["changed"] or plan["removed"])
            current = _as_if_indexed(store, indexing, reranker) if is_current else None
            return {**plan, **plan_answers(current, rows, output, settings, compute)}
        with output.writing():
            executor.share(output.marker_url)
            indexed = update_store(executor, manuals, store, indexing)
            source = SnapshotChoice(snapshot=indexed["snapshot"], reranker=reranker).open(store)
            with answering(executor, source, rows, output, settings, publish) as (summary, _):
                summary.update(_merged(indexed, summary))
    return cast(RunSummary, summary)


def _as_if_indexed(store: Location, indexing: IndexOptions, reranker: str | None) -> OpenSnapshot:
    """Another model with the same encoder changes no manual, but it changes every answer."""
    source = SnapshotChoice().open(store)
    model = chosen_model(indexing.model, source.snapshot, indexing.encoder, reranker)
    return source if model == source.model else replace(source, model=model)


def _merged(indexed: IndexSummary, answered: AnswerSummary) -> RunSummary:
    total = round(indexed["seconds"]["total"] + answered["seconds"]["total"], 2)
    return {
        **indexed,
        **answered,
        "engine": answered["engine"] or indexed["engine"],
        "device": answered["device"] or indexed["device"],
        "precision": answered["precision"] or indexed["precision"],
        "failures": indexed["failures"] + answered["failures"],
        "seconds": indexed["seconds"] | answered["seconds"] | {"total": total},
    }
