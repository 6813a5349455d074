"""An output folder, in which only files that a command has claimed are ever written."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import open_folder
from manualqa.schemas.errors import ManualQAError

OUTPUT_MARKER = ".manualqa/owners.json"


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

    def claim(self) -> None:
        owners = self._owners()
        if owners | self._claims != owners:
            self.folder.write(OUTPUT_MARKER, json.dumps(owners | self._claims).encode())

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
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)
            for name in self._claims:
                if Path(scratch, name).exists():
                    self.folder.upload(name, Path(scratch, name))

    def _owners(self) -> dict[str, str]:
        return dict(self.read_json(OUTPUT_MARKER) or {})


def open_text(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="\n")
