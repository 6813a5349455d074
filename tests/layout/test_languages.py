import pytest

from manualqa.text.detection import question_language
from tests.layout.sheets import SENTENCE, Sheet, regions_of, texts

CHAPTERS = {
    "en": (
        "Cleaning",
        "Switch off the appliance and pull out the plug before you clean the housing with a damp cloth.",
    ),
    "de": (
        "Reinigung",
        "Schalten Sie das Gerät aus und ziehen Sie den Stecker, bevor Sie das Gehäuse feucht abwischen.",
    ),
    "fr": (
        "Nettoyage",
        "Éteignez l'appareil et débranchez la prise avant de nettoyer le boîtier avec un chiffon humide.",
    ),
}


def test_each_region_of_a_multilingual_manual_has_its_language(document):
    for title, text in CHAPTERS.values():
        sheet = Sheet(document)
        sheet.heading(30, 130, title)
        sheet.text(30, 150, text)
        sheet.text(30, 180, "230 V")
    assert [region.language for region in regions_of(document)] == [
        code for code in CHAPTERS for _ in range(3)
    ]


@pytest.mark.parametrize("text", [SENTENCE, CHAPTERS["de"][1]])
def test_a_manual_in_one_language_names_none(document, sheet, text):
    for y in (150, 200, 250):
        sheet.text(30, y, text)
    assert {region.language for region in regions_of(document)} == {""}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How do I clean it?", "en"),
        ("battery life", "en"),
        ("Wie reinige ich das Gerät?", "de"),
        ("Comment nettoyer l'appareil ?", "fr"),
        ("¿Cómo se carga la batería?", "es"),
        ("電池を交換するには？", "ja"),
    ],
)
def test_a_question_is_matched_to_one_of_the_manuals_languages(question, expected):
    assert question_language(question, ["de", "en", "es", "fr", "ja"]) == expected


def test_the_choice_is_limited_to_the_candidates():
    assert question_language("Wie reinige ich das Gerät?", ["en", "nl"]) in ("en", "nl")
    assert question_language("", ["fr", "de"]) in ("fr", "de")
    assert question_language("Anything?", []) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Перед чисткой выключите прибор и выньте вилку из розетки, затем протрите корпус.",
        "Απενεργοποιήστε τη συσκευή πριν από τον καθαρισμό και βγάλτε το φις από την πρίζα.",
        "お手入れの前に必ず電源を切り、電源プラグをコンセントから抜いてから本体を拭いてください。",
        "יש לכבות את המכשיר ולנתק אותו מהחשמל לפני שמנקים אותו במטלית לחה ורכה",
    ],
)
def test_other_scripts_survive_being_wrapped(document, sheet, text):
    direction = "rtl" if text[0] == "י" else "ltr"
    sheet.html((50, 150, 230, 300), f'<p dir="{direction}">{text}</p>')
    assert texts(regions_of(document)) == [text]
