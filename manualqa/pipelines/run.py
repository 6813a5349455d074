"""`manualqa run`: index, then answer, on the same actors."""

from collections.abc import Sequence
from typing import Unpack

from manualqa.infra.folder import Location
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.pipelines.answer import write_answers
from manualqa.pipelines.answer_files import ANSWER_FILES, check_baseline
from manualqa.pipelines.index import update_store
from manualqa.pipelines.model_choice import answer_settings
from manualqa.pipelines.question_file import load_questions
from manualqa.results.output import Output
from manualqa.schemas.questions import Columns
from manualqa.schemas.settings import Compute
from manualqa.schemas.summaries import AnswerSummary, IndexSummary, RunSummary
from manualqa.store.store import Store
from manualqa.workers.engine.cluster import Cluster


def run(
    manuals: Location,
    questions: Location,
    out: Location,
    *,
    store: Location | None = None,
    model: Location | None = None,
    exclude: Sequence[str] = (),
    allow_removal: bool = False,
    dry_run: bool = False,
    page_seconds: float = MAX_PAGE_SECONDS,
    min_confidence: float | None = None,
    writer: str | None = None,
    writer_gpus: int = 1,
    beams: int = 1,
    question_column: str = "question",
    id_column: str = "id",
    manual_column: str = "manual",
    keep_columns: Sequence[str] = (),
    baseline: Location | None = None,
    **compute: Unpack[Compute],
) -> RunSummary | IndexSummary:
    """Index `manuals` into `store`, by default `OUT.store`, and answer `questions` into `out`.

    A dry run checks the questions, and returns the plan for the manuals.
    """
    settings = answer_settings(min_confidence, writer, beams)
    output = Output(out, "answer", ANSWER_FILES)
    columns = Columns(question_column, id_column, manual_column, tuple(keep_columns))
    rows = load_questions(questions, columns, output, allow_removal)
    check_baseline(baseline)
    target = Store(output.beside("store", "give --store") if store is None else store)
    with Cluster(writer=settings.writer, writer_gpus=writer_gpus, **compute) as cluster:
        if not dry_run:
            output.claim()
            cluster.share(output.marker_url)
        indexed = update_store(
            cluster, manuals, target.url, model, exclude, allow_removal, dry_run, page_seconds
        )
        if dry_run:
            return indexed
        snapshot = target.snapshot(indexed["snapshot"])
        answered = write_answers(
            cluster, target, snapshot, rows, output, settings, baseline, finish=lambda a: _merged(indexed, a)
        )
    return _merged(indexed, answered)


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
