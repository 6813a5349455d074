"""Ctrl-C and SIGTERM. Status 130 promises that nothing was published, so publishing cannot be interrupted."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = signal.SIGINT, signal.SIGTERM


def stop_command_on_signals() -> None:
    """For the command line. A scheduler's SIGTERM unwinds like Ctrl-C, so that Ray's processes end too."""
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop_command)


@contextmanager
def uninterrupted(ends_command: bool) -> Iterator[None]:
    """Signals wait for the end of the block. After its last change, a command ignores them and finishes."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handlers = {number: handler for number in _SIGNALS if (handler := signal.getsignal(number)) is not None}
    for number in handlers:
        signal.signal(number, lambda number, _: received.append(number))
    try:
        yield
        if ends_command:
            handlers |= {n: signal.SIG_IGN for n, handler in handlers.items() if handler is _stop_command}
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def _stop_command(*_: object) -> None:
    # Not SystemExit: raised inside `ray.wait`, it would come out as status 1.
    raise KeyboardInterrupt
