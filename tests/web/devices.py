"""The browser's pages. Loading one costs more than most tests, so a live page sleeps until the next test needs it.

Each test serves its table at the same address, and a woken page takes that for a restart.
"""

from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.sync_api import Page

from tests.web.pages import FINGER_CLOCK, SLEEP

PHONE, TV = {"width": 390, "height": 844}, {"width": 1920, "height": 1080}
PATIENCE_MS = 30_000
_UNPAINTED = """{
    const plain = new CSSStyleSheet();
    plain.replaceSync("body, dialog, ::backdrop { opacity: 0 !important; }");
    document.adoptedStyleSheets = [plain];
}"""
"""Without a GPU, painting is much of a test's time. What is transparent is still laid out and can be tapped."""
_STORED = "JSON.stringify(localStorage)"
_TIDY = """() => {
    document.querySelector("dialog").close();
    document.getElementById("toast").replaceChildren();
    delete document.querySelector("main").dataset.scope;
    for (const part of document.querySelectorAll("main, #stage, #side")) part.scrollTop = 0;
}"""


@dataclass
class _Device:
    page: Page
    kind: tuple | None
    """What it can stand in for in another test, if anything."""
    stored: str | None


class Devices:
    def __init__(self, browser):
        self.address = None
        self._browser, self._awake, self._asleep, self._faults = browser, [], [], []

    @property
    def port(self):
        return urlsplit(self.address).port if self.address else 0

    def visit(self, url, size=PHONE, script=None, motion="reduce"):
        kind = (script, motion) if url == self.address else None
        if device := next((device for device in self._asleep if device.kind == kind), None):
            self._asleep.remove(device)
            device.page.set_viewport_size(size)
            device.page.evaluate(_TIDY)
            device.page.evaluate(SLEEP, False)
            device.page.wait_for_selector("main[data-scope]", state="attached")
        else:
            page = self._open(url, size, script, motion)
            device = _Device(page, kind, kind and page.evaluate(_STORED))
        self._awake.append(device)
        return device.page

    def put_away(self):
        """The script errors and breaches of the CSP since the last time."""
        for device in self._awake:
            page = device.page
            if device.kind and page.url == f"{self.address}/" and page.evaluate(_STORED) == device.stored:
                page.unroute_all()
                page.evaluate(SLEEP, True)
                self._asleep.append(device)
            else:
                page.context.close()
        faults, self._awake, self._faults = self._faults, [], []
        return faults

    def _open(self, url, size, script, motion):
        context = self._browser.new_context(viewport=size, reduced_motion=motion)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(FINGER_CLOCK + _UNPAINTED + (script or ""))
        page = context.new_page()
        page.on("pageerror", lambda error: self._faults.append(error.stack or error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and self._faults.append(line.text))
        page.goto(url)
        return page
