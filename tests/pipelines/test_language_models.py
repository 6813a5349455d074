"""Whole commands with a reader or a writer behind a mock endpoint, on real Ray."""

import json
from functools import partial

import pyarrow.parquet as pq
import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.schemas.questions import Columns
from manualqa.sources.gold import load_gold
from manualqa.workers import answering
from tests.llm.mock_endpoint import Raw, choice, choosing, mock_endpoint, numbers_of
from tests.pipelines.corpus import ASKED, contents, published, records, write_questions

KEY = "test-key-5521"
CHARGE = choosing("A full charge", search="own words")


@pytest.fixture
def job(nightly, monkeypatch):
    monkeypatch.setenv("MANUALQA_READER_KEY", KEY)
    with mock_endpoint() as nightly.endpoint:
        nightly.endpoint.respond = CHARGE
        nightly.reader = {"reader": "large", "reader_url": nightly.endpoint.url}
        nightly.answer = partial(manualqa.answer, nightly.questions, nightly.store, nightly.out)
        yield nightly


def readers(job):
    return [record["reader"] for record in records(job.out / "answers.jsonl")]


def journal(job):
    return str([pq.read_table(part).to_pylist() for part in job.out.glob(".manualqa/journal/*")])


def test_no_reply_is_paid_for_twice_and_the_key_is_in_no_file(job):
    first = job.answer(**job.reader)
    assert first["usage"] == {"reader": {"prompts": 4, "reused": 0, "input_tokens": 400, "output_tokens": 40}}
    assert readers(job) == ["language_model"] * 4
    assert all("A full charge" in record["text"] for record in records(job.out / "answers.jsonl"))
    assert job.answer(**job.reader)["computed"] == 0
    job.answer()
    stricter = job.answer(**job.reader, min_confidence=0.95)
    assert (stricter["no_answer"], stricter["usage"]["reader"]["reused"]) == (4, 4)
    assert len(job.endpoint.requests) == 4
    assert KEY not in journal(job) + str(contents(job.out))
    assert job.answer(**job.reader | {"reader": "larger"})["usage"]["reader"]["prompts"] == 4


def test_a_reader_is_given_what_was_retrieved_before(job, monkeypatch):
    tasks, kind = [], answering.RetrieveQuestions
    monkeypatch.setattr("manualqa.pipelines.answer.RetrieveQuestions", lambda *a: tasks.append(a) or kind(*a))
    job.answer(**job.reader)
    assert sum(len(retrieved) for _, _, retrieved in tasks) == 4


def test_a_fallback_is_marked_reported_and_redone(job):
    usual = records(job.out / "answers.jsonl")
    job.endpoint.respond = lambda message: "nonsense" if ASKED[1] in message else CHARGE(message)
    summary = job.answer(**job.reader, min_confidence=0)
    assert readers(job) == ["language_model", "fallback"] * 2
    assert records(job.out / "answers.jsonl")[1] == usual[1] | {"reader": "fallback"}
    assert ([failure["id"] for failure in summary["failures"]], summary["computed"]) == (["q1", "q3"], 4)

    job.endpoint.respond = CHARGE
    again = job.answer(**job.reader, min_confidence=0)
    assert (again["computed"], again["usage"]["reader"]["prompts"], again["failures"]) == (2, 2, [])
    assert readers(job) == ["language_model"] * 4


def test_a_key_that_expires_stops_the_run_and_loses_nothing(job):
    before = published(job.out)
    job.endpoint.respond = lambda message: CHARGE(message) if len(job.endpoint.requests) == 1 else Raw(401)
    with pytest.raises(ManualQAError, match="check MANUALQA_READER_KEY"):
        job.answer(**job.reader, concurrency=1)
    assert published(job.out) == before
    job.endpoint.respond = CHARGE
    usage = job.answer(**job.reader)["usage"]["reader"]
    assert (usage["prompts"], usage["reused"]) == (3, 1)


def test_a_reply_goes_with_its_ticket(job):
    job.endpoint.respond = lambda message: choice(search="private words" if ASKED[1] in message else "")
    job.answer(**job.reader)
    assert "private words" in journal(job)
    write_questions(job.questions, [(ASKED[0], "kettle"), (ASKED[0], "steamer")])
    job.answer(**job.reader)
    assert "private words" not in journal(job)


