import json

import pytest

from manualqa.questions.reading import read_gold
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, GoldRegion
from manualqa.schemas.regions import Label

REGION = {"page": 4, "label": "Product Image", "bbox": [1, 2, 3, 4]}


def read_record(**record):
    return read_gold("gold.jsonl", json.dumps({"question": "Why?", **record}).encode(), Columns())[0]


def test_labels_are_read_and_regions_add_their_pages():
    gold = read_record(manual="dw60", Kind="fact", answer="So.", pages=[3], regions=[REGION], facts=["a|b"])
    assert (gold.manual, gold.answer, gold.pages, gold.facts) == ("dw60", "So.", (3, 4), ("a|b",))
    assert gold.regions == (GoldRegion(4, Label.PRODUCT_IMAGE, (1, 2, 3, 4)),)
    assert gold.columns["kind"] == "fact"
    assert gold.answerable
    assert gold.question.extra == {}


def test_a_row_without_labels_is_unanswerable():
    assert not read_record(answer=None, pages=[], regions=[], facts=[]).answerable


def test_gold_manual_names_the_source_of_a_question_asked_of_the_whole_corpus():
    gold = read_record(gold_manual="dw60", pages=[1])
    assert (gold.question.manual, gold.manual) == ("", "dw60")


def test_spreadsheet_spellings():
    (gold,) = read_gold("gold.csv", b"Question;Pages;Facts\nWhy?;3, 12;40 min | Eco\n", Columns())
    assert (gold.pages, gold.facts) == ((3, 12), ("40 min", "Eco"))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({}, "needs one of the columns"),
        ({"pages": [0]}, "line 1: 'pages'"),
        ({"pages": "3-5"}, "line 1: 'pages'"),
        ({"facts": "[oops"}, "line 1: 'facts'"),
        ({"regions": [REGION | {"label": "photo"}]}, "line 1: 'regions'"),
        ({"regions": [REGION | {"bbox": [3, 2, 1, 4]}]}, "line 1: 'regions'"),
        ({"question": "", "pages": [1]}, "line 1 cannot be scored: the question is empty"),
    ],
)
def test_bad_labels_are_refused(record, cause):
    with pytest.raises(ManualQAError, match=cause):
        read_record(**record)
