import pytest

from manualqa.schemas.regions import Label, Role
from tests.layout.sheets import GREY, ROW_POINTS, SENTENCE, Sheet, regions_of, texts

COLUMNS = [50, 170, 290, 450]
FAULTS = [
    ["Fault", "Cause", "Remedy"],
    ["No power", "Blown fuse", "Change the fuse"],
    ["Leaks", "Loose hose", "Tighten the clamp"],
    ["Noise", "Uneven floor", "Level the feet"],
]
FAULT_ROWS = [f"Fault: {fault} | Cause: {cause} | Remedy: {remedy}" for fault, cause, remedy in FAULTS[1:]]
DATA = [["Voltage", "230 V"], ["Weight", "4 kg"], ["Cable length", "1.2 m"], ["Capacity", "2 l"]]


@pytest.mark.parametrize("rules", ["grid", "rows", "none"])
def test_each_row_carries_the_column_headers(document, sheet, rules):
    sheet.text(50, 130, SENTENCE)
    sheet.table(150, COLUMNS, FAULTS, rules)
    sheet.text(50, 290, SENTENCE)
    before, header, *rows, after = regions_of(document)
    assert (header.role, header.text) == (Role.HEADER_ROW, "Fault | Cause | Remedy")
    assert texts(rows, Role.ROW) == FAULT_ROWS
    assert {(row.label, row.unit) for row in rows} == {(Label.TABLE, header.unit)}
    assert rows[1].bbox[1::2] == pytest.approx((150 + 2 * ROW_POINTS, 150 + 3 * ROW_POINTS), abs=7)
    assert before.text == after.text == SENTENCE


@pytest.mark.parametrize("rules", ["grid", "rows", "none"])
def test_two_columns_without_a_header_are_keys_and_values(document, sheet, rules):
    sheet.table(150, [50, 200, 350], DATA, rules, header=False)
    assert texts(regions_of(document)) == [f"{key}: {value}" for key, value in DATA]


def test_keys_and_values_set_as_two_frames_of_text_are_paired(document, sheet):
    sheet.text(50, 150, *(key for key, _ in DATA))
    sheet.text(200, 150, *(value for _, value in DATA))
    assert texts(regions_of(document)) == [f"{key}: {value}" for key, value in DATA]


@pytest.mark.parametrize("rules", ["grid", "rows"])
def test_a_cell_that_spans_rows_is_repeated_in_each(document, sheet, rules):
    sheet.table(150, COLUMNS, [*FAULTS[:2], [None, "Door open", "Close the door"], FAULTS[2]], rules)
    assert (
        texts(regions_of(document), Role.ROW)[1]
        == "Fault: No power | Cause: Door open | Remedy: Close the door"
    )


def test_cells_that_span_columns_and_rows_that_name_a_group(document, sheet):
    rows = [
        ["Part", "Diesel", "Petrol"],
        ["Fuel tank", "", ""],
        ["Capacity", "35 l", "40 l"],
        ["Cap", "", ""],
    ]
    sheet.table(150, COLUMNS, rows, "rows")
    sheet.page.draw_rect((50, 172, 450, 194), color=None, fill=GREY, overlay=False)
    sheet.text(185, 150 + 3 * ROW_POINTS + 15, "Lockable, with a tether and a seal")
    assert texts(regions_of(document), Role.ROW) == [
        "Fuel tank | Part: Capacity | Diesel: 35 l | Petrol: 40 l",
        "Fuel tank | Part: Cap | Diesel / Petrol: Lockable, with a tether and a seal",
    ]


@pytest.mark.parametrize("repeats_header", [False, True])
def test_a_table_goes_on_over_a_page_break(document, sheet, repeats_header):
    sheet.table(500, COLUMNS, FAULTS[:2], "grid")
    Sheet(document).table(100, COLUMNS, FAULTS[:repeats_header] + FAULTS[2:], "grid", header=repeats_header)
    regions = regions_of(document)
    assert texts(regions, Role.ROW) == FAULT_ROWS
    assert len({region.unit for region in regions}) == 1


def test_tables_parted_by_a_heading_stay_apart(document, sheet):
    sheet.table(150, COLUMNS, FAULTS[:3], "rows")
    sheet.heading(50, 250, "Data")
    sheet.table(260, [50, 200, 450], DATA, "rows", header=False)
    regions = regions_of(document)
    assert texts(regions, Role.ROW) == FAULT_ROWS[:2] + [f"{key}: {value}" for key, value in DATA]
    assert regions[-1].headings == ("Data",)


def test_rules_drawn_under_a_scaling_matrix_stay_thin(document, sheet):
    sheet.table(150, COLUMNS, FAULTS, "none")
    across = "".join(f"500 {5500 - 220 * row} m 4500 {5500 - 220 * row} l S " for row in range(5))
    down = "".join(f"{10 * x} 5500 m {10 * x} 4620 l S " for x in COLUMNS)
    sheet.raw(f"q 0.1 0 0 0.1 0 0 cm 10 w {across}{down} Q")
    regions = regions_of(document)
    assert texts(regions, Role.ROW) == FAULT_ROWS
    assert regions[1].bbox == pytest.approx((50, 172, 450, 194), abs=1)


def test_icons_in_cells_leave_their_mark(document, sheet):
    sheet.table(150, [50, 120, 300], [["Icon", "Meaning"], ["", "Battery low"], ["", "No signal"]], "grid")
    for y in (176, 198):
        sheet.drawing((70, y, 84, y + 14))
    assert texts(regions_of(document), Role.ROW) == [
        "Icon: [icon] | Meaning: Battery low",
        "Icon: [icon] | Meaning: No signal",
    ]


def test_a_table_of_steps_is_a_procedure(document, sheet):
    sheet.table(150, [50, 100, 400], [["Step", "Action"], ["1", "Open the lid."], ["2", "Add salt."]], "grid")
    _, first, second = regions_of(document)
    assert texts([first, second], Role.STEP) == ["1 Open the lid.", "2 Add salt."]
    assert first.unit == second.unit


def test_page_columns_between_a_header_rule_and_a_footer_rule_are_no_table(document, sheet):
    for y in (100, 600):
        sheet.line(40, y, 460, y)
    sheet.line(250, 100, 250, 600)
    for x in (45, 258):
        sheet.text(x, 120, *["one of many lines in a long column"] * 12)
    assert [region.role for region in regions_of(document)] == [Role.PARAGRAPH] * 2


def test_a_round_border_around_the_page_does_not_make_its_table_a_figure(document, sheet):
    sheet.page.draw_rect((30, 60, 470, 640), radius=0.03)
    rows = [["Pipe", "Charge"], ["6 mm", "20 g"], ["9 mm", "50 g"], ["12 mm", "90 g"]]
    sheet.table(150, [50, 250, 450], rows, "grid")
    regions = regions_of(document)
    assert "Pipe: 9 mm | Charge: 50 g" in texts(regions, Role.ROW)
    assert not texts(regions, Role.FIGURE)


def test_a_mitred_border_in_the_colour_of_a_header_is_no_icon(document, sheet):
    grey = (0.9, 0.9, 0.9)
    sheet.fill((50, 150, 248, 172), grey)
    sheet.fill((250, 150, 450, 172), grey)
    sheet.page.draw_polyline([(248, 150), (252, 152), (252, 170), (248, 172)], color=None, fill=grey)
    sheet.table(150, [50, 250, 450], [["Lamp", "Meaning"], ["Red", "Empty"], ["Green", "Full"]], "rows")
    assert "Lamp: Red | Meaning: Empty" in texts(regions_of(document))
