import pytest

from manualqa.schemas.regions import Role
from tests.answering.library import Draft

TIMES = {
    "a17": ("Brevik KT-200 kettle", 10),
    "b52": ("Brevik KT-350 kettle", 25),
    "c09": ("Solvane steam iron", 40),
}


@pytest.fixture
def corpus(library):
    for name, (title, minutes) in TIMES.items():
        text = f"To descale it, fill it with vinegar and wait {minutes} minutes."
        library.add(Draft(title).section("Descaling").add(Role.PARAGRAPH, text), name)
    return library


@pytest.mark.parametrize(
    ("question", "manual"),
    [
        ("How do I descale my Brevik KT-350?", "b52"),
        ("brevik kt200: how do I descale it?", "a17"),
        ("How do I descale my iron?", "c09"),
    ],
)
def test_a_question_that_names_its_product_gets_that_manual(corpus, question, manual):
    found = corpus.ask(question, ())
    assert found["pages"][0]["manual"] == manual
    assert f"{TIMES[manual][1]} minutes" in found["text"]


def test_confidence_falls_when_several_manuals_fit(corpus):
    question = "How do I descale it?"
    assert corpus.ask(question, ())["confidence"] < corpus.ask(question, ("a17",))["confidence"] / 2


def test_manuals_that_say_the_same_are_no_rivals(corpus):
    question = "How long does the warranty last?"
    assert corpus.ask(question, ())["confidence"] == pytest.approx(
        corpus.ask(question, ("a17",))["confidence"], abs=0.1
    )


def test_a_scope_of_several_manuals_keeps_the_others_out(corpus):
    found = corpus.ask("How do I descale my Solvane steam iron?", ("a17", "b52"))
    assert {page["manual"] for page in found["pages"]} <= {"a17", "b52"}


def test_a_multilingual_manual_answers_in_the_questions_language(library):
    draft = Draft().section("Filter")
    draft.add(Role.PARAGRAPH, "Den Filter einmal im Monat reinigen.", language="de")
    draft.section("Filter").add(Role.PARAGRAPH, "Clean the filter once a month.", language="en")
    library.add(draft)
    assert "Monat" in library.ask("Wie oft muss ich den Filter reinigen?", min_confidence=0)["text"]
    found = library.ask("How often should I clean the filter?")
    assert "month" in found["text"]
    assert draft.page - 1 not in [page["page"] for page in found["pages"]]
