import pyarrow as pa
import pytest

from manualqa.infra.storage import open_folder
from manualqa.questions import loading, table
from manualqa.questions.loading import load_gold, load_questions
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Question
from tests.questions.files import parquet


def part(**columns):
    return parquet(pa.table(columns))


def write(location, files):
    folder = open_folder(location)
    for name, data in files.items():
        folder.write(name, data)
    return location


@pytest.fixture(params=["disk", "s3"])
def location(request, tmp_path):
    return f"{tmp_path if request.param == 'disk' else request.getfixturevalue('bucket')}/tickets.parquet"


def test_a_folder_of_parts_is_one_table(location):
    nothing = pa.array([], pa.string())
    files = {
        "part-00002.snappy.parquet": part(pages=[4], question=["How?"]),
        "part-00001.snappy.parquet": part(question=nothing, pages=nothing),
        "part-00000.snappy.parquet": part(question=["Why?"], pages=[3]),
        ".part-00000.snappy.parquet.crc": b"crc",
        "_SUCCESS": b"",
    }
    write(location, files)
    assert load_questions(location, Columns()) == [
        Question("1", "Why?", "", {}),
        Question("2", "How?", "", {}),
    ]
    assert [gold.pages for gold in load_gold(f"{location}/", Columns())] == [(3,), (4,)]
    assert len(load_questions(f"{location}/part-00000.snappy.parquet", Columns())) == 1


def test_columns_in_the_path_are_read(location):
    files = {
        "day=007/manual=kitchen%2Fdw45/part-0.parquet": part(question=["Why?"]),
        "day=008/manual=__HIVE_DEFAULT_PARTITION__/000000_0": part(question=["How?"]),
    }
    assert load_questions(write(location, files), Columns(keep=("day",))) == [
        Question("1", "Why?", "kitchen/dw45", {"day": "007"}),
        Question("2", "How?", "", {"day": "008"}),
    ]


GOOD = {"a.parquet": part(id=[1], question=["Why?"])}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no such file"),
        ({"_SUCCESS": b""}, "no Parquet parts"),
        (GOOD | {"b.parquet": b""}, "b.parquet: it is not a readable Parquet"),
        (GOOD | {"b.csv": b"question"}, "b.csv is not one"),
        (GOOD | {"b.parquet": GOOD["a.parquet"]}, "a.parquet, row 1 and again on b.parquet, row 1"),
        (GOOD | {"b.parquet": part(question=["How?"])}, "b.parquet.*column 'id'"),
        (GOOD | {"_temporary/0/b.parquet": b""}, "has not finished"),
        (GOOD | {"_delta_log/0.json": b""}, "Delta table"),
    ],
)
def test_a_folder_that_is_not_one_whole_table_is_refused(tmp_path, files, cause):
    with pytest.raises(ManualQAError, match=cause):
        load_questions(write(tmp_path / "parts", files), Columns())


@pytest.mark.parametrize(("module", "limit"), [(loading, "MAX_FILE_BYTES"), (table, "MAX_UNPACKED_BYTES")])
def test_the_limits_hold_for_all_parts_together(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5000)
    data = part(question=["Why? " * 200])
    assert load_questions(write(tmp_path, {"0.parquet": data}), Columns())
    with pytest.raises(ManualQAError, match="Split it"):
        load_questions(write(tmp_path, {f"{n}.parquet": data for n in range(20)}), Columns())
