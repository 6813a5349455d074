"""Keeping two runs out of one output folder: a file lock on a disk, and a lease on S3."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from random import SystemRandom

from filelock import FileLock, Timeout

from manualqa.infra.folder import Folder
from manualqa.schemas.errors import ManualQAError

RENEWAL_SECONDS = 5.0
EXPIRY_SECONDS = 60.0

_LEASES = ".manualqa/leases"


@contextmanager
def file_lock(folder: Folder) -> Iterator[Callable[[], None]]:
    """The system holds it until this process ends, so there is nothing to confirm."""
    try:
        held = FileLock(f"{folder.url}/.manualqa/lock").acquire(blocking=False)
    except Timeout:
        raise _busy(folder) from None
    with held:
        yield lambda: None


@contextmanager
def lease(folder: Folder) -> Iterator[Callable[[], None]]:
    """An empty file that is renewed while the run lives. Gives a function that fails if it has been lost."""
    name = f"{_LEASES}/{uuid.uuid4().hex}"
    released = threading.Event()

    def renew() -> None:
        while not released.wait(RENEWAL_SECONDS):
            with suppress(OSError):
                folder.touch(name)

    def confirm() -> None:
        if not folder.touch(name):
            raise ManualQAError(
                f"this run stalled and another took over {folder.url}, so nothing was published"
            )

    renewer = threading.Thread(target=renew, daemon=True)
    try:
        _acquire(folder, name)
        renewer.start()
        yield confirm
    finally:
        released.set()
        if renewer.is_alive():
            renewer.join()
        # A lease that cannot be deleted expires.
        with suppress(OSError):
            folder.delete(name)


def _acquire(folder: Folder, name: str) -> None:
    """Each run writes its lease before it lists the others, so two cannot both see none.

    Another's lease is watched until it is renewed, which refuses this run, or until it expires.
    """
    first_seen: dict[str, float] = {}
    while True:
        folder.write(name, b"")
        others = {file.name: file.modified for file in folder.walk(_LEASES)}
        # The server's clock, since ours may differ from it.
        now = others.pop(name)
        for expired in [other for other, renewed in others.items() if now - renewed > EXPIRY_SECONDS]:
            folder.delete(expired)
            del others[expired]
        if not others:
            return
        folder.delete(name)
        if any(first_seen.setdefault(other, renewed) != renewed for other, renewed in others.items()):
            raise _busy(folder)
        # At random, so that two runs that started together do not keep meeting.
        time.sleep(SystemRandom().uniform(0.1, 0.5) * RENEWAL_SECONDS)


def _busy(folder: Folder) -> ManualQAError:
    return ManualQAError(f"another run is writing to {folder.url}; try again when it ends")
