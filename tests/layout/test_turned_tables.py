"""A table that is set sideways on an upright page."""

import pymupdf
import pytest

from manualqa.schemas.regions import Role
from tests.layout.sheets import ROW_POINTS, SENTENCE, Sheet, find, regions_of, texts

HEADER = ["Bolt", "Torque", "Spanner"]


def rows(count):
    return [[f"M{size} flange", f"{3 * size} Nm", f"{size + 5} mm"] for size in range(4, 4 + count)]


@pytest.mark.parametrize("count", [3, 14])
@pytest.mark.parametrize("rules", ["grid", "rows", "none"])
@pytest.mark.parametrize("degrees", [90, 270])
def test_its_rows_are_read_between_the_upright_text(document, sheet, degrees, rules, count):
    sheet.heading(50, 100, "Tightening")
    sheet.text(50, 125, SENTENCE)
    sheet.text(50, 520, "Check all of the bolts again after one week of", "use.")
    tall = ROW_POINTS * (count + 1) + 10
    with pymupdf.open() as other:
        Sheet(other).table(105, [55, 165, 265, 355], [HEADER, *rows(count)], rules)
        sheet.page.show_pdf_page(
            pymupdf.Rect(50, 160, 50 + tall, 470),
            other,
            clip=pymupdf.Rect(50, 100, 360, 100 + tall),
            rotate=degrees,
        )
    regions = regions_of(document)
    expected = [
        f"Bolt: {bolt} | Torque: {torque} | Spanner: {spanner}" for bolt, torque, spanner in rows(count)
    ]
    assert texts(regions, Role.PARAGRAPH, Role.ROW, Role.FIGURE) == [
        SENTENCE,
        *expected,
        "Check all of the bolts again after one week of use.",
    ]
    x0, y0, x1, y1 = find(regions, "M5").bbox
    (printed,) = sheet.page.search_for("15 Nm")
    assert pymupdf.Rect(x0, y0, x1, y1).contains((printed.tl + printed.br) / 2)
    assert x1 - x0 < 1.2 * ROW_POINTS


def test_turned_headers_stay_with_their_upright_table(document, sheet):
    xs = [50, 150, 200, 250, 300, 350]
    sheet.table(200, xs, [["Cotton", "1", "2", "3", "4"], ["Wool", "5", "6", "7", "8"]], "grid", header=False)
    sheet.line(50, 140, 350, 140)
    for x in xs:
        sheet.line(x, 140, x, 200)
    for x, name in zip(xs[1:], ["Soak", "Wash", "Rinse", "Spin"], strict=False):
        sheet.text(x + 20, 195, name, rotate=90, font="hebo")
    assert "Rinse: 7" in find(regions_of(document), "Wool").text


def test_an_icon_in_a_turned_table_keeps_its_place(document, sheet):
    sheet.text(50, 125, SENTENCE, SENTENCE)
    with pymupdf.open() as other:
        table = Sheet(other)
        table.table(105, [55, 165, 265, 355], [HEADER, *rows(3)], "grid")
        table.drawing((201, 155, 211, 166))
        clip = pymupdf.Rect(50, 100, 360, 200)
        sheet.page.show_pdf_page(pymupdf.Rect(50, 160, 150, 470), other, clip=clip, rotate=90)
    row = find(regions_of(document), "M5")
    (icon,) = (icon for cell in row.cells for icon in cell.icons)
    assert icon.box == pytest.approx((105, 309, 116, 319), abs=4)
