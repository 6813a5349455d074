import pytest

from manualqa.schemas.regions import Label, Role
from tests.layout.sheets import SENTENCE, Sheet, figures_of, find, regions_of, texts


def test_vector_and_raster_parts_make_one_figure_with_its_call_outs(document, sheet):
    sheet.text(50, 130, SENTENCE)
    sheet.photo((150, 200, 250, 300))
    sheet.drawing((255, 200, 320, 300))
    for y, name in ((220, "Lid"), (250, "Handle"), (280, "Power cord")):
        sheet.line(300, y, 380, y)
        sheet.text(384, y + 3, name, size=9)
    _, figure = regions_of(document)
    assert (figure.label, figure.text) == (Label.GRAPHIC, "Lid; Handle; Power cord")
    assert figure.bbox == pytest.approx((150, 200, 430, 300), abs=2)


def test_a_clipped_drawing_is_only_as_large_as_what_shows(document, sheet):
    sheet.text(50, 130, SENTENCE)
    sheet.raw("q 100 400 120 80 re W n 2 w 0 0 m 250 690 l 490 10 l 10 600 l S Q")
    text, figure = regions_of(document)
    assert text.text == SENTENCE
    assert figure.bbox == pytest.approx((100, 220, 220, 300), abs=1)


def test_sharp_corners_do_not_inflate_a_drawing(document, sheet):
    sheet.text(50, 130, SENTENCE)
    sheet.raw("q 2 w 0 j 100 400 m 160 480 l 220 400 l S Q")
    assert regions_of(document)[1].bbox == pytest.approx((100, 220, 220, 300), abs=2)


def test_a_legend_on_the_next_page_is_tied_to_its_figure(document, sheet):
    sheet.heading(50, 400, "Parts")
    sheet.drawing((150, 430, 300, 560))
    second = Sheet(document)
    for number, name in enumerate(["Lid", "Jug", "Motor base"], 1):
        sheet.line(280, 420 + 35 * number, 340, 420 + 35 * number)
        sheet.text(344, 423 + 35 * number, str(number))
        second.item(50, 110 + 15 * number, f"{number}.", name)
    regions = regions_of(document)
    legend = [region for region in regions if region.role is Role.LEGEND]
    assert texts(legend) == ["1. Lid", "2. Jug", "3. Motor base"]
    assert {(entry.figures, entry.unit) for entry in legend} == {((1,), legend[0].unit)}
    assert regions[1].label is Label.GRAPHIC


def test_each_view_keeps_its_own_part_of_a_long_legend(document, sheet):
    for view, names in enumerate((["Lens", "Flash"], ["Screen", "Card slot"])):
        top = 120 + 220 * view
        sheet.photo((100, top, 300, top + 120))
        for index, name in enumerate(names):
            sheet.item(100, top + 150 + 15 * index, f"{2 * view + index + 1}.", name)
    regions = regions_of(document)
    front, back = figures_of(regions)
    assert [r.figures for r in regions if r.role is Role.LEGEND] == [(front,), (front,), (back,), (back,)]
    assert find(regions, "Flash").unit != find(regions, "Screen").unit == find(regions, "Card slot").unit


def test_a_figure_illustrates_the_step_before_it_even_on_the_next_page(document, sheet):
    sheet.heading(50, 400, "Propellers")
    sheet.text(50, 420, SENTENCE)
    sheet.item(50, 450, "1.", "Hold the motor.")
    sheet.item(50, 470, "2.", "Screw on the propeller.")
    second = Sheet(document)
    second.photo((100, 110, 300, 250))
    second.heading(50, 290, "Charging")
    second.text(50, 310, "Plug in the charger.")
    regions = regions_of(document)
    (figure,) = figures_of(regions)
    assert [region.text for region in regions if figure in region.figures] == ["2. Screw on the propeller."]
    assert regions[figure].label is Label.ILLUSTRATION


def test_a_figure_beside_its_text_stays_in_that_section(document, sheet):
    for y, title in ((130, "Mounting"), (330, "Cleaning")):
        sheet.heading(50, y, title)
        sheet.text(
            50, y + 20, f"{title} is easy if you follow the advice", "that is given in this short paragraph."
        )
    sheet.drawing((270, 140, 400, 240))
    regions = regions_of(document)
    assert find(regions, "Mounting is").figures == tuple(figures_of(regions)) != ()
    assert find(regions, "Cleaning is").figures == ()


def test_pictures_in_neighbouring_columns_stay_apart(document, sheet):
    for x, side in ((50, "left"), (255, "right")):
        sheet.text(x, 140, f"This is the text of the {side} column.")
        sheet.photo((x, 150, x + 195, 260))
    regions = regions_of(document)
    assert [find(regions, side).figures for side in ("left", "right")] == [(1,), (3,)]
    assert regions[1].label is Label.PRODUCT_IMAGE


def test_captions_and_numbered_references_find_their_figures(document, sheet):
    sheet.text(50, 120, "Figure 2 shows the pump from below.")
    for number, top in ((1, 150), (2, 350)):
        sheet.photo((100, top, 300, top + 140))
        sheet.text(100, top + 155, f"Figure {number}. View number {number}")
    regions = regions_of(document)
    first, second = figures_of(regions)
    assert [region.figures for region in regions if region.role is Role.CAPTION] == [(first,), (second,)]
    assert second in find(regions, "from below").figures


def test_a_step_number_on_the_far_side_of_a_picture_joins_its_text(document, sheet):
    for number, text in enumerate(
        ["Press and hold the start button.", "Turn the dial until the lamp is lit."], 1
    ):
        top = 130 * number
        sheet.text(50, top + 50, str(number))
        sheet.photo((75, top, 225, top + 100))
        sheet.text(245, top + 50, text)
    regions = regions_of(document)
    steps = [region for region in regions if region.role is Role.STEP]
    assert texts(steps) == ["1 Press and hold the start button.", "2 Turn the dial until the lamp is lit."]
    assert [step.figures for step in steps] == [(figure,) for figure in figures_of(regions)]


def test_backgrounds_and_boxes_behind_text_are_not_figures(document, sheet):
    sheet.photo((0, 0, 500, 700))
    sheet.page.draw_rect((45, 135, 330, 185), radius=0.2, fill=(0.9, 0.9, 1))
    sheet.text(55, 155, SENTENCE, SENTENCE, SENTENCE)
    assert [region.role for region in regions_of(document)] == [Role.PARAGRAPH]


def test_labels_of_different_sizes_are_listed_from_the_top(document, sheet):
    sheet.drawing((100, 200, 400, 500))
    sheet.text(230, 300, "Lid", size=7)
    sheet.text(230, 380, "Jug", size=7)
    sheet.text(230, 460, "Base", size=12)
    assert texts(regions_of(document), Role.FIGURE) == ["Lid; Jug; Base"]


def test_a_page_number_between_dashes_is_no_label(document, sheet):
    sheet.drawing((100, 400, 400, 640))
    sheet.text(235, 655, "- 31 -")
    assert texts(regions_of(document), Role.FIGURE) == [""]
