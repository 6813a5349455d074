"""What each command returns, prints with `--json`, and writes to `run.json`."""

from typing import Any, NotRequired, TypedDict

from manualqa.schemas.evaluation import Evaluation


class Failure(TypedDict):
    # One of the two, for a manual or for a question.
    manual: NotRequired[str]
    id: NotRequired[str]
    error: str


class Usage(TypedDict):
    """Of one language model in one run. Tokens are as the model or its endpoint counted them."""

    # Those that were sent, and those whose reply the journal had.
    prompts: int
    reused: int
    input_tokens: int
    output_tokens: int


class Summary(TypedDict):
    snapshot: int
    model: str
    # Engine, device and precision; None when no model ran.
    engine: str | None
    device: str | None
    precision: str | None
    failures: list[Failure]
    # `total` is wall time; each stage is summed over workers.
    seconds: dict[str, float]


class ReviewCounts(TypedDict):
    unreviewed: int
    approved: int
    rejected: int
    outdated: int
    # Ids of approved entries that the run no longer has.
    missing: list[str]


class IndexSummary(Summary):
    manuals: int
    pages: int
    tokens: int
    embedding_bytes: int
    pages_encoded: int
    added: list[str]
    changed: list[str]
    removed: list[str]
    failed: list[str]
    # Those of `failed` whose last good version is still in use.
    stale: list[str]
    skipped: list[str]
    superseded: list[str]
    # Groups of manuals that look like revisions of one document, of which none supersedes the others.
    revisions: list[list[str]]
    # Manuals that the table of `--catalog` names, and the source lacks.
    only_in_catalog: list[str]
    empty_pages: dict[str, int]


class BatchSummary(Summary):
    questions: int
    computed: int
    reused: int
    error: int
    settings: dict[str, Any]
    # Of the model, the settings and the release.
    fingerprint: str


class AnswerSummary(BatchSummary):
    answered: int
    no_answer: int
    changes: int
    # None under `evaluate`, which applies no decisions.
    review: ReviewCounts | None
    # By role: "reader" and "writer".
    usage: dict[str, Usage]


class AnswerPlan(TypedDict):
    """What a dry run expects."""

    questions: int
    to_compute: int
    # Estimates for the reader's first prompts; None without a --reader.
    estimate: Usage | None


class RunPlan(IndexSummary, AnswerPlan):
    pass


class RunSummary(IndexSummary, AnswerSummary):
    pass


class EvaluationSummary(Evaluation):
    failures: list[Failure]
    # One sentence for each metric below its floor.
    shortfalls: list[str]


class NotReached(TypedDict):
    place: str
    reason: str


class CollectionSummary(TypedDict):
    deleted: list[str]
    deleted_bytes: int
    # Of a purge: decisions that lost the manual's text, and known folders that may still hold some.
    blanked_decisions: int
    not_reached: list[NotReached]


class SnapshotSizes(TypedDict):
    snapshot: int
    created: str
    model: str
    manuals: int
    pages: int
    embedding_bytes: int


class ManualSizes(TypedDict):
    manual: str
    pages: int
    empty_pages: int
    tokens: int
    embedding_bytes: int
    error: str | None


class CatalogLine(TypedDict):
    """A row of the table that `--catalog` takes. Several values are joined by "|"."""

    manual: str
    product: str
    sku: str
    aliases: str
    supersedes: str
    product_id: str
    # These two are read from the manual. `--catalog` ignores them.
    models: str
    language: str


class Inspection(TypedDict):
    snapshot: int
    store_bytes: int
    snapshots: list[SnapshotSizes]
    manuals: list[ManualSizes]
    catalog: list[CatalogLine]
