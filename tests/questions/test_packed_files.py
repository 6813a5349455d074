"""Small files that hold very much."""

import io
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pytest

from manualqa.questions import spreadsheets
from manualqa.schemas.errors import ManualQAError
from tests.questions.files import parquet, read, workbook

LONG = "Why? " * 6000
ROWS = 50_000


def repeated(count):
    return pa.DictionaryArray.from_arrays(np.zeros(count, "int32"), [LONG])


def by_dictionary():
    return parquet(pa.table({"question": repeated(ROWS)}), store_schema=False)


def inside_a_list():
    tags = pa.ListArray.from_arrays([0, ROWS], repeated(ROWS))
    return parquet(pa.table({"question": ["Why?"], "tags": tags}), store_schema=False)


def by_common_prefix():
    column = pa.chunked_array([pa.array([LONG] * 100)] * (ROWS // 100))
    return parquet(pa.table({"question": column}), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY")


def by_many_rows():
    return parquet(pa.table({"question": pa.chunked_array([pa.nulls(10**6, pa.string())] * 12)}))


@pytest.mark.parametrize("make", [by_dictionary, inside_a_list, by_common_prefix, by_many_rows])
def test_parquet_is_refused_without_being_unpacked(make):
    data = make()
    assert len(data) < 2**20
    usual = pa.default_memory_pool()
    pa.set_memory_pool(WATCHED)
    try:
        with pytest.raises(ManualQAError, match="unpacks to more than 1024 MiB"):
            read("q.parquet", data)
    finally:
        pa.set_memory_pool(usual)
    assert 0 < WATCHED.max_memory() < 256 * 2**20


# A pool must outlive what it has allocated.
WATCHED = pa.proxy_memory_pool(pa.default_memory_pool())


@pytest.mark.parametrize("options", [{}, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}])
def test_parquet_with_nested_text_is_measured_and_read(options):
    table = pa.table(
        {
            "question": pa.array(["Why?", None], pa.large_string()),
            "a.b": [{"x": "y", "z": ["w"]}, None],
            "fields": pa.array([[("k", "v")], []], pa.map_(pa.string(), pa.string())),
            "blob": [b"\xff", None],
        }
    )
    assert read("q.parquet", parquet(table, **options))[0].text == "Why?"


def test_a_sheet_that_shows_one_text_in_many_cells_is_refused_before_it_is_opened(monkeypatch):
    small = zipfile.ZipFile(io.BytesIO(workbook(data=[["question"]])))
    cells = b'<row><c t="s"><v>0</v></c></row>' * ROWS
    replaced = {
        "xl/worksheets/sheet1.xml": b"<worksheet><sheetData>" + cells + b"</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{LONG}</t></si></sst>".encode(),
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in ({name: small.read(name) for name in small.namelist()} | replaced).items():
            book.writestr(name, content)
    monkeypatch.delattr(spreadsheets, "CalamineWorkbook")
    with pytest.raises(ManualQAError, match="unpacks to more than"):
        read("q.xlsx", data.getvalue())


@pytest.mark.parametrize("filled", [["XFD1048576"], ["A1", "XFD1048576"]])
def test_a_cell_in_the_far_corner_of_a_sheet_is_refused(filled):
    book = openpyxl.Workbook()
    for cell in filled:
        book.active[cell] = "question"
    book.save(data := io.BytesIO())
    with pytest.raises(ManualQAError, match=r"unpacks to more than|stray cell"):
        read("q.xlsx", data.getvalue())
