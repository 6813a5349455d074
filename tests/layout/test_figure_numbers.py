"""Text that cites a figure's number is tied to that figure, wherever it is printed."""

import pytest

from tests.layout.sheets import SENTENCE, Sheet, find, regions_of


def cell(number):
    row, column = divmod(number - 1, 3)
    return 50 + 135 * column, 120 + 130 * row


def draw_plate(sheet, label, place, grid=False):
    """Six drawings, close together."""
    for number in range(1, 7):
        x, y = cell(number)
        sheet.drawing((x + 10, y + 18, x + 125, y + 112))
        dx, dy = {"under": (50, 124), "over": (50, 12), "corner": (3, 14)}[place]
        sheet.text(x + dx, y + dy, label.format(number), font="hebo")
        if grid:
            sheet.page.draw_rect((x, y, x + 135, y + 130), width=0.5)


def cited_cells(document, sentence):
    Sheet(document).text(50, 150, SENTENCE)
    sheet = Sheet(document)
    sheet.heading(50, 130, "Opening")
    sheet.html((50, 150, 450, 200), f"Lift the lid {sentence}")
    regions = regions_of(document)
    boxes = [regions[number].bbox for number in find(regions, "Lift the lid").figures]
    assert all(x1 - x0 < 140 and y1 - y0 < 140 for x0, y0, x1, y1 in boxes)
    return [
        number
        for number in range(1, 7)
        for x0, y0, x1, y1 in boxes
        if x0 < cell(number)[0] + 60 < x1 and y0 < cell(number)[1] + 60 < y1
    ]


@pytest.mark.parametrize("grid", [False, True])
@pytest.mark.parametrize("place", ["under", "over", "corner"])
@pytest.mark.parametrize(("label", "name"), [("Fig. {}", "5"), ("{}", "5"), ("B{}", "B5")])
def test_one_figure_of_a_plate_is_found_from_another_page(document, sheet, label, name, place, grid):
    draw_plate(sheet, label, place, grid)
    assert cited_cells(document, f"(fig. {name}).") == [5]


@pytest.mark.parametrize(
    ("sentence", "cells"),
    [
        ("(Figs. 2 and 5).", [2, 5]),
        ("(Fig. 1, 3, 6).", [1, 3, 6]),
        ("(Figures 2-4).", [2, 3, 4]),
        ("as Figures 4 to 6 show.", [4, 5, 6]),
        ("(Fig.5a).", [5]),
        ("as in Fig. 2 and 4 screws fall out.", [2]),
        ("(Fig. 9).", []),
        ("(Abb. 3).", [3]),
        ("(см. рис. 4).", [4]),
        ("如图6所示。", [6]),
    ],
)
def test_ways_of_citing(document, sheet, sentence, cells):
    draw_plate(sheet, "Fig. {}", "under")
    assert cited_cells(document, sentence) == cells


def test_call_outs_of_one_drawing_are_no_figure_numbers(document, sheet):
    sheet.drawing((100, 150, 400, 450))
    for number in range(1, 6):
        sheet.text(85, 150 + 50 * number, str(number))
    assert cited_cells(document, "(Fig. 2).") == []


def test_a_caption_on_the_next_page_names_the_figure_before_it(document, sheet):
    sheet.drawing((60, 500, 175, 600))
    Sheet(document).text(50, 150, "Figure 7: The lid")
    Sheet(document).text(50, 250, "Lift the lid (Figure 7).")
    assert find(regions_of(document), "Lift the lid").figures == (0,)
