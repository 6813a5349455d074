"""`manualqa gc`: drop old snapshots and the files that only they needed."""

import time
from typing import Annotated

from manualqa.runs.arguments import DryRun, StoreFolder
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
    dry_run: DryRun = False,
) -> CollectionSummary:
    """Keep every snapshot that was current within the grace period, and every younger file.

    With `purge`, remove every version of that one manual instead, at once.
    """
    opened = Store.existing(store)
    if purge is not None:
        files = purge_manual(opened, purge, dry_run)
    else:
        files = []
        for file in expired_files(opened, time.time() - grace_days * _SECONDS_PER_DAY):
            if not dry_run:
                opened.folder.delete(file.name)
            files.append(file)
    return {"deleted": [file.name for file in files], "deleted_bytes": sum(file.size for file in files)}
