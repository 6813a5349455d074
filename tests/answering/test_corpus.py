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


@pytest.mark.parametrize("question", ["How do I descale it?", "How do I descale my Brevik kettle?"])
def test_products_that_differ_give_no_answer_at_any_threshold(corpus, question):
    found = corpus.ask(question, (), min_confidence=0)
    assert (found["text"], found["reason"]) == (None, "ambiguous_product")
    assert {"a17", "b52"} <= {page["manual"] for page in found["pages"]}


def test_products_that_agree_are_answered_as_one_is(corpus):
    question = "How long does the warranty last?"
    found, alone = corpus.ask(question, ()), corpus.ask(question, ("a17",))
    assert "two years" in found["text"]
    assert found["confidence"] == pytest.approx(alone["confidence"], abs=0.1)


def test_one_sibling_that_differs_is_found_among_many_that_agree(library):
    for number in range(9):
        text = f"To descale it, fill it with vinegar and wait {10 if number < 8 else 25} minutes."
        library.add(
            Draft(f"Brevik KT-{number}00").section("Descaling").add(Role.PARAGRAPH, text), f"k{number}"
        )
    assert library.ask("How do I descale my Brevik?", ())["reason"] == "ambiguous_product"


@pytest.mark.parametrize("product", ["Brevik KT-500", "Norvik kettle"])
def test_another_product_gets_no_text(corpus, product):
    found = corpus.ask(f"How do I descale my {product}?", (), min_confidence=0)
    assert (found["reason"], found["candidate"], found["pages"]) == ("unknown_product", None, [])


def test_a_danger_is_reported_whatever_the_product(corpus):
    assert corpus.ask("There is smoke coming out of my Brevik KT-500", ())["reason"] == "hazard"


def test_revisions_conflict_only_where_they_differ(corpus):
    text = "To descale it, fill it with vinegar and wait 15 minutes."
    corpus.add(Draft(TIMES["a17"][0]).section("Descaling").add(Role.PARAGRAPH, text), "a17_v2")
    assert corpus.ask("How do I descale my KT-200?", ())["reason"] == "conflict"
    assert "two years" in corpus.ask("How long does the warranty of my KT-200 last?", ())["text"]


def test_a_word_on_one_cover_does_not_pick_that_manual(library):
    for name, title, key in (
        ("a", "Norvik TD-80 with Child Lock", "Start"),
        ("b", "Solvane W5 washer", "Spin"),
    ):
        text = f"To set the child lock, hold the {key} key for three seconds."
        library.add(Draft(title).section("Child lock").add(Role.PARAGRAPH, text), name)
    assert library.ask("How do I set the child lock?", ())["reason"] == "ambiguous_product"


def test_a_scope_of_several_manuals_keeps_the_others_out(corpus):
    assert corpus.ask("How do I descale my Solvane iron?", ("a17", "b52"))["reason"] == "unknown_product"
    found = corpus.ask("How do I descale my steam iron?", ("a17", "b52"))
    assert {page["manual"] for page in found["pages"]} <= {"a17", "b52"}
