"""The task that writes one file of the routing index."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from manualqa.retrieval.codec import pooled_signs
from manualqa.schemas.errors import DamagedFile
from manualqa.schemas.snapshots import Segment
from manualqa.store.routing import read_shard, segment_id, write_shard
from manualqa.store.segments import read_vectors
from manualqa.workers.caches import store_at
from manualqa.workers.engine.tasks import Task


@dataclass(frozen=True)
class WriteShard(Task[None]):
    stage = "routing_index"
    store_url: str
    name: str
    segments: Sequence[Segment]
    # Shards that hold some of these segments already, which saves reading their vectors.
    earlier: Sequence[str]

    def run(self) -> None:
        store = store_at(self.store_url)
        known: dict[str, bytes] = {}
        for name in self.earlier:
            with suppress(DamagedFile):
                known |= read_shard(store, name)
        signs = {}
        for segment in self.segments:
            key = segment_id(segment)
            if key not in known:
                known[key] = pooled_signs(read_vectors(store, segment.vector_files, ["pooled"]))
            signs[key] = known[key]
        write_shard(store, self.name, signs)
