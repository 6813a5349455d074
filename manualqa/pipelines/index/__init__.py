"""`manualqa index`: bring a store up to date with a folder of manuals."""

import time
from dataclasses import replace
from typing import Annotated

from manualqa.catalog.revisions import successors, undeclared_revisions
from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.pipelines.index.commits import Commits
from manualqa.pipelines.index.manuals import ManualIndexer
from manualqa.pipelines.index.options import IndexOptions
from manualqa.pipelines.index.plan import IndexPlan
from manualqa.retrieval.recipe import encoders_of
from manualqa.runs.arguments import Manuals, StoreFolder
from manualqa.runs.model_choice import adopt_weights, chosen_model, warn_if_untrained
from manualqa.runs.summary import summarise
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Without, command
from manualqa.schemas.snapshots import Manual, Segment
from manualqa.schemas.summaries import Failure, IndexSummary
from manualqa.sources.catalog_table import load_catalog
from manualqa.sources.listing import list_manuals
from manualqa.store.segments import broken_files
from manualqa.store.store import Store
from manualqa.workers.engine.executor import Compute, Executor


@command
def index(
    manuals: Manuals,
    store: StoreFolder,
    options: IndexOptions,
    compute: Annotated[Compute, Without({"reader_gpus", "writer_gpus"})],
) -> IndexSummary:
    """Build a store from the PDFs in `manuals`, or bring it up to date. Bad files are named in `failures`."""
    with Executor.open(compute) as executor:
        return update_store(executor, manuals, store, options, ends_command=True)


def update_store(
    executor: Executor,
    manuals: Location,
    location: Location,
    options: IndexOptions,
    ends_command: bool = False,
) -> IndexSummary:
    started, dry_run, repair = time.monotonic(), options.dry_run, options.repair
    store = Store(location)
    mends_marker = repair and store.has_damaged_marker()
    base = store.latest() if mends_marker or store.exists() else None
    # Only now that a snapshot of this format has been read.
    if mends_marker and not dry_run:
        store.write_marker()
    model = chosen_model(options.model, base, options.encoder)
    warn_if_untrained(model)
    source = list_manuals(manuals, options.exclude).with_unreachable(base.manuals if base else ())
    plan = IndexPlan(source, base, encoders_of(model), options.guard)
    plan.check_listing()
    table = load_catalog(options.catalog, source.files) if options.catalog is not None else None
    if base and model == base.model and not repair:
        model = base.model
    elif not dry_run:
        model = adopt_weights(store, model, verify=repair)
    commits = Commits(executor, store, model, plan, table.rows if table else None)
    if repair:
        plan = replace(plan, broken=_drop_broken(store, plan, dry_run))
        commits.drop_broken_shards(dry_run)

    indexer = ManualIndexer(executor, store, model, plan, options.page_seconds)
    *early_waves, last_wave = [[]] if dry_run else plan.waves
    now = dict(plan.kept)
    for wave in early_waves:
        now |= indexer.read(wave)
        if any(manual.segment for manual in now.values()):
            commits.commit(now, ends_command=False)
    now |= indexer.read(last_wave)
    failures = _failures(now, plan)
    segments = {name: manual.segment for name, manual in now.items() if manual.segment}
    if now and not segments and not dry_run:
        raise ManualQAError("no manual could be read, so nothing was changed")
    if dry_run:
        catalog = commits.catalog_of(now)
    else:
        lost = [now[name].error for name in plan.earlier if name in now and name not in segments]
        options.guard.check(len(lost), len(plan.earlier), "manuals", next(iter(lost), None))
        catalog = commits.commit(now, ends_command).catalog
    snapshot = commits.latest

    earlier = plan.earlier
    touched = plan.unread if dry_run else [n for n in plan.unread if n in segments and not now[n].error]
    return {
        **summarise(
            snapshot.number if snapshot else 0, model.name, indexer.runtime, failures, executor, started
        ),
        "manuals": len(segments),
        "pages": sum(segment.pages for segment in segments.values()),
        "tokens": sum(segment.tokens for segment in segments.values()),
        "embedding_bytes": sum(segment.embedding_bytes for segment in segments.values()),
        "pages_encoded": indexer.pages_encoded,
        "added": [name for name in touched if name not in earlier],
        "changed": [name for name in touched if name in earlier and segments.get(name) != earlier[name]],
        "removed": plan.gone,
        "failed": [failure["manual"] for failure in failures],
        "stale": [name for name in segments if now[name].error],
        "skipped": plan.source.skipped,
        "superseded": sorted(successors(catalog).keys() & now.keys()),
        "revisions": undeclared_revisions(now, catalog),
        "only_in_catalog": table.unmatched if table else [],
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


def _failures(manuals: dict[str, Manual], plan: IndexPlan) -> list[Failure]:
    errors = {name: manual.error for name, manual in manuals.items() if manual.error} | plan.source.misnamed
    for name, error in sorted(errors.items()):
        kept = "; its last good version stays in use" if name in manuals and manuals[name].segment else ""
        log.error("%s: %s%s", name, error, kept)
    return [{"manual": name, "error": error} for name, error in sorted(errors.items())]
