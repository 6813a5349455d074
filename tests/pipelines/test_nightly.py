"""The same command, night after night, while the manuals and questions change."""

import random
import shutil

import pymupdf
import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.store.store import Store
from manualqa.workers.answering import AnswerQuestions
from manualqa.workers.engine.executor import Executor
from tests.pipelines.corpus import ASKED, contents, published, records, write_manual, write_questions


def test_nothing_changed_means_no_worker(nightly, monkeypatch):
    before = (nightly.out / "answers.jsonl").read_bytes()
    monkeypatch.setattr(Executor, "start", lambda *_: pytest.fail("workers were started"))
    summary = nightly.run()
    assert (summary["snapshot"], summary["pages_encoded"], summary["reused"]) == (1, 0, 4)
    assert (nightly.out / "answers.jsonl").read_bytes() == before


def test_an_edit_costs_its_page_and_shows_as_one_change(nightly, tmp_path):
    yesterday = shutil.copytree(nightly.out, tmp_path / "yesterday")
    write_manual(nightly.manuals / "kettle.pdf", 75, 20)
    summary = nightly.run()
    assert (summary["changed"], summary["pages_encoded"]) == (["kettle"], 1)
    assert (summary["computed"], summary["reused"]) == (2, 2)
    [change] = records(nightly.out / "changes.jsonl")
    assert (change["id"], change["change"]) == ("q0", "changed")
    assert "90 minutes" in change["before"]
    assert "75 minutes" in change["after"]
    cited = {r["image"] for answer in records(nightly.out / "answers.jsonl") for r in answer["regions"]}
    assert cited == {f"images/{name}" for name in contents(nightly.out / "images")}

    assert nightly.run()["changes"] == 0
    assert nightly.run(baseline=yesterday)["changes"] == 1
    assert (
        "90 minutes"
        in manualqa.ask(ASKED[0], nightly.store, manual="kettle", snapshot=1, min_confidence=0, out=tmp_path)[
            "text"
        ]
    )


def test_batches_are_grouped_by_manual_and_another_threshold_repeats_no_retrieval(nightly, monkeypatch):
    tasks = []

    def watch(*fields):
        tasks.append(AnswerQuestions(*fields))
        return tasks[-1]

    before = records(nightly.out / "answers.jsonl")
    monkeypatch.setattr("manualqa.pipelines.answer.AnswerQuestions", watch)
    assert nightly.run(min_confidence=0.001)["computed"] == 4
    assert [r.scope for task in tasks for r in task.requests.values()] == [("kettle",)] * 2 + [
        ("steamer",)
    ] * 2
    assert all(task.retrieved.keys() == task.requests.keys() for task in tasks)
    assert records(nightly.out / "answers.jsonl") == before


def test_renames_and_copies_are_not_encoded_again(nightly):
    for number in range(5):
        shutil.copy(nightly.manuals / "kettle.pdf", nightly.manuals / f"copy{number}.pdf")
    assert nightly.run()["pages_encoded"] == 0
    (nightly.manuals / "moved").mkdir()
    for path in nightly.manuals.glob("copy*.pdf"):
        path.rename(nightly.manuals / "moved" / path.name)
    summary = nightly.run()
    assert (len(summary["added"]), len(summary["removed"]), summary["pages_encoded"]) == (5, 5, 0)


def test_other_settings_and_lost_crops_are_computed_again(nightly):
    [first, *_] = records(nightly.out / "answers.jsonl")
    (crop := nightly.out / first["regions"][0]["image"]).unlink()
    assert 1 <= nightly.run()["computed"] <= 2
    assert crop.exists()
    assert nightly.run(min_confidence=0.01)["computed"] == 4


