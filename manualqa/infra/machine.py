"""How much of this machine the process may use. Ray sees neither CPU affinity nor nested cgroups."""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")


class NodeSize(NamedTuple):
    cpus: int
    gpus: int
    memory_bytes: int


def usable_cpus() -> int:
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _cgroups("cpu"):
        quota = _numbers(group / "cpu.max") or _numbers(
            group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"
        )
        if quota:
            allowed, period = quota
            cpus = min(cpus, math.ceil(allowed / period))
    return cpus


def usable_memory() -> int:
    """In bytes."""
    limits: list[int] = [psutil.virtual_memory().total]
    for group in _cgroups("memory"):
        limits += _numbers(group / "memory.max") or _numbers(group / "memory.limit_in_bytes")
    return min(limits)


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of this process's cgroup and of all above it, since each one's limit applies."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        # Version 2 names no controller, and has one tree for all of them.
        if not controllers or controller in controllers.split(","):
            tree = CGROUPS / controller if controllers else CGROUPS
            own = PurePosixPath(path.lstrip("/"))
            yield from (tree / group for group in (own, *own.parents))


def _numbers(*files: Path) -> list[int]:
    """Empty if a file is missing or sets no limit, which is written as `max` or -1."""
    try:
        words = [word for file in files for word in file.read_text().split()]
    except OSError:
        return []
    return [int(word) for word in words] if all(word.isdigit() for word in words) else []
