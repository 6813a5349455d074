"""Starting the command, and watching processes."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

# Only a test that is failing waits this long.
PATIENCE_SECONDS = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, patience=PATIENCE_SECONDS):
    deadline = time.monotonic() + patience
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.03)
    return outcome


def wait_for_end(processes):
    # Less than the minute after which Ray's orphans give up by themselves.
    wait_until(lambda: all(map(_is_gone, processes)), "every process has ended", patience=30)


def _is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def actors_below(pid=None, kind="Host"):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [child] if "".join(child.cmdline()).startswith(f"ray::{kind}") else []
    return found


@contextmanager
def started(*arguments, env=None, **options):
    """`manualqa` in a process group of its own, as a shell would start it. None in `env` unsets a name."""
    environment = {name: value for name, value in (os.environ | (env or {})).items() if value is not None}
    with subprocess.Popen(
        [sys.executable, "-m", "manualqa", *map(str, arguments)],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(process):
    out, err = process.communicate(timeout=PATIENCE_SECONDS)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def command(*arguments, **options):
    with started(*arguments, **options) as process:
        return finished(process)
