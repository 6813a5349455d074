"""No run loses or spoils what an earlier one published."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pymupdf
import pytest

import manualqa
from manualqa import ManualQAError
from tests.decisions.folders import decide
from tests.infra.processes import finished, started, wait_until
from tests.pipelines.corpus import (
    ASKED,
    contents,
    published,
    records,
    write_hanging_manual,
    write_manual,
    write_questions,
)

pytestmark = pytest.mark.usefixtures("warm_actors")


def kept_changes(out):
    return [change for path in sorted(out.glob("changes/*.jsonl")) for change in records(path)]


def all_text(folder):
    """Of every file, with Parquet unpacked."""
    parts = [str(pq.read_table(path).to_pylist()) for path in folder.rglob("*.parquet")]
    return "".join(parts + [data.decode(errors="ignore") for data in contents(folder).values()])


@pytest.mark.parametrize("rows", [2, 4])
@pytest.mark.parametrize("command", ["answer", "search"])
def test_a_run_whose_rows_all_name_unknown_manuals_stops(nightly, tmp_path, command, rows):
    out, asked = tmp_path / command, [(f"{ASKED[0]} {n}", "kettle") for n in range(rows)]
    getattr(manualqa, command)(write_questions(nightly.questions, asked), nightly.store, out)
    before = contents(out)
    write_questions(nightly.questions, [(question, f"old/{manual}") for question, manual in asked])
    with pytest.raises(ManualQAError, match=r"unknown manual 'old/kettle'.*--allow-removal"):
        getattr(manualqa, command)(nightly.questions, nightly.store, out)
    assert contents(out) == before
    assert (
        getattr(manualqa, command)(nightly.questions, nightly.store, out, allow_removal=True)["error"] == rows
    )


def test_a_renamed_folder_stops_the_run_and_new_tickets_do_not(nightly):
    write_manual(nightly.manuals / "old/iron.pdf", 5)
    write_questions(nightly.questions, [(f"{ASKED[0]} {n}", "old/iron") for n in range(4)])
    nightly.run()
    before = published(nightly.out)
    (nightly.manuals / "old").rename(nightly.manuals / "new")
    with pytest.raises(ManualQAError, match="4 of 4 answers"):
        nightly.run()
    assert published(nightly.out) == before
    write_questions(nightly.questions, [(f"{ASKED[1]} {n}", "new/iron") for n in range(4)])
    assert nightly.run()["answered"] == 4


def test_many_answers_that_vanish_under_the_same_settings_stop_the_run(nightly):
    write_questions(nightly.questions, [(ASKED[0], "kettle")] * 4)
    assert nightly.run()["answered"] == 4
    with pymupdf.open() as blank:
        blank.new_page()
        blank.save(nightly.manuals / "kettle.pdf")
    with pytest.raises(ManualQAError, match="4 of 4 answers"):
        nightly.run()
    assert nightly.run(min_confidence=1)["no_answer"] == 4


def test_a_removed_manuals_answers_and_crops_go(nightly):
    (nightly.manuals / "steamer.pdf").unlink()
    nightly.run()
    answers = records(nightly.out / "answers.jsonl")
    assert [(a["status"], a["stale"]) for a in answers] == [("answered", False)] * 2 + [("error", False)] * 2
    assert "45 minutes" not in all_text(nightly.out)
    assert [(c["id"], c["change"]) for c in kept_changes(nightly.out)] == [
        ("q2", "vanished"),
        ("q3", "vanished"),
    ]


def test_evaluate_and_answer_keep_out_of_each_others_folders(nightly, tmp_path):
    gold = tmp_path / "gold.jsonl"
    gold.write_text(json.dumps({"question": ASKED[0], "manual": "kettle", "pages": [1]}))
    before = contents(nightly.out)
    with pytest.raises(ManualQAError, match="written by `manualqa answer`"):
        manualqa.evaluate(gold, nightly.store, nightly.out)
    assert contents(nightly.out) == before
    manualqa.evaluate(gold, nightly.store, tmp_path / "scores")
    with pytest.raises(ManualQAError, match="written by `manualqa evaluate`"):
        manualqa.answer(nightly.questions, nightly.store, tmp_path / "scores")


def test_a_run_that_is_still_indexing_keeps_others_out(nightly, tmp_path):
    write_hanging_manual(tmp_path / "slow/m.pdf")
    with started("run", tmp_path / "slow", nightly.questions, "--out", tmp_path / "busy") as driver:
        try:
            wait_until(lambda: any(tmp_path.glob("busy.store/pdfs/*.pdf")), "the first run indexes")
            with pytest.raises(ManualQAError, match="another run is writing"):
                manualqa.answer(nightly.questions, nightly.store, tmp_path / "busy")
        finally:
            os.killpg(driver.pid, signal.SIGINT)
            assert finished(driver).returncode == 130


@pytest.mark.parametrize("last_replaced", ["changes.jsonl", "run.json"])
def test_ctrl_c_during_or_after_publishing_lets_the_command_finish(nightly, last_replaced):
    program = f"""
