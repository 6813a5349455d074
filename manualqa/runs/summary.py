"""The fields that every summary has."""

import time

from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.summaries import Failure, Summary
from manualqa.workers.engine.executor import Executor


def summarise(
    snapshot: int,
    model: str,
    runtime: RuntimeOptions | None,
    failures: list[Failure],
    executor: Executor,
    started: float,
) -> Summary:
    return {
        "snapshot": snapshot,
        "model": model,
        "engine": runtime.engine if runtime else None,
        "device": runtime.device if runtime else None,
        "precision": runtime.precision if runtime else None,
        "failures": failures,
        "seconds": executor.take_seconds() | {"total": round(time.monotonic() - started, 2)},
    }
