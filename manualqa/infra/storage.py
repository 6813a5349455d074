"""From a path or an s3:// URL to the folder behind it."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from manualqa.infra.folder import Folder, Location, MayNotExist
from manualqa.infra.local_folder import LocalFolder
from manualqa.schemas.errors import ManualQAError


def is_remote(location: Location) -> bool:
    return os.fspath(location).startswith("s3://")


def absolute(location: Location) -> str:
    """One spelling of a location, which means the same in every process."""
    text = os.fspath(location)
    if is_remote(text):
        bucket = text.removeprefix("s3://").partition("/")[0]
        if not bucket or "@" in bucket or ":" in bucket:
            raise ManualQAError(
                "an S3 location looks like s3://bucket/prefix; credentials go in the environment"
            )
        return text.rstrip("/")
    if "://" in text:
        raise ManualQAError(f"{text.partition('://')[0]}:// is not supported; give a local path or s3://")
    if not text:
        raise ManualQAError("a path is empty")
    # Links stay as they are: a linked manual keeps its own name, and a shared mount its usual path.
    return os.path.abspath(Path(text).expanduser())  # noqa: PTH100


def open_folder(location: Location) -> Folder:
    url = absolute(location)
    if is_remote(url):
        from manualqa.infra.s3_folder import S3Folder

        return S3Folder(url)
    return LocalFolder(url)


def open_parent(location: Location) -> tuple[Folder, str]:
    """The folder that holds a file, and the file's name in it."""
    parent, _, name = absolute(location).rpartition("/")
    if parent == "s3:/":
        raise ManualQAError(f"{location} is a bucket, not a file")
    return open_folder(parent or "/"), name


def is_file(location: Location) -> bool:
    url = absolute(location)
    if is_remote(url) and url.count("/") == 2:
        return False
    folder, name = open_parent(url)
    try:
        return folder.info(name) is not None
    except MayNotExist:
        # A policy for `manuals/*` says nothing of `manuals`. Listing it as a folder will decide.
        return False


def read_file(location: Location, max_bytes: int | None = None) -> bytes:
    folder, name = open_parent(location)
    info = folder.info(name)
    if info is None:
        raise ManualQAError(f"{location}: no such file")
    if max_bytes is not None and info.size > max_bytes:
        raise ManualQAError(f"{location} has {info.size:,} bytes, over the limit of {max_bytes:,}; split it")
    return folder.read(name)


def check_exclusive_writes(folder: Folder) -> None:
    """Commits rely on them, and some S3 servers and file systems lack them."""
    probe = f".probe.{uuid.uuid4().hex}.partial"
    try:
        folder.create(probe, b"first")
        with suppress(FileExistsError):
            folder.create(probe, b"second")
            raise ManualQAError(
                f"the server of {folder.url} ignores conditional writes (If-None-Match), "
                "so two runs could overwrite each other's commit; use a server that honours them"
            )
    finally:
        folder.delete(probe)


def is_within(location: Location, folder: Location) -> bool:
    """True also if they are the same. Links are followed."""
    inner, outer = (
        absolute(place) if is_remote(place) else os.path.realpath(absolute(place))
        for place in (location, folder)
    )
    return f"{inner}/".startswith(f"{outer}/")
