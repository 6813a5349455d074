"""Tables to and from Parquet bytes, with JSON metadata."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from manualqa.schemas.errors import DamagedFile

_METADATA_KEY = b"manualqa"


def to_parquet(rows: Sequence[Mapping[str, Any]], schema: pa.Schema, **metadata: Any) -> bytes:
    table = pa.Table.from_pylist(rows, schema.with_metadata({_METADATA_KEY: json.dumps(metadata)}))
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue())


def from_parquet(name: str, data: bytes, columns: list[str] | None = None) -> pa.Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        return file.read(columns, use_threads=False)
    except (pa.ArrowInvalid, OSError, UnicodeDecodeError) as error:
        raise DamagedFile(f"{name} is damaged: {error}") from None


def metadata_of(table: pa.Table) -> Any:
    return json.loads(table.schema.metadata[_METADATA_KEY])
