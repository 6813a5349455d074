"""A procedure is one unit, however it is set: neither cut short nor run on."""

import pytest

from manualqa.schemas.regions import Role
from tests.layout.sheets import Sheet, find, regions_of, texts

ACTIONS = ["Open the side door.", "Pull the drawer out.", "Rinse it under the tap.", "Push it back in."]
RULES = [
    "Do not use the mixer outdoors.",
    "Keep the cord away from heat.",
    "Unplug the mixer after use.",
    "Never touch the blades.",
    "Check the cord for cracks.",
]
WARNING = "WARNING: The water is very hot."
BREAK = None


def set_text(document, title, *paragraphs):
    """Every paragraph starts at the same margin, so that no indent helps."""
    sheet, y = Sheet(document), 150
    sheet.heading(50, 120, title)
    for paragraph in paragraphs:
        if paragraph is BREAK:
            sheet, y = Sheet(document), 170
        elif paragraph.isascii():
            sheet.text(50, y, paragraph)
        else:
            sheet.html((49, y - 10, 480, y + 15), paragraph)
        y += 26
    return regions_of(document)


def unit_of(regions, words):
    return [region.text for region in regions if region.unit == find(regions, words).unit]


def marked(marker, lines):
    return [f"{marker.format(number)}{line}" for number, line in enumerate(lines, 1)]


@pytest.mark.parametrize("marker", ["{}. ", "• ", "- ", ""])
@pytest.mark.parametrize("lead_in", [[], ["Proceed as follows:"], ["Follow these steps."]])
@pytest.mark.parametrize("between", ["Note: Some water runs out.", WARNING, "The red lamp goes out."])
def test_steps_stay_together_across_a_page_and_through_a_remark(document, marker, lead_in, between):
    steps = marked(marker, ACTIONS)
    procedure = [*lead_in, *steps[:2], between, BREAK, *steps[2:]]
    regions = set_text(document, "Cleaning", "The drawer holds the crumbs.", *procedure, "Spares are sold.")
    assert unit_of(regions, "side door") == [text for text in procedure if text]
    assert texts(regions, Role.STEP) == steps


@pytest.mark.parametrize("marker", ["{}. ", "• ", ""])
@pytest.mark.parametrize(
    ("link", "is_joined"),
    [
        ("The boiler must now be flushed:", True),
        ("The descaler has to be flushed out. Proceed as follows:", True),
        ("Then flush the boiler as follows:", True),
        ("To change the seal:", False),
        ("The seal must be changed. Proceed as follows:", False),
        ("The descaler filter must be changed every year:", False),
    ],
)
def test_a_further_stage_is_joined_and_another_job_is_not(document, marker, link, is_joined):
    first, second = marked(marker, ACTIONS), marked(marker, ["Fill the tank again.", "Press the green key."])
    regions = set_text(document, "Descaling", *first, BREAK, link, *second)
    assert unit_of(regions, "side door") == ([*first, link, *second] if is_joined else first)
    assert texts(regions, Role.STEP) == first + second


def test_words_of_order_make_two_paragraphs_a_procedure(document):
    steps = ["First, open the side door.", "Then pull the drawer out."]
    assert texts(set_text(document, "Cleaning", *steps, "To order a drawer, call us."), Role.STEP) == steps


@pytest.mark.parametrize(
    "steps",
    [
        ["Öffnen Sie die Tür.", "Die Schublade herausziehen.", "Spülen Sie die Schublade."],
        ["Ouvrez la porte latérale.", "Retirer le tiroir à miettes.", "Rincez le tiroir à fond."],
        ["Откройте боковую дверцу.", "Выньте ящик для крошек.", "Промойте его водой."],
        ["打开侧面的小门。", "取出碎屑抽屉。", "将抽屉冲洗干净。"],
    ],
)
def test_bullets_are_steps_in_other_languages(document, steps):
    assert len(texts(set_text(document, "K2", *marked("• ", steps)), Role.STEP)) == 3


@pytest.mark.parametrize(
    ("title", "entries"),
    [
        ("Before use", marked("• ", RULES)),
        ("Before use", marked("{}. ", RULES)),
        ("Before use", RULES),
        ("Tips", marked("• ", ACTIONS)),
        ("Cleaning", ["Do one of the following:", *marked("• ", ACTIONS)]),
        ("In the box", marked("• ", ["Drain hose with clip", "Power cord", "Brush for the filter"])),
        (
            "Keys",
            marked("{}. ", [f"{key}: shows its menu." for key in ("Start", "Stop", "Up", "Eco", "Set")]),
        ),
    ],
)
def test_rules_choices_and_names_are_no_steps(document, title, entries):
    assert texts(set_text(document, title, *entries), Role.STEP) == []


def test_a_procedure_does_not_run_on_into_unrelated_bullets(document):
    steps = marked("• ", ACTIONS)
    regions = set_text(
        document, "Cleaning", *steps, "Note: It dries fast.", *marked("• ", RULES[:2] + RULES[3:4])
    )
    assert unit_of(regions, "side door") == steps


def test_a_numbered_list_in_a_note_does_not_end_the_procedure(document):
    steps = marked("{}. ", ACTIONS)
    note = ["NOTE", "1. The drawer is heavy.", "2. It may be wet."]
    regions = set_text(document, "Cleaning", *steps[:3], *note, steps[3])
    assert unit_of(regions, "side door") == [*steps[:3], *note, steps[3]]


def test_a_warning_label_in_large_type_does_not_start_a_section(document, sheet):
    sheet.text(50, 120, *["Plain text, of which there is enough to set the size."] * 3)
    sheet.text(50, 180, "1. Open the side door.")
    sheet.heading(50, 215, "WARNING", size=16)
    sheet.text(50, 240, "The water is very hot.")
    sheet.text(50, 270, "2. Pull the drawer out.")
    regions = regions_of(document)
    assert len(unit_of(regions, "side door")) == 4
    assert find(regions, "very hot").role is Role.WARNING


STEPS = marked("{}. ", ACTIONS)
OTHER_STEPS = ["To drain the boiler:", "1. Turn the valve.", "2. Wait for the water to stop."]


@pytest.mark.parametrize(
    ("paragraphs", "warned"),
    [
        ([WARNING, *STEPS], STEPS),
        ([*STEPS, WARNING, "Spares are sold."], STEPS),
        (["The drawer holds crumbs.", WARNING, *STEPS], STEPS),
        ([WARNING, "The drawer holds crumbs.", *STEPS], ["The drawer holds crumbs.", *STEPS]),
        ([*STEPS, WARNING, *OTHER_STEPS], OTHER_STEPS),
        (["The tap gives boiling water.", WARNING, "Spares are sold."], ["The tap gives boiling water."]),
    ],
)
def test_a_warning_shares_the_unit_of_what_it_warns_of(document, paragraphs, warned):
    unit = unit_of(set_text(document, "Cleaning", *paragraphs), WARNING)
    assert [text for text in unit if text != WARNING] == warned
