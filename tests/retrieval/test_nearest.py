import numpy as np
import pytest

from manualqa.retrieval.routing.nearest import EXHAUSTIVE_PASSAGES, PassageSigns


@pytest.mark.parametrize("passages", [100, 3 * EXHAUSTIVE_PASSAGES])
@pytest.mark.parametrize("width", [20, 384])
def test_the_nearest_manual_is_that_of_a_plain_search(passages, width):
    draw = np.random.default_rng(width)
    bits = draw.random((passages, width)) < 0.5
    owners = np.sort(draw.integers(0, 50, passages))
    signs = {f"{owner:02}": np.packbits(bits[owners == owner], axis=1).tobytes() for owner in range(51)}
    questions = draw.standard_normal((20, width), np.float32)
    questions /= np.linalg.norm(questions, axis=1, keepdims=True)
    index = PassageSigns(signs.__getitem__, signs, width)
    found = index.nearest(questions)
    for fits, cosines in zip(found, questions @ (2.0 * bits.T - 1) / width**0.5, strict=True):
        name, fit = next(iter(fits.items()))
        assert fit == pytest.approx(cosines.max(), abs=1e-3)
        assert fit == pytest.approx(cosines[owners == int(name)].max(), abs=1e-3)
    assert [index.nearest(question[None])[0] for question in questions] == found
