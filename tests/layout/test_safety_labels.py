"""Warning triangles that are glyphs, and the labels that they open."""

import pytest

from manualqa.schemas.regions import Role
from tests.layout.sheets import SENTENCE, Sheet, find, regions_of, texts
from tests.layout.typesetter import add_type3_font, show

TRIANGLE = "20 0 m 880 0 l 450 780 l h"
EXCLAMATION = "405 230 90 290 re 405 70 90 90 re"
SOLID = f"{TRIANGLE} {EXCLAMATION} f*"
OUTLINE = f"{TRIANGLE} 120 55 m 780 55 l 450 660 l h f* 415 250 70 230 re 415 110 70 70 re f"


def glyph(sheet, x, y, path, claim, size):
    add_type3_font(sheet, "T3", [path])
    document = sheet.page.parent
    (xref,) = (font[0] for font in sheet.page.get_fonts() if font[4] == "T3")
    document.xref_set_key(xref, "Encoding", f"<</Differences[97/{claim}]>>")
    document.xref_set_key(xref, f"CharProcs/{claim}", document.xref_get_key(xref, "CharProcs/a")[1])
    show(sheet, x, y, f"/T3 {size} Tf (a) Tj")


@pytest.mark.parametrize("path", [SOLID, OUTLINE], ids=["solid", "outline"])
@pytest.mark.parametrize("claim", ["A", "exclam", "four"])
def test_a_warning_triangle_is_no_letter(document, sheet, path, claim):
    glyph(sheet, 50, 200, path, claim, 10)
    sheet.text(62, 200, "CAUTION: The plate stays hot.")
    assert texts(regions_of(document), Role.WARNING) == ["⚠ CAUTION: The plate stays hot."]


@pytest.mark.parametrize("font", ["helv", "hebo", "tibo"])
def test_a_capital_a_is_no_warning_triangle(document, sheet, font):
    sheet.text(50, 200, "A", font=font)
    sheet.text(60, 200, "WARNING lamp is on the door.", font="cour")
    assert texts(regions_of(document)) == ["A WARNING lamp is on the door."]


@pytest.mark.parametrize("title_size", [10, 12])
def test_a_safety_label_is_one_warning_across_its_pictogram(document, title_size):
    for hazard in ("HOT STEAM", "SHARP BLADE", "HEAVY LID"):
        sheet = Sheet(document)
        sheet.fill((50, 45, 300, 68))
        glyph(sheet, 120, 62, SOLID, "A", 12)
        sheet.text(136, 62, "WARNING", size=12, font="hebo")
        sheet.drawing((150, 80, 200, 125))
        sheet.text(130, 150, hazard, size=title_size, font="hebo")
        sheet.item(55, 170, "·", f"The {hazard.lower()} can hurt your hands.")
        sheet.item(55, 185, "·", "Children must stay away from it.")
        sheet.text(50, 400, *[SENTENCE] * 4)
    regions = regions_of(document)
    label = [region for region in regions if region.page == 2 and region.role is Role.WARNING]
    assert texts(label)[:2] == ["⚠ WARNING", "SHARP BLADE"]
    assert find(regions, "sharp blade") in label
    assert len({region.unit for region in label}) == 1


def test_an_inch_sign_from_a_font_of_signs(document, sheet):
    sheet.text(50, 200, "Use a 12")
    strokes = "60 430 m 100 430 l 230 720 l 120 720 l h 250 430 m 290 430 l 420 720 l 310 720 l h f"
    glyph(sheet, 90, 200, strokes, "z", 10)
    sheet.text(99, 200, " pan.")
    assert texts(regions_of(document)) == ["Use a 12″ pan."]
