"""Lines and signs that are painted as shapes among typed text."""

import pymupdf
import pytest

from manualqa.layout.page import read_page
from manualqa.schemas.regions import Role
from tests.layout.sheets import BLACK, SENTENCE, figures_of, find, regions_of, texts

LINES = [
    "Lift the lid and take out the basket before you",
    "fill the boiler with 750 ml of soft, filtered water,",
    "and let it stand until the lamp has gone off.",
    "Close the lid again, and press it until it clicks.",
]


def outlined(sheet, x, y, text, size=10, font="helv", one_path=True):
    """What a drawing program makes of text: one path for the line, or one for each letter."""
    with pymupdf.open() as typed:
        page = typed.new_page(width=500, height=700)
        writer = pymupdf.TextWriter(page.rect)
        writer.append((x, y), text, pymupdf.Font(font), size)
        writer.write_text(page)
        with pymupdf.open("svg", page.get_svg_image(text_as_path=True).encode()) as picture:
            letters = picture[0].get_drawings()
    shape = sheet.page.new_shape()
    for letter in letters:
        for kind, *points in letter["items"]:
            draw = {
                "l": shape.draw_line,
                "c": shape.draw_bezier,
                "re": shape.draw_rect,
                "qu": shape.draw_quad,
            }
            draw[kind](*(points[:1] if kind == "re" else points))
        if not one_path or letter is letters[-1]:
            shape.finish(color=None, fill=BLACK, even_odd=True, closePath=False)
    shape.commit()


@pytest.mark.parametrize("drawn", [{0}, {1}, {3}, {1, 2, 3}, {0, 1, 2}])
@pytest.mark.parametrize(("font", "size", "one_path"), [("helv", 10, True), ("tiro", 8, False)])
def test_outlined_lines_keep_their_place_in_a_paragraph(document, sheet, drawn, font, size, one_path):
    for row, line in enumerate(LINES):
        y = 200 + 1.25 * size * row
        if row in drawn:
            outlined(sheet, 50, y, line, size, font, one_path)
        else:
            sheet.text(50, y, line, size=size, font=font)
    sheet.text(50, 400, *[SENTENCE] * 4, size=size, font=font)
    regions = regions_of(document)
    assert texts(regions)[0] == " ".join(LINES)
    assert not figures_of(regions)


def test_an_outlined_heading_and_bullet(document, sheet):
    sheet.heading(50, 100, "Cleaning")
    sheet.text(50, 120, *[SENTENCE] * 3)
    outlined(sheet, 50, 200, "Before first use", 14, "hebo")
    outlined(sheet, 50, 220, "•     The filter is in the top drawer.")
    sheet.item(50, 235, "·", "The spare seal is in the bag.")
    item = find(regions_of(document), "filter")
    assert (item.text, item.headings) == ("• The filter is in the top drawer.", ("Before first use",))


def test_an_outlined_cell(document, sheet):
    rows = [["Part", "Mass"], ["Jug", "2 kg"], ["", "3 kg"], ["Lid", "1 kg"]]
    sheet.table(200, [50, 200, 350], rows, "grid")
    outlined(sheet, 54, 259, "Coffee filter holder")
    assert "Part: Coffee filter holder | Mass: 3 kg" in texts(regions_of(document))


def test_letters_may_be_painted_in_any_order(document, sheet):
    sheet.text(50, 200, LINES[0])
    for at, letter in sorted(enumerate(LINES[1]), key=lambda pair: pair[1]):
        outlined(sheet, 50 + pymupdf.get_text_length(LINES[1][:at], fontsize=10), 212.5, letter)
    assert texts(regions_of(document)) == [" ".join(LINES[:2])]


def test_a_logo_stays_a_picture(document, sheet):
    sheet.text(50, 200, *LINES)
    outlined(sheet, 50, 260, "BREWMASTER PRO", 12, "hebo")
    assert [text for text in texts(regions_of(document)) if text] == [" ".join(LINES)]


def test_covered_outlines_are_not_quoted(document, sheet):
    sheet.text(50, 200, LINES[0])
    outlined(sheet, 50, 213, LINES[1])
    sheet.fill((45, 204, 300, 218), (1, 1, 1))
    assert [text for text in texts(regions_of(document)) if text] == [LINES[0]]


def test_ornaments_and_the_lettering_of_drawings_skip_recognition(document, sheet):
    sheet.text(50, 200, *LINES)
    for step in range(12):
        sheet.page.draw_circle((54 + 10 * step, 250), 3.5, color=None, fill=BLACK)
    sheet.drawing((100, 350, 400, 550))
    outlined(sheet, 220, 480, "Water inlet")
    assert not read_page(document, 1).used_ocr


@pytest.mark.parametrize("sign", "≤≥<>")
@pytest.mark.parametrize("opening", ["", "The noise is "])
@pytest.mark.parametrize("font", ["helv", "symb"])
def test_a_drawn_comparison_stays_with_its_number(document, sheet, sign, opening, font):
    x = 50 + pymupdf.get_text_length(opening, fontsize=10)
    sheet.text(50, 200, opening)
    outlined(sheet, x, 200, sign, 9, font)
    sheet.text(x + 6, 200, "62 dB at full speed")
    assert texts(regions_of(document)) == [f"{opening}{sign}62 dB at full speed"]


def test_an_unknown_sign_against_a_number_is_no_bullet(document, sheet):
    outlined(sheet, 50, 200, "≠", 8, "symb")
    sheet.text(55, 200, "62 dB at full speed")
    assert texts(regions_of(document), Role.PARAGRAPH) == ["[icon] 62 dB at full speed"]
