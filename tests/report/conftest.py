import pytest

from manualqa.report.html import render_report


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report from disk, offline. A script error or a breach of its policy fails the test."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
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
