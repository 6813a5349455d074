"""boto3's S3 client as the product sets it up, and its errors as OSErrors."""

import base64
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from boto3.exceptions import Boto3Error, S3UploadFailedError
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from s3transfer.exceptions import RetriesExceededError, S3DownloadFailedError, S3ValidationError

ATTEMPTS = 6
CONNECT_SECONDS, READ_SECONDS = 10, 60


class ConcurrentChange(OSError):
    """Someone wrote the object while this request was under way. Another attempt may succeed."""


_ERRORS: dict[str, type[OSError]] = {
    "403": PermissionError,
    "AccessDenied": PermissionError,
    "404": FileNotFoundError,
    "NoSuchKey": FileNotFoundError,
    "PreconditionFailed": FileExistsError,
    "ConditionalRequestConflict": ConcurrentChange,
}


def new_client() -> Any:
    attempts = {} if "AWS_MAX_ATTEMPTS" in os.environ else {"total_max_attempts": ATTEMPTS}
    # boto3's default checksums are refused by several S3-compatible servers.
    checksums = {
        setting: "when_required"
        for setting in ("request_checksum_calculation", "response_checksum_validation")
        if f"AWS_{setting.upper()}" not in os.environ
    }
    config = Config(
        connect_timeout=CONNECT_SECONDS,
        read_timeout=READ_SECONDS,
        retries={"mode": "standard", **attempts},
        **checksums,
    )
    # A session of its own: the default one would keep the first credentials that it saw.
    client = boto3.Session().client("s3", config=config)
    if client.meta.config.request_checksum_calculation == "when_required":
        for operation in ("PutObject", "UploadPart"):
            client.meta.events.register(f"before-parameter-build.s3.{operation}", _add_content_md5)
    return client


def _add_content_md5(params: dict[str, Any], **_: object) -> None:
    """A bucket with Object Lock refuses an upload that has no checksum, and every server knows this one."""
    body = params["Body"]
    if not isinstance(body, bytes):
        start = body.tell()
        body = body.read()
        params["Body"].seek(start)
    params["ContentMD5"] = base64.b64encode(hashlib.md5(body, usedforsecurity=False).digest()).decode()


@contextmanager
def explained(url: str) -> Iterator[None]:
    """Only an error's code is kept: a server's own message may quote the access key."""
    try:
        yield
    except (S3DownloadFailedError, S3ValidationError):
        raise ConcurrentChange(f"{url} changed while it was being downloaded") from None
    except (ClientError, BotoCoreError, Boto3Error, RetriesExceededError) as error:
        wrapped = error.__context__ if isinstance(error, S3UploadFailedError) else None
        cause = getattr(error, "last_exception", wrapped) or error
        code = cause.response["Error"]["Code"] if isinstance(cause, ClientError) else type(cause).__name__
        raise _ERRORS.get(code, OSError)(f"{url}: S3 request failed ({code})") from None
