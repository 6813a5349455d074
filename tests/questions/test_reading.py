import datetime
import json
from unicodedata import normalize

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa.questions import reading, table
from manualqa.questions.rows import MAX_QUESTION_CHARACTERS, question_error
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Question
from tests.questions.files import delimited, parquet, read, workbook

HEADER = ["id", "question", "manual"]
ROWS = [["007", "What’s the café mode, at 40 °C?", "kitchen/dw60"], ["q2", 'Is 55" too big?', ""]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [Question(*row, {}) for row in ROWS]


CLEAN = delimited([HEADER, *ROWS])
SAME_QUESTIONS = {
    "clean.csv": CLEAN,
    "UPPER.CSV": CLEAN,
    "tabs.tsv": delimited([HEADER, *ROWS], "\t"),
    "semicolons.csv": delimited([HEADER, *ROWS], ";", "\r\n").encode("cp1252"),
    "old-mac.csv": delimited([HEADER, *ROWS], newline="\r"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "unicode-text.txt": delimited([HEADER, *ROWS], "\t").encode("utf-16"),
    "title.csv": 'sep=,\n"Support export\nQuestion,,\n\n' + CLEAN,
    "empty-rows.csv": delimited([HEADER, [], ROWS[0], ["", " ", ""], ROWS[1], []]),
    "padded.csv": delimited([[" ID", "Question ", " MANUAL "], *([f" {c} " for c in row] for row in ROWS)]),
    "trailing-delimiter.csv": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "pasted.csv": CLEAN.replace(" ", "\xa0").replace("?", "?\0"),
    "decomposed.csv": normalize("NFD", CLEAN),
    "short-row.csv": delimited([HEADER, ROWS[0], ROWS[1][:2]]),
    "joined.csv": delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "fenced.json": f"```json\n{json.dumps(RECORDS)}\n```",
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "questions": RECORDS}),
    "table.parquet": parquet(pa.Table.from_pylist(RECORDS)),
    "book.xlsx": workbook(notes=[["Read me"]], data=[["Export"], [], HEADER, ROWS[0], [], ROWS[1]]),
}


@pytest.mark.parametrize("name", SAME_QUESTIONS)
def test_files_as_people_save_them_read_alike(name):
    assert read(name, SAME_QUESTIONS[name]) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["é", "¿Cómo?", "Is it £5 – or €6?", "“Eco” mode?", "À quoi sert ça ?"])
def test_short_files_keep_their_accents(text, encoding):
    assert read("q.txt", text.encode(encoding))[0].text == text


def test_text_files_hold_one_question_a_line():
    questions = read("q.txt", 'Question\n"Eco" mode, or not?\n\nWhy\u200b so\u2028loud?\n')
    assert [(q.id, q.text) for q in questions] == [
        ("1", '"Eco" mode, or not?'),
        ("2", "Why\u200b so\u2028loud?"),
    ]


def test_a_comma_does_not_cut_a_question_in_a_file_of_one_column():
    questions = read("q.csv", 'question\nIt beeps, why?\n"It leaks, why?"\n')
    assert [q.text for q in questions] == ["It beeps, why?", "It leaks, why?"]


def test_a_quoted_question_may_span_lines():
    assert (
        read("q.csv", 'id,question\r\n1,"Hello,\r\nit beeps, why?"\r\n')[0].text == "Hello,\nit beeps, why?"
    )


def test_typed_cells_read_as_a_person_would_type_them():
    rows = [["id", "question", "day"], [7, "Why?", datetime.date(2024, 2, 1)], [7.5, 42, None]]
    assert read("q.xlsx", workbook(data=rows), keep=("day",)) == [
        Question("7", "Why?", "", {"day": "2024-02-01"}),
        Question("7.5", "42", "", {"day": ""}),
    ]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    data = workbook(
        "A2:A4", data=[["manual", "question"], ["dw60", "Why?"], [None, "How?"], [], [None, "Who?"]]
    )
    assert [question.manual for question in read("q.xlsx", data)] == ["dw60", "dw60", ""]


def test_parquet_with_nanoseconds_and_a_list_of_manuals():
    table = pa.table({"question": ["Why?"], "manual": [["a", "b"]], "at": pa.array([1], pa.timestamp("ns"))})
    assert read("q.parquet", parquet(table)) == [Question("1", "Why?", "a|b", {})]


def test_options_name_columns_and_only_kept_ones_pass():
    text = "Ticket ID,Body,Product,Email,Queue\n9,Why?,dw60,a@example.com,EU\n"
    questions = read("q.csv", text, question="body", id="ticket_id", manual="product", keep=("queue",))
    assert questions == [Question("9", "Why?", "dw60", {"queue": "EU"})]


def test_rows_that_cannot_be_asked_are_kept_with_their_cause():
    questions = read("q.csv", f"id,question\na,\nb,{'x' * 1_000_001}\n,Why?\n")
    assert [(q.id, q.error) for q in questions] == [
        ("a", "the question is empty"),
        ("b", "the question has 1,000,001 characters, and the limit is 1,000,000"),
        ("row-3", None),
    ]
    assert read("q.jsonl", '{"question": {"text": "Why?"}}')[0].error == "the question is not text"
    assert question_error("x" * MAX_QUESTION_CHARACTERS) is None


TICKETS = [["Body", "id", "Subject"], ["Hi,\nwhy?", "a", "It beeps"], ["How?", "b", ""], ["", "c", "Leak"]]


