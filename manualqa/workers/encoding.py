"""The task that turns regions into stored token vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from manualqa.models.ura.model import load_model
from manualqa.retrieval.codec import Compressed
from manualqa.retrieval.encoding import encode_regions
from manualqa.schemas.errors import ManualQAError, TransientManualError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.segments import read_regions, read_table, write_vectors
from manualqa.workers.caches import store_at
from manualqa.workers.engine.tasks import ModelTask


class StoredVectors(NamedTuple):
    vectors_file: str
    tokens: int
    embedding_bytes: int
    pages_encoded: int
    runtime: RuntimeOptions


@dataclass(frozen=True)
class EncodePages(ModelTask[StoredVectors]):
    stage = "encode"
    store_url: str
    model: UraConfig
    runtime: RuntimeOptions
    regions_file: str
    pages: range
    vectors_file: str
    # Of the manual's earlier version. A passage that is unchanged takes its vectors from these.
    earlier_files: Sequence[str] = ()

    def run(self) -> StoredVectors:
        store, encoder = store_at(self.store_url), load_model(self.model, self.runtime)
        regions = read_regions(store, self.regions_file, self.pages)
        try:
            rows, new_pages = encode_regions(regions, self.model, encoder, self._earlier_vectors)
        except (ManualQAError, OSError):
            raise
        except Exception as error:
            raise TransientManualError(f"encoding it failed: {type(error).__name__}: {error}") from None
        write_vectors(store, self.vectors_file, rows, encoder.options)
        return StoredVectors(
            self.vectors_file,
            tokens=sum(row["tokens"] for row in rows),
            embedding_bytes=sum(len(row["signs"]) + len(row["pooled"]) for row in rows),
            pages_encoded=len(new_pages if self.earlier_files else self.pages),
            runtime=encoder.options,
        )

    def _earlier_vectors(self, inputs: list[str]) -> dict[str, Compressed]:
        found: dict[str, Compressed] = {}
        for name in self.earlier_files:
            table = read_table(store_at(self.store_url), name, ["input", *Compressed.__annotations__])
            wanted = table.filter(pc.is_in(table["input"], pa.array(inputs, pa.string())))
            found.update((row.pop("input"), row) for row in wanted.to_pylist())
        return found
