import pytest

from manualqa.question_writing.english.parser import parse, with_subject
from manualqa.question_writing.english.roles import frame_of
from manualqa.question_writing.rules.sentences import RULES
from manualqa.question_writing.rules.textrank import central
from tests.question_writing.manuals import drafts

EXAMPLES = [
    ("wish", "If you want to mute the alarm, press the bell button.", "How do I mute the alarm?"),
    ("purpose", "To change your wallpaper, tap Settings > Display.", "How do I change my wallpaper?"),
    ("purpose", "Press the red button to open the lid.", "How do I open the lid?"),
    ("manner", "You can lock the keypad by holding the star key.", "How do I lock the keypad?"),
    (
        "frequency",
        "Replace the water filter every three months.",
        "How often should I replace the water filter?",
    ),
    (
        "frequency",
        "The blades should be replaced every two months.",
        "How often should the blades be replaced?",
    ),
    ("remedy", "If the cable is damaged, contact your dealer.", "What should I do if the cable is damaged?"),
    ("signal", "The lamp will flash when the tank is empty.", "How do I know when the tank is empty?"),
    ("cause", "The fan may stop because the vent is blocked.", "Why might the fan stop?"),
    ("duration", "A full charge takes about 3 hours.", "How long does a full charge take?"),
    ("location", "The reset button is located under the rear cover.", "Where is the reset button?"),
    ("placement", "Store the battery in a cool, dry place.", "Where should I store the battery?"),
    ("consequence", "If the lid is open, the motor stops.", "What happens if the lid is open?"),
    ("time", "The fan starts when the oven is hot.", "When does the fan start?"),
    ("time", "Empty the drip tray after each wash.", "When should I empty the drip tray?"),
    (
        "precaution",
        "When you move the printer, keep the ink tank upright.",
        "What should I keep in mind when I move the printer?",
    ),
    (
        "permission",
        "Do not wash the motor base in a dishwasher.",
        "Can I wash the motor base in a dishwasher?",
    ),
    ("ability", "You can connect two headsets at once.", "Can I connect two headsets at once?"),
    ("capability", "This machine does not support glossy paper.", "Does the machine support glossy paper?"),
    ("value", "The mower has a cutting width of 22 cm.", "What is the cutting width of the mower?"),
    ("value", "The maximum load is 8 kg.", "What is the maximum load?"),
    ("definition", "A boundary wire is a cable that marks the edge of the lawn.", "What is a boundary wire?"),
    ("function", "The side brush is used to sweep corners.", "What is the side brush used for?"),
    ("function", "The rain sensor lets the mower return in wet weather.", "What does the rain sensor do?"),
    ("patient", "The front gauge shows the steam pressure.", "What does the front gauge show?"),
    (
        "agent",
        "A thermal fuse protects the motor from overheating.",
        "What protects the motor from overheating?",
    ),
]


def asked(text: str, *, under: str = "Notes", without: tuple[str, ...] = ()) -> dict[str, str]:
    found = drafts(f"heading: {under}", f"paragraph: {text}", without=("structure", "topics", *without))
    return {question: draft.rule for question, draft in found.items()}


@pytest.mark.parametrize(("rule", "sentence", "question"), EXAMPLES)
def test_each_rule_writes_its_question(rule, sentence, question):
    assert asked(sentence) == {question: rule}


def test_every_rule_has_an_example():
    assert {rule.name for rule in RULES} == {rule for rule, _, _ in EXAMPLES}


def test_roles_are_read_off_the_parse():
    [sentence] = parse(["If the tank is full, the pump drains the water because the valve is open."])
    assert {role: span.text for role, span in frame_of(sentence).roles.items()} == {
        "condition": "If the tank is full",
        "agent": "the pump",
        "patient": "the water",
        "cause": "because the valve is open",
    }


@pytest.mark.parametrize(
    "sentence", ["Tap Settings > Display.", "Press Power twice.", "Switch off mains supply."]
)
def test_an_imperative_is_parsed_as_a_verb(sentence):
    frame = frame_of(parse([with_subject(sentence)])[0])
    assert frame.is_instruction
    assert frame.predicate.lower_ == sentence.split()[0].lower()


def test_a_noun_that_looks_like_an_imperative_is_left():
    assert (
        with_subject("Display brightness is set by the sensor.") == "Display brightness is set by the sensor."
    )


def test_a_pronoun_becomes_what_it_refers_to():
    text = "The oil needle stays in the middle. If it enters the red zone, the engine stops."
    assert list(asked(text)) == ["What happens if the oil needle enters the red zone?"]
    assert not asked(text, without=("coreference",))


def test_this_feature_is_the_one_that_the_heading_names():
    found = asked("To turn off this feature, hold the leaf button.", under="Night mode")
    assert list(found) == ["How do I turn off the night mode?"]


def test_a_terse_sentence_gets_its_article():
    assert list(asked("Never cover air vent with a cloth.")) == ["Can I cover the air vent with a cloth?"]


def test_a_prohibition_keeps_its_condition():
    assert list(asked("Do not start the mower if the lawn is wet.")) == [
        "Can I start the mower if the lawn is wet?"
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Press the green button to continue.",
        "You can change these settings in the menu below.",
        "To remove it, pull the two tabs outwards.",
        "If you have a second charger, keep the charger in the car.",
    ],
)
def test_a_sentence_that_cannot_stand_alone_gives_no_question(sentence):
    assert not asked(sentence)


def test_textrank_keeps_the_central_half():
    sentences = [
        "Thank you for reading.",
        "The filter traps lint from the drum.",
        "Clean the filter when lint blocks the drum.",
        "Colours vary by country.",
    ]
    assert central(sentences) == [1, 2]


def test_textrank_can_be_switched_off():
    text = "Lint blocks the filter. " * 3 + "To mute the alarm, press the bell."
    assert "How do I mute the alarm?" not in asked(text)
    assert "How do I mute the alarm?" in asked(text, without=("textrank",))
