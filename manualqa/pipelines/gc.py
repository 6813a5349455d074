"""`manualqa gc`: drop old snapshots, the files that only they needed, and old changes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Annotated

from manualqa.decisions.log import DecisionLog, reviews_location
from manualqa.decisions.purging import purge_decisions
from manualqa.infra.folder import FileInfo, Folder, Location
from manualqa.infra.storage import open_folder
from manualqa.results.changes import kept_files, redact_kept_changes
from manualqa.results.output import OUTPUT_MARKER, Output
from manualqa.runs.arguments import DryRun, StoreFolder
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command
from manualqa.schemas.summaries import CollectionSummary, NotReached
from manualqa.store.collection import Purge, expired_files
from manualqa.store.store import Store

_SECONDS_PER_DAY = 86_400


@command
def gc(
    store: StoreFolder,
    *,
    grace_days: Annotated[float, Option("Keep what was current this recently.", at_least=0)] = 7.0,
    purge: Annotated[
        str | None, Option("Remove one manual from the store and the decisions.", "MANUAL")
    ] = None,
    out: Annotated[
        tuple[Location, ...],
        Option(
            "Clean the changes in this output folder; by default DIR, for a store named DIR.store.", "DIR"
        ),
    ] = (),
    reviews: Annotated[
        tuple[Location, ...], Option("Purge these decisions too, besides those beside each output.", "DIR")
    ] = (),
    dry_run: DryRun = False,
) -> CollectionSummary:
    """Keep every snapshot that was current within the grace period, and every younger file.

    With `purge`, remove every version of that one manual instead, at once.
    """
    if reviews and purge is None:
        raise ManualQAError("--reviews needs --purge; nothing else changes the decisions")
    opened = Store.existing(store)
    outputs = _output_folders(opened, out)
    if purge is not None:
        return _purge(Purge(opened, purge), outputs, reviews, dry_run)
    files, cutoff = [], time.time() - grace_days * _SECONDS_PER_DAY
    for file in expired_files(opened, cutoff):
        if not dry_run:
            opened.folder.delete(file.name)
        files.append(file)
    for folder in outputs:
        files += _drop_changes(folder, cutoff, dry_run)
    return _summary(files)


def _purge(
    purge: Purge, outputs: Sequence[Folder], reviews: Sequence[Location], dry_run: bool
) -> CollectionSummary:
    logs, not_reached = _decision_logs(outputs, reviews)
    files: list[FileInfo] = []
    blanked = 0
    with ExitStack() as locks:
        written = [folder for folder in outputs if folder.info(OUTPUT_MARKER)]
        for folder in () if dry_run else written:
            locks.enter_context(Output(folder.url, "gc", ()).writing())
        only_its_names = purge.names - purge.other_names
        for folder in written:
            if not dry_run:
                redact_kept_changes(folder, lambda _: True, lambda name: name not in only_its_names)
            reason = "its last run's files may quote the manual until the next run into it"
            not_reached.append({"place": folder.url, "reason": reason})
        for log in logs:
            purged = purge_decisions(log, purge, dry_run)
            blanked += purged.blanked
            files += (_with_full_name(file, log.folder) for file in purged.pictures)
            if purged.spared:
                reason = f"decisions that another manual may need still quote it: {', '.join(purged.spared)}"
                not_reached.append({"place": log.folder.url, "reason": reason})
        # The store last: while it lists the name, an interrupted purge can be repeated.
        return _summary(purge.remove(dry_run) + files, blanked, not_reached)


def _decision_logs(
    outputs: Sequence[Folder], named: Sequence[Location]
) -> tuple[list[DecisionLog], list[NotReached]]:
    logs = {log.folder.url: log for log in map(DecisionLog, named)}
    if empty := [url for url, log in logs.items() if not log.latest]:
        raise ManualQAError(f"{empty[0]} holds no decisions")
    unreadable: list[NotReached] = []
    for location in filter(None, (reviews_location(folder.url, None) for folder in outputs)):
        try:
            logs[location] = DecisionLog(location)
        except PermissionError:
            # A job that has never used decisions may have no right to look beside its output.
            unreadable.append({"place": location, "reason": "it may not be read"})
    return list(logs.values()), unreadable


def _summary(
    files: Sequence[FileInfo], blanked: int = 0, not_reached: Sequence[NotReached] = ()
) -> CollectionSummary:
    return {
        "deleted": [file.name for file in files],
        "deleted_bytes": sum(file.size for file in files),
        "blanked_decisions": blanked,
        "not_reached": list(not_reached),
    }


def _output_folders(store: Store, named: Sequence[Location]) -> list[Folder]:
    if not named:
        return [open_folder(store.url.removesuffix(".store"))] if store.url.endswith(".store") else []
    folders = list({folder.url: folder for folder in map(open_folder, named)}.values())
    for folder in folders:
        if not folder.info(OUTPUT_MARKER):
            raise ManualQAError(f"{folder.url} is not an output folder")
    return folders


def _drop_changes(folder: Folder, cutoff: float, dry_run: bool) -> Iterator[FileInfo]:
    for file, published in list(kept_files(folder)):
        if published < cutoff:
            if not dry_run:
                folder.delete(file.name)
            yield _with_full_name(file, folder)


def _with_full_name(file: FileInfo, folder: Folder) -> FileInfo:
    return file._replace(name=f"{folder.url}/{file.name}")
