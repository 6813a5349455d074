"""METEOR 1.5, the Java program that pycocoevalcap ships.

Its own wrapper cannot score a resample of the questions, and hangs when Java fails, so this one speaks the
program's line protocol: SCORE turns a pair of texts into counts, and EVAL turns counts into a score.
"""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files

from manualqa.schemas.errors import ManualQAError

_JAVA = ("java", "-Xmx2G", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US")
_ARGUMENTS = ("-", "-", "-stdio", "-l", "en", "-norm")


class Meteor:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._requests, self._replies = process.stdin, process.stdout

    def counts(self, text: str, reference: str) -> list[float]:
        """Counts that add up over questions."""
        counts = self._ask("SCORE", reference, text)
        lengths, (chunks, *matched) = counts[:2], counts[-3:]
        if chunks == 1 and matched == lengths:
            counts[-3] = 0  # in its own totals, METEOR does not count a perfect match as a fragment
        return counts

    def score(self, totals: Sequence[float]) -> float:
        (score,) = self._ask("EVAL", " ".join(map(str, totals)))
        self._replies.readline()  # the aggregate of that one line of counts
        return score

    def _ask(self, *fields: str) -> list[float]:
        line = " ||| ".join(field.replace("|||", " ") for field in fields) + "\n"
        with suppress(OSError, ValueError):
            self._requests.write(line.encode(errors="replace"))
            if numbers := [float(number) for number in self._replies.readline().split()]:
                return numbers
        raise ManualQAError("METEOR's Java program stopped; it needs a working Java and 2 GB of memory.")


@contextmanager
def running_meteor() -> Iterator[Meteor | None]:
    """None where Java is missing or cannot run it."""
    jar = str(files("pycocoevalcap") / "meteor" / "meteor-1.5.jar")
    try:
        process = subprocess.Popen(
            [*_JAVA, "-jar", jar, *_ARGUMENTS],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError:
        yield None
        return
    with process:
        try:
            meteor = Meteor(process)
            yield meteor if _responds(meteor) else None
        finally:
            process.kill()


def _responds(meteor: Meteor) -> bool:
    try:
        return bool(meteor.counts("ready", "ready"))
    except ManualQAError:
        return False
