"""From files to manuals' names, and from a question's cell back to those."""

import pytest

from manualqa import ManualQAError
from manualqa.catalog.building import build_catalog
from manualqa.infra.storage import open_folder
from manualqa.models.presets import find_model
from manualqa.results.output import OUTPUT_MARKER
from manualqa.retrieval.routing.scope import Scopes
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.sources.pdf_folder import list_source
from manualqa.store.store import MARKER


def source_of(path, names, exclude=()):
    for name in names:
        open_folder(path).write(name, b"")
    return list_source(path, exclude)


def test_names_come_from_paths_and_our_own_folders_are_left_out(tmp_path):
    manuals = "tv/v1.2.PDF", "cafe\u0301.pdf"
    others = f"store/{MARKER}", "store/pdfs/a.pdf", f"out/{OUTPUT_MARKER}", "out/run.json", "tv/._v1.2.pdf"
    source = source_of(tmp_path, [*manuals, *others, "readme.txt"])
    assert (set(source.files), source.skipped) == ({"tv/v1.2", "café"}, ["readme.txt"])
    assert list(list_source(tmp_path / "tv/v1.2.PDF").files) == ["v1.2"]


@pytest.mark.parametrize(
    ("pattern", "left"),
    [("old", {"older", "tv/a_draft"}), ("*_draft", {"older", "tv/old/b"}), ("tv/", {"older"})],
)
def test_exclude_matches_folders_and_names(tmp_path, pattern, left):
    assert set(source_of(tmp_path, ["older.pdf", "tv/a_draft.pdf", "tv/old/b.pdf"], [pattern]).files) == left


def scopes_of(names):
    segment = Segment("", "", 1, 0, 0, 0, "", "", ())
    manuals = {n: Manual(n, "", segment) for n in names}
    return Scopes(Snapshot(1, "", find_model("mini"), "", manuals, build_catalog(manuals, None)))


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("", ()),
        ("tv", ("tv",)),
        ("tv/", ("tv/a", "tv/old/b")),
        (" TV\\A.pdf | fan ", ("fan", "tv/a")),
        ("this|that", ("this|that",)),
        ("fan|This|That.pdf|tv", ("fan", "this|that", "tv")),
        ("\u200bfan\u00a0", ("fan",)),
    ],
)
def test_a_cell_means_manuals(cell, meant):
    assert scopes_of(["tv", "tv/a", "tv/old/b", "fan", "this|that"]).resolve(cell) == meant


def test_suggestions_stop_when_they_have_cost_enough(monkeypatch):
    monkeypatch.setattr("manualqa.retrieval.routing.scope.MAX_COMPARISONS", 1)
    scopes = scopes_of(["kettle", "fan"])
    for ending in ("did you mean 'kettle'\\?$", "'kettel'$"):
        with pytest.raises(ManualQAError, match=ending):
            scopes.resolve("kettel")
