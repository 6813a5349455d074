"""Exponents, indices, fractions and footnotes."""

import pytest

from manualqa.schemas.regions import Role
from tests.layout.sheets import SENTENCE, Sheet, find, regions_of, texts
from tests.layout.typesetter import Run, lowered, raised, remap, set_line, show

SCRIPTS = [
    (["It lasts for 10", raised("5"), " cycles."], "It lasts for 10⁵ cycles."),
    (["It leaks 2 × 10", raised("-3"), " litres."], "It leaks 2 × 10⁻³ litres."),
    (["It moves 90 m", raised("3"), "/h of air."], "It moves 90 m³/h of air."),
    (["It moves 9 m", raised("3"), "/24 h."], "It moves 9 m³/24 h."),
    (["It spins at 900 min", raised("–1"), "."], "It spins at 900 min⁻¹."),
    (["It senses CO", lowered("2"), " and H", lowered("2"), "O."], "It senses CO₂ and H₂O."),
    (["Heat it to 40", raised("o"), "C first."], "Heat it to 40°C first."),
    (["Use the 2", raised("nd"), " shelf."], "Use the 2nd shelf."),
    (["Add 1", raised("1"), "/", lowered("2"), " cups."], "Add 1½ cups."),
    (["Add 1", raised("1"), "⁄", Run("2", 6.5), " cups."], "Add 1½ cups."),
    (["Add ", raised("3"), "/", Run("4", 6.5), " cup."], "Add ¾ cup."),
    (["Drill to 2", raised("5"), "/", Run("16", 6.5), " inches."], "Drill to 2 5/16 inches."),
    (["Add 1", Run("1/2", 6.5, 2), " cups."], "Add 1½ cups."),
    (["Add 1", Run("1/2", 6.5), " cups."], "Add 1½ cups."),
    (["Add 11⁄2 cups."], "Add 1½ cups."),
    (["Drill to 11⁄16 inch, or 11/2 mm."], "Drill to 11/16 inch, or 11/2 mm."),
    (["It has 1", Run("5", 8), " settings."], "It has 15 settings."),
    (["Press key ", Run("5", 6, 1.3), " twice."], "Press key 5 twice."),
]


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(("runs", "quoted"), SCRIPTS)
def test_shifted_text_keeps_its_meaning(document, sheet, runs, quoted, late):
    set_line(sheet, 50, 100, *runs, late=late)
    assert texts(regions_of(document)) == [quoted]


@pytest.mark.parametrize(
    ("operators", "quoted"),
    [
        ("(It is 10) Tj 4 Ts (6) Tj 0 Ts ( ohms.) Tj", "It is 10⁶ ohms."),
        ("(It is 10) Tj /helv 6 Tf 4 Ts (12) Tj /helv 10 Tf 0 Ts ( ohms.) Tj", "It is 10¹² ohms."),
        ("(It is 10) Tj /helv 6 Tf 6 Ts (6) Tj /helv 10 Tf 0 Ts ( ohms.) Tj", "It is 10⁶ ohms."),
        ("(It emits NO) Tj -3 Ts (2) Tj 0 Ts ( gas.) Tj", "It emits NO₂ gas."),
    ],
)
def test_text_rise(document, sheet, operators, quoted):
    show(sheet, 50, 100, operators)
    assert texts(regions_of(document)) == [quoted]


def test_an_exponent_on_a_turned_page(document, sheet):
    set_line(sheet, 50, 100, "The relay lasts for 10", raised("5"), " cycles.")
    sheet.page.set_rotation(90)
    assert texts(regions_of(document)) == ["The relay lasts for 10⁵ cycles."]


def test_a_raised_glyph_that_claims_to_be_a_plain_digit(document, sheet):
    sentence = "It lasts for 10³ cycles."
    set_line(sheet, 50, 100, sentence)
    remap(document, "helv", {c: c for c in sentence} | {"³": "3"})
    assert texts(regions_of(document)) == [sentence]


@pytest.mark.parametrize(("top", "bottom", "quoted"), [("1", "2", "1½"), ("3", "16", "1 3/16")])
def test_a_stacked_fraction(document, sheet, top, bottom, quoted):
    x = set_line(sheet, 50, 100, "Leave a gap of 1")[-1] + 0.5
    wide = 3.4 * len(bottom)
    sheet.text(x + wide / 2 - 1.7, 95.8, top, size=6)
    sheet.text(x, 102.5, bottom, size=6)
    sheet.line(x, 97, x + wide, 97)
    sheet.text(x + wide + 3, 100, "inches at the back.")
    assert texts(regions_of(document)) == [f"Leave a gap of {quoted} inches at the back."]


def test_a_large_step_number_does_not_raise_its_text(document, sheet):
    set_line(sheet, 50, 100, Run("1", 20), Run(" 2 screws hold the lid.", 10, 5))
    assert texts(regions_of(document)) == ["1 2 screws hold the lid."]


