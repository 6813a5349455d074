"""A prefix in an S3 bucket. Credentials, region and AWS_ENDPOINT_URL are boto3's."""

import io
import mimetypes
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from botocore.exceptions import IncompleteReadError, ReadTimeoutError, ResponseStreamingError

from manualqa.infra.cache import cached_download
from manualqa.infra.folder import FileInfo, MayNotExist
from manualqa.infra.s3_client import ATTEMPTS, ConcurrentChange, explained, new_client

FIRST_PAUSE_SECONDS = 0.1

Result = TypeVar("Result")


class S3Folder:
    def __init__(self, url: str) -> None:
        self.url = url
        self._bucket, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        try:
            with self._explaining(""):
                self._client = new_client()
        except ValueError:
            raise OSError(f"{url}: AWS_ENDPOINT_URL or another AWS setting is not valid") from None

    def walk(self, below: str = "") -> Iterator[FileInfo]:
        prefix = self._prefix + (f"{below}/" if below else "")
        with self._explaining(below):
            for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=prefix
            ):
                for item in page.get("Contents", ()):
                    if not item["Key"].endswith("/"):
                        yield _describe(item["Key"].removeprefix(self._prefix), item["Size"], item)

    def info(self, name: str) -> FileInfo | None:
        try:
            with self._looking_up(name):
                head = self._client.head_object(**self._object(name))
        except FileNotFoundError:
            return None
        return _describe(name, head["ContentLength"], head)

    def read(self, name: str) -> bytes:
        def attempt() -> bytes:
            with self._looking_up(name):
                try:
                    return bytes(self._client.get_object(**self._object(name))["Body"].read())
                except (IncompleteReadError, ReadTimeoutError, ResponseStreamingError):
                    # The client retries requests only; the slower transfer layer retries a broken body too.
                    content = io.BytesIO()
                    self._client.download_fileobj(Fileobj=content, **self._object(name))
                    return content.getvalue()

        return _despite_changes(attempt)

    def download(self, name: str, target: Path) -> None:
        def attempt() -> None:
            with self._looking_up(name):
                self._client.download_file(Filename=str(target), **self._object(name))

        _despite_changes(attempt)

    def local_path(self, name: str) -> Path:
        return cached_download(self.url, name, self.download)

    def write(self, name: str, data: bytes) -> None:
        with self._explaining(name):
            self._client.put_object(Body=data, **self._object(name), **_content_type(name))

    def create(self, name: str, data: bytes) -> None:
        def attempt() -> None:
            with self._explaining(name):
                self._client.put_object(Body=data, IfNoneMatch="*", **self._object(name))

        try:
            _despite_changes(attempt)
        except FileExistsError:
            # A retry after a lost response finds its own first attempt.
            if self.info(name) is None or self.read(name) != data:
                raise

    def upload(self, name: str, source: Path) -> None:
        with self._explaining(name):
            self._client.upload_file(str(source), ExtraArgs=_content_type(name), **self._object(name))

    def touch(self, name: str) -> bool:
        this = self._object(name)
        try:
            with self._looking_up(name):
                self._client.copy_object(
                    CopySource=this, MetadataDirective="REPLACE", **this, **_content_type(name)
                )
        except FileNotFoundError:
            return False
        return True

    def delete(self, name: str) -> None:
        with self._explaining(name):
            self._client.delete_object(**self._object(name))

    def _object(self, name: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + name}

    def _explaining(self, name: str) -> AbstractContextManager[None]:
        return explained(f"{self.url}/{name}")

    @contextmanager
    def _looking_up(self, name: str) -> Iterator[None]:
        """S3 may answer 403 for a missing key, if a policy allows listing only some prefixes."""
        try:
            with self._explaining(name):
                yield
        except PermissionError as denial:
            key = self._prefix + name
            try:
                with self._explaining(name):
                    listing = self._client.list_objects_v2(Bucket=self._bucket, Prefix=key, MaxKeys=1)
            except PermissionError:
                raise MayNotExist(str(denial)) from None
            if any(item["Key"] == key for item in listing.get("Contents", ())):
                raise
            raise FileNotFoundError(f"{self.url}/{name}: no such file") from None


def _despite_changes(attempt: Callable[[], Result]) -> Result:
    for number in range(ATTEMPTS - 1):
        try:
            return attempt()
        except ConcurrentChange:
            time.sleep(FIRST_PAUSE_SECONDS * 2**number)
    return attempt()


def _describe(name: str, size: int, item: dict[str, Any]) -> FileInfo:
    return FileInfo(name, size, item["LastModified"].timestamp(), f"{size}:{item['ETag']}")


def _content_type(name: str) -> dict[str, str]:
    return {"ContentType": mimetypes.guess_type(name)[0] or "application/octet-stream"}
