"""Checks that gold labels, manuals and a run's records belong together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

from manualqa.schemas.answers import Answer, SearchResult
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Gold, column_key

Record = TypeVar("Record", Answer, SearchResult)


def checked_gold(gold: Sequence[Gold], page_counts: Mapping[str, int], by: Sequence[str] = ()) -> list[Gold]:
    """The same rows, where each that has pages names its manual exactly as the store does."""
    if not gold:
        raise ManualQAError("There are no gold questions to score.")
    columns = {column for row in gold for column in row.columns}
    for column in by:
        if column_key(column) not in columns:
            raise ManualQAError(f"The gold file has no column '{column}', only {', '.join(sorted(columns))}.")
    return [replace(row, manual=_manual(row, page_counts)) if row.pages else row for row in gold]


def _manual(row: Gold, page_counts: Mapping[str, int]) -> str:
    name = row.manual
    if not name and len(page_counts) == 1:
        (name,) = page_counts
    if name not in page_counts and name.lower().endswith(".pdf"):
        name = name[: -len(".pdf")]
    if name not in page_counts:
        nearest = "".join(f" Did you mean '{near}'?" for near in get_close_matches(name, page_counts, n=1))
        raise ManualQAError(
            f"Gold question '{row.question.id}' has pages, but '{name}' is not one manual of the store."
            f"{nearest} Name the manual in its 'manual' column, or in a 'gold_manual' column."
        )
    if max(row.pages) > page_counts[name]:
        raise ManualQAError(
            f"Gold question '{row.question.id}' cites page {max(row.pages)}, but '{name}' has "
            f"{page_counts[name]} pages. Pages count from 1 by position in the PDF."
        )
    return name


def in_gold_order(
    gold: Sequence[Gold], records: Sequence[Record], source: str, needed: Callable[[Gold], object]
) -> dict[int, Record]:
    """The record of each gold row that needs one, under that row's position."""
    by_id: dict[str, Record] = {}
    for record in records:
        if record["id"] in by_id:
            raise ManualQAError(f"The id '{record['id']}' is in {source} twice.")
        by_id[record["id"]] = record
    wanted = {position: row.question.id for position, row in enumerate(gold) if needed(row)}
    if missing := [identifier for identifier in wanted.values() if identifier not in by_id]:
        raise ManualQAError(
            f"{len(missing)} of {len(wanted)} gold ids are missing from {source}, starting with "
            f"{', '.join(map(repr, missing[:3]))}. Answer the gold file's own questions."
        )
    return {position: by_id[identifier] for position, identifier in wanted.items()}
