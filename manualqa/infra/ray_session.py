"""A Ray instance for the length of one command: embedded, joined, or the caller's own."""

import logging
import os
import signal
import socket
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import ray

from manualqa.infra.ray_internals import autoscaler_limits, few_connection_retries, lean_local_node
from manualqa.schemas.errors import ManualQAError

CONNECT_SECONDS = 5

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # A failed call's second result is never fetched, and Ray would print the error that we handled.
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",
}
_EMBEDDED_ENVIRONMENT = {
    # Despite its name, this is what keeps every server on loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}


@contextmanager
def ray_session(address: str | None) -> Iterator[bool]:
    """Yields whether every actor will run on this machine."""
    with _environment(_ENVIRONMENT), ExitStack() as session:
        if ray.is_initialized():
            yield False
            return
        embedded = address in (None, "local")
        on_terminate = signal.getsignal(signal.SIGTERM)
        with warnings.catch_warnings(action="ignore"):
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
    with _environment(_EMBEDDED_ENVIRONMENT), lean_local_node():
        try:
            ray.init("local", include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        except Exception as error:
            raise ManualQAError(
                f"Ray did not start; check that TMPDIR and /dev/shm have room: {error}"
            ) from None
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


def present_resources() -> dict[str, float]:
    return dict(ray.cluster_resources())


def node_cpus() -> list[int]:
    """Of each living node that has any."""
    return [cpus for node in ray.nodes() if node["Alive"] and (cpus := int(node["Resources"].get("CPU", 0)))]


def can_provide(resource: str) -> bool:
    """Whether a node has the resource now, or the autoscaler can start one that has."""
    if present_resources().get(resource, 0) >= 1:
        return True
    return autoscaler_limits().get(resource, 0) >= 1
