from functools import partial

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa.models.matching import Matcher, best_products_in_torch, matcher_for
from manualqa.retrieval.late_interaction import TokenVectors

WIDTH = 64
# The second is a GPU's, on the CPU.
MATCHERS = matcher_for("cpu"), Matcher(partial(best_products_in_torch, device="cpu"), 3)
passage_shapes = st.lists(st.integers(0, 200), min_size=1, max_size=4).filter(any)


@pytest.mark.parametrize("matcher", MATCHERS)
@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(passage_shapes, min_size=1, max_size=6), st.data())
def test_each_token_gets_its_best_cosine_in_each_part(matcher, shapes, data):
    random = np.random.default_rng(0)
    stored = [[random.normal(size=(count, WIDTH)) for count in counts] for counts in shapes]
    signs = [np.packbits(np.concatenate(parts) > 0, axis=1).tobytes() for parts in stored]
    vectors = TokenVectors(pa.table({"part_vectors": shapes, "signs": signs}), WIDTH, matcher)
    chosen = data.draw(st.lists(st.sets(st.integers(0, len(shapes) - 1), min_size=1), min_size=1, max_size=5))
    questions = [random.normal(size=(1 + i, WIDTH)).astype(np.float32) for i in range(len(chosen))]
    found = vectors.match(questions, [np.array(sorted(own)) for own in chosen])
    for question, own, matches in zip(questions, chosen, found, strict=True):
        expected = [
            (np.sign(part) / WIDTH**0.5 @ question.T).max(axis=0) if len(part) else np.zeros(len(question))
            for passage in sorted(own)
            for part in stored[passage]
        ]
        np.testing.assert_allclose(matches.by_part, expected, atol=1e-4)
        assert matches.starts.tolist() == np.cumsum([0, *(len(shapes[p]) for p in sorted(own))])[:-1].tolist()
