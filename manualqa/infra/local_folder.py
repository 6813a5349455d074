"""A folder on a local or shared disk."""

import os
import re
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from manualqa.infra.folder import FileInfo

_DRAFT_ENDING = re.compile(r"\.[0-9a-f]{32}\.partial$")


def draft_for(target: Path) -> Path:
    return target.with_name(f"{target.name}.{uuid.uuid4().hex}.partial")


def is_draft(name: str) -> bool:
    """Whether this is a write in progress, or one that a killed process left."""
    return bool(_DRAFT_ENDING.search(name))


class LocalFolder:
    def __init__(self, url: str) -> None:
        self.url = url
        self._root = Path(url)

    def walk(self, below: str = "") -> Iterator[FileInfo]:
        if (self._root / below).is_dir():
            yield from _walk(self._root / below, f"{below}/" if below else "", frozenset())

    def info(self, name: str) -> FileInfo | None:
        path = self._root / name
        return _describe(name, path.stat()) if path.is_file() else None

    def read(self, name: str) -> bytes:
        return (self._root / name).read_bytes()

    def download(self, name: str, target: Path) -> None:
        shutil.copyfile(self._root / name, target)

    def local_path(self, name: str) -> Path:
        return self._root / name

    def write(self, name: str, data: bytes) -> None:
        with self._drafting(name) as file:
            file.write(data)

    def create(self, name: str, data: bytes) -> None:
        with self._drafting(name, exclusive=True) as file:
            file.write(data)

    def upload(self, name: str, source: Path) -> None:
        with self._drafting(name) as file, source.open("rb") as content:
            shutil.copyfileobj(content, file)

    def touch(self, name: str) -> bool:
        try:
            os.utime(self._root / name)
        except FileNotFoundError:
            return False
        return True

    def delete(self, name: str) -> None:
        (self._root / name).unlink(missing_ok=True)

    @contextmanager
    def _drafting(self, name: str, exclusive: bool = False) -> Iterator[BinaryIO]:
        target = self._root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = draft_for(target)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if exclusive:
                _link(draft, target)
            else:
                draft.replace(target)
        except OSError as error:
            # A full disk's error names no file.
            error.filename = error.filename or str(target)
            raise
        finally:
            draft.unlink(missing_ok=True)


def _link(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)
    except OSError:
        # Over NFS, a link whose reply was lost is tried again, and then fails although it stands.
        if not (target.exists() and target.samefile(draft)):
            raise


def _walk(folder: Path, prefix: str, ancestors: frozenset[tuple[int, int]]) -> Iterator[FileInfo]:
    own = folder.stat()
    identity = own.st_dev, own.st_ino
    if identity in ancestors:  # a link back up the tree
        return
    with os.scandir(folder) as scan:
        entries = list(scan)
    for entry in entries:
        try:
            status = entry.stat()
        except OSError as error:
            # A dangling link is listed, so that its reader fails by name instead of its file vanishing.
            if entry.is_symlink():
                yield FileInfo(prefix + entry.name, 0, 0.0, "")
            elif not isinstance(error, FileNotFoundError):
                raise
            continue
        if stat.S_ISREG(status.st_mode):
            yield _describe(prefix + entry.name, status)
        elif stat.S_ISDIR(status.st_mode) and entry.name != "lost+found":
            yield from _walk(Path(entry.path), f"{prefix}{entry.name}/", ancestors | {identity})


def _describe(name: str, status: os.stat_result) -> FileInfo:
    # `cp -p` and archives restore the modification time, but nothing restores the change time.
    version = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return FileInfo(name, status.st_size, status.st_mtime, version)
