"""Telling a question that fails from a run that fails, so that an outage never becomes error records."""

from collections.abc import Callable

from manualqa.infra.progress import progress
from manualqa.schemas.errors import BadManual, ManualQAError
from manualqa.workers.engine.executor import Executor
from manualqa.workers.engine.tasks import Job, WorkerDied

# With nothing known to work, so many failures say that the fault is not the questions'.
MAX_FAILURES_WITHOUT_SUCCESS = 8


def isolate_failures(
    executor: Executor,
    unit: str,
    batches: list[list[str]],
    work: Callable[[list[str]], Job[None]],
    canary: str | None,
) -> dict[str, str]:
    """Work through every key. Returns the cause for each that fails by its own fault.

    The canary is a key that is known to work. It runs after each failure. If it fails too, the run ends.
    """

    def attempt(keys: list[str]) -> Job[tuple[list[str], Exception | None]]:
        try:
            yield from work(keys)
        except Exception as error:
            if isinstance(error, OSError | ManualQAError) and not isinstance(error, WorkerDied | BadManual):
                raise
            if canary:
                yield from work([canary])
            return keys, error
        return keys, None

    causes: dict[str, str] = {}
    before_any_success: list[Exception] = []
    with progress(unit, sum(map(len, batches))) as advance:
        while batches:
            suspects: list[list[str]] = []
            for keys, error in executor.run(map(attempt, batches)):
                if error is None:
                    canary = canary or keys[0]
                elif not canary:
                    before_any_success.append(error)
                    if len(before_any_success) > MAX_FAILURES_WITHOUT_SUCCESS:
                        raise error
                if error and len(keys) > 1:
                    suspects += [[key] for key in keys]
                    continue
                if error:
                    causes[keys[0]] = _cause(error)
                advance(len(keys))
            batches = suspects
    if not canary:
        raise before_any_success[-1]
    return causes


def _cause(error: Exception) -> str:
    if isinstance(error, ManualQAError):
        return str(error)
    # A library's message may quote the question, and this is logged.
    return f"{type(error).__name__} inside the product"
