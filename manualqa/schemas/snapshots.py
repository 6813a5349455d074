"""What a store holds at one moment."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from manualqa.schemas.catalog import CatalogEntry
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
    # ISO 639-1, the commonest first. Empty if there is too little prose, or release 0.2.0 made the segment.
    languages: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {
            "recipe": Recipe.from_name(fields["recipe"]),
            "vector_files": tuple(fields["vector_files"]),
            "languages": tuple(fields.get("languages", ())),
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

    @property
    def cover(self) -> str:
        return self.segment.cover if self.segment else ""


@dataclass(frozen=True)
class Snapshot:
    number: int
    created: str
    # Its encoder made the vectors. The other roles are only defaults, for commands that name no model.
    model: UraConfig
    recipe: Recipe
    manuals: dict[str, Manual]
    # An entry for each manual.
    catalog: dict[str, CatalogEntry] = field(default_factory=dict)
    # A fingerprint of the rules that read the catalogue's titles and models from the covers.
    guessed_by: str = ""
    # The files of the routing index. A manual that none of them holds is routed by its vector files.
    routing: tuple[str, ...] = ()

    @cached_property
    def segments(self) -> dict[str, Segment]:
        """The manuals that have been read."""
        return {name: manual.segment for name, manual in self.manuals.items() if manual.segment}

    @cached_property
    def answering(self) -> dict[str, Segment]:
        """Those of them that no other supersedes."""
        superseded = {name for entry in self.catalog.values() for name in entry.declared.supersedes}
        return {name: segment for name, segment in self.segments.items() if name not in superseded}

    def cover(self, name: str) -> str:
        return self.manuals[name].cover
