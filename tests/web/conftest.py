import shutil
from contextlib import ExitStack

import pytest

from tabletop.web import serve
from tests.web.box import Box
from tests.web.pages import FINGER_CLOCK
from tests.web.props import FakeEyes

PHONE, TV = {"width": 390, "height": 844}, {"width": 1920, "height": 1080}
PATIENCE_MS = 30_000
_WITHOUT_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # emulating one is far slower than going without


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on the PATH, so the page was not tested in a browser.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_WITHOUT_GPU)
        yield browser
        browser.close()


@pytest.fixture
def vision():
    return FakeEyes()


@pytest.fixture
def box(session, vision):
    box = Box(session, vision)
    with box.feed.running():
        yield box


@pytest.fixture
def served(session, vision):
    """The address of the session's page."""
    with serve(session, vision, port=0, panel=lambda: None) as page:
        yield page.url


@pytest.fixture
def visit(chromium, monkeypatch):
    """`visit(url)` opens a page as a device of its own. A script error or a breach of the CSP fails the test.

    Its user is unhurried: each tap comes a second after whatever happened before it.
    """
    faults = []
    monkeypatch.setattr("tabletop.session.guards.GUARD_S", 0)

    def visit(url, size=PHONE, script=None, motion="reduce"):
        context = contexts.enter_context(chromium.new_context(viewport=size, reduced_motion=motion))
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(FINGER_CLOCK)
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield visit
    assert not faults
