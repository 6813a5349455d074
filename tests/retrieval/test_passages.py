import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa.models.presets import PRESETS
from manualqa.retrieval.compound import split_question
from manualqa.retrieval.lexical import LexicalIndex
from manualqa.retrieval.passages import MAX_PASSAGE_CHARACTERS, cut_passages
from manualqa.schemas.regions import Role
from manualqa.text.words import rough_stem, sentences, terms
from tests.answering.library import Draft

texts = st.builds(
    lambda piece, times: (piece * times).strip(), st.text("ab C.7水", max_size=30), st.integers(1, 60)
)
roles = st.sampled_from([Role.PARAGRAPH, Role.STEP, Role.ROW, Role.FIGURE])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(roles, texts, st.booleans()), max_size=8))
def test_passages_hold_all_the_text_in_order_and_within_bounds(entries):
    draft = Draft()
    first = len(draft.regions)
    for role, text, turns in entries:
        (draft.turn_page() if turns else draft).add(role, text)
    regions = dict(enumerate(draft.regions))
    passages = cut_passages(regions, PRESETS["mini"])
    held = "".join(t for p in passages for n, t in zip(p.regions, p.texts, strict=True) if n >= first)
    assert held.replace(" ", "") == "".join(text for _, text, _ in entries).replace(" ", "")
    for passage in passages:
        assert sum(map(len, passage.texts)) <= MAX_PASSAGE_CHARACTERS
        assert {regions[n].page for n in passage.regions} == {passage.page}
        assert len(passage.regions) == 1 or all(regions[n].role != Role.ROW for n in passage.regions)


def test_contents_are_never_a_passage():
    draft = Draft().section("Contents").add(Role.CONTENTS, "Cleaning the filter 12")
    assert not any(
        "filter" in " ".join(p.texts) for p in cut_passages(dict(enumerate(draft.regions)), PRESETS["mini"])
    )


def test_bm25_against_values_worked_out_from_its_formula():
    index = LexicalIndex(pa.array([["fuse", "fuse"], ["fuse", "box"], ["lamp", "box"]]))
    common, rare = np.log(1 + 1.5 / 2.5), np.log(1 + 2.5 / 1.5)
    expected = np.array([common * 2 / 3.2, common / 2.2, rare / 2.2]) / (common + rare)
    np.testing.assert_allclose(index.scores(["fuse", "lamp"]), expected, rtol=1e-6)


def test_inflected_forms_meet_in_a_manual_that_is_not_in_english():
    passages = pa.array([terms("Промойте фильтры"), terms("Код 123456"), terms("Код 123457")])
    index = LexicalIndex(passages, rough_stem)
    assert index.scores(terms("фильтром")).astype(bool).tolist() == [True, False, False]
    assert index.scores(terms("123457")).astype(bool).tolist() == [False, False, True]


def test_terms_meet_across_spellings():
    assert terms("the HDMI1 ﬁlters") == terms("hdmi 1 filter") == ["hdmi", "1", "filter"]


def test_sentences_survive_abbreviations_and_step_numbers():
    assert sentences("1. Wait approx. 5 min at 2.5 V. Then stop.") == [
        "1. Wait approx. 5 min at 2.5 V.",
        "Then stop.",
    ]


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("How do I pair and unpair a remote?", ["How do I pair and unpair a remote?"]),
        ("It fell in water and can I dry it?", ["It fell in water and can I dry it?"]),
        ("What is Eco and how do I reset the timer?", ["What is Eco?", "how do I reset the timer?"]),
        ("Where is the fuse? How do I change it?", ["Where is the fuse?", "fuse\nHow do I change it?"]),
        (
            "Why does it beep? Is that normal? Where is the spare fuse?",
            ["Why does it beep? Is that normal?", "Where is the spare fuse?"],
        ),
        ("Is it working? It hums. Can I test it?", ["Is it working? It hums. Can I test it?"]),
        ("Why does it beep? Can you help?", ["Why does it beep? Can you help?"]),
        ("Why does it beep? What should I do?", ["Why does it beep? What should I do?"]),
        ("Where is the fuse? Is that normal?", ["Where is the fuse? Is that normal?"]),
        (
            "Why does it beep? It starts when I shut the lid.",
            ["Why does it beep? It starts when I shut the lid."],
        ),
        ("Where is the fuse, and how do I change it?", ["Where is the fuse?", "fuse\nhow do I change it?"]),
        (
            "It came today. Where is the fuse? The lid is stiff. Also, can I oil the hinge?",
            ["It came today. Where is the fuse?", "The lid is stiff. Also, can I oil the hinge?"],
        ),
        (
            "Why is it smoking and how do I reset the timer?",
            ["Why is it smoking and how do I reset the timer?"],
        ),
    ],
)
def test_splitting_questions(question, parts):
    assert split_question(question) == parts
