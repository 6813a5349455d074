from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa import ManualQAError
from manualqa.models.presets import PRESETS
from manualqa.models.ura.losses import IGNORED
from manualqa.schemas.questions import Gold, GoldRegion, Question
from manualqa.schemas.regions import Label, Role
from manualqa.schemas.training import TrainingSettings
from manualqa.training.batches import Batcher
from manualqa.training.drills import drills_of
from manualqa.training.examples import Example, TrainingManual, examples_of
from manualqa.training.order import batches_of, split_examples
from tests.answering.library import Draft

MODEL = PRESETS["ura-small"]
quickly = settings(max_examples=60, derandomize=True, deadline=None, database=None)
sizes = st.lists(st.integers(1, 30), min_size=2, max_size=8)


def made_up(counts):
    return [
        Example(f"{m} {i}", str(m), "", (i,), 0, (), ())
        for m, count in enumerate(counts)
        for i in range(count)
    ]


@quickly
@given(sizes, st.floats(0.01, 0.99), st.integers(0, 99))
def test_no_manual_is_on_both_sides_of_the_split(counts, share, seed):
    training, validation = split_examples(made_up(counts), share, seed)
    assert sorted(training + validation) == sorted(made_up(counts))
    assert training and validation
    assert {e.manual for e in training}.isdisjoint(e.manual for e in validation)


def test_one_manual_is_split_by_page():
    assert [len(side) for side in split_examples(made_up([20]), 0.1, 0)] == [18, 2]
    with pytest.raises(ManualQAError, match="two pages"):
        split_examples(made_up([1]), 0.1, 0)


@quickly
@given(sizes, st.integers(1, 9), st.integers(0, 99))
def test_an_epoch_shows_every_example_once(counts, size, seed):
    batches = batches_of(made_up(counts), size, Random(seed))
    assert Counter(example for batch in batches for example in batch) == Counter(made_up(counts))
    assert sum(len({example.manual for example in batch}) > 1 for batch in batches) < len(counts)


@pytest.fixture
def manual():
    draft = Draft().section("Filter").add(Role.STEP, "1. Open the door.", "2. Rinse the filter under water.")
    draft.add(Role.NOTE, "Dry it well.").turn_page().add(Role.PARAGRAPH, "Never rinse the motor.")
    return TrainingManual(dict(enumerate(draft.regions)), MODEL)


def example(manual, pages, *boxes):
    regions = tuple(GoldRegion(page, Label.TEXT, (50, top, 400, bottom)) for page, top, bottom in boxes)
    row = Gold(Question("", "How do I rinse the filter?", "m", {}), "m", "Open it.", pages, regions, (), {})
    return next(examples_of([row], manual), None)


def test_a_gold_box_names_the_regions_in_it_and_rivals_come_from_other_pages(manual):
    found = example(manual, (9,), (9, 28, 87))
    assert [manual.regions[n].text[:2] for n in found.regions] == ["1.", "2."]
    assert manual.passages[found.negatives[0]].texts == ("Never rinse the motor.",)
    assert 9 not in {manual.passages[rival].page for rival in found.negatives}


def test_rows_with_fewer_labels_teach_what_they_can(manual):
    without_boxes = example(manual, (2, 9))
    assert (manual.passages[without_boxes.passage].page, without_boxes.regions) == (9, ())
    assert example(manual, (99,)) is None


@pytest.mark.parametrize(("reads_pages", "taught"), [(True, False), (False, True)])
def test_an_answer_is_taught_only_if_all_that_it_draws_on_is_read(manual, reads_pages, taught):
    batcher = Batcher({"m": manual}, replace(MODEL, reads_pages=reads_pages), TrainingSettings(("text",)))
    [answer] = batcher.build([example(manual, (9, 10), (9, 28, 87), (10, 0, 25))], Random(0)).joint.answers
    assert (answer.tolist() != [IGNORED]) == taught


def test_a_batch_draws_k_negatives_from_the_page_and_hard_ones_from_others(manual):
    chosen = TrainingSettings(("contrast",), negatives=2, hard_negatives=3)
    twice = [example(manual, (9,), (9, 28, 57))] * 2
    batch = Batcher({"m": manual}, MODEL, chosen).build(twice, Random(0)).separate
    right, *wrong = batch.regions[0].tolist()
    assert (right, sorted(wrong[:2]), len(wrong)) == ([0, 1], [[0, 2], [0, 3]], 5)
    assert batch.answers[0].tolist() == [True, True] + [False] * (len(batch.passages) - 2)


def test_drills_ask_with_a_passages_words_and_spare_held_out_pages(manual):
    drills = list(drills_of("m", manual, [example(manual, (9,))], 30, {9}, seed=0))
    assert (len(drills), 9 in {drill.pages[0] for drill in drills}) == (30, False)
    for drill in drills:
        assert sum(word.strip("?,") in drill.answer.lower() for word in drill.question.text.split()) >= 2
