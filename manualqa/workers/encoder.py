"""The worker that turns regions into stored token vectors."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from manualqa.models.model import load_model
from manualqa.retrieval.codec import CODEC_VERSION, THINNING_VERSION, Compressed, compress
from manualqa.retrieval.passages import cut_passages, parts_of, terms_of
from manualqa.schemas.fingerprints import fingerprint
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
        passages = cut_passages(regions, self._model.config)
        parts = [parts_of(passage, regions) for passage in passages]
        maker = self._model.config.encoder_fingerprint, CODEC_VERSION, THINNING_VERSION
        inputs = [fingerprint(maker, passage_parts) for passage_parts in parts]
        vectors = self._earlier_vectors(earlier_files, inputs)
        new = [i for i, key in enumerate(inputs) if key not in vectors]
        for i, digest in zip(new, self._model.digest_passages([parts[i] for i in new]), strict=True):
            vectors[inputs[i]] = compress(digest, len(parts[i]), self._model.tokenizer)

        rows = [
            {**vars(passage), **vectors[key], "input": key, "terms": terms_of(pieces)}
            for passage, key, pieces in zip(passages, inputs, parts, strict=True)
        ]
        write_vectors(self._store, target, rows, self._model.options)
        return Encoded(
            target,
            tokens=sum(row["tokens"] for row in rows),
            embedding_bytes=sum(len(row["signs"]) + len(row["pooled"]) for row in rows),
            pages_encoded=len({passages[i].page for i in new}) if earlier_files else len(pages),
            runtime=self._model.options,
        )

    def _earlier_vectors(self, files: Sequence[str], inputs: list[str]) -> dict[str, Compressed]:
        found: dict[str, Compressed] = {}
        for name in files:
            table = read_table(self._store, name, ["input", *Compressed.__annotations__])
            wanted = table.filter(pc.is_in(table["input"], pa.array(inputs, pa.string())))
            found.update((row.pop("input"), row) for row in wanted.to_pylist())
        return found
