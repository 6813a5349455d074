"""The worker that turns regions into stored token vectors."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from manualqa.models.ura.model import load_model
from manualqa.retrieval.codec import Compressed
from manualqa.retrieval.encoding import encode_regions
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.segments import read_regions, read_table, write_vectors
from manualqa.store.store import Store
from manualqa.workers.messages import Encoded


class Encoder:
    def __init__(self, store_url: str, config: UraConfig, options: RuntimeOptions) -> None:
        self._store, self._model = Store(store_url), load_model(config, options)

    def encode(self, regions_file: str, pages: range, target: str, earlier_files: Sequence[str]) -> Encoded:
        """A passage whose input is in one of the earlier version's files takes its vectors from there."""
        regions = read_regions(self._store, regions_file, pages)
        rows, new_pages = encode_regions(
            regions,
            self._model.config,
            self._model,
            lambda inputs: self._earlier_vectors(earlier_files, inputs),
        )
        write_vectors(self._store, target, rows, self._model.options)
        return Encoded(
            target,
            tokens=sum(row["tokens"] for row in rows),
            embedding_bytes=sum(len(row["signs"]) + len(row["pooled"]) for row in rows),
            pages_encoded=len(new_pages) if earlier_files else len(pages),
            runtime=self._model.options,
        )

    def _earlier_vectors(self, files: Sequence[str], inputs: list[str]) -> dict[str, Compressed]:
        found: dict[str, Compressed] = {}
        for name in files:
            table = read_table(self._store, name, ["input", *Compressed.__annotations__])
            wanted = table.filter(pc.is_in(table["input"], pa.array(inputs, pa.string())))
            found.update((row.pop("input"), row) for row in wanted.to_pylist())
        return found
