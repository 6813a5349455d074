"""Timing a whole command in a new process, from start to exit. Needs Linux, for the peak memory."""

import json
import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any, NamedTuple

import psutil

SECONDS_BETWEEN_LOOKS = 0.5
_ROOT = Path(__file__).parents[1]
PEERS = {"stock": _ROOT / ".venv-peers/bin/python", "late": _ROOT / ".venv-late/bin/python"}


class Run(NamedTuple):
    seconds: float
    driver_megabytes: float
    worker_megabytes: float
    summary: dict[str, Any]

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s, peak {self.driver_megabytes:.0f} MB in the driver "
            f"and {self.worker_megabytes:.0f} MB in any other process"
        )

    def worker_seconds(self) -> dict[str, float]:
        return {k: spent for k, spent in self.summary["seconds"].items() if k not in ("total", "start_ray")}

    def stages(self) -> str:
        spent = self.worker_seconds()
        shares = "".join(f"; {name} {s / sum(spent.values()):.0%}" for name, s in spent.items() if s)
        return f"starting Ray {self.summary['seconds'].get('start_ray', 0):.1f} s{shares}"


def timed(*program: object) -> Run:
    """The program's last line of output is its summary, as JSON."""
    peaks: dict[int, float] = {}
    ended = Event()

    def watch() -> None:
        while not ended.wait(SECONDS_BETWEEN_LOOKS):
            with suppress(psutil.NoSuchProcess, OSError):
                for process in [driver, *driver.children(recursive=True)]:
                    if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                        peaks[process.pid] = int(peak[1]) * 1024 / 1e6

    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        # Without CI set, OpenVINO reports its use to Intel.
        driver = psutil.Popen(list(map(str, program)), stdout=output, env=os.environ | {"CI": "true"})
        Thread(target=watch, daemon=True).start()
        status = driver.wait()
        seconds = time.perf_counter() - start
        ended.set()
        if status:
            sys.exit(f"{' '.join(map(str, program))} ended with status {status}")
        output.seek(0)
        summary = json.loads(output.read().splitlines()[-1])
    return Run(seconds, peaks.pop(driver.pid, 0), max(peaks.values(), default=0), summary)


def command(*arguments: object) -> Run:
    return timed(sys.executable, "-m", "manualqa", *arguments, "--json")


def function(name: str, *arguments: object) -> Run:
    call = f"manualqa.{name}(*{json.dumps(list(map(str, arguments)))})"
    return timed(sys.executable, "-c", f"import json, manualqa; print(json.dumps({call}))")


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_lines(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
