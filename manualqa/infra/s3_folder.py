"""A prefix in an S3 bucket. Credentials, region and AWS_ENDPOINT_URL are boto3's."""

import io
import mimetypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, IncompleteReadError, ResponseStreamingError

from manualqa.infra.cache import cached_download
from manualqa.infra.folder import FileInfo

ATTEMPTS = 6

_CLIENT = Config(
    connect_timeout=10,
    # The default checksums are refused by several S3-compatible servers.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_ERRORS: dict[str, type[OSError]] = {
    "404": FileNotFoundError,
    "NoSuchKey": FileNotFoundError,
    "PreconditionFailed": FileExistsError,
    "ConditionalRequestConflict": FileExistsError,
}


class S3Folder:
    def __init__(self, url: str) -> None:
        self.url = url
        self._bucket, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        attempts = {} if "AWS_MAX_ATTEMPTS" in os.environ else {"total_max_attempts": ATTEMPTS}
        config = _CLIENT.merge(Config(retries={"mode": "standard", **attempts}))
        try:
            with self._explaining(""):
                # A session of its own: the default one would keep the first credentials that it saw.
                self._client = boto3.Session().client("s3", config=config)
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
            with self._explaining(name):
                head = self._client.head_object(**self._object(name))
        except FileNotFoundError:
            return None
        return _describe(name, head["ContentLength"], head)

    def read(self, name: str) -> bytes:
        with self._explaining(name):
            try:
                return bytes(self._client.get_object(**self._object(name))["Body"].read())
            except (IncompleteReadError, ResponseStreamingError):
                # The client retries requests only; the slower transfer layer retries a broken body too.
                content = io.BytesIO()
                self._client.download_fileobj(Fileobj=content, **self._object(name))
                return content.getvalue()

    def download(self, name: str, target: Path) -> None:
        with self._explaining(name):
            self._client.download_file(Filename=str(target), **self._object(name))

    def local_path(self, name: str) -> Path:
        return cached_download(self.url, name, self.download)

    def write(self, name: str, data: bytes) -> None:
        with self._explaining(name):
            self._client.put_object(Body=data, **self._object(name), **_content_type(name))

    def create(self, name: str, data: bytes) -> None:
        try:
            with self._explaining(name):
                self._client.put_object(Body=data, IfNoneMatch="*", **self._object(name))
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
            with self._explaining(name):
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

    @contextmanager
    def _explaining(self, name: str) -> Iterator[None]:
        """Only an error's code is kept: a server's own message may quote the access key."""
        try:
            yield
        except (ClientError, BotoCoreError, Boto3Error) as error:
            cause = error.__context__ if isinstance(error, Boto3Error) and error.__context__ else error
            code = cause.response["Error"]["Code"] if isinstance(cause, ClientError) else type(cause).__name__
            raise _ERRORS.get(code, OSError)(f"{self.url}/{name}: S3 request failed ({code})") from None


def _describe(name: str, size: int, item: dict[str, Any]) -> FileInfo:
    return FileInfo(name, size, item["LastModified"].timestamp(), f"{size}:{item['ETag']}")


def _content_type(name: str) -> dict[str, str]:
    return {"ContentType": mimetypes.guess_type(name)[0] or "application/octet-stream"}
