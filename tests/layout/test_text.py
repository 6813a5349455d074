"""Paragraphs, lists and their order."""

from manualqa.schemas.regions import Role
from tests.layout.sheets import BLACK, SENTENCE, WHITE, Sheet, find, regions_of, texts

LEFT = ["The left column starts here and it", "goes on for a line or two before it", "comes to its end."]
RIGHT = ["The right column is read only when", "the left one has been read to the", "very last word."]


def test_columns_are_read_in_turn_even_if_written_line_by_line(document, sheet):
    sheet.heading(50, 110, "A title that runs across both of the columns below it")
    for index, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True)):
        sheet.text(50, 140 + 12 * index, left)
        sheet.text(260, 140 + 12 * index, right)
    sheet.text(50, 200, "A second paragraph on the left.")
    sheet.text(50, 260, "A closing remark is set across the whole width of the page, under both columns.")
    assert [text[:12] for text in texts(regions_of(document))] == [
        "A title that", "The left col", "A second par", "The right co", "A closing re",
    ]  # fmt: skip
    assert " ".join(LEFT) in texts(regions_of(document))


def test_a_page_number_in_the_margin_does_not_interleave_the_columns(document, sheet):
    for x, side in ((60, "left"), (260, "right")):
        for y, place in ((150, "upper"), (200, "lower")):
            sheet.text(x, y, f"This is the {place} {side} paragraph.")
    sheet.text(30, 670, "8")
    assert [text.split(maxsplit=3)[3] for text in texts(regions_of(document))] == [
        "upper left paragraph.",
        "lower left paragraph.",
        "upper right paragraph.",
        "lower right paragraph.",
    ]


def test_titles_in_the_margin_are_read_with_their_own_text(document, sheet):
    for y, title in ((150, "Storage"), (250, "Cleaning")):
        sheet.heading(40, y, title)
        sheet.text(160, y, f"{title} matters.", SENTENCE)
    regions = regions_of(document)
    assert find(regions, "Storage matters").headings == ("Storage",)
    assert find(regions, "Cleaning matters").headings == ("Cleaning",)


def test_a_procedure_is_one_unit_across_columns_and_pages(document, sheet):
    sheet.text(50, 120, "The filter keeps the pump clean.")
    sheet.text(50, 150, "To clean the filter:")
    sheet.item(50, 170, "1.", "Open the flap at the front of the", "appliance.")
    sheet.item(68, 200, "-", "Have a towel ready.")
    sheet.item(280, 120, "2.", "Unscrew the filter.")
    sheet.text(280, 140, "Note: Some water will run out.")
    second = Sheet(document)
    second.item(50, 120, "3.", "Rinse it and put it back.")
    second.text(50, 150, "To test the pump:")
    second.item(50, 170, "1.", "Start a rinse.")
    regions = regions_of(document)
    unit = find(regions, "Unscrew").unit
    assert [(region.role, region.text) for region in regions if region.unit == unit] == [
        (Role.PARAGRAPH, "To clean the filter:"),
        (Role.STEP, "1. Open the flap at the front of the appliance."),
        (Role.ITEM, "- Have a towel ready."),
        (Role.STEP, "2. Unscrew the filter."),
        (Role.NOTE, "Note: Some water will run out."),
        (Role.STEP, "3. Rinse it and put it back."),
    ]


def test_numbers_without_full_stops_mark_steps_only_when_set_apart(document, sheet):
    sheet.item(50, 150, "1", "Open the lid.")
    sheet.item(50, 165, "2", "Pour in the water.")
    sheet.text(50, 220, "12 Volt adapters are sold separately.")
    assert texts(regions_of(document), Role.STEP) == ["1 Open the lid.", "2 Pour in the water."]


def test_a_paragraph_cut_by_a_page_break_is_one_unit(document, sheet):
    sheet.text(50, 500, "Wait until the lamp has stopped flashing before you")
    Sheet(document).text(50, 150, "open the door.")
    first, second = regions_of(document)
    assert (first.page, second.page, first.unit) == (1, 2, second.unit)


def test_stretched_spaces_do_not_split_a_justified_line(document, sheet):
    sheet.text(50, 150, "Water may drip from under the car when the")
    for x, word in ((50, "air"), (100, "conditioning"), (195, "has"), (228, "been")):
        sheet.text(x, 162, word)
    sheet.text(50, 174, "running for a long time.")
    assert texts(regions_of(document)) == [
        "Water may drip from under the car when the air conditioning has been running for a long time."
    ]


def test_broken_words_are_mended_and_compounds_keep_their_hyphens(document, sheet):
    sheet.text(50, 150, "Never put the appli-", "ance near a built-", "in oven or a Wi-", "Fi router.")
    sheet.text(50, 250, "This appliance has a built-in fuse.")
    assert texts(regions_of(document))[0] == "Never put the appliance near a built-in oven or a Wi-Fi router."


def test_ligatures_become_letters(document, sheet):
    sheet.html((50, 150, 400, 200), "Switch o\ufb00 and clean the \ufb01lter.")
    assert texts(regions_of(document)) == ["Switch off and clean the filter."]


def test_symbol_fonts_give_bullets_and_symbols_rather_than_letters(document, sheet):
    for y, text in ((150, "Keep it dry."), (165, "Keep it cool.")):
        sheet.text(50, y, "z", font="zadb")
        sheet.text(65, y, text)
    sheet.text(50, 250, "Then press")
    sheet.text(103, 250, "%", font="zadb")
    sheet.text(114, 250, "twice.")
    regions = regions_of(document)
    assert texts(regions, Role.ITEM) == ["• Keep it dry.", "• Keep it cool."]
    assert texts(regions)[-1] == "Then press ☎ twice."


def test_drawn_buttons_leave_a_mark_and_drawn_dots_are_bullets(document, sheet):
    sheet.page.draw_circle((53, 147), 1.5, fill=BLACK)
    for x, words in ((62, "Hold the"), (118, "and"), (153, "buttons.")):
        sheet.text(x, 150, words)
    sheet.drawing((103, 141, 114, 152))
    sheet.photo((139, 141, 150, 152))
    (region,) = regions_of(document)
    assert (region.role, region.text) == (Role.ITEM, "• Hold the [icon] and [icon] buttons.")


def test_a_boxed_warning_is_one_unit_and_no_table(document, sheet):
    sheet.fill((50, 150, 300, 166), BLACK)
    sheet.heading(150, 162, "WARNING", size=10, color=WHITE)
    sheet.fill((50, 166, 300, 215))
    sheet.item(55, 180, "-", "Never touch the blades while they turn.")
    sheet.item(55, 200, "-", "Unplug the mixer before you clean it.")
    sheet.text(50, 240, SENTENCE)
    *warning, after = regions_of(document)
    assert [region.role for region in warning] == [Role.WARNING] * 3
    assert {region.unit for region in warning} == {warning[0].unit} != {after.unit}
    assert after.role is Role.PARAGRAPH


def test_type_printed_twice_to_look_bold_is_read_once(document, sheet):
    sheet.text(50, 150, SENTENCE)
    sheet.text(50.3, 150, SENTENCE)
    assert texts(regions_of(document)) == [SENTENCE]
