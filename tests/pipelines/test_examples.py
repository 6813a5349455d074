"""Each command as a function, on the example manuals."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pymupdf
import pytest

import manualqa
from manualqa import ManualQAError
from tests.pipelines.corpus import DISHWASHER, EXAMPLES, FILTER_QUESTION, records, write_questions

pytestmark = pytest.mark.usefixtures("warm_actors")
GOLD = EXAMPLES / "questions.jsonl"


@pytest.fixture(scope="module")
def evaluated(warm_actors, example_store, tmp_path_factory):
    out = tmp_path_factory.mktemp("evaluated")
    return out, manualqa.evaluate(GOLD, example_store, out)


def test_answer_files_agree_and_keep_the_input_order(evaluated):
    out, _ = evaluated
    answers, summary = records(out / "answers.jsonl"), json.loads((out / "run.json").read_text())
    assert [answer["id"] for answer in answers] == [row["id"] for row in records(GOLD)]
    assert pq.read_table(out / "answers.parquet").to_pylist(maps_as_pydicts="strict") == answers
    assert summary["computed"] == summary["answered"] + summary["no_answer"] == len(answers)
    crops = {region["image"] for answer in answers for region in answer["regions"]}
    assert crops == {f"images/{path.name}" for path in (out / "images").iterdir()}
    assert all(pymupdf.Pixmap(out / crop).width > 10 for crop in crops)
    assert FILTER_QUESTION in (out / "report.html").read_text(encoding="utf-8")


def test_the_examples_get_the_right_page_and_facts_and_no_answer_where_there_is_none(evaluated):
    pairs = list(zip(records(GOLD), records(evaluated[0] / "answers.jsonl"), strict=True))
    answerable = [(gold, answer) for gold, answer in pairs if gold["pages"]]
    # A guess finds the first page of about one question in six.
    assert sum(answer["pages"][0]["page"] in gold["pages"] for gold, answer in answerable) >= 24
    assert (
        sum(all(fact in (answer["text"] or "") for fact in gold["facts"]) for gold, answer in answerable)
        >= 22
    )
    assert sum(answer["status"] == "no_answer" for gold, answer in pairs if not gold["pages"]) >= 2


def test_ask_gives_the_batch_answer(evaluated, example_store, tmp_path):
    [batch] = [a for a in records(evaluated[0] / "answers.jsonl") if a["question"] == FILTER_QUESTION]
    asked = manualqa.ask(FILTER_QUESTION, example_store, manual=DISHWASHER, out=tmp_path)
    assert asked["text"] == batch["text"]
    assert "filter" in asked["text"]
    assert asked["pages"][0]["page"] == batch["pages"][0]["page"] == 6
    assert Path(asked["regions"][0]["image"]).read_bytes().startswith(b"\x89PNG")


def test_search_finds_the_page_in_a_manual_a_folder_and_the_corpus(example_store, tmp_path):
    question = "How do I clean the filter of the dishwasher?"
    scopes = [f"{DISHWASHER}.pdf", "kitchen", "kitchen|ovelune_p2", ""]
    file = write_questions(tmp_path / "q.jsonl", [(question, scope) for scope in scopes])
    manualqa.search(file, example_store, tmp_path / "out", regions=True)
    results = records(tmp_path / "out/results.jsonl")
    assert [(r["pages"][0]["manual"], r["pages"][0]["page"]) for r in results] == [(DISHWASHER, 6)] * 4
    assert all(result["regions"] for result in results)
    assert not (tmp_path / "out/images").exists()
    assert manualqa.search(file, example_store, tmp_path / "out", regions=True)["reused"] == 4


def test_evaluate_scores_a_given_file_against_a_baseline(evaluated, example_store, tmp_path):
    out, result = evaluated
    assert json.loads((out / "metrics.json").read_text())["metrics"] == result["metrics"]
    worse = tmp_path / "worse.jsonl"
    worse.write_text("".join(json.dumps(a | {"pages": []}) + "\n" for a in records(out / "answers.jsonl")))
    pages_only = tmp_path / "gold.jsonl"
    pages_only.write_text("".join(json.dumps(row | {"answer": None}) + "\n" for row in records(GOLD)))
    scored = manualqa.evaluate(
        pages_only,
        example_store,
        tmp_path / "out",
        answers=worse,
        baseline=out,
        fail_under={"page_recall@5": 80},
    )
    assert scored["comparison"]["page_recall@5"]["difference"] == pytest.approx(
        -result["metrics"]["page_recall@5"], abs=0.1
    )
    assert len(scored["shortfalls"]) == 1
    assert not (tmp_path / "out/answers.jsonl").exists()


def test_inspect_lists_and_draws(example_store, tmp_path):
    listing = manualqa.inspect(example_store)
    assert [manual["manual"] for manual in listing["manuals"]] == [DISHWASHER, "ovelune_p2", "tarnwick_rm300"]
    assert listing["snapshots"][0]["pages"] == sum(manual["pages"] for manual in listing["manuals"])
    manualqa.inspect(example_store, manual=DISHWASHER, page=3, out=tmp_path / "page.png")
    assert pymupdf.Pixmap(tmp_path / "page.png").height > 500
    with pytest.raises(ManualQAError, match="has pages 1 to"):
        manualqa.inspect(example_store, manual=DISHWASHER, page=99, out=tmp_path / "page.png")


def test_bad_rows_get_error_records_beside_good_ones(example_store, tmp_path):
    rows = [
        (" ", DISHWASHER),
        (FILTER_QUESTION, "ovelune_p3"),
        ("x" * 1_000_001, ""),
        (FILTER_QUESTION, "kitchen"),
    ]
    summary = manualqa.answer(write_questions(tmp_path / "q.jsonl", rows), example_store, tmp_path / "out")
    empty, unknown, long, good = records(tmp_path / "out/answers.jsonl")
    assert empty["error"] == "the question is empty"
    assert "did you mean 'ovelune_p2'" in unknown["error"]
    assert "limit is 1,000,000" in long["error"]
    assert (good["pages"][0]["page"], good["error"]) == (6, None)
    assert [failure["id"] for failure in summary["failures"]] == ["q0", "q1", "q2"]


def test_a_spreadsheet_export_reuses_the_clean_files_answer(example_store, tmp_path):
    question = "How do I clean the filter of my café's dishwasher?"
    manualqa.answer(write_questions(tmp_path / "q.jsonl", [(question, "kitchen")]), example_store, tmp_path)
    export = (
        f"Export\r\n ID ;Question ;MANUAL;Team;Email\r\n;;;;\r\n007;{question};kitchen;red;a@b.example\r\n"
    )
    (tmp_path / "q.csv").write_bytes(export.encode("cp1252"))
    summary = manualqa.answer(tmp_path / "q.csv", example_store, tmp_path, keep_columns=["Team"])
    [answer] = records(tmp_path / "answers.jsonl")
    assert (summary["reused"], summary["changes"]) == (1, 0)
    assert (answer["id"], answer["extra"]) == ("007", {"Team": "red"})


@pytest.mark.parametrize(
    ("text", "cause"), [("id,title\n1,Why?\n", "question"), ("id,question\n1,Why?\n1,How?\n", "its own id")]
)
def test_a_bad_question_file_stops_the_run_before_any_work(tmp_path, text, cause):
    (tmp_path / "q.csv").write_text(text)
    with pytest.raises(ManualQAError, match=cause):
        manualqa.run(EXAMPLES / "manuals", tmp_path / "q.csv", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["q.csv"]


def test_a_store_is_not_read_with_another_model_or_codec(example_store, tmp_path, monkeypatch):
    with pytest.raises(ManualQAError, match="made with mini and cannot be read with ura-small"):
        manualqa.answer(GOLD, example_store, tmp_path / "out", model="ura-small")
    monkeypatch.setattr("manualqa.layout.version.LAYOUT_VERSION", -1)
    assert manualqa.ask(FILTER_QUESTION, example_store, out=tmp_path)["pages"]
    monkeypatch.setattr("manualqa.retrieval.recipe.CODEC_VERSION", -1)
    with pytest.raises(ManualQAError, match="vectors of another release"):
        manualqa.ask(FILTER_QUESTION, example_store)
