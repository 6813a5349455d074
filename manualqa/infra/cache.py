"""This machine's cache: exported graphs, files from S3 and crops. What was used longest ago goes first."""

import os
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from manualqa.infra.local_folder import LocalFolder, draft_for
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint

DEFAULT_GIGABYTES = 5.0
_DAY = 24 * 3600


class _Part(NamedTuple):
    # Of MANUALQA_CACHE_GB. Each part has its own, so that a night's PDFs cannot push out a model.
    share: float
    # Another process may be writing an entry this young, or about to open it.
    in_use_seconds: float
    always_kept: int = 0


_PARTS = {
    "downloads": _Part(0.75, 30),
    "asked": _Part(0.05, 3600),
    # An actor opens a graph when it first needs it, which may be hours into a run.
    "graphs": _Part(0.2, _DAY, always_kept=1),
    # One language model may be larger than the whole bound, so these are counted.
    "writers": _Part(0, _DAY, always_kept=1),
}


def cache_folder(part: str) -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "manualqa"
    folder = Path(os.environ.get("MANUALQA_CACHE") or usual) / part
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cache_entry(part: str, name: str) -> Path:
    """The place of a file or folder. If it exists it is marked as used, and otherwise room is made for it."""
    entry = cache_folder(part) / name
    if entry.exists():
        # The cache in an image may be read-only.
        with suppress(OSError):
            os.utime(entry)
    else:
        _make_room(entry.parent, _PARTS[part])
    return entry


def cached_download(url: str, name: str, download: Callable[[str, Path], None]) -> Path:
    target = cache_entry("downloads", fingerprint(url, name))
    if not target.exists():
        draft = draft_for(target)
        try:
            download(name, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    return target


def forget_download(url: str, name: str) -> None:
    (cache_folder("downloads") / fingerprint(url, name)).unlink(missing_ok=True)


def asked_crops_folder(pdf: str) -> Path:
    """Where `ask` draws from the PDF with this hash."""
    return cache_entry("asked", pdf)


def forget_asked_crops(pdfs: Iterable[str]) -> None:
    # Releases up to 0.2.0 kept the crops of all manuals together in `images`.
    for name in (*pdfs, "images"):
        shutil.rmtree(cache_folder("asked") / name, ignore_errors=True)


def _make_room(folder: Path, part: _Part) -> None:
    try:
        room = float(os.environ.get("MANUALQA_CACHE_GB") or DEFAULT_GIGABYTES) * 1e9 * part.share
    except ValueError:
        raise ManualQAError("MANUALQA_CACHE_GB must be a number") from None
    entries = []
    for entry in folder.iterdir():
        # Other processes delete entries too.
        with suppress(FileNotFoundError):
            if entry.suffix != ".lock":
                entries.append((entry.stat().st_mtime, _size(entry), entry))
    for place, (used, size, entry) in enumerate(sorted(entries, reverse=True)):
        room -= size
        if room < 0 and place >= part.always_kept and used < time.time() - part.in_use_seconds:
            with suppress(FileNotFoundError):
                _delete(entry)


def _size(entry: Path) -> int:
    return (
        sum(file.size for file in LocalFolder(str(entry)).walk()) if entry.is_dir() else entry.stat().st_size
    )


def _delete(entry: Path) -> None:
    if entry.is_dir():
        # Renamed first, so that nobody takes a half-deleted folder for a whole one.
        shutil.rmtree(entry.rename(draft_for(entry)), ignore_errors=True)
    else:
        entry.unlink()