def load_table(sheet, rules, first, second):
    rows = [("Part", "Load"), ("Drawer", ""), ("Top shelf", ""), ("Base", "60")]
    sheet.table(100, (50, 200, 350), rows, rules)
    set_line(sheet, 204, 137, "12", first)
    set_line(sheet, 204, 159, "25", second)


@pytest.mark.parametrize(
    ("marks", "openings"),
    [
        ((raised("1"), raised("2")), (raised("1"), raised("2"))),
        ((raised("1"), raised("2")), ("1", "2")),
        ((raised("1)"), raised("2)")), ("1)", "2)")),
        ((raised("(1)"), raised("(2)")), ("(1)", "(2)")),
        ((raised("a"), raised("b")), (raised("a"), raised("b"))),
        ((raised("*1"), raised("*2")), ("*1", "*2")),
        (("*", "**"), ("*", "**")),
        (("¹", "²"), ("¹", "²")),
    ],
)
def test_a_row_takes_its_footnote(document, sheet, marks, openings):
    load_table(sheet, "grid", *marks)
    set_line(sheet, 50, 205, openings[0], " When it is closed")
    set_line(sheet, 50, 217, openings[1], " Spread evenly.")
    regions = regions_of(document)
    assert texts(regions, Role.ROW) == [
        "Part: Drawer | Load: 12 [When it is closed]",
        "Part: Top shelf | Load: 25 [Spread evenly.]",
        "Part: Base | Load: 60",
    ]
    assert not texts(regions, Role.STEP)


def test_a_mark_without_a_note_stays_raised(document, sheet):
    load_table(sheet, "grid", raised("1"), raised("2"))
    assert find(regions_of(document), "Top shelf").text == "Part: Top shelf | Load: 25²"


def test_a_sentence_takes_its_footnote_but_a_power_does_not(document, sheet):
    set_line(
        sheet,
        50,
        100,
        "It runs for 40",
        raised("2"),
        " minutes. It covers 30 m",
        raised("2"),
        " and 10",
        raised("2"),
        " steps.",
    )
    set_line(sheet, 50, 600, Run("2", 5, 3), Run(" At low speed.", 8))
    assert (
        texts(regions_of(document))[0]
        == "It runs for 40 minutes. [At low speed.] It covers 30 m² and 10² steps."
    )


def test_a_heading_takes_its_footnote(document, sheet):
    sheet.heading(50, 100, "Steam cycle*")
    sheet.text(50, 130, SENTENCE, SENTENCE)
    sheet.text(50, 600, "* Not sold in Canada.", size=8)
    heading, body, *_ = regions_of(document)
    assert (heading.role, heading.text) == (Role.HEADING, "Steam cycle [Not sold in Canada.]")
    assert body.headings == ("Steam cycle*",)


def test_a_step_is_not_taken_for_the_footnote_of_a_heading(document, sheet):
    sheet.heading(50, 100, "Steam cycle¹")
    sheet.text(50, 130, "1. Open the door.", "2. " + SENTENCE)
    assert texts(regions_of(document), Role.HEADING) == ["Steam cycle¹"]


def test_a_step_is_not_taken_for_a_footnote(document, sheet):
    set_line(sheet, 50, 100, "The shelf holds 25", raised("1"), " kg.")
    sheet.text(50, 130, "1. Open the door.", "2. " + SENTENCE)
    assert texts(regions_of(document))[0] == "The shelf holds 25¹ kg."


def test_html_superscripts_and_two_marks_on_one_value(document, sheet):
    sheet.html(
        (50, 50, 450, 300),
        "<p>Add 1<sup>1</sup>&frasl;<sub>2</sub> cups. It holds 25<sup>1,2</sup> kg.</p>"
        "<p><sup>1</sup> When closed.<br><sup>2</sup> If even.</p>",
    )
    assert texts(regions_of(document))[0] == "Add 1½ cups. It holds 25 kg. [When closed.] [If even.]"


@pytest.mark.parametrize("sentence", ["Press * to go back.", 'A "*" appears.', "It opens *.jpg files."])
def test_a_star_that_is_no_mark_stays(document, sheet, sentence):
    sheet.text(50, 100, sentence)
    sheet.text(50, 600, "* Some models only.", size=8)
    assert texts(regions_of(document))[0] == sentence


def test_a_footnote_at_the_end_of_a_long_table(document, sheet):
    load_table(sheet, "grid", raised("1"), "")
    second = Sheet(document)
    second.table(60, (50, 200, 350), [("Part", "Load"), ("Hook", "3"), ("Rail", "8")], "grid")
    set_line(second, 50, 145, raised("1"), " When it is closed.")
    assert find(regions_of(document), "Drawer").text == "Part: Drawer | Load: 12 [When it is closed.]"
