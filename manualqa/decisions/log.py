"""The decisions, as numbered files that are only ever added to, and copies of the pictures that they show."""

import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING

from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import absolute, check_exclusive_writes, is_remote, is_within, open_folder
from manualqa.schemas.decisions import Decision
from manualqa.schemas.errors import DamagedFile, ManualQAError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

PARALLEL_REQUESTS = 10

_FILE_NAME = re.compile(r"decisions/(\d{8})\.jsonl")


@cache
def _as_json() -> "TypeAdapter[Decision]":
    from pydantic import TypeAdapter  # slow to import, and most commands meet no decision

    return TypeAdapter(Decision)


def reviews_location(out: Location, reviews: Location | None) -> str | None:
    """None if `out` is a whole bucket, beside which nothing lies."""
    url = absolute(out)
    if reviews is None:
        return None if is_remote(url) and url.count("/") == 2 else f"{url}.reviews"
    if is_within(reviews, url) or is_within(url, reviews):
        raise ManualQAError(
            "--reviews must lie apart from the output folder, which can be deleted and rebuilt"
        )
    return absolute(reviews)


class DecisionLog:
    """Only one writer can create the next file. So all readers see one order, whatever the clocks say."""

    def __init__(self, location: Location) -> None:
        self.folder: Folder = open_folder(location)
        # By subject, oldest first.
        self.latest: dict[str, Decision] = {}
        self._is_checked = False
        numbers = self._numbers()
        with ThreadPoolExecutor(PARALLEL_REQUESTS if is_remote(location) else 1) as pool:
            for decisions in pool.map(self._read, numbers):
                self._keep(decisions)
        self._next = max(numbers, default=0) + 1

    def refresh(self) -> list[Decision]:
        """Reads what others have added since, and returns it."""
        added: list[Decision] = []
        while self.folder.info(_file_name(self._next)):
            added += self._read(self._next)
            self._next += 1
        self._keep(added)
        return added

    def append(self, decisions: Sequence[Decision]) -> bool:
        """All of them or none. False if another editor was first: refresh, and decide again."""
        if not self._is_checked:
            check_exclusive_writes(self.folder)
            self._is_checked = True
        try:
            self.folder.create(_file_name(self._next), _lines(decisions))
        except FileExistsError:
            return False
        self._next += 1
        self._keep(decisions)
        return True

    def history(self) -> list[Decision]:
        """Oldest first, with those that a later decision has replaced."""
        return [decision for number in self._numbers() for decision in self._read(number)]

    def rewrite(self, change: Callable[[Decision], Decision]) -> None:
        """Only for purging, the one case in which a file changes. Every line keeps its place."""
        for number in self._numbers():
            decisions = self._read(number)
            if (changed := list(map(change, decisions))) != decisions:
                self.folder.write(_file_name(number), _lines(changed))
            self._keep(changed)

    def keep_pictures(self, names: Iterable[str], out: Folder) -> None:
        """The output folder drops a picture as soon as the manual has changed."""
        _copy_missing(names, out, self.folder)

    def copy_pictures(self, names: Iterable[str], out: Folder) -> None:
        _copy_missing(names, self.folder, out)

    def _keep(self, decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            self.latest.pop(decision.subject, None)
            self.latest[decision.subject] = decision

    def _numbers(self) -> list[int]:
        matches = (_FILE_NAME.fullmatch(file.name) for file in self.folder.walk("decisions"))
        return sorted(int(match[1]) for match in matches if match)

    def _read(self, number: int) -> list[Decision]:
        name = _file_name(number)
        try:
            # An empty file is damaged too.
            return list(map(_as_json().validate_json, self.folder.read(name).strip().split(b"\n")))
        except ValueError:
            # Skipping it could publish an answer that it rejects.
            raise DamagedFile(
                f"{self.folder.url}/{name} is damaged; restore it, or delete it to give up its decisions"
            ) from None


def _file_name(number: int) -> str:
    return f"decisions/{number:08}.jsonl"


def _lines(decisions: Iterable[Decision]) -> bytes:
    return b"".join(_as_json().dump_json(decision) + b"\n" for decision in decisions)


def _copy_missing(names: Iterable[str], source: Folder, target: Folder) -> None:
    def copy(name: str) -> None:
        if not target.info(name):
            target.write(name, source.read(name))

    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        list(pool.map(copy, set(names)))
