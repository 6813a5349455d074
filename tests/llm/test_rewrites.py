import random

import pytest

from manualqa.answering.llm.rewriting import rewriting_prompt
from manualqa.answering.llm.support import is_supported
from manualqa.infra.storage import open_folder
from manualqa.models.llm.files import model_folder, pin_model
from manualqa.models.llm.local import load_local_model
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.regions import Role
from manualqa.schemas.settings import RuntimeOptions
from tests.answering.library import Draft
from tests.llm.mock_endpoint import Scripted

QUESTION = "How do I reset it?"
QUOTATION = "1. Turn the unit off.\n2. Hold the Reset button for 5 seconds.\nDo not use a sharp tool."
FAITHFUL = "First turn the unit off. Then you hold the Reset button for 5 seconds. Do not use a sharp tool."
WRITER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def rewordings(writer, pairs):
    replies = writer.reply({number: rewriting_prompt(*pair) for number, pair in enumerate(pairs)})
    return [reply.text for _, reply in sorted(replies)]


def test_a_faithful_rewrite_is_supported():
    assert is_supported(FAITHFUL, QUOTATION, QUESTION)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5 seconds", "15 seconds"),
        ("5 seconds", "5 minutes"),
        (" for 5 seconds", ""),
        ("Reset button", "Power button"),
        ("Do not use", "Use"),
        (" Do not use a sharp tool.", ""),
        ("you hold", "you never hold"),
        ("unit off", "unit on"),
        ("First turn the unit off. ", ""),
        ("Then", "Remove the battery cover. Then"),
        (FAITHFUL, QUESTION),
        (FAITHFUL, ""),
    ],
)
def test_a_rewrite_that_strays_is_not(old, new):
    assert not is_supported(FAITHFUL.replace(old, new), QUOTATION, QUESTION)


TYRES = "Inflate the front tyre to 30 psi. Inflate the rear tyre to 36 psi."
STEPS = "1. Unplug the appliance.\n2. Open the cover."


@pytest.mark.parametrize(
    ("quotation", "rewrite"),
    [
        (TYRES, "Inflate the front tyre to 36 psi. Inflate the rear tyre to 30 psi."),
        ("Front: 30 psi | Rear: 36 psi", "The rear is 30 psi and the front is 36 psi."),
        ("Connect red to plus and black to minus.", "Connect black to plus and red to minus."),
        ("Slide it from left to right.", "Slide it to left from right."),
        ("Store it above -20 °C.", "Store it above 20 °C."),
        ("It sends 5 mW.", "It sends 5 MW."),
        ("Press button A.", "Press the button."),
        ("12 V sockets are fused.", "V sockets are fused."),
        (STEPS, "Open the cover. Then unplug the appliance."),
        (STEPS, "2. Unplug the appliance.\n1. Open the cover."),
        (STEPS, "Unplug the appliance after you open the cover."),
        (STEPS, "Unplug the appliance. First open the cover."),
        ("Unplug it before you open it.", "Open it before you unplug it."),
        ("Press Up and Down.", "Press Up, then Down."),
        ("1. Fill it.\n2. Drain it.\n3. Repeat step 1.", "Fill it. Drain it. Repeat step 1."),
        ("WARNING: Unplug the appliance first.\nRemove the filter.", "Remove the filter."),
        ("WARNING: The plate gets hot.", "The plate gets hot."),
        ("Remove the filter. Wear gloves.", "Remove the filter."),
        ("Press Turbo to boost the fan (Pro models only).", "Press Turbo to boost the fan."),
        ("Model X200\nPress Turbo.", "Press Turbo."),
        ("If it is cold, open the cap.", "Open the cap."),
        ("Do not shake it. Open the cap.", "Do not shake it and open the cap."),
        ("You must earth it.", "You can earth it."),
        ("Fill it.\n[…]\nStart it.", "Fill it. Then start it."),
        ("The lid is plastic.", "Yes, the lid is plastic."),
        ("Hold Power.", "To reset it, hold Power."),
    ],
)
def test_swapped_values_reversed_steps_and_dropped_warnings_or_qualifiers_never_pass(quotation, rewrite):
    assert is_supported(quotation, quotation, QUESTION)
    assert not is_supported(rewrite, quotation, QUESTION)


