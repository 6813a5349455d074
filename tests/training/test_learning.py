"""Each task, on a model that starts out knowing nothing."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
import safetensors
import torch

from manualqa.answering.decoder_input import parts_to_read
from manualqa.models.presets import PRESETS, VISION_BACKBONE
from manualqa.models.ura.model import UraModel
from manualqa.models.ura.vision import VisionBackbone
from manualqa.retrieval.codec import pool
from manualqa.retrieval.query import encode_queries
from manualqa.schemas.questions import Gold, GoldRegion, Question
from manualqa.schemas.regions import Label, Region, RegionFeatures, Role
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import TrainingSettings
from manualqa.training.batches import Batcher
from manualqa.training.examples import TrainingManual, TrainingSet, examples_of
from manualqa.training.objective import Objective
from tests.models.vectors import passage_vectors

# No question shares a word with its page, so only training can pair them.
FACTS = {"filter": "behind door", "fuse": "under panel", "pump": "beside tank", "hose": "above motor"}
TOP, BOTTOM = (0.0, 0.0, 1.0, 0.5), (0.0, 0.5, 1.0, 1.0)
EXACT = RuntimeOptions(precision="fp32")


def gold(question, answer, region):
    box = GoldRegion(region.page, region.label, region.bbox)
    return Gold(Question("", question, "m", {}), "m", answer, (region.page,), (box,), (), {})


def as_set(config, regions, training, validation):
    manual = TrainingManual(dict(enumerate(regions)), config)
    return TrainingSet(
        {"m": manual}, *(list(examples_of(rows, manual)) for rows in (training, validation)), []
    )


def facts(config):
    """Two facts a page."""
    regions = [
        Region(1 + i // 2, Label.TEXT, Role.PARAGRAPH, (TOP, BOTTOM)[i % 2], place, (), i // 2, i)
        for i, place in enumerate(FACTS.values())
    ]
    rows = [
        gold(f"where is the {part}", region.text, region) for part, region in zip(FACTS, regions, strict=True)
    ]
    return as_set(config, regions, rows, rows)


def readings(model, data, examples):
    manual = data.manuals["m"]
    pages = [
        parts_to_read(manual.regions, manual.passages[example.passage].regions, model.config)
        for example in examples
    ]
    found = model.read(
        [(e.question, list(parts.values()), 0) for e, parts in zip(examples, pages, strict=True)]
    )
    return [
        (reading.text, tuple(n for part, n in enumerate(parts) if reading.logits[part] > 0))
        for reading, parts in zip(found, pages, strict=True)
    ]


def margins(model, data, kind):
    """For each question, by how much its page, or its region within the page, leads the other."""
    manual, leads = data.manuals["m"], []
    pages = passage_vectors(model, [manual.parts(passage) for passage in range(2)])
    for example, query in zip(
        data.training, encode_queries(model, [e.question for e in data.training]), strict=True
    ):
        own, other = pages[example.passage], pages[1 - example.passage]
        if kind == "pooled":
            leads.append(query.pooled @ (pool(own.vectors) - pool(other.vectors)))
            continue
        part = 1 + example.regions[0] % 2
        sides = [page.vectors[page.parts >= 0] for page in (own, other)]
        if kind == "region":
            sides = [own.vectors[own.parts == number] for number in (part, 3 - part)]
        leads.append(np.subtract(*((side @ query.vectors.T).max(0).mean() for side in sides)))
    return np.array(leads)


@pytest.mark.parametrize(
    ("task", "retrieval", "kind"),
    [("retrieval", "tokens", "page"), ("retrieval", "pooled", "pooled"), ("contrast", "tokens", "region")],
)
def test_retrieval_is_learnt(learn, tiny, task, retrieval, kind):
    data = facts(tiny)
    assert margins(UraModel(tiny, EXACT), data, kind).min() < 0
    assert margins(learn(tiny, data, task, retrieval=retrieval, max_steps=25), data, kind).min() > 0.02


# With every weight trained at the higher rate, the result depends on the processor's rounding.
@pytest.mark.parametrize(("lora_rank", "rate"), [(0, 3e-3), (8, 1e-2)])
def test_text_and_selection_are_learnt(learn, tiny, lora_rank, rate):
    data = facts(tiny)
    model = learn(tiny, data, "text", "selection", max_steps=120, lora_rank=lora_rank, learning_rate=rate)
    assert readings(model, data, data.training) == [(place, (i,)) for i, place in enumerate(FACTS.values())]
    with safetensors.safe_open(model.config.trained.location, "pt") as weights:
        backbone = {name.rpartition(".")[2] for name in weights.keys() if name.startswith("backbone")}  # noqa: SIM118
    assert backbone == ({"lora_up", "lora_down"} if lora_rank else {"weight"})


def lamps(config, features):
    """Each page has a red and a blue lamp with no words, in either order. The last pages are held out."""
    regions, rows = [], []
    for page, by_colour in enumerate(features, 1):
        for colour, look in by_colour.items():
            regions.append(
                Region(page, Label.GRAPHIC, Role.FIGURE, look.box, "", (), page, len(regions), look=look)
            )
            rows.append(gold(f"which lamp is {colour}", "", regions[-1]))
        regions.append(
            Region(page, Label.TEXT, Role.PARAGRAPH, (2, 2, 3, 3), "see picture", (), page, 0, look=look)
        )
    return as_set(config, regions, rows[:16], rows[16:])


def test_a_question_that_only_the_picture_settles_needs_vision(learn, tiny):
    backbone, random, features = VisionBackbone(VISION_BACKBONE, RuntimeOptions()), Random(0), []
    for page in range(12):
        pixels, colours = np.full((224, 224, 3), 255, np.uint8), ("red", "blue")[:: 1 if page % 2 else -1]
        for top, colour in zip((8, 120), colours, strict=True):
            left, shade = random.randrange(40), random.randrange(200, 256)
            pixels[top : top + 96, left : left + 180] = (shade, 0, 0) if colour == "red" else (0, 0, shade)
        seen = backbone.appearances(pixels, [TOP, BOTTOM])
        features.append(
            {
                c: RegionFeatures(box, row.tobytes())
                for c, box, row in zip(colours, (TOP, BOTTOM), seen, strict=True)
            }
        )

    def share_right(config):
        data = lamps(config, features)
        found = readings(
            learn(config, data, "selection", max_steps=150, batch_size=16), data, data.validation
        )
        return np.mean([chosen == e.regions for (_, chosen), e in zip(found, data.validation, strict=True)])

    assert share_right(replace(tiny, layout=True, vision=VISION_BACKBONE)) >= 0.85
    assert share_right(replace(tiny, layout=True)) <= 0.5


def test_padding_changes_no_loss(tiny, monkeypatch):
    settings = TrainingSettings(("retrieval", "text", "selection", "contrast"))
    data, objective = facts(tiny), Objective(tiny, settings)
    torch.nn.init.normal_(objective.ura.selector.weight)
    longer = data.training[0]._replace(
        question="where is the filter of the tray", answer="it sits behind the door"
    )
    batch = Batcher(data.manuals, tiny, settings).build([longer, *data.training[1:]], Random(0))
    padded = objective(batch)
    monkeypatch.setattr("manualqa.training.objective.GROUP_TOKENS", {"cpu": 1})
    torch.testing.assert_close(padded, objective(batch), atol=1e-3, rtol=1e-4)
    assert padded.keys() == set(settings.tasks)


def test_a_resumed_run_ends_where_an_unbroken_one_does(learn, tiny, tmp_path):
    def interrupt(validation):
        if validation:
            raise InterruptedError

    def weights(**more):
        settings = {"max_steps": 7, "validate_every": 3, "batch_size": 1, "accumulation": 2, "dropout": True}
        return learn(tiny, facts(tiny), "text", "contrast", **settings, **more).config.trained.weights

    with pytest.raises(InterruptedError):
        weights(folder=tmp_path / "broken", report=interrupt)
    steps = []
    assert weights(folder=tmp_path / "broken", report=steps.append) == weights() != weights(seed=1)
    assert len(steps) == 4


def test_training_a_trained_model_keeps_what_it_had_learnt(learn, tiny):
    data = facts(tiny)
    first = learn(tiny, data, "text", max_steps=80, lora_rank=8, learning_rate=1e-2)
    second = learn(first.config, data, "selection", max_steps=1, lora_rank=2, learning_rate=1e-6)
    assert [text for text, _ in readings(second, data, data.training)] == list(FACTS.values())


def test_a_shared_encoder_learns_to_rank_as_its_teacher_does(learn):
    config = PRESETS["ura-mini"]
    data = facts(config)
    data.training[:] = data.validation[:] = [
        example._replace(teacher=(5.0, -5.0)) for example in data.training
    ]
    model = learn(config, data, "selection", teacher=True, max_steps=40, lora_rank=4, learning_rate=3e-3)
    manual = data.manuals["m"]
    for example in data.training:
        own, rival = model.select(
            [(example.question, manual.parts(p)) for p in (example.passage, *example.negatives)]
        )
        assert max(own[1:]) > max(rival[1:]) + 1
