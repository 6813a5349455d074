"""Each run's changes. They are kept until `gc` drops them, and what has been removed is named by id only."""

import json
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from manualqa.infra.folder import FileInfo, Folder
from manualqa.results.comparison import Difference
from manualqa.results.records import write_records
from manualqa.schemas import tables
from manualqa.schemas.report import Change

_TIME = "%Y%m%dT%H%M%S_%fZ"
_KEPT_FILE = re.compile(r"changes/(\d{8}T\d{6}_\d{6}Z)\.(?:jsonl|parquet)")


def changes_of(differences: Iterable[Difference], quotable_manuals: Collection[str]) -> Iterator[Change]:
    """Only the text counts: a shifted page or score is no change."""
    run = datetime.now(UTC).isoformat(timespec="microseconds")
    for row_id, question, before, after in differences:
        old_text, new_text = (side.text if side else None for side in (before, after))
        if old_text == new_text:
            continue
        if not after or (before and not all(name in quotable_manuals for name in before.manuals)):
            before = None
        yield {
            "id": row_id,
            "question": question if after else None,
            "change": "appeared" if old_text is None else "vanished" if new_text is None else "changed",
            "before": before.text if before else None,
            "after": new_text,
            "manuals": sorted(
                {name for side in (before, after) if side and side.text for name in side.manuals}
            ),
            "run": run,
        }


def keep_changes(folder: Folder, changes: Sequence[Change]) -> None:
    if not changes:
        return
    stem = datetime.fromisoformat(changes[0]["run"]).strftime(_TIME)
    with tempfile.TemporaryDirectory() as scratch:
        write_records(Path(scratch, stem), changes, tables.CHANGES)
        # JSON Lines last, because `redact_kept_changes` reads that to see what is left to do.
        for name in (f"{stem}.parquet", f"{stem}.jsonl"):
            folder.upload(f"changes/{name}", Path(scratch, name))


def redact_kept_changes(
    folder: Folder, is_still_asked: Callable[[str], bool], is_quotable: Callable[[str], bool]
) -> None:
    def redacted(change: Change) -> Change:
        is_asked = change["question"] is not None and is_still_asked(change["question"])
        if is_asked and all(map(is_quotable, change["manuals"])):
            return change
        question = change["question"] if is_asked else None
        return {**change, "question": question, "before": None, "after": None, "manuals": []}

    names = {file.name for file, _ in kept_files(folder)}
    for name in names:
        if name.endswith(".jsonl"):
            changes = [json.loads(line) for line in folder.read(name).splitlines()]
            if (cleaned := list(map(redacted, changes))) != changes:
                keep_changes(folder, cleaned)
        elif name.replace(".parquet", ".jsonl") not in names:
            # Half of a pair, from a run that was killed before it published.
            folder.delete(name)


def kept_files(folder: Folder) -> Iterator[tuple[FileInfo, float]]:
    """Each with the time of its run."""
    for file in folder.walk("changes"):
        if match := _KEPT_FILE.fullmatch(file.name):
            yield file, datetime.strptime(match[1], _TIME).replace(tzinfo=UTC).timestamp()
