"""The whole command, on real Ray and the example manuals."""

import csv
import json
import shutil
from dataclasses import replace

import pytest

import manualqa
from manualqa.answering.profile import load_profile
from manualqa.pipelines.answer import answer
from manualqa.pipelines.faq import faq
from manualqa.question_writing.english import parser as english
from manualqa.question_writing.filters.round_trip import entries_of
from manualqa.question_writing.proposal import propose
from manualqa.questions.reading import read_gold
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.faq import FaqSettings
from manualqa.schemas.questions import Columns
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.store import Store
from manualqa.workers.engine.executor import Executor
from manualqa.workers.faq import ProposeQuestions
from tests.pipelines.corpus import write_questions


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def written(example_store, tmp_path_factory):
    out = tmp_path_factory.mktemp("faq") / "out"
    return out, faq(example_store, out)


@pytest.fixture
def copy(written, tmp_path):
    return shutil.copytree(written[0], tmp_path / "out")


def test_published_questions_have_answers_crops_and_a_spreadsheet_row(written):
    out, summary = written
    questions, answers = lines(out / "questions.jsonl"), lines(out / "answers.jsonl")
    assert (summary["computed"], summary["failures"], summary["without_questions"]) == (3, [], [])
    assert {"steps", "symptom", "specification", "part", "purpose"} <= summary["rules"].keys()
    assert [a["id"] for a in answers] == [q["id"] for q in questions if q["round_trip"]]
    assert len(answers) == summary["published"] == len(questions) - summary["failed_round_trip"]
    assert all(a["text"] and (out / r["image"]).exists() for a in answers for r in a["regions"])
    with (out / "faq.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [row["question"] for row in csv.DictReader(table)] == [a["question"] for a in answers]
    assert answers[0]["question"] in (out / "report.html").read_text(encoding="utf-8")


def test_questions_are_a_gold_file_with_figures(written):
    gold = read_gold("questions.jsonl", (written[0] / "questions.jsonl").read_bytes(), Columns())
    assert len({row.question.id for row in gold}) == written[1]["questions"]
    assert all(row.answer and row.pages and row.regions for row in gold)
    parts = [row for row in gold if row.columns["rule"] == "part"]
    assert all({r.label for r in row.regions} & {"illustration", "product_image", "graphic"} for row in parts)


def test_retrieval_returns_to_a_published_source_and_not_to_another(written, example_store):
    store = Store(str(example_store))
    snapshot = store.snapshot(None)
    corpus = StoredCorpus(store, snapshot)
    profile = load_profile(corpus, snapshot.model, RuntimeOptions())
    drafts = propose(corpus.regions("tarnwick_rm300"), FaqSettings())
    right = next(draft for draft in drafts if draft.rule == "steps")
    wrong = replace(right, sources=next(draft for draft in drafts if draft.rule == "specification").sources)
    assert [e["round_trip"] for e in entries_of([right, wrong], "tarnwick_rm300", profile, check=True)] == [
        True,
        False,
    ]


def test_an_entry_has_the_text_that_answer_gives_its_question(written, example_store, tmp_path):
    entries = lines(written[0] / "answers.jsonl")
    asked = write_questions(
        tmp_path / "asked.jsonl", [(e["question"], e["regions"][0]["manual"]) for e in entries]
    )
    answer(asked, example_store, tmp_path / "out")
    assert [a["evidence"] for a in lines(tmp_path / "out/answers.jsonl")] == [e["evidence"] for e in entries]


def test_a_second_run_and_a_smaller_limit_start_no_work(written, copy, example_store, monkeypatch):
    monkeypatch.delattr(Executor, "start")
    again = faq(example_store, copy)
    assert (again["computed"], again["reused"], again["changes"]) == (0, 3, 0)
    assert (copy / "answers.jsonl").read_bytes() == (written[0] / "answers.jsonl").read_bytes()

    assert faq(example_store, copy, per_manual=4)["published"] == 12
    rows = [
        row for row in lines(copy / "questions.jsonl") if row["manual"] == "ovelune_p2" and row["round_trip"]
    ]
    assert [row["published"] for row in rows] == [True] * 4 + [False] * (len(rows) - 4)
    assert rows == sorted(rows, key=lambda row: -row["usefulness"])
    cited = {region["image"] for answer in lines(copy / "answers.jsonl") for region in answer["regions"]}
    assert {f"images/{file.name}" for file in (copy / "images").iterdir()} == cited


def test_only_what_is_missing_is_done_again(written, copy, example_store):
    lost = next((copy / "images").iterdir())
    lost.unlink()
    summary = faq(example_store, copy)
    assert (summary["computed"], summary["reused"]) == (0, 3)
    assert lost.exists()
    assert (copy / "questions.jsonl").read_bytes() == (written[0] / "questions.jsonl").read_bytes()


def test_one_manuals_faq_leaves_the_others_entries(written, copy, example_store):
    def others(out, name):
        return [row for row in lines(out / name) if not row["id"].startswith("ovelune_p2")]

    assert faq(example_store, copy, manual="ovelune_p2", per_manual=2)["published"] == 2
    for name in ("answers.jsonl", "questions.jsonl"):
        assert others(copy, name) == others(written[0], name) != []
    answers = lines(copy / "answers.jsonl")
    assert all((copy / region["image"]).exists() for answer in answers for region in answer["regions"])
    with (copy / "faq.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [row["id"] for row in csv.DictReader(table)] == [answer["id"] for answer in answers]
    assert faq(example_store, copy)["computed"] == 0
    assert (copy / "answers.jsonl").read_bytes() == (written[0] / "answers.jsonl").read_bytes()


def test_a_failing_manual_keeps_its_entries_marked_stale(written, copy, example_store, monkeypatch):
    def task(manual):
        return ProposeQuestions(None if manual.name == "ovelune_p2" else manual)

    monkeypatch.setattr("manualqa.pipelines.faq.entries.ProposeQuestions", task)
    summary = faq(example_store, copy, without=["merging"])
    assert [failure["manual"] for failure in summary["failures"]] == ["ovelune_p2"]
    before = [a for a in lines(written[0] / "answers.jsonl") if a["id"].startswith("ovelune_p2")]
    failed = {"stale": True, "error": summary["failures"][0]["error"]}
    assert [a for a in lines(copy / "answers.jsonl") if a["stale"]] == [a | failed for a in before]


def test_a_removed_manuals_entries_go_once_that_is_allowed(copy, store_copy):
    manualqa.gc(store_copy, purge="ovelune_p2")
    with pytest.raises(ManualQAError, match="--allow-removal"):
        faq(store_copy, copy, manual="kitchen")
    faq(store_copy, copy, manual="kitchen", allow_removal=True)
    assert {row["manual"] for row in lines(copy / "questions.jsonl")} == {
        "kitchen/quellmar_dw45",
        "tarnwick_rm300",
    }


def test_without_the_check_everything_is_published_unflagged(example_store, tmp_path):
    summary = faq(example_store, tmp_path, manual="ovelune_p2", without=["check", "roles"], per_manual=1000)
    assert summary["published"] == summary["questions"] > 0
    assert {row["round_trip"] for row in lines(tmp_path / "questions.jsonl")} == {None}


def test_a_missing_english_model_is_one_line_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr(english, "MODEL", "en_core_web_absent")
    with pytest.raises(ManualQAError, match=r"^[^\n]*python -m spacy download en_core_web_absent$"):
        faq(tmp_path / "store", tmp_path / "out")
    assert not list(tmp_path.iterdir())
