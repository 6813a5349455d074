import pytest

from manualqa.schemas.errors import ManualQAError
from tests.questions.files import read

PLAIN_ROWS = "".join(f"p{n},How do I clean the filter of unit {n}?\n" for n in range(6000))
POSITIONS = {"alone": "{}", "first": "{}" + PLAIN_ROWS, "last": PLAIN_ROWS + "{}"}


def export(text, position):
    return "id,question\n" + POSITIONS[position].format(f"x,{text}\n")


@pytest.mark.parametrize("position", POSITIONS)
@pytest.mark.parametrize(
    "text",
    [
        "Why doesn’t it start…",
        "Is the part £20 or €25?",
        "Was heißt „groß“ beim Spülen?",
        "Où est le bouton d’arrêt ?",
        "Não liga. O que faço?",
        "Hvordan åbner jeg døren?",
        "Is 40°C too hot – or not?",
    ],
)
def test_windows_1252_is_read(text, position):
    assert text in [question.text for question in read("q.csv", export(text, position).encode("cp1252"))]


@pytest.mark.parametrize("position", POSITIONS)
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Почему не сливается вода?", "cp1251"),
        ("Dlaczego pralka się nie włącza?", "cp1250"),
        ("Makine neden çalışmıyor?", "cp1254"),
        ("Γιατί δεν ανοίγει η πόρτα;", "cp1253"),
        ("電源が入りません", "cp932"),
        ("为什么不能排水", "gbk"),
        ("Warum schließt die Tür nicht?", "cp850"),
        ("Pourquoi le témoin est allumé ?", "mac_roman"),
    ],
)
def test_other_code_pages_are_refused(text, encoding, position):
    line = 6002 if position == "last" else 2
    with pytest.raises(ManualQAError, match=f"line {line} is not UTF-8.*code page.*Save it as UTF-8"):
        read("q.csv", export(text, position).encode(encoding))


@pytest.mark.parametrize("name", ["q.txt", "q.csv"])
def test_a_mixture_of_encodings_names_a_line_of_each(name):
    utf8, windows = "Où est le filtre ?\n".encode(), "What’s eco?\n".encode("cp1252")
    with pytest.raises(ManualQAError, match="line 2 is UTF-8, and line 3 is not"):
        read(name, b"question\n" + utf8 + windows)
    with pytest.raises(ManualQAError, match="line 3 is UTF-8, and line 2 is not"):
        read(name, b"question\n" + windows + utf8)


def test_utf_16_that_was_cut_short_is_refused():
    with pytest.raises(ManualQAError, match="Save it as UTF-8"):
        read("q.txt", "Why?\nHow?".encode("utf-16")[:-1])
