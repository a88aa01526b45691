"""A real browser for the web pages. Their screenshots stay in pytest's temporary folder."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def tab():
    """A page with no network, and a list of its errors, messages, dialogs and requests."""
    program = os.environ.get("SAMPLECOMP_CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("Chromium is not on the PATH, and SAMPLECOMP_CHROMIUM does not name it")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page, events = browser.new_page(viewport={"width": 1100, "height": 720}, offline=True), []
        page.on("pageerror", lambda error: events.append(error))
        page.on("console", lambda message: events.append(message.text))
        page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: events.append(request.url))
        yield page, events
        browser.close()


@pytest.fixture
def visit(tab, tmp_path):
    """Open a file. It must load nothing else, and must raise no error or dialog."""
    (page, events), opened = tab, []
    events.clear()

    def open_file(path):
        opened.append(path.as_uri())
        page.goto(opened[-1])
        return page

    yield open_file
    page.screenshot(path=tmp_path / "page.png")
    assert events == opened
