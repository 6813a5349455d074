"""Joined exports, and what failed formulas leave in cells."""

import pytest

from manualqa.questions.reading import read_gold
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Question
from tests.questions.files import delimited, read, workbook

FIRST = "id,question,manual\n1,Why?,dw45\n"
BOTH = [Question("1", "Why?", "dw45", {}), Question("2", "How?", "p2", {})]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "second",
    [
        "id,question,manual\n2,How?,p2\n",
        '"id","question","manual"\r\n"2","How?","p2"\r\n',
        "ID ,Question,MANUAL\n2,How?,p2\n",
        "manual,id,question\np2,2,How?\n",
        "queue,question,team,manual,day,id,tag\nEU,How?,red,p2,1,2,x\n",
    ],
)
def test_each_of_two_joined_exports_is_read_by_its_own_header(second, encoding):
    assert read("q.csv", FIRST.encode(encoding) + second.encode(encoding)) == BOTH


def test_exports_pasted_into_one_sheet():
    rows = [
        ["id", "question", "manual"],
        [1, "Why?", "dw45"],
        ["Manual", "ID", "Question"],
        ["p2", 2, "How?"],
    ]
    assert read("q.xlsx", workbook(data=rows)) == BOTH


def test_joined_lists_of_questions():
    data = "Question\nWhy?\n".encode("utf-8-sig") + "Question\nHow?\n".encode("utf-8-sig")
    assert [question.text for question in read("q.txt", data)] == ["Why?", "How?"]


def test_joined_gold_files_keep_their_labels():
    data = b"question,pages,answer\nWhy?,3,So.\nanswer,question,pages\nThus.,How?,4\n"
    assert [(g.pages, g.answer) for g in read_gold("g.csv", data, Columns())] == [
        ((3,), "So."),
        ((4,), "Thus."),
    ]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("id,question\n2,How?\n", "line 3.*column 'manual'"),
        ("id,question,product\n2,How?,p2\n", "line 3.*column 'manual'"),
        ("id;question;manual\n2;How?;p2\n", "line 3, with another separator"),
    ],
)
def test_a_second_export_of_another_shape_is_refused(second, cause):
    with pytest.raises(ManualQAError, match=cause):
        read("q.csv", FIRST + second)


def test_a_ticket_whose_cells_happen_to_be_column_names_is_no_header():
    [question] = read("q.csv", "id,question,manual,type,topic\n1,Why?,dw45,question,manual\n")
    assert question == BOTH[0]


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"])
@pytest.mark.parametrize("name", ["q.csv", "q.xlsx"])
def test_a_failed_formula_gives_its_row_an_error(name, error):
    # openpyxl stores these strings as real error cells.
    rows = [["question", "manual"], ["Why?", error], [error, "dw45"], ["How?", "#1 pump"]]
    questions = read(name, workbook(data=rows) if name == "q.xlsx" else delimited(rows))
    assert [question.error for question in questions] == [
        f"the manual is the spreadsheet error {error}",
        f"the question is the spreadsheet error {error}",
        None,
    ]


def test_a_failed_formula_does_not_make_a_gold_row_unanswerable():
    with pytest.raises(ManualQAError, match="row 2: 'answer' is the spreadsheet error #N/A"):
        read_gold("g.xlsx", workbook(data=[["question", "answer"], ["Why?", "#N/A"]]), Columns())


def test_a_manuals_name_is_only_trimmed():
    name = "DW\xa045 | 60"
    [gold] = read_gold(
        "g.csv", f"question,manual,gold_manual,pages\nWhy?,\xa0{name} ,{name},1".encode(), Columns()
    )
    assert (gold.question.manual, gold.manual) == (name, name)
