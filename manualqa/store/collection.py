"""Deciding which of a store's files can go."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from manualqa.infra.cache import forget_download
from manualqa.infra.folder import FileInfo
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.snapshots import Manual, Snapshot
from manualqa.store.segments import files_of, pdf_file
from manualqa.store.store import Store

# Anything else in the folder is not ours to delete.
_SEGMENT_FILE = re.compile(r"(?:pdfs|regions|vectors|segments)/([0-9a-f]{64})[-.][-.\w]+")


def expired_files(store: Store, cutoff: float) -> Iterator[FileInfo]:
    """Snapshots that stopped being current before the cutoff, then older files that no other lists."""
    snapshots = store.snapshot_files()
    expired = [old for old, new in pairwise(snapshots) if snapshots[new].modified < cutoff]
    needed: set[str] = set()
    for number in snapshots.keys() - expired:
        for segment in store.snapshot(number).segments.values():
            needed.update(files_of(segment))
    yield from (snapshots[number] for number in expired)
    for file in list(store.folder.walk()):
        if _SEGMENT_FILE.fullmatch(file.name) and file.name not in needed and file.modified < cutoff:
            # An indexer may have claimed it since the listing.
            now = store.folder.info(file.name)
            if now and now.modified < cutoff:
                yield file


def purge_manual(store: Store, name: str, dry_run: bool) -> list[FileInfo]:
    """Remove every version of a manual from every snapshot, and delete its files."""
    entries = [m for number in store.snapshot_files() if (m := store.snapshot(number).manuals.get(name))]
    if not entries:
        raise ManualQAError(f"no snapshot of {store.url} lists a manual named {name!r}")
    versions = {entry.segment.pdf for entry in entries if entry.segment}
    latest = store.snapshot()
    if copies := sorted(n for n, s in latest.segments.items() if s.pdf in versions and n != name):
        raise ManualQAError(
            f"the same PDF is also in the store as {', '.join(copies)}; nothing was purged. "
            "Remove the copies from the source and index again first"
        )
    files = [
        file
        for file in store.folder.walk()
        if (match := _SEGMENT_FILE.fullmatch(file.name)) and match[1] in versions
    ]
    if dry_run:
        return files

    def without(snapshot: Snapshot) -> dict[str, Manual]:
        manuals = snapshot.manuals.items()
        return {n: m for n, m in manuals if n != name and not (m.segment and m.segment.pdf in versions)}

    # A commit first, so that an indexer that started earlier conflicts instead of bringing it back.
    store.commit(latest, latest.model, latest.recipe, without(latest))
    # Files before history: if this is interrupted, the name is still there to purge again.
    for file in files:
        store.folder.delete(file.name)
    for pdf in versions:
        forget_download(store.url, pdf_file(pdf))
    for number in store.snapshot_files():
        snapshot = store.snapshot(number)
        if len(kept := without(snapshot)) < len(snapshot.manuals):
            store.rewrite(replace(snapshot, manuals=kept))
    return files
