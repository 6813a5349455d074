from functools import cache
from pathlib import Path

import pymupdf
import pytest

from manualqa.models.presets import PRESETS
from manualqa.models.ura.model import UraModel
from manualqa.models.ura.tokens import Part
from manualqa.schemas.regions import Label
from manualqa.schemas.settings import RuntimeOptions


@pytest.fixture(scope="package")
def model():
    """Loads each preset and runtime once."""
    return cache(lambda preset, **options: UraModel(PRESETS[preset], RuntimeOptions(**options)))


@pytest.fixture(scope="package")
def passages() -> list[list[Part]]:
    """Real text of many lengths."""
    with pymupdf.open(Path(__file__).parents[2] / "examples/manuals/kitchen/quellmar_dw45.pdf") as manual:
        pages = [page.get_text().split() for page in manual][2:]
    return [[Part(" ".join(words[:size]), Label.TEXT)] for words in pages for size in (9, 70)]
