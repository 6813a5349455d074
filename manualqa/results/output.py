"""An output folder, in which only files that a command has claimed are ever written."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from filelock import FileLock, Timeout

from manualqa.infra.folder import Folder, Location
from manualqa.infra.local_folder import is_draft
from manualqa.infra.storage import is_remote, open_folder
from manualqa.schemas.errors import ManualQAError

OUTPUT_MARKER = ".manualqa/owners.json"

_DRAFTS = ".manualqa/drafts"


class Output:
    def __init__(self, location: Location, command: str, names: Sequence[str]) -> None:
        """Refuses at once if one of the names is taken by a file that this command did not write."""
        self.folder: Folder = open_folder(location)
        self.url = self.folder.url
        self._claims = dict.fromkeys(names, command)
        owners = self._owners()
        for name in names:
            if owners.get(name) != command and self.folder.info(name):
                writer = f"`manualqa {owners[name]}`" if name in owners else "something else"
                raise ManualQAError(f"{self.url}/{name} was written by {writer}; choose another --out")

    @property
    def marker_url(self) -> str:
        return f"{self.url}/{OUTPUT_MARKER}"

    def beside(self, suffix: str, advice: str) -> str:
        if is_remote(self.url) and self.url.count("/") == 2:
            raise ManualQAError(f"--out is a whole bucket, so nothing lies beside it; {advice}")
        return f"{self.url}.{suffix}"

    def claim(self) -> None:
        owners = self._owners()
        if owners | self._claims != owners:
            self.folder.write(OUTPUT_MARKER, json.dumps(owners | self._claims).encode())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Claims the folder. On a disk, also keeps other runs out and clears what a killed one left."""
        self.claim()
        if is_remote(self.url):
            yield
            return
        try:
            held = FileLock(f"{self.url}/.manualqa/lock").acquire(blocking=False)
        except Timeout:
            raise ManualQAError(f"another run is writing to {self.url}; try again when it ends") from None
        with held:
            shutil.rmtree(f"{self.url}/{_DRAFTS}", ignore_errors=True)
            for part in ("images", "pages", ".manualqa"):
                for file in self.folder.walk(part):
                    if is_draft(file.name):
                        self.folder.delete(file.name)
            yield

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
            for name, draft in drafts.items():
                if beside:
                    draft.replace(Path(self.url, name))
                else:
                    self.folder.upload(name, draft)

    def _owners(self) -> dict[str, str]:
        return dict(self.read_json(OUTPUT_MARKER) or {})


def open_text(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="\n")
