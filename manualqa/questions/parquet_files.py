"""Parquet files, and how large they are once unpacked."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from manualqa.questions.table import CELL_BYTES, ROW_BYTES, Table, UnpackedSize
from manualqa.schemas.errors import ManualQAError

# The most that is unpacked at a time while a column is measured.
_BATCH_BYTES = 64 * 2**20


def parquet_table(data: bytes, size: UnpackedSize, partition: Mapping[str, str]) -> Table:
    """`partition` has the columns that are in the file's path. The size is checked before any row is read."""
    with _reporting_damage():
        file = pq.ParquetFile(pa.BufferReader(data))
        _measure(file, data, size)
        stored = file.schema_arrow.names
    added = {name: value for name, value in partition.items() if name not in stored}

    def rows() -> Iterator[Sequence[object]]:
        with _reporting_damage():
            for batch in file.iter_batches():
                # Python's datetime cannot hold the nanoseconds that pandas writes.
                arrays = [a.cast(pa.string()) if pa.types.is_temporal(a.type) else a for a in batch.columns]
                for row in zip(*(array.to_pylist() for array in arrays), strict=True):
                    yield (*row, *added.values())

    return Table([*stored, *added], enumerate(rows(), 1), "row")


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError):
        raise ManualQAError(
            "it is not a readable Parquet file. Export it again, or correct its suffix."
        ) from None


def _measure(file: pq.ParquetFile, data: bytes, size: UnpackedSize) -> None:
    """The footer counts a repeated text once, so the text columns have to be measured."""
    groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
    size.check(sum(group.total_byte_size for group in groups))
    size.add(ROW_BYTES * sum(group.num_rows for group in groups))
    columns = {at: [group.column(at) for group in groups] for at in range(file.metadata.num_columns)}
    for at, chunks in columns.items():
        size.add(max(CELL_BYTES, file.schema.column(at).length) * sum(chunk.num_values for chunk in chunks))
    for at, chunks in columns.items():
        if chunks and file.schema.column(at).physical_type == "BYTE_ARRAY":
            for batch in _compact_batches(file, data, chunks):
                size.add(sum(map(_text_bytes, batch.columns)))


def _compact_batches(file: pq.ParquetFile, data: bytes, chunks: Sequence[Any]) -> Iterator[pa.RecordBatch]:
    """One text column, read in a way that needs little memory however often its values repeat."""
    path = [chunks[0].path_in_schema]
    if any(encoding.startswith("DELTA") for chunk in chunks for encoding in chunk.encodings):
        # Arrow cannot read these as a dictionary. No value is longer than the chunk that holds it.
        longest = max(chunk.total_uncompressed_size for chunk in chunks)
        yield from file.iter_batches(max(16, _BATCH_BYTES // max(1, longest)), columns=path)
        return
    coded = pq.ParquetFile(pa.BufferReader(data), metadata=file.metadata, read_dictionary=path)
    for group in range(file.num_row_groups):
        yield from coded.read_row_group(group, columns=path).to_batches()


def _text_bytes(array: pa.Array) -> int:
    import pyarrow.compute as pc

    if isinstance(array, pa.DictionaryArray):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if isinstance(array, pa.StructArray):
        return sum(map(_text_bytes, array.flatten()))
    if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _text_bytes(array.values)
    return int(array.nbytes)
