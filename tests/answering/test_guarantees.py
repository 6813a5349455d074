"""What holds for every answer, with the default model and threshold unless a test says otherwise."""

import pytest

from manualqa.answering.guarantees import completed
from manualqa.answering.units import companions
from manualqa.models.presets import PRESETS
from manualqa.retrieval.query import Request
from manualqa.schemas.regions import Role
from tests.answering.library import Draft

BELT_STEPS = [
    "1. Unplug the appliance from the mains and wait five minutes for the drum to stand still.",
    "2. Pull the appliance away from the wall, far enough for you to work behind it in comfort.",
    "3. Undo the six screws around the rear panel, and keep them together in a small cup.",
    "4. Lift the rear panel off its two hooks and lean it against the wall, out of the way.",
    "5. Push the tension arm to the left until the old drive belt hangs slack on the pulley.",
    "6. Take the old drive belt off the motor pulley first, and then off the drum pulley.",
    "7. Put the new drive belt around the drum pulley, with its ribs facing inwards.",
    "8. Let the tension arm go slowly, and keep your fingers clear of the spring as you do.",
    "9. Turn the drum three times by hand, and watch that nothing rubs against the housing.",
    "10. Hang the rear panel on its hooks again, and drive all six screws home by hand.",
    "11. Push the appliance back into its place, and level it with the adjustable feet.",
    "12. Plug it in and run the shortest programme with an empty drum, to check your work.",
]
EDGES = "WARNING: The edges of the panels are sharp. Wear gloves."
CAPACITOR = "Never touch the capacitor: it holds a lethal charge."
NO_GREASE = "Do not grease the pulleys."
CODES = [
    "Code: F7 | Meaning: The door is open | Action: Close the door",
    "Code: F8 | Meaning: The drain is blocked | Action: Clean the drain pump",
    "Code: F10 | Meaning: No water comes in | Action: Open the tap",
]
CHARGING = "If the battery is low or will not hold its power, charge it for three hours with the adapter."
SWOLLEN = "If the battery swells or deforms, stop using it at once and take it outdoors."


def with_belt() -> Draft:
    draft = Draft().section("Replacing the drive belt").add(Role.WARNING, EDGES)
    draft.add(Role.PARAGRAPH, "The belt is behind the rear panel.").add(Role.STEP, *BELT_STEPS[:4])
    draft.add(Role.PARAGRAPH, CAPACITOR, joined=True).turn_page()
    return draft.add(Role.STEP, *BELT_STEPS[4:], joined=True).add(Role.PARAGRAPH, NO_GREASE)


@pytest.mark.parametrize("preset", ["mini", "mini-base"])
@pytest.mark.parametrize(
    "question",
    [
        "Replace drive belt",
        "How is the drive belt replaced?",
        "How do I replace the drive belt?",
        "Which way do the ribs of the new belt face?",
    ],
)
def test_a_procedure_is_quoted_whole_however_it_is_asked_for(library, preset, question):
    library.config = PRESETS[preset]
    lines = library.add(with_belt()).ask(question, min_confidence=0)["text"].splitlines()
    wanted = [EDGES, *BELT_STEPS[:4], CAPACITOR, *BELT_STEPS[4:], NO_GREASE]
    assert [line for line in lines if line in wanted] == wanted


@pytest.mark.parametrize(("count", "is_whole"), [(3, True), (20, False)])
def test_a_long_block_of_warnings_is_quoted_rule_by_rule_under_its_label(count, is_whole):
    rules = [f"• Do not leave the headphones in place number {number}." for number in range(count)]
    draft = Draft().section("Care").add(Role.WARNING, "Caution", "• Never charge them while", "wet.", *rules)
    section = {n: region for n, region in enumerate(draft.regions) if region.headings == ("Care",)}
    _heading, label, start, end, *others = section
    needed = companions(section)
    assert needed[start] == needed[end] == {label, start, end, *(others if is_whole else ())}
    assert needed[others[-1]] == ({label, start, end, *others} if is_whole else {label, others[-1]})


def test_any_step_is_completed_to_its_procedure_but_a_numbered_safety_rule_stands_alone(library):
    draft = with_belt().section("Important safety instructions")
    draft.add(Role.STEP, "1. Read this manual.", "2. Keep children away.")
    index = library.add(draft).profile().retriever.indexes["manual"]

    def completed_texts(text):
        [number] = [number for number, region in index.regions.items() if region.text == text]
        return [index.regions[other].text for other in completed([number], index)]

    for step in BELT_STEPS:
        assert completed_texts(step) == [EDGES, *BELT_STEPS[:4], CAPACITOR, *BELT_STEPS[4:], NO_GREASE]
    assert completed_texts("2. Keep children away.") == ["2. Keep children away."]


@pytest.fixture
def codes(library):
    return library.add(Draft().section("Error codes").add(Role.ROW, *CODES))


