"""An output folder, in which only files that a command has claimed are ever written."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from manualqa.infra.folder import Folder, Location
from manualqa.infra.interrupts import uninterrupted
from manualqa.infra.local_folder import is_draft
from manualqa.infra.storage import is_remote, open_folder
from manualqa.results.locks import file_lock, lease
from manualqa.schemas.errors import ManualQAError

OUTPUT_MARKER = ".manualqa/owners.json"

_DRAFTS = ".manualqa/drafts"


class Output:
    def __init__(
        self, location: Location, command: str, names: Sequence[str], ends_command: bool = True
    ) -> None:
        """Refuses at once if one of the names is taken by a file that this command did not write."""
        self.folder: Folder = open_folder(location)
        self.url, self.command = self.folder.url, command
        self._claims, self._ends_command = dict.fromkeys(names, command), ends_command
        # Set while the lock is held.
        self._confirm_lock: Callable[[], None] | None = None
        self._check_owners()

    @property
    def marker_url(self) -> str:
        return f"{self.url}/{OUTPUT_MARKER}"

    def claims(self, name: str) -> bool:
        return name in self._claims

    def beside(self, suffix: str, advice: str) -> str:
        if is_remote(self.url) and self.url.count("/") == 2:
            raise ManualQAError(f"--out is a whole bucket, so nothing lies beside it; {advice}")
        return f"{self.url}.{suffix}"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keeps other runs out, claims the names, and clears what a killed run left. It can be nested."""
        if self._confirm_lock:
            yield
            return
        with (lease if is_remote(self.url) else file_lock)(self.folder) as self._confirm_lock:
            try:
                owners = self._check_owners() | self._claims
                if owners != self.read_json(OUTPUT_MARKER):
                    self.folder.write(OUTPUT_MARKER, json.dumps(owners).encode())
                if not is_remote(self.url):
                    self._delete_drafts()
                yield
            finally:
                self._confirm_lock = None

    def read_json(self, name: str) -> Any:
        """None if there is no such file."""
        try:
            return json.loads(self.folder.read(name))
        except FileNotFoundError:
            return None
        except ValueError:
            raise ManualQAError(f"{self.url}/{name} is not valid JSON; delete it") from None

    @contextmanager
    def publishing(self) -> Iterator[Path]:
        """A local folder for drafts. Once all are complete, each replaces its namesake, in claimed order."""
        # Beside their targets, so that a disk fills up before the first is replaced, or not at all.
        beside = None if is_remote(self.url) else Path(self.url, _DRAFTS)
        if beside:
            beside.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=beside) as scratch:
            yield Path(scratch)
            drafts = {name: draft for name in self._claims if (draft := Path(scratch, name)).exists()}
            for draft in drafts.values():
                with draft.open("rb") as content:
                    os.fsync(content.fileno())
            assert self._confirm_lock is not None
            self._confirm_lock()
            with uninterrupted(self._ends_command):
                for name, draft in drafts.items():
                    if beside:
                        draft.replace(Path(self.url, name))
                    else:
                        self.folder.upload(name, draft)

    def _check_owners(self) -> dict[str, str]:
        owners = self._owners()
        for name, command in self._claims.items():
            if owners.get(name) != command and self.folder.info(name):
                writer = f"`manualqa {owners[name]}`" if name in owners else "something else"
                raise ManualQAError(f"{self.url}/{name} was written by {writer}; choose another --out")
        return owners

    def _owners(self) -> dict[str, str]:
        owners = dict(self.read_json(OUTPUT_MARKER) or {})
        # Up to release 0.2.0, `evaluate` claimed its answers in the name of `answer`.
        is_mixed = (owners.get("metrics.json"), owners.get("run.json")) == ("evaluate", "answer")
        if is_mixed and self.folder.info(f"separate/{OUTPUT_MARKER}"):
            run, metrics = (self.read_json(name) or {} for name in ("run.json", "metrics.json"))
            if run.get("questions") == metrics.get("questions"):
                return dict.fromkeys(owners, "evaluate")
        return owners

    def _delete_drafts(self) -> None:
        shutil.rmtree(f"{self.url}/{_DRAFTS}", ignore_errors=True)
        for part in ("images", "pages", "changes", ".manualqa"):
            for file in self.folder.walk(part):
                if is_draft(file.name):
                    self.folder.delete(file.name)


def open_text(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="\n")
