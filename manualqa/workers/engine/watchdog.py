"""Stopping a process that MuPDF has hung or ballooned."""

import faulthandler
import os
import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

MAX_EXTRA_MEMORY_BYTES = 4 * 1024**3


@contextmanager
def confined(seconds: float) -> Iterator[None]:
    """Past the memory limit, allocations fail. Past the time limit, the process ends."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    if sys.platform == "linux":
        ceiling = psutil.Process().memory_info().data + MAX_EXTRA_MEMORY_BYTES
        if before[0] == resource.RLIM_INFINITY or ceiling < before[0]:
            resource.setrlimit(resource.RLIMIT_DATA, (ceiling, before[1]))
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        # Its watchdog is a C thread, so it fires while MuPDF holds the interpreter's lock.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            resource.setrlimit(resource.RLIMIT_DATA, before)
