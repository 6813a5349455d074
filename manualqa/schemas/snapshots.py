"""What a store holds at one moment."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from manualqa.schemas.models import UraConfig
from manualqa.schemas.recipe import Recipe


@dataclass(frozen=True)
class Segment:
    """Everything that one recipe made from one PDF, whatever the manuals that hold it are called."""

    # SHA-256 of the PDF's bytes.
    pdf: str
    recipe: Recipe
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
        typed: dict[str, Any] = {
            "recipe": Recipe.from_name(fields["recipe"]),
            "vector_files": tuple(fields["vector_files"]),
        }
        return cls(**fields | typed)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"recipe": self.recipe.name}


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
    # Its encoder made the vectors. The other roles are only defaults, for commands that name no model.
    model: UraConfig
    recipe: Recipe
    manuals: dict[str, Manual]

    @cached_property
    def segments(self) -> dict[str, Segment]:
        """The manuals that can be asked about."""
        return {name: manual.segment for name, manual in self.manuals.items() if manual.segment}
