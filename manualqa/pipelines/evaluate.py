"""`manualqa evaluate`: the papers' metrics for a gold file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from manualqa.evaluation.markdown import as_markdown
from manualqa.evaluation.names import check_floors, shortfalls
from manualqa.evaluation.pairing import checked_gold
from manualqa.evaluation.scoring import score
from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.infra.storage import open_folder, open_parent
from manualqa.pipelines.answer import write_answers
from manualqa.pipelines.answer_files import ANSWER_FILES, answers_in, check_baseline
from manualqa.pipelines.model_choice import answer_settings, open_snapshot
from manualqa.pipelines.question_file import load_gold, refuse_shrinking
from manualqa.pipelines.search import SEARCH_FILES, write_results
from manualqa.results.output import Output
from manualqa.results.records import write_json
from manualqa.schemas.questions import Columns, Gold
from manualqa.schemas.settings import AnswerSettings, Compute
from manualqa.schemas.snapshots import Snapshot
from manualqa.schemas.summaries import EvaluationSummary, Failure
from manualqa.store.store import Store
from manualqa.workers.engine.cluster import Cluster


def evaluate(
    gold: Location,
    store: Location,
    out: Location,
    *,
    answers: Location | None = None,
    baseline: Location | None = None,
    by: Sequence[str] = (),
    fail_under: Mapping[str, float] | None = None,
    model: Location | None = None,
    snapshot: int | None = None,
    min_confidence: float | None = None,
    writer: str | None = None,
    writer_gpus: int = 1,
    beams: int = 1,
    question_column: str = "question",
    id_column: str = "id",
    manual_column: str = "manual",
    allow_removal: bool = False,
    **compute: Unpack[Compute],
) -> EvaluationSummary:
    """Answer the gold questions and score them, or score the given `answers` file without running a model."""
    check_floors(fail_under or {})
    output = Output(out, "evaluate", ("metrics.md", "metrics.json"))
    opened, pinned = open_snapshot(store, snapshot, model)
    page_counts = {name: segment.pages for name, segment in pinned.segments.items()}
    columns = Columns(question_column, id_column, manual_column)
    rows = checked_gold(load_gold(gold, columns), page_counts, by)
    check_baseline(baseline)
    # Read now: it may be the folder that this run is about to replace.
    other = None if baseline is None else list(answers_in(open_folder(baseline), "answers.jsonl"))

    failures: list[Failure] = []
    if answers is None:
        settings = answer_settings(min_confidence, writer, beams)
        with Cluster(writer=settings.writer, writer_gpus=writer_gpus, **compute) as cluster:
            runs, failures = _run(
                cluster, opened, pinned, rows, output.url, settings, baseline, allow_removal
            )
    else:
        runs = {"answers": list(answers_in(*open_parent(answers)))}
    result = score(rows, **runs, page_counts=page_counts, baseline=other, by=by)

    output.claim()
    with output.publishing() as drafts:
        (drafts / "metrics.md").write_text(as_markdown(result), encoding="utf-8")
        write_json(drafts / "metrics.json", result)
    missed = shortfalls(result, fail_under or {})
    for shortfall in missed:
        log.error("%s", shortfall)
    return {**result, "failures": failures, "shortfalls": missed}


def _run(
    cluster: Cluster,
    store: Store,
    snapshot: Snapshot,
    gold: Sequence[Gold],
    out_url: str,
    settings: AnswerSettings,
    baseline: Location | None,
    allow_removal: bool,
) -> tuple[dict[str, Any], list[Failure]]:
    """The cascade setting, the separate setting, and ranked regions, each in a folder of its own."""
    cascade = Output(out_url, "answer", ANSWER_FILES)
    separate = Output(f"{out_url}/separate", "answer", ANSWER_FILES)
    ranked = Output(f"{out_url}/regions", "search", SEARCH_FILES)
    refuse_shrinking(len(gold), cascade, allow_removal)
    summary = write_answers(
        cluster, store, snapshot, [row.question for row in gold], cascade, settings, baseline
    )
    runs: dict[str, Any] = {"answers": list(answers_in(cascade.folder, "answers.jsonl"))}
    if located := [row for row in gold if row.pages]:
        questions = [replace(row.question, manual=row.manual) for row in located]
        pages = {row.question.id: row.pages for row in located}
        write_answers(
            cluster, store, snapshot, questions, separate, replace(settings, min_confidence=0), None, pages
        )
        runs["separate"] = list(answers_in(separate.folder, "answers.jsonl"))
    if boxed := [row.question for row in gold if row.regions]:
        write_results(cluster, store, snapshot, boxed, ranked, regions=True)
        runs["ranked_regions"] = [
            json.loads(line) for line in ranked.folder.read("results.jsonl").splitlines()
        ]
    return runs, summary["failures"]
