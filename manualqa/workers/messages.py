"""What workers tell the driver: names and counts."""

from typing import NamedTuple

from manualqa.schemas.settings import RuntimeOptions


class Admitted(NamedTuple):
    pdf: str
    pages: int

    def ranges(self, size: int) -> list[range]:
        end = self.pages + 1
        return [range(first, min(first + size, end)) for first in range(1, end, size)]


class Assembled(NamedTuple):
    regions_file: str
    empty_pages: int
    cover: str


class Encoded(NamedTuple):
    vectors_file: str
    tokens: int
    embedding_bytes: int
    pages_encoded: int
    runtime: RuntimeOptions


class Journaled(NamedTuple):
    part: str
    runtime: RuntimeOptions
