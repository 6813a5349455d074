"""Approvals as a gold file, for `evaluate` and `train`."""

from collections.abc import Iterator, Sequence
from typing import Any

from manualqa.decisions.entries import Entries
from manualqa.infra.folder import Location
from manualqa.infra.storage import open_parent
from manualqa.results.records import json_line
from manualqa.schemas.errors import ManualQAError

# Tells a gold file of ours, which may be replaced, from any other file.
_OWN_KEY = "approved_by"


def write_gold(entries: Entries, location: Location) -> int:
    """Returns the number of questions."""
    folder, name = open_parent(location)
    if not name.endswith(".jsonl"):
        raise ManualQAError("the name of --gold must end in .jsonl")
    if folder.info(name) and f'"{_OWN_KEY}"'.encode() not in folder.read(name).partition(b"\n")[0]:
        raise ManualQAError(f"{location} was written by something else; choose another --gold")
    lines = list(map(json_line, _gold_rows(entries)))
    if not lines:
        raise ManualQAError("there is no current approval to write as gold")
    folder.write(name, "".join(lines).encode())
    return len(lines)


def _gold_rows(entries: Entries) -> Iterator[dict[str, Any]]:
    """An approved `no_answer` is an unanswerable question. A rejection says nothing of what is right."""
    for entry in entries:
        decision, found = entry.decision, entry.record
        if entry.state != "approved" or decision is None or not entry.is_own:
            continue
        regions: Sequence[Any] = (
            found["regions"] if found and not decision.is_chosen else entries.regions_of(decision)
        )
        manual = regions[0]["manual"] if regions else entry.key.manual if entry.key else ""
        # A gold row has one manual, and an answer that an editor wrote from nothing is in none.
        if not manual or any(hit["manual"] != manual for hit in regions) or (decision.text and not regions):
            continue
        yield {
            "id": entry.id,
            "manual": manual,
            # A ticket is kept as it came, since that is what the models will be asked.
            "question": found["question"] if found and decision.origin == "asked" else decision.question,
            "answer": decision.text,
            "pages": sorted({hit["page"] for hit in regions}),
            "regions": [{"page": hit["page"], "label": hit["label"], "bbox": hit["bbox"]} for hit in regions],
            _OWN_KEY: decision.editor,
        }
