import mmap
import sys

import pytest

from manualqa.workers.engine.watchdog import MAX_EXTRA_MEMORY_BYTES, confined


@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit needs Linux")
def test_a_ballooning_allocation_fails_only_while_confined(monkeypatch):
    size = MAX_EXTRA_MEMORY_BYTES // 8
    monkeypatch.setattr("manualqa.workers.engine.watchdog.MAX_EXTRA_MEMORY_BYTES", size // 2)
    with confined(600), pytest.raises(OSError, match="memory"):
        mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with mmap.mmap(-1, size, mmap.MAP_PRIVATE) as memory:
        assert len(memory) == size
