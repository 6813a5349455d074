"""What the report shows besides the answers: pictures of pages, and the records of `changes.jsonl`."""

from typing import Literal, NamedTuple, TypedDict


class PageImage(NamedTuple):
    # A picture of the whole page, relative to the report.
    path: str
    # In points, like the boxes that are drawn over it.
    width: float
    height: float


class Change(TypedDict):
    id: str
    question: str
    change: Literal["changed", "appeared", "vanished"]
    before: str | None
    after: str | None
