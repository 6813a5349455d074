"""Snapshots, gc and purge, on a disk and on S3."""

import os
import time
from dataclasses import replace
from pathlib import Path

import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.schemas.snapshots import Manual
from manualqa.store.collection import expired_files
from manualqa.store.segments import claim_finished_segment, files_of
from manualqa.store.store import MARKER, Store
from tests.pipelines.corpus import contents

MOWER = "tarnwick_rm300"
DRAFT = f"snapshots/00000002.parquet.{'0' * 32}.partial"


@pytest.fixture(params=["local", "s3"])
def store(request, store_copy):
    if request.param == "local":
        return Store(store_copy)
    remote = Store(f"{request.getfixturevalue('bucket')}/store")
    for name, data in contents(store_copy).items():
        remote.folder.write(name, data)
    return remote


def names(store):
    return {file.name for file in store.folder.walk()}


def commit(store, base=None, **changes):
    """A manual given as None is removed."""
    base = base or store.snapshot()
    manuals = {name: manual for name, manual in (base.manuals | changes).items() if manual}
    return store.commit(base, base.model, base.recipe, manuals)


def test_a_commit_on_an_old_base_is_refused_even_after_gc(store):
    first = store.snapshot()
    assert commit(store, **{MOWER: None}) == store.snapshot()
    assert store.snapshot(1) == first
    commit(store)
    manualqa.gc(store.url, grace_days=0)
    with pytest.raises(ManualQAError, match="another writer"):
        commit(store, first)
    assert list(store.snapshot_files()) == [3]


def test_a_server_that_ignores_conditional_writes_is_refused(store, monkeypatch):
    before = names(store)
    monkeypatch.setattr(store.folder, "create", store.folder.write)
    with pytest.raises(ManualQAError, match="ignores conditional writes"):
        commit(store)
    assert names(store) == before


def test_an_unknown_format_is_refused(store):
    store.folder.write(MARKER, b'{"format_version": 99}')
    with pytest.raises(ManualQAError, match="has store format 99"):
        manualqa.inspect(store.url)


def test_gc_deletes_only_what_no_kept_snapshot_lists(store):
    unneeded = {*files_of(store.snapshot().segments[MOWER]), "snapshots/00000001.parquet", DRAFT}
    unneeded.update(store.snapshot().routing)
    commit(store, **{MOWER: None})
    for name in (DRAFT, "notes.txt", "pdfs/theirs.pdf"):
        store.folder.write(name, b"")
    before = names(store)
    assert manualqa.gc(store.url)["deleted"] == []
    assert set(manualqa.gc(store.url, grace_days=0, dry_run=True)["deleted"]) == unneeded
    assert names(store) == before
    manualqa.gc(store.url, grace_days=0)
    assert names(store) == before - unneeded


def age(folder, days):
    for path in folder.rglob("*"):
        os.utime(path, (time.time() - days * 86_400,) * 2)


def test_a_snapshot_is_kept_for_the_grace_period_after_it_was_last_current(store_copy):
    age(store_copy, 100)
    commit(Store(store_copy), **{MOWER: None})
    assert manualqa.gc(store_copy)["deleted"] == []
    age(store_copy, 8)
    assert len(manualqa.gc(store_copy)["deleted"]) == 6


@pytest.mark.parametrize("writer", ["claims", "commits"])
def test_gc_spares_what_a_writer_takes_up_meanwhile(store_copy, writer):
    store = Store(store_copy)
    mower = store.snapshot().manuals[MOWER]
    commit(store, **{MOWER: None})
    age(store_copy, 8)
    collection = expired_files(store, time.time() - 86_400)
    assert next(collection).name == "snapshots/00000001.parquet"
    if writer == "claims":
        assert claim_finished_segment(store, mower.segment.pdf, mower.segment.recipe) == mower.segment
    else:
        commit(store, **{MOWER: mower})
    # The manual's files stay. Only the first snapshot listed its routing index.
    assert [file.name.partition("/")[0] for file in collection] == ["routing"]


def test_a_damaged_snapshot_stops_gc_before_anything_goes(store):
    commit(store)
    store.folder.write("snapshots/00000002.parquet", b"damaged")
    before = names(store)
    with pytest.raises(ManualQAError, match=r"00000002\.parquet is damaged"):
        manualqa.gc(store.url, grace_days=0)
    assert names(store) == before


def test_purge_removes_every_version_under_every_name(store):
    first = store.snapshot()
    mower, projector = first.manuals[MOWER], first.manuals["ovelune_p2"]
    commit(store, ovelune_p2=None, **{MOWER: None}, secret=replace(mower, name="secret"))
    commit(store, secret=replace(projector, name="secret"))
    # A version that was copied, and then failed.
    store.folder.write(f"pdfs/{'f' * 64}.pdf", b"secret")
    store.folder.write(DRAFT, b"secret")
    commit(store, secret=Manual("secret", "", projector.segment, "page 2 is corrupt"))

    before = names(store)
    planned = manualqa.gc(store.url, purge="secret", dry_run=True)
    assert names(store) == before
    assert manualqa.gc(store.url, purge="secret") == planned
    [kept] = store.snapshot().segments.values()
    assert {name for name in names(store) if not name.endswith(".parquet") or "snapshots/" not in name} == {
        MARKER,
        *files_of(kept),
    }
    assert [list(store.snapshot(n).manuals) for n in range(1, 6)] == [["kitchen/quellmar_dw45"]] * 5


def test_purge_refuses_an_unknown_name_and_a_pdf_that_has_a_copy(store):
    commit(store, copy=replace(store.snapshot().manuals[MOWER], name="copy"))
    before = names(store)
    for name, cause in (("mower", "lists a manual named"), (MOWER, "also in the store as copy")):
        with pytest.raises(ManualQAError, match=cause):
            manualqa.gc(store.url, purge=name)
    assert names(store) == before


def test_the_documented_example_reads_the_store_with_pyarrow_alone(store_copy, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/store.md").read_text(encoding="utf-8")
    monkeypatch.chdir(store_copy.rename(store_copy.with_name("demo.store")).parent)
    exec(page.split("```python")[1].split("```")[0])
    counts = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert int(counts[MOWER]) > 0
