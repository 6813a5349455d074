"""The routing index: the signs of every passage's mean vector, in files of many manuals each.

The files depend only on which segments there are, so an updated store has those of a rebuilt one.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from manualqa.schemas import tables
from manualqa.schemas.snapshots import Segment, Snapshot
from manualqa.store.parquet import to_parquet
from manualqa.store.segments import read_table
from manualqa.store.store import Store

# About 4 MB for `mini`. A changed manual rewrites two shards at most.
MAX_PAGES_PER_SHARD = 16_000
_HASH_BITS = 256


def segment_id(segment: Segment) -> str:
    return f"{segment.pdf}-{segment.recipe.name}"


def plan_shards(segments: Iterable[Segment]) -> dict[str, list[Segment]]:
    """By file name. Segments are halved by the bits of their PDFs' hashes until each half is small."""
    by_encoder: dict[str, dict[str, Segment]] = defaultdict(dict)
    for segment in segments:
        by_encoder[segment.recipe.vectors][segment_id(segment)] = segment
    shards = {}
    for distinct in by_encoder.values():
        for members in _halves([distinct[key] for key in sorted(distinct)], bit=0):
            name = hashlib.sha256(" ".join(map(segment_id, members)).encode()).hexdigest()
            shards[f"routing/{name}.parquet"] = members
    return shards


def still_valid(snapshot: Snapshot, segments: Iterable[Segment]) -> tuple[str, ...]:
    """The snapshot's shards that these segments would have too."""
    return tuple(sorted(plan_shards(segments).keys() & snapshot.routing))


def write_shard(store: Store, name: str, signs: Mapping[str, bytes]) -> None:
    rows = [{"segment": key, "signs": value} for key, value in signs.items()]
    store.folder.write(name, to_parquet(rows, tables.ROUTING))


def read_shard(store: Store, name: str) -> dict[str, bytes]:
    """By `segment_id`."""
    table = read_table(store, name)
    return dict(zip(table["segment"].to_pylist(), table["signs"].to_pylist(), strict=True))


def _halves(members: list[Segment], bit: int) -> Iterator[list[Segment]]:
    is_small = sum(segment.pages for segment in members) <= MAX_PAGES_PER_SHARD
    if is_small or len(members) == 1 or bit == _HASH_BITS:
        yield members
        return
    digit, mask = bit // 4, 8 >> bit % 4
    for side in (0, mask):
        if half := [segment for segment in members if int(segment.pdf[digit], 16) & mask == side]:
            yield from _halves(half, bit + 1)
