"""Faults in mid-run: what is left behind, and that the same command then carries on."""

import logging
import resource
import shutil
import sys
import threading
from contextlib import suppress

import psutil
import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.pipelines.index.manuals import ManualIndexer
from manualqa.results.output import Output
from manualqa.store.store import Store
from manualqa.workers.answering import AnswerQuestions
from tests.infra.processes import actors_below, command, started, wait_for_end, wait_until
from tests.pipelines.corpus import (
    ASKED,
    contents,
    numbered_questions,
    published,
    records,
    write_hanging_manual,
    write_manual,
    write_questions,
)

pytestmark = pytest.mark.usefixtures("warm_actors")
MANY = 60


@pytest.fixture(scope="module")
def undisturbed(warm_actors, example_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    manualqa.answer(numbered_questions(folder / "q.jsonl", MANY), example_store, folder)
    return folder


def has_finished_work(out):
    return any(out.glob(".manualqa/journal/*.parquet"))


def test_a_killed_driver_leaves_no_process_and_its_work_is_reused(undisturbed, example_store, tmp_path):
    questions = undisturbed / "q.jsonl"
    with started("answer", questions, "--store", example_store, "--out", tmp_path, "--workers", 1) as driver:
        wait_until(lambda: has_finished_work(tmp_path), "a batch is finished")
        with pytest.raises(ManualQAError, match="another run is writing"):
            manualqa.answer(questions, example_store, tmp_path)
        children = psutil.Process(driver.pid).children(recursive=True)
        # Ray's two agents hold nothing, but spend a minute trying to report the death.
        agents = [child for child in children if "Agent" in "".join(child.cmdline()[:1])]
        driver.kill()
    wait_for_end(set(children) - set(agents))
    for agent in agents:
        with suppress(psutil.NoSuchProcess):
            agent.kill()
    assert published(tmp_path) == {}
    (draft := tmp_path / f"images/x.png.{'0' * 32}.partial").touch()
    assert 0 < manualqa.answer(questions, example_store, tmp_path)["reused"] < MANY
    assert records(tmp_path / "answers.jsonl") == records(undisturbed / "answers.jsonl")
    assert not draft.exists()


def test_killed_actors_cost_no_answer(undisturbed, example_store, tmp_path):
    killed = []

    def kill_actors():
        wait_until(lambda: has_finished_work(tmp_path), "a batch is finished")
        for actor in actors_below():
            actor.kill()
            killed.append(published(tmp_path))

    (killer := threading.Thread(target=kill_actors)).start()
    manualqa.answer(undisturbed / "q.jsonl", example_store, tmp_path)
    killer.join()
    assert killed[0] == {}, "the run was over before the kill"
    assert records(tmp_path / "answers.jsonl") == records(undisturbed / "answers.jsonl")


def test_actors_that_died_idle_fail_no_manual(nightly):
    for actor in (actors := actors_below()):
        actor.kill()
    wait_for_end(actors)
    write_manual(nightly.manuals / "kettle.pdf", 75)
    summary = nightly.run()
    assert (summary["failures"], summary["changed"]) == ([], ["kettle"])


def break_answering(monkeypatch, fails):
    """The worker raises for each batch whose questions, with their scopes, `fails` accepts."""

    def task(profile, settings, requests, *rest):
        broken = fails({request.question: request.scope for request in requests.values()})
        return AnswerQuestions(profile, settings, dict.fromkeys(requests) if broken else requests, *rest)

    monkeypatch.setattr("manualqa.pipelines.answer.AnswerQuestions", task)


def test_one_failing_question_fails_alone_and_is_tried_again(nightly, monkeypatch, caplog):
    write_questions(nightly.questions, [(f"{ASKED[0]} {word}", "kettle") for word in ["poison", *"abcde"]])
    with monkeypatch.context() as patches, caplog.at_level(logging.INFO):
        break_answering(patches, lambda questions: any("poison" in question for question in questions))
        for computed in (5, 0):
            summary = nightly.run()
            assert ([f["id"] for f in summary["failures"]], summary["computed"]) == (["q0"], computed)
    assert "question q0" in caplog.text
    assert "poison" not in caplog.text
    assert (nightly.run()["computed"], records(nightly.out / "answers.jsonl")[0]["error"]) == (1, None)


def test_a_question_that_fails_keeps_its_last_good_answer_marked_stale(nightly, monkeypatch):
    before = records(nightly.out / "answers.jsonl")
    write_manual(nightly.manuals / "kettle.pdf", 75, 10)
    with monkeypatch.context() as patches:
        break_answering(patches, lambda questions: "kettle" in questions.get(ASKED[0], ()))
        for _ in range(2):
            summary = nightly.run()
            kept, revised, *_ = records(nightly.out / "answers.jsonl")
            assert kept == before[0] | {"stale": True, "error": summary["failures"][0]["error"]}
            assert (summary["error"], "10 minutes" in revised["text"]) == (0, True)
            assert (nightly.out / kept["regions"][0]["image"]).exists()
    assert nightly.run()["failures"] == []
    assert "75 minutes" in records(nightly.out / "answers.jsonl")[0]["text"]


def test_a_failing_row_does_not_get_the_answer_of_another_manual(nightly, monkeypatch):
    write_manual(nightly.manuals / "iron.pdf", 5)
    write_questions(nightly.questions, [(ASKED[0], "iron"), (ASKED[1], "kettle")])
    break_answering(monkeypatch, lambda questions: ASKED[0] in questions)
    nightly.run()
    assert [answer["status"] for answer in records(nightly.out / "answers.jsonl")] == ["error", "answered"]


@pytest.mark.parametrize("good_batches", [0, 1])
def test_an_outage_does_not_replace_answers_with_errors(nightly, monkeypatch, good_batches):
    before, calls = published(nightly.out), iter(range(1000))
    break_answering(monkeypatch, lambda _: next(calls) >= good_batches)
    write_questions(nightly.questions, [(f"{ASKED[0]} {n}", "kettle") for n in range(4 + 26 * good_batches)])
    with pytest.raises(AttributeError):
        nightly.run()
    assert published(nightly.out) == before


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_under_the_workers_changes_nothing(nightly):
    before, actors = published(nightly.out), actors_below()
    write_manual(nightly.manuals / "kettle.pdf", 75)
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (500, 3000):  # less than the PDF, then less than its regions
        try:
            for actor in actors:
                actor.rlimit(resource.RLIMIT_FSIZE, (room, unlimited[1]))
            with pytest.raises(OSError, match="too large"):
                nightly.run()
        finally:
            for actor in actors:
                actor.rlimit(resource.RLIMIT_FSIZE, unlimited)
    assert (published(nightly.out), Store(nightly.store).snapshot().number) == (before, 1)
    assert not list(nightly.store.rglob("*.partial"))
    assert nightly.run()["changes"] == 1


def test_a_full_disk_under_the_driver_leaves_the_last_files_whole(nightly):
    before = published(nightly.out)
    write_questions(nightly.questions, [(ASKED[0], "kettle")] * 2)
    room = len(before["report.html"]) // 2
    done = command(
        *(
            "answer",
            nightly.questions,
            "--store",
            nightly.store,
            "--out",
            nightly.out,
            "--min-confidence",
            0.0,
        ),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "too large" in done.stderr
    assert published(nightly.out) == before


def meddle_with(monkeypatch, owner, name, action, after=False):
    original = getattr(owner, name)

    def meddling(*arguments):
        monkeypatch.setattr(owner, name, original)
        if not after:
            action()
        result = original(*arguments)
        if after:
            action()
        return result

    monkeypatch.setattr(owner, name, meddling)


def test_of_two_writers_one_commits_and_the_other_keeps_its_work(nightly, monkeypatch, tmp_path):
    rival = write_manual(tmp_path / "rival/iron.pdf", 5)
    meddle_with(monkeypatch, Store, "commit", lambda: manualqa.index(rival, nightly.store))
    write_manual(nightly.manuals / "kettle.pdf", 75)
    with pytest.raises(ManualQAError, match="another writer"):
        nightly.run()
    assert list(Store(nightly.store).snapshot().manuals) == ["iron"]
    summary = nightly.run()
    assert (summary["snapshot"], summary["pages_encoded"], summary["changes"]) == (3, 0, 1)


def test_gc_in_mid_run_is_harmless_or_stops_the_commit(nightly, monkeypatch):
    meddle_with(monkeypatch, ManualIndexer, "read", lambda: manualqa.gc(nightly.store), after=True)
    write_manual(nightly.manuals / "kettle.pdf", 75)
    assert nightly.run()["snapshot"] == 2
    meddle_with(
        monkeypatch, ManualIndexer, "read", lambda: manualqa.gc(nightly.store, grace_days=0), after=True
    )
    write_manual(nightly.manuals / "kettle.pdf", 60)
    with pytest.raises(ManualQAError, match="vanished"):
        nightly.run()
    assert nightly.run()["snapshot"] == 3
    assert "60 minutes" in records(nightly.out / "answers.jsonl")[0]["text"]


@pytest.mark.parametrize("part", ["pdfs", "regions", "vectors"])
@pytest.mark.parametrize("lost", [True, False])
def test_a_damaged_store_stops_answering_until_it_is_repaired(nightly, tmp_path, part, lost):
    # A copy, of which the actors hold nothing in memory.
    nightly.store = shutil.copytree(nightly.store, tmp_path / "copy")
    for path in (nightly.store / part).iterdir():
        path.unlink() if lost else path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(ManualQAError, match=f"{part}/.* is missing or damaged; `manualqa index --repair`"):
        manualqa.answer(nightly.questions, nightly.store, tmp_path / "again", min_confidence=0)
    damaged = contents(nightly.store)
    assert len(manualqa.index(nightly.manuals, nightly.store, repair=True, dry_run=True)["changed"]) == 2
    assert contents(nightly.store) == damaged
    manualqa.index(nightly.manuals, nightly.store, repair=True)
    manualqa.answer(nightly.questions, nightly.store, tmp_path / "again", min_confidence=0)
    assert records(tmp_path / "again/answers.jsonl") == records(nightly.out / "answers.jsonl")


def test_damaged_leftovers_are_only_computed_again(nightly):
    for path in [*nightly.store.glob("[sv]e*/*"), *nightly.out.glob(".manualqa/journal/*")]:
        path.write_text("damaged")
    write_manual(nightly.manuals / "kettle.pdf", 75)
    write_manual(nightly.manuals / "steamer.pdf", 45, 35)
    summary = nightly.run()
    assert (summary["pages_encoded"], summary["computed"], summary["changes"]) == (4, 4, 1)


def test_an_output_folder_is_free_again_after_an_error(tmp_path):
    output = Output(tmp_path, "answer", ["run.json"])
    with pytest.raises(KeyError), output.writing(), output.publishing() as drafts:
        (drafts / "run.json").touch()
        raise KeyError
    with output.writing():
        assert published(tmp_path) == {}


def test_a_hanging_page_is_stopped_and_named(nightly):
    write_hanging_manual(nightly.manuals / "kettle.pdf")
    summary = nightly.run(page_seconds=1)
    assert summary["failures"] == [
        {"manual": "kettle", "error": "page 2 crashed the parser or took more than 1 seconds"}
    ]
    assert (summary["stale"], summary["error"]) == (["kettle"], 0)
