import pytest

from manualqa.schemas.regions import Role
from manualqa.text.detection import sure_language
from tests.answering.library import Draft

GERMAN = "Reinigen Sie den Filter einmal im Monat mit warmem Wasser und lassen Sie ihn danach gut trocknen."


@pytest.fixture
def bilingual(library):
    draft = Draft()
    draft.section("Filter").add(Role.PARAGRAPH, "Den Filter einmal im Monat reinigen.", language="de")
    draft.section("Filter").add(Role.PARAGRAPH, "Clean the filter once a month.", language="en")
    draft.section("Error E14").add(Role.PARAGRAPH, "Error E14 means that the door is open.", language="en")
    draft.section("Fehler E27").add(Role.PARAGRAPH, "Fehler E27: Die Pumpe ist blockiert.", language="de")
    library.add(draft)
    return library


def test_the_pages_in_the_questions_language_come_first(bilingual):
    assert "Monat" in bilingual.ask("Wie oft muss ich den Filter reinigen?", min_confidence=0)["text"]
    assert "month" in bilingual.ask("How often should I clean the filter?")["text"]


@pytest.mark.parametrize(("question", "word"), [("Error E14", "door"), ("Fehler E27", "Pumpe")])
def test_a_short_question_searches_every_language(bilingual, question, word):
    assert word in bilingual.ask(question, min_confidence=0)["text"]


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("Error E14", ""),
        ("filter reset", ""),
        ("Wo ist der Not-Aus Schalter?", "de"),
        ("Where is the stop switch?", "en"),
        ("Как почистить фильтр?", "ru"),
    ],
)
def test_a_language_is_named_only_when_it_is_sure(question, language):
    assert sure_language(question) == language


def test_the_english_encoder_refuses_a_manual_in_another_language(library):
    draft = Draft()
    draft.regions.clear()
    library.add(draft.section("Filter").add(Role.PARAGRAPH, GERMAN))
    assert library.ask("How do I clean the filter?", min_confidence=0)["reason"] == "unsupported_language"


def test_the_english_encoder_refuses_a_question_in_another_language(library):
    library.add(Draft().section("Filter").add(Role.PARAGRAPH, "Clean the filter once a month."))
    assert library.ask("Wie oft muss ich den Filter reinigen?")["reason"] == "unsupported_language"
