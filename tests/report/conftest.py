import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from manualqa.report.html import render_report


# Not for the session: while Playwright runs, its event loop occupies the main thread.
@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the report's tests need chromium on PATH (apt-get install chromium)")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report from disk, offline. A script error or a breach of its policy fails the test."""
    context = browser.new_context(offline=True)
    problems = []

    def open_page(answers, page_images=None, changes=()):
        path = tmp_path / "report.html"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(render_report(answers, page_images or {}, changes))
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert problems == []
