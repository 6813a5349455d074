"""Every use of Ray's private API. Importing this module checks that Ray is as the code here expects."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

import psutil
import ray
from ray._private import ray_constants
from ray._private.node import Node
from ray._private.runtime_env.constants import RAY_JOB_CONFIG_JSON_ENV_VAR

from manualqa.schemas.errors import ManualQAError

SUPPORTED_RAY = "2.61."
REGISTRATION_SECONDS = 30
# The dashboard's server, the autoscaler and the log relay. `ray.init` has no switch for them. Each delays
# the start, and the first asks cloud metadata addresses.
_UNUSED_SERVICES = "start_api_server", "start_monitor", "start_log_monitor"

if not ray.__version__.startswith(SUPPORTED_RAY):
    raise ManualQAError(f"this release needs Ray {SUPPORTED_RAY}x, and Ray {ray.__version__} is installed")


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    """Fails if Ray has renamed the attribute, because a patch that does nothing would go unnoticed."""
    if not hasattr(owner, name):
        raise ManualQAError(f"Ray {ray.__version__} has no {name}, which this release relies on")
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextmanager
def lean_local_node() -> Iterator[None]:
    """A `ray.init` in this block starts only the services that actors need, on loopback.

    Leaving ends them.
    """
    nodes: list[Any] = []
    start_node: Any = Node.start_ray_processes

    def start_and_await(node: Any) -> None:
        nodes.append(node)
        start_node(node)
        # Ray's own wait looks only once a second.
        deadline = time.monotonic() + REGISTRATION_SECONDS
        while not node.get_gcs_client().get_all_node_info() and time.monotonic() < deadline:
            if node.dead_processes():
                raise RuntimeError(f"a service ended at once; see {node.get_logs_dir_path()}")
            time.sleep(0.02)

    with ExitStack() as patches:
        # Ray read its variable for this when it was imported.
        patches.enter_context(replaced(ray_constants, "ENABLE_RAY_CLUSTER", False))
        patches.enter_context(replaced(Node, "start_ray_processes", start_and_await))
        for service in _UNUSED_SERVICES:
            patches.enter_context(replaced(Node, service, _do_nothing))
        try:
            yield
        finally:
            # Ray would wait a second for a graceful end, and nothing of value is left in its processes.
            with replaced(Node, "kill_all_processes", _do_nothing):
                ray.shutdown()
            for node in nodes:
                _kill(node)
    # Nightly runs would fill the temporary folder. After a failure the logs stay.
    shutil.rmtree(nodes[0].get_session_dir_path(), ignore_errors=True)


def few_connection_retries() -> AbstractContextManager[None]:
    return replaced(ray_constants, "NUM_REDIS_GET_RETRIES", 2)


def trainer_without_sigint_handler(trainer: type) -> AbstractContextManager[None]:
    """Ray Train's own handler for Ctrl-C would outlive the run, and end the process with status 0."""
    return replaced(trainer, "_register_sigint_handler", _do_nothing)


def without_uv_upload() -> AbstractContextManager[None]:
    """Under `uv run`, Ray would upload the working directory, manuals included, and fail above 512 MiB."""
    return replaced(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False)


def is_ray_job() -> bool:
    """Whether `ray job submit` or KubeRay started this process."""
    return RAY_JOB_CONFIG_JSON_ENV_VAR in os.environ


def _do_nothing(*_: object, **__: object) -> None:
    pass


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
