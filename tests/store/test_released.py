"""`released/` holds a store of one example manual, as each release wrote it."""

import shutil
from pathlib import Path

import pytest

import manualqa
from tests.pipelines.corpus import EXAMPLES


@pytest.mark.parametrize(
    "released", [*Path(__file__).with_name("released").iterdir()], ids=lambda path: path.name
)
def test_a_released_store_answers_before_and_after_an_update(shared_ray, released, tmp_path):
    store = shutil.copytree(released, tmp_path / "store")
    before = manualqa.ask("How do I clean the lens?", store)
    assert before["status"] == "answered" and "lens" in before["text"]
    assert manualqa.index(EXAMPLES / "manuals/ovelune_p2.pdf", store)["snapshot"] == 2
    for snapshot in (1, 2):
        assert manualqa.ask("How do I clean the lens?", store, snapshot=snapshot)["text"] == before["text"]
