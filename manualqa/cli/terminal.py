"""Results on stdout, messages on stderr, and the exit status."""

import json
import logging
import re
import sys
from collections.abc import Iterable
from typing import Any

SOME_INPUTS_FAILED, NOTHING_DONE = 1, 2

# A file name or a manual's text must not steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _printable(text: str, encoding: str) -> str:
    return _CONTROLS.sub("?", text).encode(encoding, "replace").decode(encoding)


class StderrHandler(logging.Handler):
    """Looks stderr up each time, so that lines appear above a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        print(_printable(level + record.getMessage(), "utf-8"), file=sys.stderr)


def show(result: Any, lines: Iterable[str] | None, max_errors: int) -> None:
    """Without lines, the result is printed as JSON."""
    print(json.dumps(result) if lines is None else _printable("\n".join(lines), sys.stdout.encoding))
    if result and (len(result.get("failures", ())) > max_errors or result.get("shortfalls")):
        sys.exit(SOME_INPUTS_FAILED)
