"""What `gc --purge` does beside the store."""

import json
import shutil
from dataclasses import replace

import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.decisions.log import DecisionLog
from manualqa.infra.local_folder import LocalFolder
from manualqa.infra.storage import open_folder
from manualqa.results.changes import keep_changes
from manualqa.results.output import Output
from manualqa.schemas.report import PICTURE_MARK
from manualqa.store.store import Store
from tests.decisions.folders import decide, entry, publish, states
from tests.pipelines.corpus import contents, records

MOWER, PROJECTOR = "tarnwick_rm300", "ovelune_p2"
BLADE = entry("m-1", "How do I change the blade?", "Undo the secret screw.", MOWER, figure="secret blade")
WHEEL = entry("m-2", "Where is the wheel?", "Under the secret cover.", MOWER, figure="logo")
LAMP = entry("p-1", "Where is the lamp?", "At the back.", PROJECTOR, figure="logo")


@pytest.fixture
def out(store_copy, tmp_path):
    """With `out.store` and `out.reviews` beside it. Both manuals show the same logo."""
    shutil.move(store_copy, tmp_path / "out.store")
    out = publish(tmp_path / "out", [BLADE, WHEEL, LAMP])
    for picture in out.glob("images/*"):
        picture.write_text(PICTURE_MARK)
    decide(out, ("m-1", "approve"), ("m-2", "reject"), ("p-1", "approve"))
    decide(out, ("m-1", "approve", {"answer": "Turn the secret screw."}), editor="second")
    return out


def purge(out, **options):
    return manualqa.gc(f"{out}.store", purge=MOWER, **options)


def assert_only_the_mower_is_gone(reviews):
    files = contents(reviews)
    assert b"secret" not in b"".join(files.values())
    assert [name for name in files if not name.startswith("decisions/")] == [LAMP["regions"][1]["image"]]
    assert [(one.id, one.decision, one.editor, one.text) for one in DecisionLog(reviews).history()] == [
        ("m-1", "approve", "first", None),
        ("m-2", "reject", "first", None),
        ("p-1", "approve", "first", "At the back."),
        ("m-1", "approve", "second", None),
    ]


def test_decisions_lose_the_manuals_text_and_pictures_and_hold_no_more(out, tmp_path):
    before = contents(tmp_path)
    planned = purge(out, dry_run=True)
    assert contents(tmp_path) == before
    assert purge(out) == planned
    assert planned["blanked_decisions"] == 3
    assert f"{out}.reviews/{BLADE['regions'][1]['image']}" in planned["deleted"]
    assert [place["place"] for place in planned["not_reached"]] == [str(out)]
    assert_only_the_mower_is_gone(tmp_path / "out.reviews")

    # The output still has the same quotations, as it would if the manual came back.
    assert states(out) == {"m-1": "outdated", "m-2": "outdated", "p-1": "approved"}
    assert manualqa.export(out, "markdown", tmp_path / "site", unreviewed=True)["exported"] == 1
    assert states(publish(out, [LAMP])) == {"p-1": "approved", "m-1": "missing"}
    tickets = publish(tmp_path / "tickets", [BLADE | {"id": "t1"}], "answer")
    assert states(tickets, tmp_path / "out.reviews") == {"t1": "unreviewed"}


@pytest.mark.parametrize("steps", range(3))
def test_an_interrupted_purge_can_be_repeated(out, tmp_path, monkeypatch, steps):
    done = []

    def failing(change):
        def counted(*arguments):
            if len(done) == steps:
                raise KeyboardInterrupt
            done.append(change(*arguments))

        return counted

    with monkeypatch.context() as patches, pytest.raises(KeyboardInterrupt):
        for name in ("write", "delete"):
            patches.setattr(LocalFolder, name, failing(getattr(LocalFolder, name)))
        purge(out)
    assert states(out)["p-1"] == "approved"
    manualqa.export(out, "markdown", tmp_path / "site")
    purge(out)
    assert_only_the_mower_is_gone(tmp_path / "out.reviews")


def test_a_reviews_folder_elsewhere_is_reached_if_it_is_named(out, tmp_path):
    with pytest.raises(ManualQAError, match="holds no decisions"):
        purge(out, reviews=[tmp_path / "misspelt"])
    purge(out, reviews=[shutil.move(tmp_path / "out.reviews", tmp_path / "shared")])
    assert_only_the_mower_is_gone(tmp_path / "shared")


def test_decisions_stay_and_are_named_while_another_revision_answers_for_their_product(out, tmp_path):
    store = Store(f"{out}.store")
    base = store.snapshot()
    log = DecisionLog(tmp_path / "out.reviews")
    log.rewrite(lambda one: replace(one, product_id=base.catalog[one.manual].product_id))
    catalog = base.catalog | {PROJECTOR: base.catalog[MOWER]}
    store.commit(base, base.model, base.recipe, base.manuals, catalog)
    before = contents(tmp_path / "out.reviews")
    summary = purge(out)
    assert contents(tmp_path / "out.reviews") == before
    assert summary["not_reached"][-1] == {
        "place": f"{out}.reviews",
        "reason": "decisions that another manual may need still quote it: m-1, m-2",
    }


def test_decisions_made_under_an_earlier_name_are_found(out, tmp_path):
    store = Store(f"{out}.store")
    base = store.snapshot()
    manuals = base.manuals | {"renamed": replace(base.manuals[MOWER], name="renamed")}
    del manuals[MOWER]
    store.commit(base, base.model, base.recipe, manuals)
    manualqa.gc(store.url, purge="renamed")
    assert_only_the_mower_is_gone(tmp_path / "out.reviews")


def test_kept_changes_lose_only_this_manuals_text(out):
    usual = {"question": "How?", "change": "appeared", "before": None, "run": "2026-01-01T00:00:00+00:00"}
    changes = [
        usual | {"id": name, "after": "So.", "manuals": [name]} for name in (MOWER, "of another store")
    ]
    keep_changes(open_folder(out), changes)
    purge(out)
    [kept] = out.glob("changes/*.jsonl")
    assert records(kept) == [changes[0] | {"after": None, "manuals": []}, changes[1]]


def test_nothing_is_purged_during_a_run_or_beside_a_damaged_decision(out, tmp_path):
    with Output(out, "faq", ()).writing():
        before = contents(tmp_path)
        with pytest.raises(ManualQAError, match="another run is writing"):
            purge(out)
        assert contents(tmp_path) == before
    (tmp_path / "out.reviews/decisions/00000003.jsonl").write_text(json.dumps({"subject": "cut off"}))
    with pytest.raises(ManualQAError, match="is damaged"):
        purge(out)
    assert MOWER in Store(f"{out}.store").snapshot().manuals
