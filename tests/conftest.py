"""Fixtures that several folders share. Each imports what it needs, so that other tests do not pay for it."""

import os
import shutil
import signal
from pathlib import Path

import pytest

# Before any import of Ray or boto3: every server stays on loopback, and nothing reports home.
os.environ.update(
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    RAY_USAGE_STATS_ENABLED="0",
    AWS_EC2_METADATA_DISABLED="true",
    MINIO_UPDATE="off",
)
# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_ray():
    """One Ray for the session. Commands called as functions use it instead of starting their own."""
    from manualqa.infra.ray_session import ray_session

    with ray_session(None):
        yield


@pytest.fixture(scope="session")
def example_store(shared_ray, tmp_path_factory) -> Path:
    """`examples/manuals`, indexed. Never write to it; `store_copy` is for that."""
    import manualqa

    store = tmp_path_factory.mktemp("example") / "store"
    manualqa.index(Path(__file__).parents[1] / "examples/manuals", store)
    return store


@pytest.fixture
def store_copy(example_store, tmp_path) -> Path:
    return shutil.copytree(example_store, tmp_path / "store")


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    """The environment that leads to a MinIO on loopback."""
    from tests.infra.s3_server import running_server

    with running_server(tmp_path_factory.mktemp("minio")) as environment:
        yield environment


@pytest.fixture
def bucket(s3_server, monkeypatch, tmp_path) -> str:
    """The URL of an empty bucket, which this process and its children can reach."""
    from tests.infra.s3_server import new_bucket

    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in s3_server.items():
        monkeypatch.setenv(name, value)
    return new_bucket()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from tests.models.tiny import tiny_t5

    return tiny_t5(tmp_path_factory.mktemp("tiny"))


# Not for the session: while Playwright runs, its event loop occupies the main thread.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the tests of pages need chromium on PATH (apt-get install chromium)")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def new_page(browser):
    """Opens an address. A script error or a breach of the page's policy fails the test."""
    context = browser.new_context()
    problems = []

    def note(message):
        # The browser also logs a refused decision, and requests that outlive a test's server.
        # Such a request fails with any of many network errors, by the moment at which the server stops.
        address = message.location["url"]
        is_cut_off = "net::ERR_" in message.text and address.startswith("http://127.0.0.1:")
        if not (is_cut_off or "status of 409" in message.text or "favicon" in address):
            problems.append(message.text)

    def open_page(url):
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", note)
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert problems == []
