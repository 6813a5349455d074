"""A Ray instance for the length of one command: embedded, joined, or the caller's own."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import ray
from ray._private import ray_constants, state

from manualqa.schemas.errors import ManualQAError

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
    if ray.is_initialized():
        with patch.dict(os.environ, _ENVIRONMENT):
            yield False
        return
    embedded = address is None
    with (
        patch.dict(os.environ, _ENVIRONMENT | (_EMBEDDED_ENVIRONMENT if embedded else {})),
        # Ray read the variable when it was imported.
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", ray_constants.ENABLE_RAY_CLUSTER and not embedded),
    ):
        try:
            with warnings.catch_warnings(action="ignore"):
                _start(address)
            yield embedded
        finally:
            with warnings.catch_warnings(action="ignore"):
                ray.shutdown()


def _start(address: str | None) -> None:
    if address is None:
        ray.init("local", include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        return
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError, ray.exceptions.AuthenticationError) as error:
        raise ManualQAError(f"cannot join the Ray cluster at {address}: {error}") from None


def present_resources() -> dict[str, float]:
    return dict(ray.cluster_resources())


def can_provide(resource: str) -> bool:
    """Whether a node has the resource now, or the autoscaler can start one that has."""
    ceiling = state.state.get_max_resources_from_cluster_config() or {}
    return present_resources().get(resource, 0) >= 1 or ceiling.get(resource, 0) >= 1
