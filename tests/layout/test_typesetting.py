"""Words that are split, printed twice, struck out or covered."""

import numpy as np
import pymupdf
import pytest

from manualqa.schemas.regions import Role
from tests.layout.sheets import BLACK, GREY, RED, SENTENCE, WHITE, regions_of, texts
from tests.layout.typesetter import Run, remap, set_line, show


@pytest.mark.parametrize(
    ("operators", "quoted"),
    [
        ("3 Tc (SAFETY FIRST) Tj", "SAFETY FIRST"),
        ("2 Tc (Use 230 V only) Tj", "Use 230 V only"),
        ("[(W) -220 (A) -300 (T) -280 (E) -300 (R) -700 (T) -250 (A) -300 (N) -300 (K)] TJ", "WATER TANK"),
        ("(W A T E R  T A N K) Tj", "WATER TANK"),
        ("(Do ) Tj 2.5 Tc (not) Tj 0 Tc ( open the lid.) Tj", "Do not open the lid."),
        ("[(Keys) -400 (1) -400 (2) -400 (3) -400 (4)] TJ", "Keys 1 2 3 4"),
        ("[(A) -400 (B) -400 (C) -400 (D)] TJ", "A B C D"),
        ("[(L) -280 (x) -280 (W) -280 (x) -280 (H)] TJ", "L x W x H"),
        ("(It is 2 x 3 m) Tj", "It is 2 x 3 m"),
        ("[(Rinse the fi ) 278 (lter and the baffl ) 278 (e.)] TJ", "Rinse the filter and the baffle."),
        ("(Turn it off later.) Tj", "Turn it off later."),
    ],
)
def test_spaces_are_where_a_reader_sees_them(document, sheet, operators, quoted):
    show(sheet, 50, 100, operators)
    assert texts(regions_of(document)) == [quoted]


@pytest.mark.parametrize("face", ["tiro", "helv", "tibo"])
def test_ligatures_without_a_character(document, sheet, face):
    sentence = "The ﬁlter slows the ﬂow."
    set_line(sheet, 50, 100, Run(sentence, font=face))
    remap(document, face, {c: c for c in sentence if c.isascii()})
    assert texts(regions_of(document)) == ["The filter slows the flow."]


@pytest.mark.parametrize("offset", [0, 0.3, 0.9])
@pytest.mark.parametrize("in_turn", [True, False])
def test_an_overprinted_phrase_appears_once(document, sheet, offset, in_turn):
    _, start, end = set_line(sheet, 50, 100, "Do ", "not touch")
    pieces = [(start + offset, "not touch"), (start + 2 * offset / 3, "not touch"), (end, ", as it is hot.")]
    for x, words in pieces if in_turn else pieces[::-1]:
        set_line(sheet, x, 100, words)
    assert texts(regions_of(document)) == ["Do not touch, as it is hot."]


@pytest.mark.parametrize("offset", [0.2, 0.5, 1.0])
def test_each_letter_printed_twice(document, sheet, offset):
    x = 50
    for letter in "Fill 100 ml":
        set_line(sheet, x + offset, 100, letter)
        x = set_line(sheet, x, 100, letter)[-1]
    assert texts(regions_of(document)) == ["Fill 100 ml"]


def test_a_layer_doubled_word_by_word_and_a_shadow(document, sheet):
    sheet.text(52.5, 62.5, "Storage", size=24, color=GREY)
    sheet.text(50, 60, "Storage", size=24)
    starts = set_line(sheet, 50, 100, *(word + " " for word in SENTENCE.split()))
    for x, word in reversed(list(zip(starts, SENTENCE.split(), strict=False))):
        sheet.text(x + 0.2, 100.2, word)
    assert texts(regions_of(document)) == ["Storage", SENTENCE]


def by_annotation(sheet, x0, x1, y):
    page = sheet.page
    page.add_strikeout_annot(pymupdf.Rect(x0, y - 9, x1, y + 3))


STRIKES = [
    pytest.param(lambda sheet, x0, x1, y: sheet.line(x0, y - 3, x1, y - 3), id="stroke"),
    pytest.param(lambda sheet, x0, x1, y: sheet.fill((x0 - 1, y - 3.4, x1 + 1, y - 2.6), RED), id="fill"),
    pytest.param(lambda sheet, x0, x1, y: [sheet.line(x0, y - d, x1, y - d) for d in (2, 4)], id="double"),
    pytest.param(
        lambda sheet, x0, x1, y: sheet.page.draw_line((x0, y - 3), (x1, y - 3), width=1.5), id="thick"
    ),
    by_annotation,
]


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("strike", STRIKES)
@pytest.mark.parametrize(
    "runs",
    [
        ("Tighten it to ", "80 Nm or more", " 55 Nm."),
        ("Tighten it to ", "80", "55 Nm."),
        ("", "Do not. ", "Tighten it to 55 Nm."),
    ],
)
def test_struck_out_text_is_not_quoted(document, sheet, strike, runs, rotation):
    _, x0, x1, _ = set_line(sheet, 50, 100, *runs)
    strike(sheet, x0, x1, 100)
    sheet.page.set_rotation(rotation)
    assert texts(regions_of(document)) == ["Tighten it to 55 Nm."]


@pytest.mark.parametrize("strike", STRIKES)
def test_a_struck_out_value_in_a_table(document, sheet, strike):
    sheet.table(100, (50, 200, 350), [("Part", "Torque"), ("Nut", ""), ("Bolt", "9 Nm")], "grid")
    _, x1, _ = set_line(sheet, 204, 137, "80 Nm", " 55 Nm")
    strike(sheet, 204, x1, 137)
    assert texts(regions_of(document), Role.ROW)[0] == "Part: Nut | Torque: 55 Nm"


def test_underlines_and_passing_lines_strike_nothing(document, sheet):
    end = set_line(sheet, 50, 100, SENTENCE)[-1]
    sheet.line(50, 101.5, end, 101.5)
    sheet.line(20, 97, 450, 97)
    sheet.line(48, 197, 84, 197)
    sheet.fill((49, 190, 83, 203), WHITE)
    sheet.text(50, 200, "Handle")
    assert texts(regions_of(document)) == [SENTENCE, "Handle"]


@pytest.mark.parametrize("box", [(0, 0, 500, 700), (40, 250, 400, 450)])
def test_text_under_a_see_through_image_is_judged_by_what_shows(document, sheet, box):
    sheet.text(50, 300, "Internal draft: recall pending.")
    sheet.text(50, 400, SENTENCE, color=BLACK)
    pixels = np.full((100, 100, 4), 60, np.uint8)
    pixels[: round(100 * (350 - box[1]) / (box[3] - box[1]))] = 255
    sheet.page.insert_image(
        box, pixmap=pymupdf.Pixmap(pymupdf.csRGB, 100, 100, pixels.tobytes(), True), keep_proportion=False
    )
    assert " ".join(texts(regions_of(document))).strip() == SENTENCE
