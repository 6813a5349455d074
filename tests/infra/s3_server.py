"""A real S3 server for the tests."""

import os
import shutil
import subprocess
import uuid
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import boto3
import pytest

from tests.infra.processes import free_port, wait_until

ACCESS_KEY, SECRET_KEY = "test-access-key-4471", "test-secret-key-9083"
TOOLS = Path(__file__).parents[2] / ".venv-tools/bin"


@contextmanager
def running_server(folder):
    program = shutil.which("minio") or shutil.which("minio", path=TOOLS)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the S3 tests need minio on PATH; with micromamba, `make s3-server` installs it")
    port = free_port()
    settings = {
        "HOME": str(folder),
        "MINIO_ROOT_USER": ACCESS_KEY,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
        "MINIO_CALLHOME_ENABLE": "off",
    }
    command = [program, "server", "--quiet", "--address", f"127.0.0.1:{port}", folder / "data"]
    with subprocess.Popen(command, env=settings, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: _is_ready(port), "MinIO is ready")
            yield {
                "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
                "AWS_ACCESS_KEY_ID": ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
                "AWS_CONFIG_FILE": os.devnull,
                "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            }
        finally:
            server.kill()


def new_bucket():
    name = f"test-{uuid.uuid4().hex}"
    boto3.Session().client("s3").create_bucket(Bucket=name)
    return f"s3://{name}"


def _is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/minio/health/cluster")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
