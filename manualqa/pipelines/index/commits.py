"""Committing the manuals that a run has read, with their catalogue and routing index."""

from collections.abc import Mapping

from manualqa.catalog.building import build_catalog
from manualqa.infra.interrupts import uninterrupted
from manualqa.infra.progress import log
from manualqa.pipelines.index.plan import IndexPlan
from manualqa.schemas.catalog import CatalogEntry, CatalogRow
from manualqa.schemas.errors import DamagedFile, ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.store.routing import plan_shards, read_shard, segment_id
from manualqa.store.segments import files_of
from manualqa.store.store import MARKER, Store
from manualqa.workers.engine.executor import Executor
from manualqa.workers.engine.tasks import result_of
from manualqa.workers.routing_index import WriteShard

# For fewer manuals, the driver reads their vectors itself, and asks for their files without a listing.
MANY_SEGMENTS = 64


class Commits:
    def __init__(
        self,
        executor: Executor,
        store: Store,
        model: UraConfig,
        plan: IndexPlan,
        table: Mapping[str, CatalogRow] | None,
    ) -> None:
        self._executor, self._store, self._model, self._table = executor, store, model, table
        self._recipe = plan.recipe
        self.latest = plan.base
        self._sound_shards = set(plan.base.routing if plan.base else ())

    def drop_broken_shards(self, dry_run: bool) -> None:
        for name in sorted(self._sound_shards):
            try:
                read_shard(self._store, name)
            except DamagedFile:
                log.warning("%s is missing or damaged", name)
                self._sound_shards.remove(name)
                if not dry_run:
                    self._store.folder.delete(name)

    def catalog_of(self, manuals: dict[str, Manual]) -> dict[str, CatalogEntry]:
        return build_catalog(manuals, self.latest, self._table)

    def commit(self, manuals: dict[str, Manual], ends_command: bool) -> Snapshot:
        """No new snapshot is made if nothing has changed."""
        base, catalog = self.latest, self.catalog_of(manuals)
        segments = [manual.segment for manual in manuals.values() if manual.segment]
        self._check_still_there(segments)
        routing = self._write_routing(segments)
        state = manuals, self._model, catalog, routing
        if base and state == (base.manuals, base.model, base.catalog, base.routing):
            return base
        with uninterrupted(ends_command):
            self.latest = self._store.commit(base, self._model, self._recipe, manuals, catalog, routing)
        return self.latest

    def _check_still_there(self, segments: list[Segment]) -> None:
        new = set(segments).difference(self.latest.segments.values() if self.latest else ())
        needed, folder = {name for segment in new for name in files_of(segment)}, self._store.folder
        if len(new) < MANY_SEGMENTS:
            is_whole = all(map(folder.info, needed))
        else:
            is_whole = needed.issubset(file.name for file in folder.walk())
        if not is_whole:
            raise ManualQAError(
                f"files of this run vanished from {self._store.url}, so it committed nothing; run it again, "
                "and give `manualqa gc` a grace period longer than a run"
            )

    def _write_routing(self, segments: list[Segment]) -> tuple[str, ...]:
        """Writes the shards that the store lacks, and returns the names of all."""
        store, sound, planned = self._store, self._sound_shards, plan_shards(segments)
        # `touch` keeps gc from deleting a shard that an interrupted run has left.
        missing = [name for name in planned if name not in sound and not store.folder.touch(name)]
        earlier = plan_shards(self.latest.segments.values()) if self.latest and missing else {}
        holders = {segment_id(one): name for name in sound & earlier.keys() for one in earlier[name]}
        tasks, unread = [], 0
        for name in missing:
            found = [holders.get(segment_id(segment)) for segment in planned[name]]
            unread += found.count(None)
            tasks.append(WriteShard(store.url, name, planned[name], sorted(set(filter(None, found)))))
        if unread < MANY_SEGMENTS:
            for task in tasks:
                task.run()
        else:
            self._executor.share(f"{store.url}/{MARKER}")
            list(self._executor.run(map(result_of, tasks)))
        self._sound_shards = set(planned)
        return tuple(sorted(planned))
