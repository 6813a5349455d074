"""Deciding which of a store's files can go."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from manualqa.infra.cache import forget_asked_crops, forget_download
from manualqa.infra.folder import FileInfo
from manualqa.infra.local_folder import is_draft
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.routing import still_valid
from manualqa.store.segments import files_of
from manualqa.store.store import Store, weights_file

# Anything else in the folder, except drafts, is not ours to delete.
_HASHED_FILE = re.compile(r"(?:pdfs|regions|vectors|segments|models|routing)/([0-9a-f]{64})[-.][-.\w]+")


def expired_files(store: Store, cutoff: float) -> Iterator[FileInfo]:
    """Snapshots that stopped being current before the cutoff, then older files that no other lists."""
    snapshots = store.snapshot_files()
    expired = [old for old, new in pairwise(snapshots) if snapshots[new].modified < cutoff]
    # Read before anything goes: a damaged snapshot must stop the collection.
    needed = _listed(store, snapshots.keys() - expired)
    yield from (snapshots[number] for number in expired)
    yield from _unlisted(store, needed, max(snapshots, default=0), cutoff)


def purge_manual(store: Store, name: str, dry_run: bool) -> list[FileInfo]:
    """Remove every version of a manual from every snapshot, and delete its files.

    Files that no snapshot lists go too: a version that failed, or was interrupted, is among them.
    """
    numbers = store.snapshot_files()
    snapshots = [store.snapshot(number) for number in numbers]
    entries = [snapshot.manuals[name] for snapshot in snapshots if name in snapshot.manuals]
    if not entries:
        raise ManualQAError(f"no snapshot of {store.url} lists a manual named {name!r}")
    versions = {entry.segment.pdf for entry in entries if entry.segment}
    latest = snapshots[-1]
    if copies := sorted(n for n, s in latest.segments.items() if s.pdf in versions and n != name):
        raise ManualQAError(
            f"the same PDF is also in the store as {', '.join(copies)}; nothing was purged. "
            "Remove the copies from the source and index again first"
        )
    versions |= _versions_under_earlier_names(snapshots, versions)

    def purged(snapshot: Snapshot) -> Snapshot:
        manuals = snapshot.manuals.items()
        kept = {n: m for n, m in manuals if n != name and not (m.segment and m.segment.pdf in versions)}
        routing = still_valid(snapshot, (manual.segment for manual in kept.values() if manual.segment))
        return replace(snapshot, manuals=kept, routing=routing)

    remains = list(map(purged, snapshots))
    needed = {file for file in _files_of(remains) if _hash_in(file) not in versions}
    # A minute ahead, in case the store's clock is.
    files = list(_unlisted(store, needed, latest.number, time.time() + 60))
    if dry_run:
        return files

    # A commit first, so that an indexer that started earlier conflicts instead of bringing it back.
    store.commit(latest, latest.model, latest.recipe, remains[-1].manuals, routing=remains[-1].routing)
    # Files before history: if this is interrupted, the name is still there to purge again.
    for file in files:
        store.folder.delete(file.name)
        forget_download(store.url, file.name)
    forget_asked_crops(versions)
    for snapshot, rest in zip(snapshots, remains, strict=True):
        if len(rest.manuals) < len(snapshot.manuals):
            store.rewrite(rest)
    return files


def _versions_under_earlier_names(snapshots: Sequence[Snapshot], versions: set[str]) -> set[str]:
    """Going back in time, a name that holds one of the versions was this manual's, as were its older PDFs."""
    in_use = {segment.pdf for segment in snapshots[-1].segments.values()}
    found, names = set(versions), set[str]()
    for snapshot in reversed(snapshots):
        # Before a time when the name was free, it may have been another product's.
        names &= snapshot.manuals.keys()
        found |= {segment.pdf for name, segment in snapshot.segments.items() if name in names} - in_use
        names |= {name for name, segment in snapshot.segments.items() if segment.pdf in found}
    return found


def _listed(store: Store, snapshots: Iterable[int]) -> set[str]:
    return _files_of(map(store.snapshot, snapshots))


def _files_of(snapshots: Iterable[Snapshot]) -> set[str]:
    names: set[str] = set()
    for snapshot in snapshots:
        names.update(*map(files_of, snapshot.segments.values()), snapshot.routing)
        if snapshot.model.trained:
            names.add(weights_file(snapshot.model.trained))
    return names


def _unlisted(store: Store, needed: set[str], latest: int, cutoff: float) -> Iterator[FileInfo]:
    for file in list(store.folder.walk()):
        if (
            (_hash_in(file.name) or is_draft(file.name))
            and file.name not in needed
            and file.modified < cutoff
        ):
            # Since the listing, an indexer may have committed it, or claimed it.
            while store.has_snapshot(latest + 1):
                latest += 1
                needed = needed | _listed(store, [latest])
            now = store.folder.info(file.name)
            if file.name not in needed and now and now.modified < cutoff:
                yield file


def _hash_in(name: str) -> str | None:
    match = _HASHED_FILE.fullmatch(name)
    return match[1] if match else None
