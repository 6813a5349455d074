import os

import pytest

from manualqa.infra import machine

GIB = 1024**3


@pytest.mark.parametrize(
    ("own", "files", "cpus", "gigabytes"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 64, None),
        ("0::/", {"cpu.max": "50000 100000", "memory.max": GIB}, 1, 1),
        # A scheduler limits the job, and the process is in a group below it.
        ("0::/job/step", {"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"}, 3, None),
        ("0::/job/step", {"job/memory.max": GIB, "job/step/memory.max": 2 * GIB}, 64, 1),
        # Version 1 in a container, where the process's own group is mounted as the root.
        (
            "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1",
            {"cpu/cpu.cfs_quota_us": 400, "cpu/cpu.cfs_period_us": 100, "memory/memory.limit_in_bytes": GIB},
            4,
            1,
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100}, 64, None),
    ],
)
def test_the_tightest_limit_applies(monkeypatch, tmp_path, own, files, cpus, gigabytes):
    for name, content in {**files, "own": own}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(64)), raising=False)
    memory = gigabytes * GIB if gigabytes else machine.psutil.virtual_memory().total
    assert (machine.usable_cpus(), machine.usable_memory()) == (cpus, memory)
