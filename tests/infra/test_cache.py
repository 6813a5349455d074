import os
import time

import pytest

from manualqa import ManualQAError
from manualqa.infra.cache import cache_entry, cache_folder


def add(part, name, days_old):
    entry = cache_entry(part, name)
    entry.mkdir()
    (entry / "content").write_bytes(bytes(1000))
    os.utime(entry, (time.time() - days_old * 24 * 3600,) * 2)


def names(part):
    return {entry.name for entry in cache_folder(part).iterdir()}


@pytest.mark.parametrize(("part", "gigabytes"), [("graphs", "12.5e-6"), ("asked", "50e-6")])
def test_folders_that_were_used_longest_ago_go(monkeypatch, part, gigabytes):
    for name, days_old in (("used again", 9), ("old", 8), ("recent", 7)):
        add(part, name, days_old)
    monkeypatch.setenv("MANUALQA_CACHE_GB", gigabytes)
    cache_entry(part, "used again")
    add(part, "new", 0)
    assert names(part) == {"used again", "recent", "new"}


def test_a_model_in_use_stays_however_small_the_bound(monkeypatch):
    monkeypatch.setenv("MANUALQA_CACHE_GB", "0")
    add("graphs", "default", 30)
    for name, days_old in (("old", 9), ("reader", 0.5), ("writer", 0.4), ("new", 0)):
        add("writers", name, days_old)
    add("graphs", "new", 0)
    assert (names("writers"), names("graphs")) == ({"reader", "writer", "new"}, {"default", "new"})


def test_the_bound_must_be_a_number(monkeypatch):
    monkeypatch.setenv("MANUALQA_CACHE_GB", "5GB")
    with pytest.raises(ManualQAError, match="must be a number"):
        cache_entry("graphs", "new")
