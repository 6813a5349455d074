"""Damaged files, upgrades and faults in the source, none of which may spoil a store."""

import os
import shutil
from dataclasses import replace

import pymupdf
import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.models.presets import PRESETS
from manualqa.store.store import MARKER, Store
from manualqa.workers.encoding import EncodePages
from tests.pipelines.corpus import ASKED, contents, records, write_manual, write_questions

pytestmark = pytest.mark.usefixtures("warm_actors")


def test_a_stored_pdf_that_still_opens_but_is_damaged_draws_nothing(nightly, tmp_path):
    for path in (nightly.store / "pdfs").iterdir():
        data = path.read_bytes()
        start = data.rindex(b">>\nstream\n") + 10
        path.write_bytes(data[:start] + bytes(40) + data[start + 40 :])
        assert pymupdf.open(path).page_count == 2
    with pytest.raises(ManualQAError, match=r"pdfs/.* is missing or damaged"):
        manualqa.answer(nightly.questions, nightly.store, tmp_path / "again", min_confidence=0)
    manualqa.index(nightly.manuals, nightly.store, repair=True)
    manualqa.answer(nightly.questions, nightly.store, tmp_path / "again", min_confidence=0)
    assert contents(tmp_path / "again/images") == contents(nightly.out / "images")


def test_repair_finds_a_flipped_bit_in_a_footer(nightly):
    path = next((nightly.store / "regions").iterdir())
    good = path.read_bytes()
    path.write_bytes(good.replace(b"section", b"sectiol", 1))
    manualqa.index(nightly.manuals, nightly.store, repair=True)
    assert path.read_bytes() == good


@pytest.mark.parametrize("content", [b"", b"[]", None])
def test_repair_writes_the_marker_again(nightly, content):
    marker = nightly.store / MARKER
    marker.unlink() if content is None else marker.write_bytes(content)
    with pytest.raises(ManualQAError, match="--repair"):
        nightly.run()
    assert manualqa.index(nightly.manuals, nightly.store, repair=True)["snapshot"] == 1
    assert nightly.run()["reused"] == 4


def test_a_parser_upgrade_writes_new_regions_beside_the_old(nightly, monkeypatch):
    before = contents(nightly.store / "regions")
    monkeypatch.setattr("manualqa.layout.version.version", lambda library: "99.0")
    summary = nightly.run()
    after = contents(nightly.store / "regions")
    assert (len(after), after.items() >= before.items()) == (4, True)
    assert (summary["pages_encoded"], summary["changes"]) == (0, 0)


def test_another_model_parses_nothing_again(nightly):
    covers = [segment.cover for segment in Store(nightly.store).snapshot().segments.values()]
    summary = manualqa.index(nightly.manuals, nightly.store, model="ura-small")
    assert (summary["pages_encoded"], "parse" in summary["seconds"]) == (4, False)
    assert [segment.cover for segment in Store(nightly.store).snapshot().segments.values()] == covers


def test_a_snapshot_pins_only_its_encoder(nightly, monkeypatch, tmp_path):
    monkeypatch.setitem(PRESETS, "other", replace(PRESETS["mini"], name="other"))
    assert (
        manualqa.answer(nightly.questions, nightly.store, tmp_path / "o", model="other")["model"] == "other"
    )
    with pytest.raises(ManualQAError, match="cannot be read with ura-small"):
        manualqa.answer(nightly.questions, nightly.store, tmp_path / "o", model="ura-small")


def test_a_manual_that_kills_the_encoder_fails_alone(nightly, monkeypatch):
    class Deadly(EncodePages):
        def run(self):
            os._exit(1)

    def task(*fields):
        normal = EncodePages(*fields)
        return Deadly(*fields) if normal.earlier_files else normal

    monkeypatch.setattr("manualqa.pipelines.index.segments.EncodePages", task)
    write_manual(nightly.manuals / "kettle.pdf", 75)
    write_manual(nightly.manuals / "iron.pdf", 5)
    summary = nightly.run()
    assert (summary["snapshot"], summary["added"], summary["stale"]) == (2, ["iron"], ["kettle"])
    assert "encoding it crashed" in summary["failures"][0]["error"]
    monkeypatch.undo()
    assert nightly.run()["changed"] == ["kettle"]


def test_manuals_behind_a_broken_link_fail_and_stay(nightly, tmp_path):
    write_manual(tmp_path / "mount/iron.pdf", 5)
    (nightly.manuals / "linked").symlink_to(tmp_path / "mount")
    nightly.run()
    shutil.move(tmp_path / "mount", tmp_path / "away")
    summary = nightly.run()
    assert (summary["removed"], summary["failed"], summary["stale"]) == ([], ["linked/iron"], ["linked/iron"])
    shutil.move(tmp_path / "away", tmp_path / "mount")
    assert nightly.run()["failures"] == []


def test_an_output_folder_inside_the_source_hides_no_manual(nightly):
    write_manual(nightly.manuals / "kitchen/iron.pdf", 5)
    for _ in range(2):
        summary = nightly.run(out=nightly.manuals / "kitchen")
        assert (summary["manuals"], summary["skipped"]) == (3, [])


def test_a_name_with_a_no_break_space_or_a_bar_can_be_asked_for(nightly):
    write_manual(nightly.manuals / "steam\u00a0iron.pdf", 5)
    write_manual(nightly.manuals / "a|b/fan.pdf", 6)
    cells = {"steam\u00a0iron": "5", "steam iron": "5", "a|b": "6", "a|b/fan.pdf": "6"}
    write_questions(nightly.questions, [(ASKED[0], cell) for cell in cells])
    assert nightly.run()["failures"] == []
    for answer, minutes in zip(records(nightly.out / "answers.jsonl"), cells.values(), strict=True):
        assert f" {minutes} minutes" in answer["text"]
