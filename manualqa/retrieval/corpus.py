"""The encoded manuals that retrieval searches: a snapshot's, or some held in memory."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import pyarrow as pa

from manualqa.catalog.covers import cover_text
from manualqa.retrieval.encoding import EncodedPassages
from manualqa.schemas import tables
from manualqa.schemas.regions import Region
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import read_regions, read_vectors
from manualqa.store.store import Store


class Corpus(Protocol):
    def names(self) -> Collection[str]: ...

    def content_id(self, name: str) -> str:
        """The same for two copies of one PDF."""

    def cover(self, name: str) -> str: ...

    def regions(self, name: str) -> Mapping[int, Region]: ...

    def vectors(self, name: str, columns: list[str] | None = None) -> pa.Table: ...


@dataclass(frozen=True)
class StoredCorpus:
    store: Store
    segments: Mapping[str, Segment]

    def names(self) -> Collection[str]:
        return self.segments.keys()

    def content_id(self, name: str) -> str:
        return self.segments[name].pdf

    def cover(self, name: str) -> str:
        return self.segments[name].cover

    def regions(self, name: str) -> Mapping[int, Region]:
        return read_regions(self.store, self.segments[name].regions_file)

    def vectors(self, name: str, columns: list[str] | None = None) -> pa.Table:
        return read_vectors(self.store, self.segments[name].vector_files, columns)


@dataclass
class MemoryCorpus:
    _regions: dict[str, Mapping[int, Region]] = field(default_factory=dict)
    _vectors: dict[str, pa.Table] = field(default_factory=dict)

    def add(self, name: str, regions: Mapping[int, Region], encoded: EncodedPassages) -> None:
        self._regions[name] = regions
        self._vectors[name] = pa.Table.from_pylist(encoded.rows, tables.VECTORS)

    def names(self) -> Collection[str]:
        return self._regions.keys()

    def content_id(self, name: str) -> str:
        return name

    def cover(self, name: str) -> str:
        return cover_text("", self._regions[name].values())

    def regions(self, name: str) -> Mapping[int, Region]:
        return self._regions[name]

    def vectors(self, name: str, columns: list[str] | None = None) -> pa.Table:
        return self._vectors[name]