@pytest.mark.parametrize("name", ["q.csv", "q.tsv", "q.txt", "q.xlsx", "q.jsonl", "q.parquet"])
def test_several_columns_make_one_question(name):
    records = [dict(zip(TICKETS[0], row, strict=True)) for row in TICKETS[1:]]
    content = {
        "q.csv": delimited(TICKETS),
        "q.xlsx": workbook(data=TICKETS),
        "q.jsonl": "\n".join(json.dumps({k: v for k, v in record.items() if v}) for record in records),
        "q.parquet": parquet(pa.Table.from_pylist(records)),
    }.get(name, delimited(TICKETS, "\t"))
    questions = read(name, content, question="subject, body")
    assert [(q.text, q.error) for q in questions] == [
        ("It beeps\nHi,\nwhy?", None),
        ("How?", None),
        ("Leak", None),
    ]


def test_a_name_with_a_comma_is_one_column():
    content = delimited([["Issue, in short", "Issue", "Body"], ["Leak", "7", "Why?"]])
    assert read("q.csv", content, question="Issue, in short")[0].text == "Leak"
    assert read("q.csv", content, question="Issue, in short,Body")[0].text == "Leak\nWhy?"


def test_subject_and_body_in_joined_exports():
    content = "subject,body\nLeak,Why?\nbody,subject\nHow?,Salt\nWhere?,#NAME?\n"
    questions = read("q.csv", content, question="subject,body")
    assert [question.text for question in questions] == ["Leak\nWhy?", "Salt\nHow?", "Where?"]


def test_a_long_thread_is_kept_as_written():
    thread = "Why?" + "\n> An older message." * 2000
    [question] = read("q.csv", delimited([["question"], [thread]]))
    assert (question.text, question.error) == (thread, None)


def test_half_a_character_is_replaced():
    assert read("q.json", r'["Why \ud83d?"]')[0].text == "Why \ufffd?"


@pytest.mark.parametrize(
    ("name", "content", "columns", "cause"),
    [
        ("q.csv", "id;body\n1;secret?\n", {}, "no column named 'question'. Its columns are: id, body"),
        ("q.csv", "subject,text\na,secret\n", {"question": "subject,body"}, "no column named 'body'"),
        ("q.csv", "1,Is my secret safe?\n", {}, "no column named 'question'"),
        ("q.jsonl", '{"body": "secret", "tags": ["a"]}', {}, "Its columns are: body, tags"),
        ("q.csv", "question\nsecret\n", {"id": "ticket"}, "'ticket'.*--id-column"),
        ("q.csv", "question\nsecret\n", {"manual": "product"}, "'product'.*--manual-column"),
        ("q.csv", "question\nsecret\n", {"keep": ("queue",)}, "'queue'.*--keep-columns"),
        ("q.csv", "question,Question\nsecret,b\n", {}, "same name"),
        ("q.csv", "id,question\n7,secret\n\n7,b\n", {}, "'7' is on line 2 and again on line 4"),
        ("q.csv", "id,question\n1,secret, why?\n", {}, "line 2 has 3 cells but the header has 2"),
        ("q.csv", "id,question,note\n1,secret, why?,\n2,b,\n", {}, "line 2 has 4 cells"),
        ("q.csv", 'question\na\n"secret\nb\n', {}, "quote opened on line 3"),
        ("q.csv", 'id,question\n1,"secret\n2,"b, c"\n', {}, "quote opened on line 2"),
        ("q.csv", 'id,question\n1,"secret\n2,b\n3,Is it 55"\n', {}, "line 2 is closed on line 4"),
        ("q.jsonl", '{"question": "a"}\n{"question": secret}\n', {}, "line 2, column 14"),
        ("q.json", '[{"question": "secret"}, 3]', {}, "record 2 is not an object"),
        ("q.json", "[" * 10_000, {}, "too deep"),
        ("q.csv", "", {}, "no questions"),
        ("q.csv", "question\n\n", {}, "no questions"),
        ("q.json", "[]", {}, "no questions"),
        ("q.csv", workbook(data=[HEADER]), {}, "not text"),
        ("q.xlsx", "question\nsecret", {}, "not a readable spreadsheet"),
        ("q.xlsx", workbook(May=[HEADER], June=[HEADER]), {}, "'May', 'June'"),
        ("q.parquet", "question\nsecret", {}, "not a readable Parquet"),
        ("q.pdf", "secret", {}, "suffix is none of .csv"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_refusals_name_the_cause_and_no_customer_data(name, content, columns, cause):
    with pytest.raises(ManualQAError, match=f"Cannot read {name}: .*{cause}") as refusal:
        read(name, content, **columns)
    assert "secret" not in str(refusal.value)


def test_size_limits(monkeypatch):
    monkeypatch.setattr(table, "MAX_UNPACKED_BYTES", 10)
    for name in ("book.xlsx", "table.parquet"):
        with pytest.raises(ManualQAError, match="unpacks to more than"):
            read(name, SAME_QUESTIONS[name])
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    with pytest.raises(ManualQAError, match="larger than the limit"):
        read("q.csv", CLEAN)


ONE_LINE = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Zs"]) | st.sampled_from(' ",;\t|'), min_size=1
)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(ONE_LINE.map(str.strip).filter(bool), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_a_csv_writer_wrote_comes_back(texts, delimiter, encoding):
    content = delimited([["id", "question"], *enumerate(texts)], delimiter).encode(encoding)
    assert [question.text for question in read("q.csv", content)] == [normalize("NFC", t) for t in texts]
