from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa.models.presets import PRESETS
from manualqa.models.runtimes.batching import length_sorted_batches
from manualqa.models.ura.tokens import Part, UraTokenizer
from manualqa.schemas.regions import Label

tokenizer = cache(lambda preset: UraTokenizer.of(PRESETS[preset]))
quickly = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@quickly
@given(st.lists(st.text("abc xyz.7é水", max_size=150), max_size=4), st.integers(12, 60), st.booleans())
def test_windows_fit_and_hold_every_token_once(texts, limit, joint):
    parts = [Part(text, Label.TEXT) for text in texts]
    [windows] = tokenizer("mini").pages([parts], limit, ["how do I clean it " * 9] if joint else None)
    assert all(len(window) <= limit for window in windows)
    held = [token for window in windows for token in window.ids[window.parts >= 0]]
    assert held == [token for text in texts for token in tokenizer("mini").ids(text)]


@quickly
@given(st.lists(st.integers(1, 300), max_size=40), st.integers(1, 900))
def test_batches_cover_everything_within_the_budget(lengths, budget):
    batches = list(length_sorted_batches(lengths, budget))
    assert sorted(position for batch in batches for position in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= budget for batch in batches)


def test_a_pair_is_laid_out_as_bert_expects():
    [[pair]] = tokenizer("mini").pages([[Part("rinse", Label.TEXT)]], 32, ["how"])
    how, rinse = tokenizer("mini").ids("how"), tokenizer("mini").ids("rinse")
    assert pair.ids.tolist() == [101, *how, 102, *rinse, 102]
    assert pair.segments.tolist() == [0, 0, 0] + [1] * (len(rinse) + 1)


def test_t5_gets_a_marker_for_each_regions_class():
    [[page]] = tokenizer("ura-small").pages([[Part("Care", Label.TITLE), Part("", Label.GRAPHIC)]], 32)
    assert page.ids.tolist() == [32098, *tokenizer("ura-small").ids("Care"), 32094, 1]


@pytest.mark.parametrize(
    ("preset", "text", "special"), [("mini", "a [SEP] b", 102), ("ura-small", "a </s> b", 1)]
)
def test_a_special_token_in_text_is_only_text(preset, text, special):
    assert special not in tokenizer(preset).ids(text)


@quickly
@given(st.lists(st.integers(0, 40), min_size=1, max_size=8), st.integers(20, 60), st.data())
def test_a_reading_window_holds_the_focus_and_every_part_in_it_has_its_marker(sizes, limit, data):
    focus = data.draw(st.integers(0, len(sizes) - 1))
    window = tokenizer("ura-small").window([Part("a " * n, Label.TEXT) for n in sizes], limit, "why", focus)
    assert len(window) <= limit and focus in window.openings()
    assert {window.ids[place] for place in window.openings().values()} == {32099}
