"""The one actor class. It builds workers on demand, so a CPU can parse one moment and encode the next."""

import importlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from manualqa.schemas.errors import ManualQAError
from manualqa.workers.engine.calls import Worker


class Host:
    def __init__(self) -> None:
        self._built: dict[str, tuple[Worker, object]] = {}

    def check(self, shared_paths: Sequence[str]) -> None:
        for path in shared_paths:
            if not Path(path).exists():
                raise ManualQAError(
                    f"a worker cannot see {path}; on a cluster, use s3:// or a disk that every node mounts"
                )

    def call(self, worker: Worker, method: str, *arguments: Any) -> tuple[float, Any]:
        """Seconds taken and result, which Ray returns as two objects."""
        start = time.perf_counter()
        if worker.name not in self._built or self._built[worker.name][0] != worker:
            kind = getattr(importlib.import_module(f"manualqa.workers.{worker.module}"), worker.name)
            self._built[worker.name] = worker, kind(*worker.arguments)
        result = getattr(self._built[worker.name][1], method)(*arguments)
        return time.perf_counter() - start, result
