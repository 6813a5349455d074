from collections.abc import Iterator

import pymupdf
import pytest

from tests.layout.sheets import Sheet


@pytest.fixture
def document() -> Iterator[pymupdf.Document]:
    with pymupdf.open() as empty:
        yield empty


@pytest.fixture
def sheet(document: pymupdf.Document) -> Sheet:
    return Sheet(document)
