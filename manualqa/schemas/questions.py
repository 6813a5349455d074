"""The rows of a question file, and the labels that a gold file adds to them."""

from dataclasses import dataclass
from typing import Annotated

from manualqa.schemas.options import Option
from manualqa.schemas.regions import Box, Label


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    # The cell as written: a manual, a folder, or several joined by "|". Empty means the whole corpus.
    manual: str
    extra: dict[str, str]
    # Why this row cannot be asked; it still gets a record.
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Columns:
    """Which columns of a question file to read. Names match in any letter case."""

    question: Annotated[
        str, Option("The column of questions, or several joined by commas.", "NAME", "question_column")
    ] = "question"
    id: Annotated[str, Option("The column of ids.", "NAME", "id_column")] = "id"
    manual: Annotated[str, Option("The column of manuals.", "NAME", "manual_column")] = "manual"
    keep: Annotated[
        tuple[str, ...], Option("Columns to pass through under `extra`.", "A,B", "keep_columns")
    ] = ()


@dataclass(frozen=True, slots=True)
class GoldRegion:
    page: int
    label: Label
    bbox: Box


@dataclass(frozen=True, slots=True)
class Gold:
    question: Question
    # The one manual that `pages` and `regions` refer to, which may be narrower than the question's scope.
    manual: str
    answer: str | None
    pages: tuple[int, ...]
    regions: tuple[GoldRegion, ...]
    # Phrases that a right answer holds word for word.
    facts: tuple[str, ...]
    # Every column as text under its `column_key`, for breakdowns.
    columns: dict[str, str]
    # For a question without an answer: places that look like one. Only training uses them.
    near_miss: tuple[GoldRegion, ...] = ()

    @property
    def answerable(self) -> bool:
        return bool(self.pages or self.answer or self.facts)


def column_key(name: str) -> str:
    """The form in which column names are compared: "Ticket ID ", "ticket-id" and "ticket_id" are one."""
    return "_".join(name.replace("\ufeff", "").replace("-", " ").replace("_", " ").casefold().split())
