"""`manualqa gc`: drop old snapshots and the files that only they needed."""

import time

from manualqa.infra.folder import Location
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.settings import DEFAULT_GRACE_DAYS
from manualqa.schemas.summaries import CollectionSummary
from manualqa.store.collection import expired_files, purge_manual
from manualqa.store.store import Store

_SECONDS_PER_DAY = 86_400


def gc(
    store: Location,
    *,
    grace_days: float = DEFAULT_GRACE_DAYS,
    purge: str | None = None,
    dry_run: bool = False,
) -> CollectionSummary:
    """Keep every snapshot that was current within the grace period, and every younger file.

    With `purge`, remove every version of that one manual instead, at once.
    """
    if not grace_days >= 0:
        raise ManualQAError("--grace-days cannot be negative")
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