def test_a_dry_run_estimates_and_sends_and_writes_nothing(job):
    before = contents(job.out)
    plan = job.answer(**job.reader, dry_run=True)
    assert job.run(**job.reader, dry_run=True)["estimate"] == plan["estimate"]
    assert job.answer(**job.reader, reader_below=0, dry_run=True)["estimate"]["prompts"] == 0
    unscoped = write_questions(job.questions.with_name("unscoped.jsonl"), [(ASKED[0], "")] * 4)
    assert manualqa.answer(unscoped, job.store, job.out, **job.reader, dry_run=True)["to_compute"] == 1
    assert (contents(job.out), job.endpoint.requests) == (before, [])
    job.answer(**job.reader)
    sent = sum(len(m["content"]) for request in job.endpoint.requests for m in request["messages"])
    assert (plan["to_compute"], plan["estimate"]["prompts"]) == (4, 4)
    assert sent / 5 < plan["estimate"]["input_tokens"] < sent / 3
    assert job.answer(**job.reader, dry_run=True)["to_compute"] == 0


def test_a_writer_behind_an_endpoint_follows_the_reader(job):
    rewrite = "Connect your charger to the rear socket. You need 90 minutes for a full charge."
    job.endpoint.respond = lambda message: CHARGE(message) if message.startswith("Manual:") else rewrite
    summary = job.answer(**job.reader, writer="large", writer_url=job.endpoint.url)
    sources = [record["text_source"] for record in records(job.out / "answers.jsonl")]
    # The steamer's charge takes 45 minutes.
    assert sources == ["rewrite", "rewrite", "quotation", "quotation"]
    assert summary["usage"]["writer"]["prompts"] == 4


def test_figures_reach_an_endpoint_only_if_asked_for(example_store):
    with mock_endpoint() as endpoint:
        for figures in (None, 2):
            options = {"reader": "m", "reader_url": endpoint.url, "reader_figures": figures}
            manualqa.ask("How do I clean the filter?", example_store, manual="kitchen", **options)
        plain, illustrated = endpoint.messages
    assert isinstance(plain, str)
    assert [part["type"] for part in illustrated] == ["image_url", "image_url", "text"]
    assert illustrated[0]["image_url"]["url"].startswith("data:image/png;base64,iVBOR")


def test_a_readers_answers_are_labels(job):
    job.endpoint.respond = lambda message: CHARGE(message) if ASKED[0] in message else choice()
    with pytest.raises(ManualQAError, match="no answer by a --reader"):
        load_gold(job.out, Columns())
    job.answer(**job.reader)
    labels = [(row.manual, row.pages, len(row.regions)) for row in load_gold(job.out, Columns())]
    assert labels == [("kettle", (1,), 1), ("kettle", (), 0), ("steamer", (1,), 1), ("steamer", (), 0)]


def test_faq_questions_come_from_the_reader_and_answers_from_the_manual(job, tmp_path):
    asked = [
        "Wie lange muss ich laden?",
        "Dauert es 7 Minuten?",
        "Schon bei example.com gekauft?",
        "Kauf das.",
    ]

    def write(message):
        regions = numbers_of(message, "A full charge")
        return json.dumps(
            {"questions": [{"question": q, "regions": regions, "usefulness": 80} for q in asked]}
        )

    faq = partial(manualqa.faq, job.store, tmp_path / "faq", **job.reader)
    job.endpoint.respond = lambda message: "nonsense" if "45 minutes" in message else write(message)
    assert [failure["manual"] for failure in faq()["failures"]] == ["steamer"]
    job.endpoint.respond = write
    summary = faq()
    assert (summary["computed"], summary["failures"], summary["usage"]["reader"]["prompts"]) == (1, [], 1)
    answers = records(tmp_path / "faq/answers.jsonl")
    assert [(a["question"], a["text"][-11:]) for a in answers] == [
        (asked[0], f"{n} minutes.") for n in (90, 45)
    ]
    assert {answer["reader"] for answer in answers} == {"language_model"}
    assert faq()["computed"] == 0
    assert faq(without=["merging"])["usage"]["reader"]["prompts"] == 0
