"""What the product needs of a place that holds files. Names are relative and use forward slashes."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

Location = str | os.PathLike[str]


class MayNotExist(PermissionError):
    """Access to a name is denied, and so is asking whether a file has that name."""


class FileInfo(NamedTuple):
    name: str
    size: int
    modified: float
    # Changes whenever the content may have.
    version: str


class Folder(Protocol):
    """Every failure is an OSError. A file appears whole or not at all."""

    @property
    def url(self) -> str: ...

    def walk(self, below: str = "") -> Iterator[FileInfo]:
        """Every file under the sub-folder `below`, at any depth; nothing if it does not exist."""

    def info(self, name: str) -> FileInfo | None: ...

    def read(self, name: str) -> bytes: ...

    def download(self, name: str, target: Path) -> None: ...

    def local_path(self, name: str) -> Path:
        """Where this machine can open a file whose content never changes."""

    def write(self, name: str, data: bytes) -> None: ...

    def create(self, name: str, data: bytes) -> None:
        """Of several writers of one name, all but one get FileExistsError."""

    def upload(self, name: str, source: Path) -> None: ...

    def touch(self, name: str) -> bool:
        """Make a file young again. False if it does not exist."""

    def delete(self, name: str) -> None: ...
