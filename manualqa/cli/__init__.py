"""The command line: arguments in, summary out."""

import atexit
import gc
import logging
import sys
import traceback

from manualqa.cli.app import build_app
from manualqa.cli.terminal import NOTHING_DONE, StderrHandler
from manualqa.infra.collector import collector_paused
from manualqa.infra.interrupts import stop_command_on_signals
from manualqa.schemas.errors import ManualQAError


def main() -> None:
    log = logging.getLogger("manualqa")
    log.addHandler(StderrHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    stop_command_on_signals()
    # Python would look for cycles in every object as it exits, which takes a tenth of a second.
    atexit.register(gc.freeze)
    try:
        with collector_paused():
            app = build_app(loaded=sys.argv[1:3])
            # What was imported stays to the end, so the collector need never look at it.
            gc.freeze()
        app(prog_name="manualqa")
    except (ManualQAError, OSError) as error:
        log.error("%s", error)
        sys.exit(NOTHING_DONE)
    except Exception:
        # Python's own status for this is 1, which would tell a scheduler that the run finished.
        traceback.print_exc()
        sys.exit(NOTHING_DONE)
