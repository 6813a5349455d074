"""The routing index, and what a night recomputes."""

import pymupdf
import pytest

import manualqa
from manualqa.pipelines.index.manuals import ManualIndexer
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.schemas.errors import DamagedFile
from manualqa.store.routing import read_shard
from manualqa.store.store import Store
from tests.pipelines.corpus import ASKED, contents, records, write_manual, write_questions


def shards(store):
    return contents(store / "routing")


def test_a_changed_manual_recomputes_only_its_answers_and_gives_those_of_a_new_store(nightly, tmp_path):
    named = [f"{name}: {ASKED[1]}" for name in ("Kettle", "Steamer", "Acme X200")]
    write_questions(nightly.questions, [(question, "") for question in (*named, ASKED[1])])
    nightly.run(allow_removal=True)
    write_manual(nightly.manuals / "kettle.pdf", 90, 25)
    summary = nightly.run()
    assert (summary["computed"], summary["reused"]) == (2, 2)
    answers = records(nightly.out / "answers.jsonl")
    assert "25 minutes" in answers[0]["text"] and "35 minutes" in answers[1]["text"]
    assert [answer["reason"] for answer in answers[2:]] == ["unknown_product", "ambiguous_product"]
    assert nightly.run()["engine"] is None

    manualqa.run(nightly.manuals, nightly.questions, out=tmp_path / "new", min_confidence=0)
    assert records(tmp_path / "new/answers.jsonl") == answers
    manualqa.gc(nightly.store, grace_days=0)
    assert shards(nightly.store) == shards(tmp_path / "new.store") != {}


def test_a_changed_manual_leaves_most_shards_as_they_are(warm_actors, tmp_path, monkeypatch):
    monkeypatch.setattr("manualqa.store.routing.MAX_PAGES_PER_SHARD", 2)
    for number in range(6):
        write_manual(tmp_path / f"manuals/m{number}.pdf", number)
    manualqa.index(tmp_path / "manuals", tmp_path / "store")
    write_manual(tmp_path / "manuals/m0.pdf", 99)
    manualqa.index(tmp_path / "manuals", tmp_path / "store")
    store = Store(tmp_path / "store")
    assert len(set(store.snapshot(1).routing) & set(store.snapshot(2).routing)) == 5
    manualqa.gc(tmp_path / "store", grace_days=0)
    for vectors in tmp_path.glob("store/vectors/*"):
        vectors.unlink()
    corpus = StoredCorpus(store, store.snapshot())
    assert [len(corpus.signs(name)) for name in corpus.names()] == [2 * 48] * 6


def test_a_damaged_shard_is_named_and_repaired(nightly):
    before = shards(nightly.store)
    [path] = nightly.store.glob("routing/*")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(DamagedFile, match="--repair"):
        manualqa.ask(ASKED[0], nightly.store)
    manualqa.index(nightly.manuals, nightly.store, repair=True)
    assert shards(nightly.store) == before


def test_a_purged_manual_leaves_the_index_and_the_rest_still_answers(nightly):
    store = Store(nightly.store)
    pdf = store.snapshot().segments["kettle"].pdf
    manualqa.gc(nightly.store, purge="kettle")
    assert "35 minutes" in manualqa.ask(ASKED[1], nightly.store, min_confidence=0)["text"]
    (nightly.manuals / "kettle.pdf").unlink()
    manualqa.index(nightly.manuals, nightly.store)
    held = [key for name in shards(nightly.store) for key in read_shard(store, f"routing/{name}")]
    assert len(held) == 1 and not held[0].startswith(pdf)


def test_a_first_index_commits_as_it_goes(warm_actors, tmp_path, monkeypatch):
    monkeypatch.setattr("manualqa.pipelines.index.plan.FIRST_WAVE", 1)
    for name, minutes in zip("abc", (1, 2, 3), strict=True):
        write_manual(tmp_path / f"manuals/{name}.pdf", minutes)
    read = ManualIndexer.read

    def read_until_c(indexer, names):
        if "c" in names:
            raise KeyboardInterrupt
        return read(indexer, names)

    with monkeypatch.context() as interruption, pytest.raises(KeyboardInterrupt):
        interruption.setattr(ManualIndexer, "read", read_until_c)
        manualqa.index(tmp_path / "manuals", tmp_path / "store")
    assert list(Store(tmp_path / "store").snapshot().segments) == ["a", "b"]
    assert manualqa.index(tmp_path / "manuals", tmp_path / "store")["added"] == ["c"]


def test_a_manual_in_another_language_gets_its_own_encoder_in_the_same_store(nightly):
    sections = {
        "Filter reinigen": "Nehmen Sie den Filter einmal im Monat heraus und spülen Sie ihn mit Wasser ab.",
        "Entsorgung": "Bringen Sie das alte Gerät am Ende seiner Lebensdauer zu einer Sammelstelle.",
    }
    with pymupdf.open() as document:
        for heading, body in sections.items():
            page = document.new_page()
            page.insert_text((72, 200), heading, fontsize=18, fontname="hebo")
            page.insert_text((72, 240), body, fontsize=11)
        document.save(nightly.manuals / "sauger.pdf")
    rows = [("Wohin mit dem alten Gerät?", ""), ("How do I dispose of it?", "sauger"), (ASKED[1], "kettle")]
    write_questions(nightly.questions, rows)
    assert nightly.run(allow_removal=True)["pages_encoded"] == 2
    german, english, kettle = records(nightly.out / "answers.jsonl")
    assert "Sammelstelle" in german["text"] and "Sammelstelle" in english["text"]
    languages = [(answer["question_language"], answer["language"]) for answer in (german, english, kettle)]
    assert languages == [("de", "de"), ("en", "de"), ("en", "en")]
    assert nightly.run()["pages_encoded"] == 0