def test_bad_files_are_named_and_the_rest_is_indexed(nightly):
    whole = (nightly.manuals / "kettle.pdf").read_bytes()
    bad = {"empty": b"", "letter": b"Dear Sir", "corrupt": b"%PDF-1.7\nnonsense\n%%EOF", "cut": whole[:700]}
    for name, data in bad.items():
        (nightly.manuals / f"{name}.pdf").write_bytes(data)
    with pymupdf.open("pdf", whole) as document:
        document.save(nightly.manuals / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")
    (nightly.manuals / "link.pdf").symlink_to("nowhere")
    (nightly.manuals / "notes.txt").write_text("not a manual")
    write_manual(nightly.manuals / "iron.pdf", 5, 6)
    expected = {
        "empty": "empty",
        "letter": "not a PDF",
        "corrupt": "corrupt",
        "cut": "truncated",
        "locked": "password",
        "link": "cannot be read",
    }
    for added in (["iron"], []):
        summary = nightly.run()
        causes = {failure["manual"]: failure["error"] for failure in summary["failures"]}
        assert causes.keys() == expected.keys()
        assert all(expected[name] in cause for name, cause in causes.items())
        assert (summary["added"], summary["skipped"], summary["snapshot"]) == (added, ["notes.txt"], 2)


def test_a_manual_that_fails_keeps_its_last_good_version_marked_stale(nightly):
    before = records(nightly.out / "answers.jsonl")
    (nightly.manuals / "kettle.pdf").write_bytes(b"")
    assert nightly.run()["stale"] == ["kettle"]
    assert records(nightly.out / "answers.jsonl") == [a | {"stale": a["id"] in ("q0", "q1")} for a in before]
    manualqa.gc(nightly.store, grace_days=0)
    assert manualqa.ask(ASKED[0], nightly.store, manual="kettle", out=nightly.manuals.parent)["stale"]
    write_manual(nightly.manuals / "kettle.pdf", 90, 20)
    assert nightly.run()["failures"] == []
    assert records(nightly.out / "answers.jsonl") == before


def test_under_a_new_codec_the_last_good_version_is_made_again_from_the_store(nightly, monkeypatch):
    before = Store(nightly.store).snapshot()
    (nightly.manuals / "kettle.pdf").write_bytes(b"")
    monkeypatch.setattr("manualqa.retrieval.recipe.CODEC_VERSION", -1)
    assert (nightly.run()["stale"], records(nightly.out / "changes.jsonl")) == (["kettle"], [])
    after = Store(nightly.store).snapshot()
    assert after.segments["kettle"].recipe == after.recipe != before.recipe


def test_a_source_that_shrank_or_vanished_changes_nothing(nightly):
    for number in range(4):
        write_manual(nightly.manuals / f"old/{number}.pdf", number)
    nightly.run()
    before = contents(nightly.store), published(nightly.out)
    with pytest.raises(ManualQAError, match="4 of 6 manuals would be removed"):
        nightly.run(exclude=["old"])
    shutil.rmtree(nightly.manuals)
    with pytest.raises(ManualQAError, match="no such folder"):
        nightly.run(allow_removal=True)
    nightly.manuals.mkdir()
    with pytest.raises(ManualQAError, match="holds no PDF"):
        nightly.run()
    assert (contents(nightly.store), published(nightly.out)) == before
    assert len(nightly.run(allow_removal=True)["removed"]) == 6
    with pytest.raises(ManualQAError, match="holds no manual"):
        manualqa.ask(ASKED[0], nightly.store)


def test_a_question_file_that_shrank_changes_nothing(nightly):
    write_questions(nightly.questions, [(ASKED[0], "kettle")] * 8)
    nightly.run()
    before = published(nightly.out)
    write_questions(nightly.questions, [(ASKED[0], "kettle")] * 4)
    with pytest.raises(ManualQAError, match="4 of 8 questions"):
        nightly.run()
    assert published(nightly.out) == before
    nightly.run(allow_removal=True)
    assert [change["change"] for change in records(nightly.out / "changes.jsonl")] == ["vanished"] * 4


def test_a_dry_run_shows_the_plan_and_writes_nothing(nightly, tmp_path):
    write_manual(nightly.manuals / "kettle.pdf", 75)
    (nightly.manuals / "steamer.pdf").rename(nightly.manuals / "iron.pdf")
    before = contents(tmp_path)
    plan = nightly.run(dry_run=True)
    assert (plan["added"], plan["changed"], plan["removed"]) == (["iron"], ["kettle"], ["steamer"])
    fresh = nightly.run(out=tmp_path / "new", dry_run=True)
    assert fresh["added"] == ["iron", "kettle"]
    assert contents(tmp_path) == before


def test_a_dry_run_counts_the_answers_that_another_reader_would_change(nightly):
    assert nightly.run(dry_run=True)["to_compute"] == 0
    plan = nightly.run(dry_run=True, model="mini-base")
    assert plan["changed"] == []
    assert plan["to_compute"] == nightly.run(model="mini-base", allow_removal=True)["computed"] > 0


def test_other_files_in_the_output_folder_are_never_touched(nightly, tmp_path):
    theirs = [nightly.out / name for name in ("notes.txt", f"images/{'a' * 32}.png", "images/x.partial")]
    for path in theirs:
        path.write_text("theirs")
    write_manual(nightly.manuals / "kettle.pdf", 75)
    nightly.run()
    assert [path.read_text() for path in theirs] == ["theirs"] * 3
    (tmp_path / "report.html").write_text("theirs")
    with pytest.raises(ManualQAError, match="written by something else"):
        manualqa.answer(nightly.questions, nightly.store, tmp_path)
    with pytest.raises(ManualQAError, match="written by `manualqa answer`"):
        manualqa.search(nightly.questions, nightly.store, nightly.out)


class Crash(BaseException):
    pass


CRASH_POINTS = (
    "manualqa.pipelines.index.segments.write_manifest",
    "manualqa.store.store.Store.commit",
    "manualqa.results.journal.Journal.add_part",
    "manualqa.pipelines.answer.write_json",
    "manualqa.results.journal.Journal.keep_only",
)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_answers_like_a_rebuild(nightly, tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    names = [nightly.manuals / f"{name}.pdf" for name in ("kettle", "steamer", "iron", "fan", "mixer")]
    write_questions(nightly.questions, [(ASKED[0], scope) for scope in ("", *(path.stem for path in names))])

    def crash(*_):
        raise Crash

    for night, step in enumerate(chance.sample(["add", "change", "rename", "remove", "crash", "gc"] * 2, 12)):
        present = [path for path in names if path.exists()]
        old, new = chance.choice(present), chance.choice([p for p in names if p not in present] or names)
        if step in ("add", "change"):
            # Few values, so that contents recur, under other names too.
            write_manual(new if step == "add" else old, chance.choice([45, 90]), chance.choice([20, 35]))
        elif step == "rename":
            old.replace(new)
        elif step == "remove" and len(present) > 1:
            old.unlink()
        elif step == "gc":
            manualqa.gc(nightly.store, grace_days=0)
        elif step == "crash":
            write_manual(old, 100 + night)
            with monkeypatch.context() as patches, pytest.raises(Crash):
                patches.setattr(chance.choice(CRASH_POINTS), crash)
                nightly.run()
            continue
        nightly.run()
        nightly.run(out=(fresh := tmp_path / f"fresh{night}"))
        assert records(nightly.out / "answers.jsonl") == records(fresh / "answers.jsonl"), (night, step)
        assert contents(nightly.out / "images").items() >= contents(fresh / "images").items()
