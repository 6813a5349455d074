"""`manualqa gc`: drop old snapshots, the files that only they needed, and old changes."""

import time
from collections.abc import Iterator, Sequence
from typing import Annotated

from manualqa.infra.folder import FileInfo, Folder, Location
from manualqa.infra.storage import open_folder
from manualqa.results.changes import kept_files
from manualqa.results.output import OUTPUT_MARKER
from manualqa.runs.arguments import DryRun, StoreFolder
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command
from manualqa.schemas.summaries import CollectionSummary
from manualqa.store.collection import expired_files, purge_manual
from manualqa.store.store import Store

_SECONDS_PER_DAY = 86_400


@command
def gc(
    store: StoreFolder,
    *,
    grace_days: Annotated[float, Option("Keep what was current this recently.", at_least=0)] = 7.0,
    purge: Annotated[str | None, Option("Remove every trace of one manual.", "MANUAL")] = None,
    out: Annotated[
        tuple[Location, ...],
        Option("Drop old changes in this output folder; by default DIR, for a store named DIR.store.", "DIR"),
    ] = (),
    dry_run: DryRun = False,
) -> CollectionSummary:
    """Keep every snapshot that was current within the grace period, and every younger file.

    With `purge`, remove every version of that one manual instead, at once.
    """
    opened = Store.existing(store)
    if purge is not None:
        files = purge_manual(opened, purge, dry_run)
    else:
        files, cutoff = [], time.time() - grace_days * _SECONDS_PER_DAY
        outputs = _output_folders(opened, out)
        for file in expired_files(opened, cutoff):
            if not dry_run:
                opened.folder.delete(file.name)
            files.append(file)
        for folder in outputs:
            files += _drop_changes(folder, cutoff, dry_run)
    return {"deleted": [file.name for file in files], "deleted_bytes": sum(file.size for file in files)}


def _output_folders(store: Store, named: Sequence[Location]) -> list[Folder]:
    if not named:
        return [open_folder(store.url.removesuffix(".store"))] if store.url.endswith(".store") else []
    folders = list(map(open_folder, named))
    for folder in folders:
        if not folder.info(OUTPUT_MARKER):
            raise ManualQAError(f"{folder.url} is not an output folder")
    return folders


def _drop_changes(folder: Folder, cutoff: float, dry_run: bool) -> Iterator[FileInfo]:
    for file, published in list(kept_files(folder)):
        if published < cutoff:
            if not dry_run:
                folder.delete(file.name)
            yield file._replace(name=f"{folder.url}/{file.name}")
