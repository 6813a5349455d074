"""`manualqa index`: bring a store up to date with a folder of manuals."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.pipelines.index_plan import IndexPlan
from manualqa.pipelines.manual_reading import ManualReading
from manualqa.pipelines.model_choice import adopt_weights, model_for_indexing, warn_if_untrained
from manualqa.pipelines.recipes import recipe_of
from manualqa.pipelines.summary import summarise
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.settings import Compute
from manualqa.schemas.snapshots import Manual, Segment
from manualqa.schemas.summaries import Failure, IndexSummary
from manualqa.sources.listing import list_manuals
from manualqa.store.segments import broken_files, files_of
from manualqa.store.store import Store
from manualqa.workers.engine.cluster import Cluster


def index(
    manuals: Location,
    store: Location,
    *,
    model: Location | None = None,
    exclude: Sequence[str] = (),
    allow_removal: bool = False,
    dry_run: bool = False,
    page_seconds: float = MAX_PAGE_SECONDS,
    repair: bool = False,
    **compute: Unpack[Compute],
) -> IndexSummary:
    """Build a store from the PDFs in `manuals`, or bring it up to date. Bad files are named in `failures`."""
    with Cluster(**compute) as cluster:
        return update_store(
            cluster, manuals, store, model, exclude, allow_removal, dry_run, page_seconds, repair
        )


def update_store(
    cluster: Cluster,
    manuals: Location,
    location: Location,
    model_name: Location | None,
    exclude: Sequence[str],
    allow_removal: bool,
    dry_run: bool,
    page_seconds: float,
    repair: bool = False,
) -> IndexSummary:
    started = time.monotonic()
    store = Store(location)
    base = store.latest() if store.exists() else None
    model = model_for_indexing(model_name, base)
    warn_if_untrained(model)
    plan = IndexPlan(list_manuals(manuals, exclude), base, recipe_of(model), allow_removal)
    plan.check_listing()
    if base and model == base.model and not repair:
        model = base.model
    elif not dry_run:
        model = adopt_weights(store, model, verify=repair)
    if repair:
        plan = replace(plan, broken=_drop_broken(store, plan, dry_run))

    reading = ManualReading(cluster, store, model, plan, page_seconds)
    now = plan.kept if dry_run else plan.kept | reading.read()
    failures = _failures(now, plan)
    segments = {name: manual.segment for name, manual in now.items() if manual.segment}
    if now and not segments and not dry_run:
        raise ManualQAError("no manual could be read, so nothing was changed")
    snapshot = base
    if not dry_run and (base is None or (now, model) != (base.manuals, base.model)):
        _check_still_there(store, [segments[name] for name in plan.unread if name in segments], plan)
        snapshot = store.commit(base, model, plan.recipe, now)

    earlier = plan.earlier
    touched = plan.unread if dry_run else [n for n in plan.unread if n in segments and not now[n].error]
    return {
        **summarise(
            snapshot.number if snapshot else 0, model.name, reading.runtime, failures, cluster, started
        ),
        "manuals": len(segments),
        "pages": sum(segment.pages for segment in segments.values()),
        "tokens": sum(segment.tokens for segment in segments.values()),
        "embedding_bytes": sum(segment.embedding_bytes for segment in segments.values()),
        "pages_encoded": reading.pages_encoded,
        "added": [name for name in touched if name not in earlier],
        "changed": [name for name in touched if name in earlier and segments.get(name) != earlier[name]],
        "removed": plan.gone,
        "failed": [failure["manual"] for failure in failures],
        "stale": [name for name in segments if now[name].error],
        "skipped": plan.source.skipped,
        "empty_pages": {
            name: segment.empty_pages for name, segment in segments.items() if segment.empty_pages
        },
    }


def _drop_broken(store: Store, plan: IndexPlan, dry_run: bool) -> frozenset[Segment]:
    """A damaged file has to go, or it would pass for finished work."""
    broken = set()
    for segment in set(plan.earlier.values()):
        for name in broken_files(store, segment):
            log.warning("%s is missing or damaged", name)
            broken.add(segment)
            if not dry_run:
                store.folder.delete(name)
    return frozenset(broken)


def _check_still_there(store: Store, segments: list[Segment], plan: IndexPlan) -> None:
    if new := set(segments).difference(plan.earlier.values()):
        present = {file.name for file in store.folder.walk()}
        if not all(present.issuperset(files_of(segment)) for segment in new):
            raise ManualQAError(
                f"files of this run vanished from {store.url}, so it committed nothing; run it again, "
                "and give `manualqa gc` a grace period longer than a run"
            )


def _failures(manuals: dict[str, Manual], plan: IndexPlan) -> list[Failure]:
    errors = {name: manual.error for name, manual in manuals.items() if manual.error} | plan.source.misnamed
    for name, error in sorted(errors.items()):
        kept = "; its last good version stays in use" if name in manuals and manuals[name].segment else ""
        log.error("%s: %s%s", name, error, kept)
    return [{"manual": name, "error": error} for name, error in sorted(errors.items())]
