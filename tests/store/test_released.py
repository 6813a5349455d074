"""`released/` holds a store of one example manual as each release wrote it, and `outputs/` output folders."""

import shutil
from pathlib import Path

import pytest

import manualqa
from tests.pipelines.corpus import EXAMPLES, contents, records

HERE = Path(__file__).parent
MANUAL = EXAMPLES / "manuals/ovelune_p2.pdf"


@pytest.mark.parametrize("released", sorted((HERE / "released").iterdir()), ids=lambda path: path.name)
def test_a_released_store_answers_before_and_after_an_update(shared_ray, released, tmp_path):
    store = shutil.copytree(released, tmp_path / "store")
    before = manualqa.ask("How do I clean the lens?", store)
    assert before["status"] == "answered" and "lens" in before["text"]
    assert manualqa.index(MANUAL, store, repair=True)["snapshot"] == 2
    assert contents(store).items() >= contents(released).items()
    for snapshot in (1, 2):
        assert manualqa.ask("How do I clean the lens?", store, snapshot=snapshot)["text"] == before["text"]
    manualqa.gc(store, grace_days=0)
    assert manualqa.ask("How do I clean the lens?", store)["text"] == before["text"]


@pytest.mark.parametrize("command", ["answer", "evaluate", "faq", "search"])
def test_a_released_output_folder_carries_on(shared_ray, command, tmp_path):
    store = shutil.copytree(HERE / "released/0.2.0", tmp_path / "store")
    out = shutil.copytree(HERE / "outputs/0.2.0" / command, tmp_path / "out")
    name = "results.jsonl" if command == "search" else "answers.jsonl"
    before = records(out / name)
    if command == "faq":
        manualqa.faq(store, out, per_manual=2)
    else:
        getattr(manualqa, command)(HERE / "outputs/gold.jsonl", store, out)
    after = records(out / name)
    assert len(after) == len(before) == 2
    if command != "faq":
        assert [(r["id"], r["pages"][0]["page"]) for r in after] == [
            (r["id"], r["pages"][0]["page"]) for r in before
        ]
    cited = {region["image"] for record in after for region in record["regions"]}
    assert cited <= {f"images/{crop}" for crop in contents(out / "images")}
    assert not list(out.glob(".manualqa/faq/**/*.parquet"))
