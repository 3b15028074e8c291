"""Working the live page as a person would."""

from playwright.sync_api import expect

FINGER_CLOCK = """{
    let now = 0;
    window.nextTapMs = 1000;
    performance.now = () => now;
    AbortSignal.timeout = () => new AbortController().signal;
    window.abortRequest = AbortController.prototype.abort;
    AbortController.prototype.abort = () => {};
    Object.defineProperty(PointerEvent.prototype, "timeStamp", { get: () => now });
    addEventListener("pointerdown", () => ([now, nextTapMs] = [now + nextTapMs, 1000]), true);
    // Playwright scrolls and taps within one frame, which is before the browser tells the page of the scroll.
    addEventListener("pointerdown", () => dispatchEvent(new Event("scroll")), true);
}"""
"""A page's time passes only between taps, so that a slow machine makes no tap hasty and no request late."""
SLEEP = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
TV_MODE = "localStorage.setItem('tabletop-watching', 'on');"


def press(within, *names):
    for name in names:
        within.get_by_role("button", name=name, exact=True).click()


def tap(page, *keys):
    """By the controls' own names, which are the same in every language."""
    for key in keys:
        page.locator(f'[data-key="{key}"]').last.click()


def tap_at(page, spot, after_ms=1000):
    page.evaluate("pace => (nextTapMs = pace)", after_ms)
    page.mouse.click(*spot)


def middle_of(control):
    return control.evaluate("""control => {
        control.scrollIntoView({ block: "nearest" });
        dispatchEvent(new Event("scroll"));
        const { x, y, width, height } = control.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    }""")


def sheet(page):
    return page.get_by_role("dialog")


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def in_step(page, session):
    """Wait until the page's command has been answered, and the page shows the game as it is."""
    page.wait_for_selector("body:not(.busy)")
    page.wait_for_selector(f'main[data-scope$=".{session.snapshot.view.revision}"]', state="attached")


def give_count(page, count):
    page.get_by_role("textbox", name="The count").fill(str(count))
    press(page, "Give the count")


def bids(session):
    return [(said.bidder, said.bid.quantity, said.bid.face) for said in session.snapshot.view.game.bids]
