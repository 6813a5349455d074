"""An output folder on S3 has one writer at a time."""

import threading
import time

import pytest

from manualqa import ManualQAError
from manualqa.results import locks
from manualqa.results.output import Output


@pytest.fixture
def output(bucket, monkeypatch):
    monkeypatch.setattr(locks, "RENEWAL_SECONDS", 0.2)
    return lambda: Output(f"{bucket}/out", "answer", ["run.json"])


def test_a_second_run_is_refused_until_the_first_ends(output):
    with output().writing(), pytest.raises(ManualQAError, match="another run is writing"), output().writing():
        pass
    with (later := output()).writing():
        assert len(list(later.folder.walk(".manualqa/leases"))) == 1


def test_a_stalled_run_is_taken_over_and_then_publishes_nothing(output, monkeypatch):
    monkeypatch.setattr(locks, "RENEWAL_SECONDS", 1000)
    with (stalled := output()).writing():
        monkeypatch.setattr(locks, "RENEWAL_SECONDS", 0.2)
        monkeypatch.setattr(locks, "EXPIRY_SECONDS", 1)
        with (second := output()).writing(), second.publishing() as drafts:
            (drafts / "run.json").write_text("2")
        with pytest.raises(ManualQAError, match="took over"), stalled.publishing() as drafts:
            (drafts / "run.json").write_text("1")
    assert second.read_json("run.json") == 2


def test_runs_that_start_together_never_overlap(output):
    inside, seen = [], []

    def run(own):
        try:
            with own.writing():
                inside.append(own)
                time.sleep(0.1)
                seen.append(len(inside))
                inside.remove(own)
        except ManualQAError:
            pass

    threads = [threading.Thread(target=run, args=(output(),)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert set(seen) == {1}
