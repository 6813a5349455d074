"""Stored files and answers are reused while their names are the same, so other output needs another name.

After raising a version, record the new output with `GOLDEN=record pytest tests/golden`.
"""

import json
import os
from dataclasses import asdict
from pathlib import Path

import pytest

import manualqa
from manualqa.answering.version import answering_fingerprint
from manualqa.question_writing.proposal import propose
from manualqa.question_writing.version import faq_fingerprint
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.schemas.faq import FaqSettings
from manualqa.schemas.fingerprints import fingerprint
from manualqa.store.store import Store
from tests.pipelines.corpus import EXAMPLES, records

RECORD = Path(__file__).with_name("golden.json")


@pytest.fixture(scope="module")
def stored(example_store):
    snapshot = Store(example_store).snapshot()
    return snapshot, StoredCorpus(Store(example_store), snapshot)


def check(stage, name, output, version):
    golden, digest = json.loads(RECORD.read_text()), fingerprint(output)
    recorded = golden.get(stage, {})
    if recorded.get("name") == name:
        assert digest == recorded["output"], f"the {stage} changed and their name did not: raise {version}"
    else:
        assert os.environ.get("GOLDEN") == "record", f"the {stage} have a new name: see this file's docstring"
        RECORD.write_text(json.dumps(golden | {stage: {"name": name, "output": digest}}, indent=1) + "\n")


def test_regions(stored):
    snapshot, corpus = stored
    regions = [asdict(region) for name in corpus.names() for region in corpus.regions(name).values()]
    # To a tenth of a point, so that the last bit of a float does not count.
    rounded = json.loads(json.dumps(regions), parse_float=lambda text: round(float(text), 1))
    check("regions", snapshot.recipe.layout, rounded, "LAYOUT_VERSION")


def test_passages(stored):
    snapshot, corpus = stored
    # Not the vectors themselves, whose last bits depend on the processor.
    columns = ["page", "heading", "regions", "texts", "terms", "tokens", "part_vectors"]
    passages = [[corpus.cover(name), corpus.vectors(name, columns).to_pylist()] for name in corpus.names()]
    check("passages", snapshot.recipe.name, passages, "PASSAGE_VERSION or TOKEN_PRUNING_VERSION")


def test_faq_questions(stored):
    snapshot, corpus = stored
    drafts = [draft for name in corpus.names() for draft in propose(corpus.regions(name), FaqSettings())]
    questions = [(draft.question, draft.sources) for draft in drafts]
    name = fingerprint(snapshot.recipe.layout, faq_fingerprint(has_reader=False))
    check("FAQ questions", name, questions, "FAQ_VERSION")


def test_answers(shared_ray, tmp_path):
    # In fp32, because int8 rounds differently from one processor to another.
    manualqa.run(EXAMPLES / "manuals", EXAMPLES / "questions.jsonl", tmp_path / "out", precision="fp32")
    snapshot = Store(tmp_path / "out.store").snapshot()
    answers = [
        (answer["text"], [(region["page"], region["bbox"]) for region in answer["regions"]])
        for answer in records(tmp_path / "out/answers.jsonl")
    ]
    name = fingerprint(snapshot.recipe, snapshot.model.to_json(), answering_fingerprint())
    check("answers", name, answers, "ANSWER_VERSION")
