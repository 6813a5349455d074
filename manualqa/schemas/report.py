"""What the report shows besides the answers: pictures of pages, and the records of `changes.jsonl`."""

from typing import Literal, NamedTuple, TypedDict

# A comment in every picture that the product draws, which tells it from a user's own.
PICTURE_MARK = "drawn by manualqa"


class PageImage(NamedTuple):
    # A picture of the whole page, relative to the report.
    path: str
    # In points, like the boxes that are drawn over it.
    width: float
    height: float


class Change(TypedDict):
    id: str
    # None if the question is no longer asked.
    question: str | None
    change: Literal["changed", "appeared", "vanished"]
    # None if there was no text, or if its question or its manual has been removed.
    before: str | None
    after: str | None
    # Those that `before` and `after` quote.
    manuals: list[str]
    # When the run published, in UTC.
    run: str
