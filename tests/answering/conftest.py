"""A manual given as regions, encoded by the real model, so that these tests do not depend on layout."""

import pytest

from tests.answering.library import Library


@pytest.fixture
def library() -> Library:
    return Library()