@pytest.mark.parametrize("question", ["What does F9 mean?", "f9", "The display shows E8", "error 43, help"])
def test_a_code_that_the_manual_lacks_gets_no_answer_at_any_threshold(codes, question):
    found = codes.ask(question, min_confidence=0)
    assert (found["status"], found["reason"], found["text"]) == ("no_answer", "not_found", None)


@pytest.mark.parametrize(
    "question",
    [
        "What does F8 mean?",
        "Order F20417\nIt shows f8 on the display. What do I do?",
        "My order number is A1234 and I get error F8, what is wrong?",
    ],
)
def test_a_known_code_gets_its_row_alone_whatever_the_order_number(codes, question):
    assert codes.ask(question)["text"] == CODES[1]


def test_a_part_number_that_the_manual_lacks_gets_no_answer(library):
    library.add(
        Draft().section("Spares").add(Role.PARAGRAPH, "Replace the HX-100 cartridge every six months.")
    )
    assert "six months" in library.ask("How often do I replace the HX-100 cartridge?")["text"]
    assert library.ask("How often do I replace the HX-200 cartridge?")["status"] == "no_answer"


@pytest.mark.parametrize(
    ("rows", "question"),
    [
        (
            ["Port: USB-C | Output: 45 W", "Port: USB-A | Output: 12 W"],
            "What is the output of the USB-A port?",
        ),
        (["Model T | Weight: 31 kg", "Model S | Weight: 24 kg"], "How heavy is the Model S?"),
    ],
)
def test_a_single_letter_tells_rows_apart(library, rows, question):
    assert (
        rows[1] in library.add(Draft().section("Specifications").add(Role.ROW, *rows)).ask(question)["text"]
    )


@pytest.mark.parametrize(
    "report",
    [
        "My battery is hot and swollen, what should I do?",
        "The battery is bulging. How do I charge it?",
        "There is smoke coming out while it charges",
        "I can smell gas near the appliance",
        "I got a shock from the charging adapter",
    ],
)
def test_a_danger_that_the_manual_is_silent_on_is_a_hazard_at_any_threshold(library, report):
    found = library.add(Draft().section("Battery").add(Role.PARAGRAPH, CHARGING)).ask(
        report, min_confidence=0
    )
    assert (found["status"], found["reason"]) == ("no_answer", "hazard")


def test_a_danger_gets_the_manuals_own_words_on_it(library):
    draft = Draft().section("Battery").add(Role.PARAGRAPH, CHARGING)
    library.add(draft.section("Safety").add(Role.WARNING, SWOLLEN))
    assert library.ask("My battery is hot and swollen, what should I do?")["text"] == SWOLLEN
    assert (
        library.ask("There is no smoke or anything, the battery is just low. What now?")["text"] == CHARGING
    )


@pytest.mark.parametrize(
    "named",
    [
        "How do I replace the drive belt on my Norvik TD-80?",
        "Norvik TD80: How do I replace the drive belt?",
        "How do I replace the drive belt of the Norvik TD-80 tumble dryer?",
    ],
)
def test_naming_the_product_does_not_change_the_answer(library, named):
    draft = with_belt()
    draft.regions[:1] = Draft("Norvik TD-80 tumble dryer").regions[:1]
    library.add(draft)
    assert library.ask(named) == library.ask("How do I replace the drive belt?")


def test_a_feature_on_the_cover_is_no_name(library):
    draft = Draft("Norvik Bluetooth speaker with Child Lock")
    draft.section("Locking").add(Role.PARAGRAPH, "Hold the key for three seconds to set the child lock.")
    retriever = library.add(draft).profile().retriever
    for question in ("How do I set the Child Lock?", "Why is my Bluetooth off?"):
        assert retriever.route([Request(question, ("manual",))])[0].question == question


def test_a_manual_of_one_passage_is_answered(library):
    draft = Draft()
    draft.regions.clear()
    library.add(
        draft.section("Descaling").add(Role.PARAGRAPH, "Descale the kettle once a month with vinegar.")
    )
    assert "once a month" in library.ask("How often should I descale it?")["text"]
    assert library.ask("Where is my parcel?")["status"] == "no_answer"


@pytest.mark.parametrize(
    "message",
    [
        "You billed my card two times last week, please send one payment back.",
        "Shipment\nI bought the appliance ten days ago and nobody has brought it yet. Where has it got to?",
        "Could you email me the invoice for my purchase?",
        "I need to move the delivery to Thursday.",
    ],
)
def test_a_message_about_billing_or_delivery_is_not_answered(library, message):
    assert library.add(with_belt()).ask(message, min_confidence=0)["reason"] == "not_found"


def test_a_ticket_may_mention_its_order(library):
    ticket = "My order\nThe courier brought my parcel late. Anyway, how do I replace the drive belt?"
    assert BELT_STEPS[0] in library.add(with_belt()).ask(ticket)["text"]
