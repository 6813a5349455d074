"""Layout and appearance, and the switches for them."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from manualqa.models.presets import VISION_BACKBONE
from manualqa.models.ura.model import UraModel
from manualqa.models.ura.tokens import Part
from manualqa.models.ura.vision import pool_by_box
from manualqa.schemas.regions import Label, RegionFeatures
from manualqa.schemas.settings import RuntimeOptions
from tests.models.vectors import passage_vectors

RED, BLUE = (np.eye(384, dtype="<f2")[i].tobytes() for i in range(2))
TOP, BOTTOM = (0, 0, 1, 0.4), (0, 0.6, 1, 1)
PART = Part("the red lamp", Label.TEXT, RegionFeatures(TOP, RED))
CHANGES = {
    "text": PART._replace(text="the blue hose"),
    "layout": PART._replace(look=RegionFeatures(BOTTOM, RED)),
    "vision": PART._replace(look=RegionFeatures(TOP, BLUE)),
}


def model_with(tiny, modalities, trained=True):
    vision = VISION_BACKBONE if "vision" in modalities else None
    config = replace(tiny, text="text" in modalities, layout="layout" in modalities, vision=vision)
    model = UraModel(config, RuntimeOptions(precision="fp32"))
    torch.manual_seed(0)
    for parameter in model.runtime.module.added.parameters() if trained else ():
        torch.nn.init.normal_(parameter)
    return model


@pytest.mark.parametrize("modalities", [{"text"}, {"vision"}, {"layout"}, set(CHANGES)])
def test_a_page_is_read_by_the_modalities_that_are_on(tiny, modalities):
    usual, *changed = passage_vectors(
        model_with(tiny, modalities), [[part] for part in (PART, *CHANGES.values())]
    )
    noticed = {
        name
        for name, one in zip(CHANGES, changed, strict=True)
        if not np.allclose(one.vectors, usual.vectors)
    }
    assert noticed == modalities


def test_untrained_layout_and_vision_change_nothing(tiny):
    [plain], [seeing] = (
        passage_vectors(model_with(tiny, m, trained=False), [[PART]]) for m in ({"text"}, CHANGES)
    )
    np.testing.assert_array_equal(plain.vectors, seeing.vectors)


def test_padding_changes_no_vector(tiny):
    model = model_with(tiny, CHANGES)
    [alone], [padded, _] = (
        passage_vectors(model, [[PART]]),
        passage_vectors(model, [[PART], [*CHANGES.values()]]),
    )
    np.testing.assert_allclose(padded.vectors, alone.vectors, atol=1e-5)


def test_a_patch_counts_by_how_much_of_it_the_box_covers():
    grid = np.eye(4, dtype=np.float32).reshape(2, 2, 4)
    pooled = pool_by_box(grid, [(0.5, 0, 1, 0.5), (0, 0.3, 0.5, 0.65), (1.2, 1, 1.2, 1)])
    np.testing.assert_allclose(pooled, [[0, 1, 0, 0], [0.8, 0, 0.6, 0], [0, 0, 0, 1]], atol=1e-3)
