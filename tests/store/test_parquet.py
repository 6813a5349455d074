"""A flipped bit in a stored file is noticed, or changes nothing."""

from pathlib import Path
from random import Random

import pytest

from manualqa.schemas import tables
from manualqa.schemas.errors import DamagedFile
from manualqa.store.parquet import from_parquet, to_parquet

RELEASED = next((Path(__file__).with_name("released") / "0.1.0/regions").iterdir()).read_bytes()


def rows_of(data):
    return from_parquet("regions", data, tables.FEATURED_REGIONS).to_pylist()


@pytest.mark.parametrize("has_checksum", [True, False])
def test_no_flipped_footer_bit_gives_other_rows(has_checksum):
    data = to_parquet(rows_of(RELEASED), tables.REGIONS) if has_checksum else RELEASED
    rows, noticed = rows_of(data), 0
    footer = range(len(data) - 8 - int.from_bytes(data[-8:-4], "little"), len(data))
    random = Random(0)
    for place in random.sample(footer, 1000):
        flipped = bytearray(data)
        flipped[place] ^= 1 << random.randrange(8)
        try:
            assert rows_of(bytes(flipped)) == rows, place
        except DamagedFile:
            noticed += 1
    assert noticed > (980 if has_checksum else 300)


def test_text_that_looks_like_the_checksum_is_only_text():
    rows = [{"key": "manualqa.checksum file-crc32:00000000", "record": ""}]
    data = to_parquet(rows, tables.JOURNAL, title=rows[0]["key"])
    assert from_parquet("journal", data, tables.JOURNAL).to_pylist() == rows
