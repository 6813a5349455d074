"""The unit of retrieval: a run of regions on one page, under one heading."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    page: int
    heading: str
    regions: tuple[int, ...]
    # One for each region: its whole text, or a piece of a long one.
    texts: tuple[str, ...]
