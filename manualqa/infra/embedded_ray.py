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
from ray._private import ray_constants, worker
from ray._private.node import Node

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
    # Ray read the variable when it was imported.
    with patch.dict(os.environ, _ENVIRONMENT), patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False):
        skipped: dict[str, Any] = dict.fromkeys(_UNUSED_SERVICES, lambda *_, **__: None)
        with patch.multiple(Node, create=True, start_ray_processes=_start_and_await_node, **skipped):
            ray.init("local", include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        node: Any = worker._global_node
        try:
            yield
        finally:
            with patch.object(node, "kill_all_processes", _killer(node)):
                ray.shutdown()
        # Nightly runs would fill the temporary folder. After a failure the logs stay.
        shutil.rmtree(node.get_session_dir_path(), ignore_errors=True)


_start_node: Any = Node.start_ray_processes


def _start_and_await_node(node: Any) -> None:
    """Ray's own wait looks only once a second."""
    _start_node(node)
    deadline = time.monotonic() + _REGISTRATION_SECONDS
    while not node.get_gcs_client().get_all_node_info() and time.monotonic() < deadline:
        time.sleep(0.02)


def _killer(node: Any) -> Any:
    """Ray would wait a second for a graceful end, and nothing of value is left in its processes."""
    kill_services = node.kill_all_processes

    def kill(**_: object) -> None:
        # Not the services' orphans later, but their children now: an actor may be stuck in MuPDF.
        children = []
        for _, service in node.live_processes():
            with suppress(psutil.NoSuchProcess):
                children += psutil.Process(service.pid).children(recursive=True)
        kill_services(check_alive=False, allow_graceful=False, wait=True)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()

    return kill
