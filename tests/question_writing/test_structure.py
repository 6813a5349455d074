from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa.question_writing.proposal import propose
from manualqa.schemas.faq import FaqSettings
from manualqa.schemas.regions import Role
from tests.question_writing.manuals import drafts, manual

STEPS = "step: 1. Open the door of the machine.", "step: 2. Pull the handle.", "step: 3. Close the door."


def structural(*lines: str):
    return drafts(*lines, without=("roles", "topics"))


@pytest.mark.parametrize(
    ("heading", "question"),
    [
        ("4.2 Cleaning the Filter", "How do I clean the filter?"),
        ("SETTING UP YOUR PRINTER", "How do I set up my printer?"),
        ("Adding and removing contacts", "How do I add and remove contacts?"),
        ("Install battery", "How do I install the battery?"),
        ("Battery replacement", "How do I replace the battery?"),
        ("How to descale the kettle", "How do I descale the kettle?"),
        ("Updating the firmware > Steps", "How do I update the firmware?"),
        ("Updating the firmware > Via USB", "How do I update the firmware via USB?"),
        ("Rear door > Opening", "How do I open the rear door?"),
        ("Child lock", "How do I use the child lock?"),
        ("Maintenance > Side brush", "How do I look after the side brush?"),
        ("Steering wheel", "How do I use the steering wheel?"),
    ],
)
def test_a_heading_over_steps_asks_for_all_of_them(heading, question):
    found = structural(f"heading: {heading}", *STEPS)
    assert {text: draft.sources for text, draft in found.items()} == {question: (1, 2, 3)}


def test_a_line_that_announces_steps_is_a_heading_too():
    found = structural("heading: Notes", "paragraph: To empty the dustbin:", *STEPS)
    assert found["How do I empty the dustbin?"].sources == (1, 2, 3, 4)


def test_a_task_without_instructions_is_not_asked_as_one():
    found = structural("heading: Driving in snow", "paragraph: The tyres have less grip on a cold road.")
    assert list(found) == []


@pytest.mark.parametrize(
    ("heading", "text", "questions"),
    [
        (
            "Drive chain",
            "Grease the chain with a soft brush after each ride.",
            ["How do I grease the drive chain?"],
        ),
        (
            "Heat shield",
            "The heat shield protects your legs from the exhaust.",
            ["What does the heat shield do?"],
        ),
        ("Unpacking", "Remove the tape and lift the unit out.", ["How do I unpack the product?"]),
        ("Before a long trip", "Check the pressure of both tyres.", ["What should I do before a long trip?"]),
        ("Heat shield", "Several colours of the heat shield can be ordered.", []),
        (
            "Sharpen the blade",
            "Hone the edge with a fine stone until it shines.",
            ["How do I sharpen the blade?"],
        ),
    ],
)
def test_a_heading_gets_a_specific_question_or_none(heading, text, questions):
    assert list(structural(f"heading: {heading}", f"paragraph: {text}")) == questions


def test_steps_come_with_the_warning_above_them():
    found = structural("heading: Cleaning the filter", "warning: WARNING: The water is hot.", *STEPS)
    assert found["How do I clean the filter?"].sources == (1, 2, 3, 4)


@pytest.mark.parametrize(
    ("row", "question"),
    [
        (
            "Problem: Pump does not start | Solution: Check the fuse.",
            "What should I do if the pump does not start?",
        ),
        ("Problem: No sound | Solution: Raise the volume.", "What should I do if there is no sound?"),
        ("Fault: Unable to pair | Remedy: Move closer.", "What should I do if I am unable to pair?"),
        ("Problem: Streaky glass | Solution: Add rinse aid.", 'How do I fix the problem "Streaky glass"?'),
        ("Code: E14 | Meaning: The drain is blocked.", "What does error code E14 mean?"),
        ("Message: Tray Open | Action: Close the tray.", 'What does the message "Tray Open" mean?'),
        (
            "Light: Flashing red | Meaning: The battery is low.",
            'What does the light signal "Flashing red" mean?',
        ),
    ],
)
def test_a_troubleshooting_row_becomes_its_question(row, question):
    assert list(structural("heading: Troubleshooting", f"row: {row}")) == [question]


def test_the_causes_of_one_symptom_make_one_answer():
    found = structural(
        "heading: Troubleshooting",
        "row: Problem: The fan is noisy. | Cause: A screw is loose.",
        "row: Problem: The fan is noisy. | Cause: The blade is dirty.",
        "row: Problem: The lamp is dim. | Cause: The bulb is old.",
    )
    assert [draft.sources for draft in found.values()] == [(1, 2), (3,)]


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("row: Max. water pressure: 10 bar", "What is the maximum water pressure?"),
        ("row: Dimensions: 60 x 45 x 82 cm", "What are the dimensions of the product?"),
        ("row: Battery | Capacity: 2,600 mAh", "What is the capacity for the battery?"),
        ("item: • Rated voltage: 230 V", "What is the rated voltage?"),
        ("row: Cycle: Wool | Max load: 2 kg | Spin: 600", "What is the max load for the Wool cycle?"),
    ],
)
def test_a_specification_becomes_its_question(line, question):
    assert list(structural("heading: Specifications", line)) == [question]


def test_a_legend_asks_for_each_part_and_for_the_whole():
    found = structural(
        "heading: Rear panel",
        "figure: 1; 2; 3",
        "legend: 1 Power socket",
        "legend: 2 Air vents",
        "legend: 3 USB port",
    )
    assert {text: draft.sources for text, draft in found.items()} == {
        "What is on the rear panel?": (2, 3, 4),
        "Where is the power socket?": (2,),
        "Where are the air vents?": (3,),
        "Where is the USB port?": (4,),
    }
    assert {draft.kind for draft in found.values()} == {"figure"}


def test_a_list_of_options_asks_what_each_is_for():
    found = structural("heading: Menu", "item: • Sleep delay: Set how long the screen stays on.")
    assert list(found) == ['What is the "Sleep delay" option for?']


def test_small_print_is_filtered_by_topic():
    lines = (
        "heading: Open source licences",
        "paragraph: To obtain the source code, send a letter to the maker.",
    )
    assert not drafts(*lines)
    assert "How do I obtain the source code?" in drafts(*lines, without=("topics",))


def test_only_english_is_read():
    english = manual("heading: Cleaning the filter", *STEPS)
    assert propose(english, FaqSettings())
    assert not propose({n: replace(region, language="de") for n, region in english.items()}, FaqSettings())
    assert not drafts(
        "heading: Technische Daten", "paragraph: " + " Das Gerät ist sehr leise." * 8, "row: Power: 20 W"
    )


WORDS = (
    "To the Cleaning and of is not Problem: Note: 1. • | : . ? ( ) [icon] E1 filter Press it If , You can 水"
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from(Role), st.lists(st.sampled_from(WORDS.split()), max_size=7)), max_size=5
    )
)
def test_any_text_gives_questions_with_sources_or_none(parts):
    lines = [f"{role}: {' '.join(words)}" for role, words in parts]
    for question, draft in drafts("paragraph: It is in the box that is on the top of it.", *lines).items():
        assert question.endswith("?")
        assert draft.sources


def test_an_answer_in_a_broken_font_is_not_offered():
    assert structural("heading: Specifications", "row: Rated power: 20 W")
    assert not structural("heading: Specifications", "row: Rated power: 20 êüîß")
