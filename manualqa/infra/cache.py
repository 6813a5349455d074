"""This machine's cache: exported model graphs, and a bounded set of files from S3."""

import os
import uuid
from collections.abc import Callable
from pathlib import Path

from manualqa.infra.local_folder import DRAFT_SUFFIX, LocalFolder
from manualqa.schemas.fingerprints import fingerprint

DEFAULT_DOWNLOAD_GIGABYTES = 5.0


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
        draft = target.with_name(uuid.uuid4().hex + DRAFT_SUFFIX)
        try:
            download(name, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    return target


def forget_download(url: str, name: str) -> None:
    (cache_folder("downloads") / fingerprint(url, name)).unlink(missing_ok=True)


def _make_room(downloads: LocalFolder) -> None:
    room = float(os.environ.get("MANUALQA_CACHE_GB", DEFAULT_DOWNLOAD_GIGABYTES)) * 1e9
    for file in sorted(downloads.walk(), key=lambda file: -file.modified):
        room -= file.size
        if room < 0:
            downloads.delete(file.name)
