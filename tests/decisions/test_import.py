import openpyxl
import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.decisions.entries import Entries
from manualqa.schemas.questions import Columns
from manualqa.sources.gold import load_gold
from tests.decisions.folders import DESCALE, FILTER, LID, decide, entry, publish, refusal, states

TICKET = "Hello,\nhow do I descale it?\nKim, kim@example.com"


@pytest.fixture
def out(tmp_path):
    return publish(tmp_path / "out", [DESCALE, FILTER, LID])


def test_a_workbook_is_read_once_and_blank_decisions_are_passed_over(out, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["ID", "Decision", "Answer"],
        ["k-1", " Approve", "Use vinegar."],
        ["k-2"],
        ["k-3", "rejected"],
    ):
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    first, second = (manualqa.review(out, import_=tmp_path / "table.xlsx") for _ in range(2))
    assert [(one["recorded"], one["unchanged"]) for one in (first, second)] == [(2, 0), (0, 2)]
    assert states(out) == {"k-1": "approved", "k-2": "unreviewed", "k-3": "rejected"}
    assert Entries(out, None)["k-1"].decision.correction == "Use vinegar."


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("k-9", "approve")], "no entry with this id"),
        ([("k-1", "maybe")], "approve or reject"),
        ([("k-1", "approve"), ("k-1", "reject")], "more than one decision"),
        ([("k-1", "approve", {"answer": "#NAME?"})], "spreadsheet error"),
        ([("k-1", "approve", {"evidence": "of last week"})], "evidence has changed"),
        ([("k-1", "approve", {"question": "Why, kim@example.com?"})], "may be a customer"),
        ([("k-1", "approve", {"question": "My name is Kim Berg, how do I descale?"})], "may be a customer"),
        ([("k-1", "approve", {"question": "Why?\nBye"})], "not one line"),
    ],
)
def test_a_row_at_fault_is_named_and_the_others_are_recorded(out, rows, message):
    evidence = {"evidence": LID["evidence"]} if "evidence" in message else {}
    [failure] = decide(out, *rows, ("k-3", "approve", evidence))["failures"]
    assert failure["id"] == rows[0][0] and message in failure["error"]
    assert states(out) == {"k-1": "unreviewed", "k-2": "unreviewed", "k-3": "approved"}


def test_a_table_without_decisions_is_refused(out, tmp_path):
    (tmp_path / "table.csv").write_text("id,question\nk-1,Why?\n")
    with pytest.raises(ManualQAError, match="column named 'decision'"):
        manualqa.review(out, import_=tmp_path / "table.csv")


def test_an_old_table_cannot_bring_back_the_old_number(out):
    row = "k-1", "approve", {"answer": DESCALE["text"]}
    decide(out, row)
    publish(out, [entry("k-1", DESCALE["question"], "Soak it for 30 minutes.")])
    assert "before it changed" in decide(out, row)["failures"][0]["error"]
    assert states(out) == {"k-1": "outdated"}


def test_untouched_cells_correct_nothing(tmp_path):
    out = publish(tmp_path / "out", [entry("t1", TICKET, "-18 °C is right.")], "answer")
    summary = decide(out, ("t1", "approve", {"question": TICKET, "answer": "'-18 °C is right."}))
    decision = Entries(out, None)["t1"].decision
    assert (summary["failures"], decision.question, decision.correction) == ([], None, None)


def test_approvals_are_written_as_gold(tmp_path):
    rows = [entry("t1", TICKET, "Soak it."), refusal("t2", "Is there a timer?"), LID]
    out, gold = publish(tmp_path / "out", rows, "answer"), tmp_path / "gold.jsonl"
    decide(out, ("t1", "approve", {"answer": "Soak it well."}), ("t2", "approve"), ("k-3", "reject"))
    for _ in range(2):
        assert manualqa.review(out, gold=gold)["gold_questions"] == 2
    first, second = load_gold(gold, Columns())
    assert (first.question.text, first.manual, first.answer, first.pages) == (
        TICKET,
        "kettle",
        "Soak it well.",
        (1,),
    )
    assert len(first.regions) == 1 and not second.answerable
    gold.write_text('{"question": "Mine"}\n')
    with pytest.raises(ManualQAError, match="written by something else"):
        manualqa.review(out, gold=gold)