@pytest.mark.parametrize(
    ("quotation", "rewrite"),
    [
        (STEPS, "You need to unplug your appliance, and then open the cover."),
        ("Front: 30 psi | Rear: 36 psi", "The front is 30 psi and the rear is 36 psi."),
        (QUOTATION, f"To reset it, {FAITHFUL.replace('First', 'first')}"),
    ],
)
def test_lists_and_rows_may_become_prose(quotation, rewrite):
    assert is_supported(rewrite, quotation, QUESTION)


def test_no_swap_or_loss_of_words_passes():
    draw = random.Random(0)
    vocabulary = ["front", "rear", "30", "36", "psi", "open", "valve", "not", "only", "Pro", "hot", "before"]
    for _ in range(500):
        words = draw.sample(vocabulary, 8)
        changed, (i, j) = list(words), draw.sample(range(8), 2)
        changed[i], changed[j] = draw.choice([(words[j], words[i]), ("", words[j])])
        quotation, rewrite = (f"Set {' '.join(w[:4])} now. Keep {' '.join(w[4:])}." for w in (words, changed))
        assert not is_supported(rewrite, quotation, QUESTION)


def test_words_gathered_from_two_sentences_are_no_support():
    quotation = "Push the tray in until it clicks. To remove it, hold the latch and pull the tray backward."
    assert not is_supported("Pull the tray backward until it clicks.", quotation, "How do I fit the tray?")


def test_a_real_writer_rewrites_and_the_record_says_which_text_it_holds(library):
    writer = pin_model(WRITER)
    draft = Draft().section("Charging").add(Role.PARAGRAPH, "A full charge takes 3 hours.")
    library.add(draft)
    question = "How long does a full charge take?"
    written = library.ask(question, writer=load_local_model(writer, RuntimeOptions()))
    assert (written["text_source"], "3 hours" in written["text"]) == ("rewrite", True)
    assert written["regions"] == library.ask(question)["regions"]


@pytest.mark.parametrize(
    ("reply", "text", "source"),
    [
        ("You need 3 hours for a full charge.", "You need 3 hours for a full charge.", "rewrite"),
        ("A full charge takes 8 hours.", "A full charge takes 3 hours.", "quotation"),
    ],
)
def test_only_a_supported_rewrite_replaces_its_quotation(library, reply, text, source):
    library.add(Draft().section("Charging").add(Role.PARAGRAPH, "A full charge takes 3 hours."))
    writer = Scripted(lambda _: reply)
    found = library.ask("How long does a full charge take?", writer=writer)
    assert (found["text"], found["text_source"]) == (text, source)


def test_a_seq2seq_writer_under_deepspeed_does_not_depend_on_its_batch():
    writer = load_local_model(
        pin_model("google/flan-t5-small"), RuntimeOptions(engine="deepspeed", precision="fp32")
    )
    pairs = [("What colour is the light?", "The light is green."), (QUESTION, QUOTATION)]
    together = rewordings(writer, pairs)
    assert together == [rewordings(writer, [pair])[0] for pair in pairs]
    assert "green" in together[0]


def test_a_writer_loads_from_s3_and_new_files_give_it_a_new_revision(bucket, monkeypatch, tmp_path):
    monkeypatch.setenv("MANUALQA_CACHE", str(tmp_path))
    remote = open_folder(f"{bucket}/writer")
    for path in model_folder(pin_model("google/flan-t5-small")).iterdir():
        remote.upload(path.name, path)
    pinned = pin_model(remote.url)
    [text] = rewordings(
        load_local_model(pinned, RuntimeOptions()), [("What colour is it?", "The light is green.")]
    )
    assert "green" in text
    remote.write("config.json", b"{}")
    assert pin_model(remote.url) != pinned


def test_a_folder_without_safetensors_is_refused(tmp_path):
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    with pytest.raises(ManualQAError, match="safetensors"):
        pin_model(str(tmp_path))
