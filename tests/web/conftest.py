import shutil

import pytest

from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.web import serve
from tests.web.box import Box
from tests.web.devices import PATIENCE_MS, Devices
from tests.web.props import Calendar, FakeEyes

_WITHOUT_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # emulating one is far slower than going without
_WITHOUT_TOOLBAR = ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"]  # a page for each window


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on the PATH, so the page was not tested in a browser.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_WITHOUT_GPU + _WITHOUT_TOOLBAR)
        yield browser
        browser.close()


@pytest.fixture
def calendar():
    return Calendar()


@pytest.fixture
def session(places, calendar):
    session = GameSession(Journal(places.journal), Evidence(places.evidence), lambda: calendar.now)
    yield session
    session.close()


@pytest.fixture
def vision():
    return FakeEyes()


@pytest.fixture
def box(session, vision):
    box = Box(session, vision)
    with box.feed.running():
        yield box


@pytest.fixture(scope="session")
def devices(chromium):
    return Devices(chromium)


@pytest.fixture
def fittings():
    """A module gives its box Fittings by overriding this."""


@pytest.fixture
def served(session, vision, devices, fittings):
    """The address of the session's page."""
    parts = fittings.for_serving if fittings else {"panel": lambda: None}
    with serve(session, vision, port=devices.port, **parts) as page:
        devices.address = page.url
        yield page.url


@pytest.fixture
def visit(devices, monkeypatch):
    """`visit(url)` opens a page as a device of its own. A script error or a breach of the CSP fails the test.

    Its user is unhurried: each tap comes a second after whatever happened before it.
    """
    monkeypatch.setattr("tabletop.session.guards.GUARD_S", 0)
    yield devices.visit
    assert devices.put_away() == []
