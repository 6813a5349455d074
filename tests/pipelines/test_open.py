"""`manualqa.open`, which gives results in the form that the questions came in."""

import math
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.schemas import tables
from tests.pipelines.corpus import DISHWASHER, FILTER_QUESTION


@pytest.fixture(scope="module")
def store(example_store, tmp_path_factory):
    return manualqa.open(example_store, out=tmp_path_factory.mktemp("crops"))


def test_a_string_gives_a_record_with_its_crops(store):
    answer = store.ask(FILTER_QUESTION, DISHWASHER)
    assert (answer["status"], answer["regions"][0]["manual"]) == ("answered", DISHWASHER)
    assert all(Path(region["image"]).is_file() for region in answer["regions"])
    assert store.search(FILTER_QUESTION, DISHWASHER)["pages"] == answer["pages"]
    with pytest.raises(ManualQAError, match="unknown manual"):
        store.ask(FILTER_QUESTION, "toaster")


def test_a_list_gives_a_record_for_every_item(store):
    answers = store.answer(["", FILTER_QUESTION, None, {"question": "Why?", "manual": "toaster"}], DISHWASHER)
    assert [answer["status"] for answer in answers] == ["error", "answered", "error", "error"]
    assert store.answer([]) == []


@pytest.mark.parametrize("nothing", [None, math.nan, pd.NA, "", " "])
def test_an_empty_manual_means_none(store, nothing):
    expected = store.search(FILTER_QUESTION)["pages"]
    assert store.search(FILTER_QUESTION, nothing)["pages"] == expected
    frame = pd.DataFrame({"question": [FILTER_QUESTION] * 2, "manual": [nothing, DISHWASHER]})
    assert store.search(frame)["pages"][0] == expected


def test_a_dataframe_keeps_its_index_and_a_table_has_the_schema_of_the_files(store):
    frame = pd.DataFrame(
        {"id": [7, 8], "question": [FILTER_QUESTION, None], "manual": DISHWASHER}, ["x", "y"]
    )
    answers = store.answer(frame)
    assert answers[["id", "status"]].to_dict("index") == {
        "x": {"id": "7", "status": "answered"},
        "y": {"id": "8", "status": "error"},
    }
    table = store.answer(pa.Table.from_pandas(frame))
    assert (table.schema, table["text"][0].as_py()) == (tables.ANSWERS, answers["text"]["x"])
    assert list(store.search(frame["question"], regions=True).index) == ["x", "y"]


@pytest.mark.parametrize(("given", "message"), [(5, "must be a string"), ([{"body": "Why?"}], "no column")])
def test_what_holds_no_questions_is_refused(store, given, message):
    with pytest.raises(ManualQAError, match=message):
        store.answer(given)
