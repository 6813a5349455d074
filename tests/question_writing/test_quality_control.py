from dataclasses import replace

import pytest

from manualqa.question_writing.context import read_glossary, with_context
from manualqa.question_writing.exports import items_of
from manualqa.question_writing.filters.shortlist import merged, ranked
from manualqa.question_writing.rephrasing import with_rephrasings
from manualqa.results.spreadsheets import as_text
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.faq import Concept, Draft, FaqSettings
from tests.llm.mock_endpoint import Scripted
from tests.question_writing.manuals import bag_of_words, drafts, manual


def draft(question: str, source: int = 0, usefulness: float = 0.5) -> Draft:
    return Draft(question, "purpose", "fact", (source,), usefulness)


def in_context(*lines: str, glossary=()) -> list[str]:
    proposed = list(drafts(*lines, without=("structure", "topics")).values())
    return [d.question for d in with_context(proposed, manual(*lines), glossary, bag_of_words)]


OVERRIDE = "paragraph: To override the system, press the brake during cruise."


def test_a_vague_question_takes_its_subject_from_a_heading():
    assert in_context("heading: Cruise control", OVERRIDE) == [
        "How do I override the system (cruise control)?"
    ]


def test_a_heading_that_names_the_same_thing_replaces_the_vague_phrase():
    found = in_context("heading: Boot lamp", "paragraph: To dim the lamp, close the boot.")
    assert found == ["How do I dim the boot lamp?"]


def test_a_glossary_supplies_what_the_headings_do_not():
    glossary = read_glossary("terms.txt", b"Wipers: rain blade\n\nSpeed assist: cruise brake override\n")
    assert glossary[1] == Concept("Speed assist", "cruise brake override")
    assert in_context("heading: Notes", OVERRIDE) == []
    assert in_context("heading: Notes", OVERRIDE, glossary=glossary) == [
        "How do I override the system (Speed assist)?"
    ]


@pytest.mark.parametrize(("data", "reason"), [(b"\n", "empty"), (b"\xff\xfe", "UTF-8")])
def test_a_bad_glossary_is_refused(data, reason):
    with pytest.raises(ManualQAError, match=reason):
        read_glossary("terms.txt", data)


def test_near_duplicates_merge_only_if_they_share_their_answer():
    first = draft("How do I clean the lint filter door?")
    same, other = draft("How do I clean the lint filter?"), draft("How do I clean the lint filter?", source=5)
    assert merged([first, same], bag_of_words) == [first]
    assert merged([first, other], bag_of_words) == [first, other]
    assert merged([same, other], bag_of_words) == [same]


def test_a_second_question_on_one_source_ranks_below_a_first_on_another():
    regions = manual("paragraph: One.", "paragraph: Two.")
    order = ranked([draft("A?", 0, 0.7), draft("B?", 0, 0.65), draft("C?", 1, 0.6)], regions)
    assert [d.question for d in order] == ["A?", "C?", "B?"]


def test_the_limit_counts_only_questions_that_passed():
    entries = [{"round_trip": passed} for passed in (False, True, True, True)]
    assert [item.published for item in items_of("m", entries, 2)] == [False, True, True, False]


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("How can I clean out the lint filter?", True),
        ("How can I clean the lint filter quickly?", False),  # fails the round trip
        ("How do I reset my password?", False),
        ("How do I clean the lint filter in 5 minutes?", False),
        ("How do I clean the lint filter of an old gas dryer?", False),
        ("Clean the lint filter.", False),
        ("", False),
    ],
)
def test_a_rephrasing_must_be_faithful_and_pass_the_check(reply, kept):
    def entries_of(some):
        return [
            {"question": d.question, "rule": d.rule, "round_trip": "quickly" not in d.question} for d in some
        ]

    original = draft("How do I clean the lint filter?")
    [entry] = with_rephrasings([original], Scripted(lambda _: reply), entries_of)
    expected = replace(original, question=reply, rule="purpose+writer") if kept else original
    assert (entry["question"], entry["rule"]) == (expected.question, expected.rule)


@pytest.mark.parametrize("cell", ["=1+1", "+5 V", "- Open the lid", "@SUM(A1)", "\t=1", "  =1", "＝1"])
def test_no_cell_becomes_a_formula(cell):
    assert as_text(cell) == f"'{cell}"


def test_other_cells_are_unchanged():
    assert as_text("1. Set x = 2") == "1. Set x = 2"


@pytest.mark.parametrize("without", [("ranking",), ("roles", "structure")])
def test_stages_are_checked(without):
    with pytest.raises(ManualQAError, match="--without"):
        FaqSettings(without)
