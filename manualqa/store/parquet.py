"""Tables to and from Parquet bytes, with JSON metadata and a checksum of the whole file."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from manualqa.schemas.errors import DamagedFile

_METADATA_KEY = b"manualqa"
# Parquet's own checksums leave out the footer. Ours is in it, and covers every byte but its own.
_CHECKSUM_KEY = "manualqa.checksum"
_CHECKSUM_LABEL = b"file-crc32:"
_ZEROS = b"00000000"


def to_parquet(rows: Sequence[Mapping[str, Any]], schema: pa.Schema, **metadata: Any) -> bytes:
    table = pa.Table.from_pylist(rows, schema.with_metadata({_METADATA_KEY: json.dumps(metadata)}))
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, table.schema, compression="zstd", write_page_checksum=True) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({_CHECKSUM_KEY: _CHECKSUM_LABEL + _ZEROS})
    head, label, tail = bytes(sink.getvalue()).rpartition(_CHECKSUM_LABEL)
    return head + label + _checksum(head, tail) + tail[len(_ZEROS) :]


def from_parquet(name: str, data: bytes, schema: pa.Schema, columns: list[str] | None = None) -> pa.Table:
    """`schema` has every column that such a file of a release up to 0.2.0 may have."""
    head, label, tail = data.rpartition(_CHECKSUM_LABEL)
    try:
        if label and _CHECKSUM_KEY.encode() in head[-32:] and not tail.startswith(_checksum(head, tail)):
            raise ValueError("its checksum does not match")
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        table = file.read(columns, use_threads=False)
        if not label:
            _check_footer(file, table, schema)
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise DamagedFile(f"{name} is damaged: {error}") from None
    return table


def metadata_of(table: pa.Table) -> Any:
    return json.loads(table.schema.metadata[_METADATA_KEY])


def _checksum(head: bytes, tail: bytes) -> bytes:
    return b"%08x" % zlib.crc32(tail[len(_ZEROS) :], zlib.crc32(head))


def _check_footer(file: pq.ParquetFile, table: pa.Table, schema: pa.Schema) -> None:
    """For the files of releases up to 0.2.0, which have no checksum of their own."""
    if any(field != schema.field(field.name) for field in file.schema_arrow):
        raise ValueError("a column is not as it was written")
    if len(table) != file.metadata.num_rows:
        raise ValueError("rows are missing")
    table.validate(full=True)
    metadata_of(table)
