import pytest

from tests.answering.library import Library
from tests.llm.mock_endpoint import mock_endpoint


@pytest.fixture
def library():
    return Library()


@pytest.fixture
def endpoint():
    with mock_endpoint() as server:
        yield server
