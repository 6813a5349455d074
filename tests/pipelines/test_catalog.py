"""The catalogue through the commands."""

import pytest

import manualqa
from manualqa.schemas.errors import ManualQAError
from tests.pipelines.corpus import records, write_manual


def test_the_written_table_is_corrected_and_given_back(nightly, tmp_path):
    table = tmp_path / "catalog.csv"
    manualqa.inspect(nightly.store, out=table)
    table.write_text(table.read_text("utf-8-sig").replace('"Kettle",""', '"Brevik Swan","BRV-42"'))
    with pytest.raises(ManualQAError, match="may hold corrections"):
        manualqa.inspect(nightly.store, out=table)
    summary = nightly.run(catalog=table)
    assert (summary["snapshot"], summary["pages_encoded"]) == (2, 0)
    assert [r["product"] for r in records(nightly.out / "answers.jsonl")][1:3] == ["Brevik Swan", "Steamer"]
    assert nightly.run()["snapshot"] == 2
    [line] = manualqa.inspect(nightly.store, manual="brv 42")["catalog"]
    assert (line["manual"], line["product_id"], line["language"]) == ("kettle", "kettle", "en")


def test_a_successor_answers_and_keeps_the_faq_ids(nightly, tmp_path):
    def faq():
        manualqa.faq(nightly.store, tmp_path / "faq", allow_removal=True)
        entries = records(tmp_path / "faq/answers.jsonl")
        return {r["id"]: r["text"] for r in entries if r["id"].startswith("kettle")}

    before = faq()
    write_manual(nightly.manuals / "kettle_v2.pdf", 90, 25)
    assert nightly.run()["revisions"] == [["kettle", "kettle_v2"]]
    assert faq() == {key: text for key, text in before.items() if "20 minutes" not in text} != before

    (tmp_path / "catalog.csv").write_text("manual,supersedes\nkettle_v2,kettle\n")
    summary = nightly.run(catalog=tmp_path / "catalog.csv")
    assert (summary["revisions"], summary["superseded"]) == ([], ["kettle"])
    assert "25 minutes" in records(nightly.out / "answers.jsonl")[1]["text"]
    assert faq() == {key: text.replace("20 minutes", "25 minutes") for key, text in before.items()}
