"""The reading task: its parts, and `train` on a team's own labels."""

import json

import pytest
import torch
from torch import nn

import manualqa
from manualqa import ManualQAError
from manualqa.models.presets import PRESETS, SHIPPED_READERS, find_model, with_shipped_reader
from manualqa.models.reader.module import ReaderModule, token_types
from manualqa.models.reader.weights import add_differences, differences
from manualqa.models.ura.tokens import Part, UraTokenizer
from manualqa.schemas.regions import Label, Role
from manualqa.training.reader.examples import example_of
from manualqa.training.reader.packing import PACKED_ATTENTION, packed_states
from tests.answering.library import Draft
from tests.evaluation.records import gold
from tests.pipelines.corpus import EXAMPLES, records

MANUAL = "quellmar_dw45"
# A team's own words, which no pretrained model can know, each with the page and the fact that it stands for.
SLANG = {"pelican": (5, "44 dB"), "marathon": (5, "215"), "puddle": (7, "E4"), "lumber": (3, "wooden")}
FRAMES = ["what about the {}?", "{} info", "tell me about the {}", "I need the {}", "{} please", "any {}?"]


@pytest.mark.parametrize("preset", ["mini-base", "mini-multilingual-base"])
def test_packed_sequences_give_the_states_of_separate_ones(preset):
    config = PRESETS[preset]
    texts = "Clean the filter once a month.", "Fuse: 5 A"
    pages = [[Part(text, Label.TEXT)] for text in texts]
    sequences = [
        first for [first] in UraTokenizer(config.cross_encoder).pages(pages, 64, ["When?", "Which?"])
    ]
    bert = ReaderModule(config, PACKED_ATTENTION).cross_encoder.base_model
    packed, plain = packed_states(bert, sequences, "fp32"), ReaderModule(config).cross_encoder.base_model
    for sequence, states in zip(sequences, packed, strict=True):
        ids, segments = torch.tensor(sequence.ids)[None], torch.tensor(sequence.segments)[None]
        expected = plain(ids, token_type_ids=token_types(plain, segments)).last_hidden_state[0]
        torch.testing.assert_close(states, expected, atol=1e-4, rtol=0)


def test_weights_survive_as_int8_differences():
    def layers():
        torch.manual_seed(0)
        return nn.Sequential(nn.Linear(16, 8), nn.Linear(8, 2))

    trained, loaded = layers(), layers()
    with torch.no_grad():
        for parameter in trained[0].parameters():
            parameter += 0.01 * torch.randn_like(parameter)
    data = differences(trained, layers())
    add_differences(loaded, data)
    torch.testing.assert_close(loaded.state_dict(), trained.state_dict(), atol=2e-4, rtol=0)
    with pytest.raises(ValueError, match="shape"):
        add_differences(nn.Sequential(nn.Linear(4, 8)), data)


def test_a_label_is_taken_from_boxes_or_else_facts_or_else_pages():
    draft = Draft()
    draft.regions.clear()
    draft.page = 0
    draft.section("Fuse").add(Role.PARAGRAPH, "It is at the rear.", "Use 5 A.")
    regions = dict(enumerate(draft.regions))
    labels = {"boxes": [("text", regions[1].bbox)]}, {"facts": ["5 A"]}, {}
    examples = [example_of(gold("a", **label), regions) for label in labels]
    assert [(one.regions, one.is_exact) for one in examples] == [({1}, True), ({2}, True), ({1, 2}, False)]
    assert example_of(gold("a", pages=[]), regions).regions == set()
    assert example_of(gold("a", pages=[2]), regions) is None


@pytest.mark.parametrize("name", ["mini", "mini-multilingual"])
def test_a_shipped_reader_is_small_and_reads_the_stores_that_its_preset_has_made(name):
    preset = PRESETS[name]
    assert sum(path.stat().st_size for path in SHIPPED_READERS[preset].iterdir()) < 25e6
    shipped = with_shipped_reader(preset)
    assert shipped.has_reader
    assert shipped.encoder_fingerprint == preset.encoder_fingerprint


@pytest.fixture(scope="module")
def team(shared_ray, tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    manualqa.index(EXAMPLES / "manuals/kitchen", folder / "store")
    return folder


def write_gold(path, frames):
    rows = [
        {"question": frame.format(word), "manual": MANUAL, "pages": [page], "facts": [fact]}
        for word, (page, fact) in SLANG.items()
        for frame in frames
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_teams_labels_improve_on_the_default_without_new_vectors(team):
    labels = write_gold(team / "labels.jsonl", FRAMES)
    unseen = write_gold(team / "unseen.jsonl", ["can you look up the {} for me"])

    def right(out):
        manualqa.answer(unseen, team / "store", team / out, min_confidence=0)
        answers = records(team / out / "answers.jsonl")
        return sum(
            fact.lower() in one["text"].lower()
            for one, (_, fact) in zip(answers, SLANG.values(), strict=True)
        )

    before = right("before")
    summary = manualqa.train(labels, team / "model", store=team / "store", epochs=8, learning_rate=1e-4)
    assert summary["settings"]["tasks"] == ("reading",)
    calibration, shipped = (
        find_model(team / "model").calibration,
        with_shipped_reader(PRESETS["mini"]).calibration,
    )
    assert calibration.answerable != shipped.answerable
    assert calibration.threshold == summary["threshold"] == pytest.approx(shipped.threshold, abs=0.1)
    assert MANUAL not in (team / "model/README.md").read_text()

    store_files = set((team / "store/vectors").iterdir())
    manualqa.index(EXAMPLES / "manuals/kitchen", team / "store", model=team / "model")
    assert set((team / "store/vectors").iterdir()) == store_files
    assert right("after") == len(SLANG) > before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "mini", "lora_rank": 4}, "does not take --lora-rank"),
        ({"model": "mini", "resume": True}, "runs in one process"),
        ({"model": "ura-small", "tasks": ["reading"]}, "only mini"),
        ({"tasks": ["reading", "retrieval"]}, "cannot be combined"),
        ({"model": "ura-small", "text_manuals": "x"}, "only for the reading task"),
    ],
)
def test_what_the_reading_task_cannot_do_is_refused(tmp_path, options, message):
    labels = write_gold(tmp_path / "labels.jsonl", FRAMES)
    with pytest.raises(ManualQAError, match=message):
        manualqa.train(labels, tmp_path / "model", store=tmp_path / "store", **options)
