"""The encoded manuals that retrieval searches: a snapshot's, or some held in memory."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import pyarrow as pa

from manualqa.catalog.covers import cover_text, guess_product
from manualqa.catalog.lookup import Catalog
from manualqa.retrieval.codec import pooled_signs
from manualqa.retrieval.encoding import EncodedPassages
from manualqa.schemas import tables
from manualqa.schemas.catalog import CatalogEntry
from manualqa.schemas.regions import Region
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.routing import plan_shards, read_shard, segment_id
from manualqa.store.segments import read_regions, read_vectors
from manualqa.store.store import Store


class Corpus(Protocol):
    @property
    def catalog(self) -> Catalog:
        """It also has the manuals that are superseded, or could not be read."""

    def names(self) -> Collection[str]:
        """The manuals that answer."""

    def content_id(self, name: str) -> str:
        """The same for two copies of one PDF."""

    def cover(self, name: str) -> str: ...

    def languages(self, name: str) -> tuple[str, ...]:
        """Empty if they were not recorded."""

    def is_multilingual(self, name: str) -> bool:
        """Whether the multilingual encoder made its vectors, in place of the corpus's own."""

    def regions(self, name: str) -> Mapping[int, Region]: ...

    def vectors(self, name: str, columns: list[str] | None = None) -> pa.Table: ...

    def signs(self, name: str) -> bytes:
        """Its part of the routing index."""


class StoredCorpus:
    def __init__(self, store: Store, snapshot: Snapshot) -> None:
        self._store, self._snapshot, self._segments = store, snapshot, snapshot.segments
        self._signs: dict[str, bytes] = {}

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self._snapshot.catalog, self.cover)

    def names(self) -> Collection[str]:
        return self._snapshot.answering.keys()

    def content_id(self, name: str) -> str:
        return self._segments[name].pdf

    def cover(self, name: str) -> str:
        return self._snapshot.cover(name)

    def languages(self, name: str) -> tuple[str, ...]:
        return self._segments[name].languages

    def is_multilingual(self, name: str) -> bool:
        return self._segments[name].recipe.vectors != self._snapshot.recipe.vectors

    def regions(self, name: str) -> Mapping[int, Region]:
        return read_regions(self._store, self._segments[name].regions_file)

    def vectors(self, name: str, columns: list[str] | None = None) -> pa.Table:
        return read_vectors(self._store, self._segments[name].vector_files, columns)

    def signs(self, name: str) -> bytes:
        key = segment_id(self._segments[name])
        if key not in self._signs:
            if key in self._shards:
                self._signs |= read_shard(self._store, self._shards[key])
            else:
                self._signs[key] = pooled_signs(self.vectors(name, ["pooled"]))
        return self._signs[key]

    @cached_property
    def _shards(self) -> dict[str, str]:
        """By segment. A snapshot of release 0.2.0 has none, and a purge takes some away."""
        planned = plan_shards(self._snapshot.segments.values()) if self._snapshot.routing else {}
        return {segment_id(one): name for name in self._snapshot.routing for one in planned.get(name, ())}


@dataclass
class MemoryCorpus:
    _regions: dict[str, Mapping[int, Region]] = field(default_factory=dict)
    _vectors: dict[str, pa.Table] = field(default_factory=dict)
    _entries: dict[str, CatalogEntry] = field(default_factory=dict)

    def add(self, name: str, regions: Mapping[int, Region], encoded: EncodedPassages) -> None:
        self._regions[name] = regions
        self._vectors[name] = pa.Table.from_pylist(encoded.rows, tables.VECTORS)
        self._entries[name] = CatalogEntry(name, *guess_product(name, self.cover(name)))

    @property
    def catalog(self) -> Catalog:
        return Catalog(self._entries, self.cover)

    def names(self) -> Collection[str]:
        return self._regions.keys()

    def content_id(self, name: str) -> str:
        return name

    def cover(self, name: str) -> str:
        return cover_text("", self._regions[name].values())

    def languages(self, name: str) -> tuple[str, ...]:
        return ()

    def is_multilingual(self, name: str) -> bool:
        return False

    def regions(self, name: str) -> Mapping[int, Region]:
        return self._regions[name]

    def vectors(self, name: str, columns: list[str] | None = None) -> pa.Table:
        return self._vectors[name]

    def signs(self, name: str) -> bytes:
        return pooled_signs(self._vectors[name])
