"""A Ray instance for the length of one command: embedded, joined, or the caller's own."""

import logging
import os
import signal
import socket
import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import ray

from manualqa.infra.machine import NodeSize, usable_cpus
from manualqa.infra.ray_internals import (
    few_connection_retries,
    is_ray_job,
    lean_local_node,
    without_uv_upload,
)
from manualqa.schemas.errors import ManualQAError

CONNECT_SECONDS = 5
# A socket's path has at most 103 bytes on macOS and 107 on Linux, and Ray adds up to 68 to this folder's.
MAX_TEMPORARY_PATH_BYTES = 35
SHORT_TEMPORARY_FOLDERS = "/tmp", "/var/tmp", "/dev/shm"

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # A failed call's second result is never fetched, and Ray would print the error that we handled.
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",
}
_EMBEDDED_ENVIRONMENT = {
    # Despite its name, this is what keeps every server on loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    # Ray would lower its workers' priority, and they would starve beside any other job.
    "RAY_worker_niceness": "0",
}


@contextmanager
def ray_session(address: str | None) -> Iterator[bool]:
    """Yields whether every actor will run on this machine."""
    with _environment(_ENVIRONMENT), ExitStack() as session:
        if ray.is_initialized():
            yield False
            return
        if address is None and is_ray_job():
            address = "auto"
        embedded = address in (None, "local")
        on_terminate = signal.getsignal(signal.SIGTERM)
        with warnings.catch_warnings(action="ignore"), without_uv_upload():
            session.enter_context(_embedded_ray() if embedded else _joined_ray(str(address)))
        # Ray has put its own handler in place of the caller's.
        if on_terminate is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)
        yield embedded


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables.keys() & os.environ.keys()}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)


@contextmanager
def _embedded_ray() -> Iterator[None]:
    with _environment(_EMBEDDED_ENVIRONMENT), _short_temporary_path(), lean_local_node():
        try:
            ray.init(
                "local",
                num_cpus=usable_cpus(),
                # If Ray found a TPU, it would ask a cloud metadata address about it.
                resources={"TPU": 0},
                include_dashboard=False,
                log_to_driver=False,
                logging_level=logging.ERROR,
            )
        except Exception as error:
            raise ManualQAError(
                f"Ray did not start; check that TMPDIR and /dev/shm have room: {error}"
            ) from None
        yield


@contextmanager
def _short_temporary_path() -> Iterator[None]:
    """Ray reaches a long TMPDIR through a short link, so that its files still go where the user wants."""
    wanted = Path(os.environ.get("RAY_TMPDIR") or tempfile.gettempdir()).absolute()
    short = next((folder for folder in SHORT_TEMPORARY_FOLDERS if os.access(folder, os.W_OK)), None)
    if len(os.fsencode(wanted)) <= MAX_TEMPORARY_PATH_BYTES or short is None:
        yield
        return
    wanted.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=short) as private:
        link = Path(private, "tmp")
        link.symlink_to(wanted)
        with _environment({"RAY_TMPDIR": str(link)}):
            yield


@contextmanager
def _joined_ray(address: str) -> Iterator[None]:
    try:
        try:
            _probe(address)
            with few_connection_retries():
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError, RuntimeError, ray.exceptions.AuthenticationError) as error:
            raise ManualQAError(f"cannot join the Ray cluster at {address}: {error}") from None
        yield
    finally:
        ray.shutdown()


def _probe(address: str) -> None:
    """Ray would try a closed port for minutes."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdigit() or int(port) > 65_535:
        raise ValueError("give `auto`, or the head node as HOST:PORT, from a node of the cluster")
    socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()


def living_nodes() -> list[NodeSize]:
    """Ray does not tell what an autoscaler could add to them."""
    resources = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    return [NodeSize(*(int(node.get(name, 0)) for name in ("CPU", "GPU", "memory"))) for node in resources]
