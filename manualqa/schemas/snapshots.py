"""What a store holds at one moment."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from manualqa.schemas.models import UraConfig


@dataclass(frozen=True)
class Segment:
    """Everything that one recipe made from one PDF, whatever the manuals that hold it are called."""

    # SHA-256 of the PDF's bytes.
    pdf: str
    # Fingerprint of the layout, passage and codec versions and of the encoder.
    recipe: str
    pages: int
    empty_pages: int
    tokens: int
    embedding_bytes: int
    # Words that may name the product: its title and cover.
    cover: str
    regions_file: str
    vector_files: tuple[str, ...]

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return replace(cls(**fields), vector_files=tuple(fields["vector_files"]))


@dataclass(frozen=True)
class Manual:
    name: str
    # The source file as last seen. Empty after a failure that may not recur, so that it is tried again.
    version: str
    # None if it has never been read.
    segment: Segment | None
    # Why the last attempt failed. With a segment, that is the last good version and the manual is stale.
    error: str | None = None


@dataclass(frozen=True)
class Snapshot:
    number: int
    created: str
    model: UraConfig
    recipe: str
    manuals: dict[str, Manual]

    @cached_property
    def segments(self) -> dict[str, Segment]:
        """The manuals that can be asked about."""
        return {name: manual.segment for name, manual in self.manuals.items() if manual.segment}
