"""The rows of a run, and how a row that is not computed keeps its published record."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from manualqa.answering.records import cited_manuals
from manualqa.results.journal import Journal
from manualqa.results.published import Published
from manualqa.retrieval.routing.scope import Scope
from manualqa.schemas.answers import Answer, PrintedFinding
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.questions import Question


class Row(NamedTuple):
    question: Question
    # Of its record in the journal. Empty if it has none.
    key: str
    # Why it failed. With a key too, the record is its last good one.
    error: str | None = None
    # None if the row itself is at fault, as when it names an unknown manual.
    scope: Scope | None = None


def with_last_good(rows: Sequence[Row], published: Published, journal: Journal) -> list[Row]:
    """Each row that failed by a fault gets the record that was published for it, if there is one."""
    failed: dict[str, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        if not row.key and row.scope is not None:
            failed[row.question.text].append(place)
    kept: dict[int, Answer] = {}
    for record in published.good_records() if failed else ():
        kept |= {
            place: record for place in failed.get(record["question"], ()) if _answers(record, rows[place])
        }
    keys = dict(zip(kept, _journal_again(list(kept.values()), journal), strict=True))
    return [row._replace(key=keys[place]) if place in keys else row for place, row in enumerate(rows)]


def published_rows(manuals: Collection[str], published: Published, journal: Journal) -> list[Row]:
    """The rows that are published for these manuals, to be published again as they are."""
    records = [r for r in published.good_records() if cited_manuals(r)[0] in manuals] if manuals else []
    return [
        Row(Question(r["id"], r["question"], cited_manuals(r)[0], r["extra"]), key, r["error"])
        for r, key in zip(records, _journal_again(records, journal), strict=True)
    ]


def _answers(record: Answer, row: Row) -> bool:
    """The same words under another id may be about another product, unless the row names one manual."""
    scope = row.scope or ()
    is_in_scope = not scope or set(scope).issuperset(cited_manuals(record))
    return is_in_scope and (record["id"] == row.question.id or len(scope) == 1)


def _journal_again(records: Sequence[Answer], journal: Journal) -> list[str]:
    """Published records as journal records, so that their pictures are kept. Returns their keys."""
    if not records:
        return []
    # A published record does not name the pictures of its pages.
    page_images = {
        _first_crop(found): found["page_images"]
        for _, found in journal.items()
        if "page_images" in found and found["regions"]
    }
    findings: list[dict[str, Any]] = []
    for record in records:
        finding: dict[str, Any] = {
            name: value for name, value in record.items() if name in PrintedFinding.__annotations__
        }
        if record["regions"] and record["regions"][0]["image"]:
            finding["page_images"] = page_images.get(_first_crop(finding), [])
        findings.append(finding)
    keys = [fingerprint("published", finding) for finding in findings]
    journal.add(dict(zip(keys, findings, strict=True)))
    return keys


def _first_crop(finding: dict[str, Any]) -> tuple[str, int, str]:
    """With its place, because crops from different pages share a name if they look the same."""
    region = finding["regions"][0]
    return region["manual"], region["page"], region["image"]
