"""This machine's cache: exported model graphs, and a bounded set of files from S3."""

import os
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from manualqa.infra.local_folder import LocalFolder, draft_for
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint

DEFAULT_DOWNLOAD_GIGABYTES = 5.0
# Another process may be writing a file this young, or about to open it.
IN_USE_SECONDS = 30


def cache_folder(part: str) -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "manualqa"
    folder = Path(os.environ.get("MANUALQA_CACHE") or usual) / part
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cached_download(url: str, name: str, download: Callable[[str, Path], None]) -> Path:
    downloads = LocalFolder(str(cache_folder("downloads")))
    key = fingerprint(url, name)
    target = downloads.local_path(key)
    if not downloads.touch(key):
        _make_room(downloads)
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
    return cache_folder("asked") / pdf


def forget_asked_crops(pdfs: Iterable[str]) -> None:
    # Releases up to 0.2.0 kept the crops of all manuals together in `images`.
    for name in (*pdfs, "images"):
        shutil.rmtree(asked_crops_folder(name), ignore_errors=True)


def _make_room(downloads: LocalFolder) -> None:
    try:
        room = float(os.environ.get("MANUALQA_CACHE_GB") or DEFAULT_DOWNLOAD_GIGABYTES) * 1e9
    except ValueError:
        raise ManualQAError("MANUALQA_CACHE_GB must be a number") from None
    for file in sorted(downloads.walk(), key=lambda file: -file.modified):
        room -= file.size
        if room < 0 and file.modified < time.time() - IN_USE_SECONDS:
            downloads.delete(file.name)
