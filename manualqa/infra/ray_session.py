"""A Ray instance for the length of one command: embedded, joined, or the caller's own."""

import logging
import os
import signal
import socket
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import ray
from ray._private import ray_constants, state

from manualqa.infra.embedded_ray import embedded_ray
from manualqa.schemas.errors import ManualQAError

CONNECT_SECONDS = 5

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # A failed call's second result is never fetched, and Ray would print the error that we handled.
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",
}


@contextmanager
def ray_session(address: str | None) -> Iterator[bool]:
    """Yields whether every actor will run on this machine."""
    with patch.dict(os.environ, _ENVIRONMENT), ExitStack() as session:
        if ray.is_initialized():
            yield False
            return
        embedded = address in (None, "local")
        on_terminate = signal.getsignal(signal.SIGTERM)
        with warnings.catch_warnings(action="ignore"):
            session.enter_context(embedded_ray() if embedded else _joined_ray(str(address)))
        # Ray has put its own handler in place of the caller's.
        if on_terminate is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)
        yield embedded


@contextmanager
def _joined_ray(address: str) -> Iterator[None]:
    try:
        try:
            _probe(address)
            with patch.object(ray_constants, "NUM_REDIS_GET_RETRIES", 2):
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
    return (state.state.get_max_resources_from_cluster_config() or {}).get(resource, 0) >= 1
