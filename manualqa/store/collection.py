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


class Purge:
    """Every version of one manual. Nothing changes before `remove`."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name = store, name
        self._snapshots = [store.snapshot(number) for number in store.snapshot_files()]
        self._versions = _versions_of(name, self._snapshots, store.url)
        self._remains = list(map(self._purged, self._snapshots))
        # Its names and product ids in any snapshot.
        self.names: set[str] = set()
        self.product_ids: set[str] = set()
        for snapshot, rest in zip(self._snapshots, self._remains, strict=True):
            self.names |= (own := snapshot.manuals.keys() - rest.manuals.keys())
            self.product_ids |= {snapshot.catalog[one].product_id for one in own}
        # Another manual may have had one of its names at another time.
        self.other_names = {other for rest in self._remains for other in rest.manuals}
        latest = self._remains[-1]
        self.live_product_ids = {latest.catalog[other].product_id for other in latest.manuals}

    def remove(self, dry_run: bool) -> list[FileInfo]:
        """Remove it from every snapshot, and delete its files.

        Files that no snapshot lists go too: a version that failed, or was interrupted, is among them.
        """
        store, latest, remains = self._store, self._snapshots[-1], self._remains
        needed = {file for file in _files_of(remains) if _hash_in(file) not in self._versions}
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
        forget_asked_crops(self._versions)
        for snapshot, rest in zip(self._snapshots, remains, strict=True):
            if len(rest.manuals) < len(snapshot.manuals):
                store.rewrite(rest)
        return files

    def _purged(self, snapshot: Snapshot) -> Snapshot:
        kept = {
            name: manual
            for name, manual in snapshot.manuals.items()
            if name != self._name and not (manual.segment and manual.segment.pdf in self._versions)
        }
        routing = still_valid(snapshot, (manual.segment for manual in kept.values() if manual.segment))
        return replace(snapshot, manuals=kept, routing=routing)


def _versions_of(name: str, snapshots: Sequence[Snapshot], url: str) -> set[str]:
    """The hashes of its PDFs."""
    entries = [snapshot.manuals[name] for snapshot in snapshots if name in snapshot.manuals]
    if not entries:
        raise ManualQAError(f"no snapshot of {url} lists a manual named {name!r}")
    versions = {entry.segment.pdf for entry in entries if entry.segment}
    if copies := sorted(n for n, s in snapshots[-1].segments.items() if s.pdf in versions and n != name):
        raise ManualQAError(
            f"the same PDF is also in the store as {', '.join(copies)}; nothing was purged. "
            "Remove the copies from the source and index again first"
        )
    return versions | _versions_under_earlier_names(snapshots, versions)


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
