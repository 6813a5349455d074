"""What a form's fields show is read, and drawn in crops."""

import pymupdf
import pytest

from manualqa.layout.crops import PageRenderer
from tests.layout.sheets import BLACK, GREY, SENTENCE, Sheet, find, pixels_of, regions_of, texts


def add_field(sheet, y, label, value, kind=pymupdf.PDF_WIDGET_TYPE_TEXT, x=130, **options):
    sheet.text(50, y, label)
    widget = pymupdf.Widget()
    widget.field_name, widget.field_type, widget.field_value = f"field {x} {y}", kind, value
    widget.rect, widget.text_fontsize = pymupdf.Rect(x, y - 12, x + 120, y + 4), 10
    for name, option in options.items():
        setattr(widget, name, option)
    return sheet.page.add_widget(widget).xref


@pytest.mark.parametrize("x", [115, 130, 250])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"border_color": BLACK, "border_width": 1},
        {"fill_color": GREY},
        {"kind": pymupdf.PDF_WIDGET_TYPE_COMBOBOX, "choice_values": ["9 bar", "3.1 bar"]},
    ],
)
@pytest.mark.parametrize("count", [1, 3])
def test_a_value_is_read_with_its_label(document, options, x, count):
    Sheet(document).text(50, 150, SENTENCE)
    sheet = Sheet(document)
    for row, (label, value) in enumerate(
        [("Cut-out:", "3.1 bar"), ("Delay:", "8 s"), ("Hose:", "2 m")][:count]
    ):
        add_field(sheet, 200 + 22 * row, label, value, x=x, **options)
    assert find(regions_of(document), "3.1 bar").text == "Cut-out: 3.1 bar"


def test_a_value_with_no_stored_picture_or_a_stale_one_is_read(document, sheet):
    document.xref_set_key(add_field(sheet, 200, "Cut-out:", "3.1 bar"), "AP", "null")
    document.xref_set_key(add_field(sheet, 300, "Delay:", "8 s"), "V", "(20 s)")
    document.need_appearances(True)
    assert texts(regions_of(document)) == ["Cut-out: 3.1 bar", "Delay: 20 s"]


def test_hidden_fields_buttons_and_comments_are_not_read(document, sheet):
    add_field(sheet, 200, "Cut-out:", "3.1 bar")
    document.xref_set_key(add_field(sheet, 250, "", "dealer price"), "F", "2")
    add_field(sheet, 300, "", "", pymupdf.PDF_WIDGET_TYPE_BUTTON, button_caption="Print")
    sheet.page.add_freetext_annot((50, 400, 300, 430), "Ask legal about this")
    assert texts(regions_of(document)) == ["Cut-out: 3.1 bar"]


def test_a_crop_shows_the_value(document, sheet):
    add_field(sheet, 200, "Cut-out:", "3.1 bar")
    with pymupdf.open(stream=document.tobytes()) as saved:
        assert pixels_of(PageRenderer(saved, 1).render(2, (130, 188, 250, 204)).tobytes()).min() < 100


def test_a_value_in_a_sentence_keeps_its_unit(document, sheet):
    add_field(sheet, 200, "Tighten the nut to", "55", x=132)
    sheet.text(255, 200, "Nm and no more.")
    assert texts(regions_of(document)) == ["Tighten the nut to 55 Nm and no more."]


@pytest.mark.parametrize("rules", ["grid", "rows", "none"])
def test_values_in_a_table_keep_their_headers(document, sheet, rules):
    names = ["Pump", "Fan", "Lamp"]
    sheet.table(
        163, [46, 150, 280, 410], [["Part", "Power", "Fuse"], *([name, "", ""] for name in names)], rules
    )
    for row in range(3):
        add_field(sheet, 200 + 22 * row, "", f"{row + 1}00 W", x=153)
        add_field(sheet, 200 + 22 * row, "", f"{row + 1} A", x=283)
    assert find(regions_of(document), "200 W").text == "Part: Fan | Power: 200 W | Fuse: 2 A"


def test_a_value_of_several_lines_stays_whole(document, sheet):
    remark = "Bleed the pump twice before the first start of the season."
    add_field(
        sheet,
        300,
        "Remarks:",
        remark,
        field_flags=pymupdf.PDF_TX_FIELD_IS_MULTILINE,
        rect=pymupdf.Rect(130, 288, 280, 330),
    )
    assert texts(regions_of(document)) == [f"Remarks: {remark}"]


@pytest.mark.parametrize(("x", "expected"), [(130, "{1} {0}"), (34, "{0} {1}")])
def test_a_check_box_shows_whether_it_is_ticked(document, sheet, x, expected):
    for y, label, value in ((200, "Frost guard", True), (240, "Night mode", False)):
        box = pymupdf.Rect(x, y - 10, x + 12, y + 2)
        add_field(sheet, y, label, value, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, rect=box)
    assert texts(regions_of(document)) == [
        expected.format("✓", "Frost guard"),
        expected.format("☐", "Night mode"),
    ]
