"""A Ray of this process's own: on loopback, with only the services that actors need."""

import logging
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from unittest.mock import patch

import psutil
import ray
from ray._private import ray_constants
from ray._private.node import Node

from manualqa.schemas.errors import ManualQAError

_ENVIRONMENT = {
    # Despite its name, this is what keeps every server on loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}
# The dashboard's server, the autoscaler and the log relay. `ray.init` has no switch for them, and each
# is a Python process that delays the start.
_UNUSED_SERVICES = "start_api_server", "start_monitor", "start_log_monitor"
_REGISTRATION_SECONDS = 30


@contextmanager
def embedded_ray() -> Iterator[None]:
    nodes: list[Any] = []
    start_node: Any = Node.start_ray_processes

    def start_and_await(node: Any) -> None:
        nodes.append(node)
        start_node(node)
        # Ray's own wait looks only once a second.
        deadline = time.monotonic() + _REGISTRATION_SECONDS
        while not node.get_gcs_client().get_all_node_info() and time.monotonic() < deadline:
            if node.dead_processes():
                raise RuntimeError(f"a service ended at once; see {node.get_logs_dir_path()}")
            time.sleep(0.02)

    skipped: dict[str, Any] = dict.fromkeys(_UNUSED_SERVICES, lambda *_, **__: None)
    # Ray read the variable when it was imported.
    with patch.dict(os.environ, _ENVIRONMENT), patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False):
        try:
            with patch.multiple(Node, create=True, start_ray_processes=start_and_await, **skipped):
                _start()
            yield
        finally:
            # Ray would wait a second for a graceful end, and nothing of value is left in its processes.
            with patch.object(Node, "kill_all_processes"):
                ray.shutdown()
            for node in nodes:
                _kill(node)
    # Nightly runs would fill the temporary folder. After a failure the logs stay.
    shutil.rmtree(nodes[0].get_session_dir_path(), ignore_errors=True)


def _start() -> None:
    try:
        ray.init("local", include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        raise ManualQAError(f"Ray did not start; check that TMPDIR and /dev/shm have room: {error}") from None


def _kill(node: Any) -> None:
    """Its services and their children, which may be stuck in MuPDF."""
    children = []
    for _, service in node.live_processes():
        with suppress(psutil.NoSuchProcess):
            children += psutil.Process(service.pid).children(recursive=True)
    node.kill_all_processes(check_alive=False, allow_graceful=False, wait=True)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()