import os, pathlib, signal
from manualqa.cli import main
replace = pathlib.Path.replace
def interrupted(draft, target):
    replace(draft, target)
    if target.name == {last_replaced!r}:
        os.kill(os.getpid(), signal.SIGINT)
pathlib.Path.replace = interrupted
main()
"""
    write_questions(nightly.questions, [(ASKED[0], "kettle")] * 3)
    arguments = "answer", nightly.questions, "--store", nightly.store, "--out", nightly.out
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments, "--min-confidence", "0"], capture_output=True
    )
    assert (done.returncode, len(records(nightly.out / "answers.jsonl"))) == (0, 3)
    assert json.loads((nightly.out / "run.json").read_text())["questions"] == 3


def test_changes_outlive_reruns_until_gc_drops_them(nightly):
    for minutes in (75, 60):
        write_manual(nightly.manuals / "kettle.pdf", minutes)
        nightly.run()
    assert pq.read_table(nightly.out / "changes.parquet").to_pylist() == records(
        nightly.out / "changes.jsonl"
    )
    assert nightly.run()["changes"] == 0
    kept = kept_changes(nightly.out)
    assert ["75 minutes" in change["before"] for change in kept] == [False, True]
    tables = [pq.read_table(path) for path in sorted(nightly.out.glob("changes/*.parquet"))]
    assert [row for table in tables for row in table.to_pylist()] == kept
    assert pq.read_schema(nightly.out / "changes.parquet") == tables[0].schema

    (theirs := nightly.out / "changes/notes.jsonl").touch()
    manualqa.gc(nightly.store)
    manualqa.gc(nightly.store, grace_days=0, dry_run=True)
    assert kept_changes(nightly.out) == kept
    manualqa.gc(nightly.store, grace_days=0)
    assert list((nightly.out / "changes").iterdir()) == [theirs]


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_ticket_that_left_is_named_by_id_only(nightly, with_ids):
    tickets = [{"id": "t1", "question": f"{ASKED[0]} Call 555-0142"}, {"id": "t2", "question": ASKED[1]}]

    def run_with(rows):
        lines = (
            {"question": row["question"], "manual": "kettle"} | (row if with_ids else {}) for row in rows
        )
        nightly.questions.write_text("".join(json.dumps(line) + "\n" for line in lines))
        nightly.run()

    run_with(tickets)
    assert "555-0142" in all_text(nightly.out / "changes")
    run_with(tickets[1:])
    assert "555-0142" not in all_text(nightly.out)
    [change] = records(nightly.out / "changes.jsonl")
    assert (change["id"], change["question"], change["before"]) == ("t1" if with_ids else "1", None, None)
    assert '"status":"removed"' in (nightly.out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_purged_manual_leaves_no_trace(nightly, tmp_path, comes_back):
    def ask_about(name):
        write_questions(nightly.questions, [(ASKED[0], name), (ASKED[0], "steamer"), (ASKED[1], "steamer")])

    write_manual(nightly.manuals / "kettle.pdf", 75)
    nightly.run()
    (nightly.manuals / "kettle.pdf").rename(nightly.manuals / "boiler.pdf")
    ask_about("boiler")
    nightly.run()
    write_manual(nightly.manuals / "boiler.pdf", 66)
    nightly.run()
    crops = {
        name: Path(
            manualqa.ask(ASKED[0], nightly.store, manual=name, min_confidence=0)["regions"][0]["image"]
        )
        for name in ("boiler", "steamer")
    }
    topics = ((row, "approve", {"question": ASKED[0]}) for row in ("q0", "q1"))
    assert decide(nightly.out, *topics)["recorded"] == 2
    # As after a run that was killed between drawing and recording.
    shutil.rmtree(nightly.out / ".manualqa/journal")

    (nightly.manuals / "boiler.pdf").unlink()
    manualqa.gc(nightly.store, purge="boiler")
    assert (crops["boiler"].exists(), crops["steamer"].exists()) == (False, True)
    assert len(contents(nightly.store / "pdfs")) == 1
    if comes_back:
        write_manual(nightly.manuals / "boiler.pdf", 12)
    counts = nightly.run()["review"]
    assert (counts["approved"], counts["outdated"]) == (1, 1)
    reviews = tmp_path / "out.reviews"
    for minutes in (90, 75, 66):
        assert f"{minutes} minutes" not in "".join(map(all_text, (nightly.out, nightly.store, reviews)))
    assert contents(reviews / "images").keys() == {crops["steamer"].name}
    nightly.run(out=tmp_path / "fresh")
    for part in ("images", "pages"):
        assert contents(nightly.out / part) == contents(tmp_path / "fresh" / part)
