"""Waiting for a cluster to have room, which an autoscaler may or may not bring about."""

import time

from manualqa.infra.progress import log
from manualqa.schemas.errors import ManualQAError

SECONDS_BETWEEN_NOTICES = 60.0


class RoomWait:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.reset()

    def reset(self) -> None:
        self._since = self._last_notice = time.monotonic()

    def check(self, resource: str) -> None:
        """Call it while no work can be done for lack of the resource."""
        now = time.monotonic()
        if now - self._since > self._seconds:
            raise ManualQAError(
                f"the cluster had no {resource} for a worker for {self._seconds:g} seconds; "
                "`ray status` shows what it has, and whether its autoscaler can add any. "
                "If nodes are slow to start, or other jobs hold them, raise --wait-seconds"
            )
        if now - self._last_notice > SECONDS_BETWEEN_NOTICES:
            log.warning("waiting for the cluster to have a %s for a worker", resource)
            self._last_notice = now
