"""What a test can do with a page, in any of the browsers.

Selectors are CSS, and find only what is shown. Clicks and keys are real input events.
"""

import base64
import hashlib
import json
import time
from itertools import count
from pathlib import Path

import pytest

PRELUDE = Path(__file__).with_name("prelude.js").read_text("utf-8")
DENY_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('No') }})"
# For a test that needs `page.browser.tab`, which is a Playwright page, or that no browser affects.
only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

_VISITS = count(1)
_IS_READY = """document.readyState === "complete" && !window.isOld
    && (!document.getElementById("app") || probe.shown("#app, #old-browser").length > 0)"""
_AIM = """async (selector, name, index) => {
    const node = probe.named(selector, name).at(index);
    if (!node) return null;
    const aim = () => {
        const box = node.getClientRects()[0];
        const point = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        return node.contains(document.elementFromPoint(...point)) && point;
    };
    if (!aim()) node.scrollIntoView({ block: "center", behavior: "instant" });
    // Firefox places a click by the last frame that it drew, so a scroll must be drawn first.
    for (let frame = 0; frame < 3 && probe.kept.drawnAt !== scrollY; frame++) {
        await new Promise(requestAnimationFrame);
    }
    probe.kept.drawnAt = scrollY;
    return aim();
}"""
_FILL = """(selector, text, index) => {
    const node = probe.shown(selector).at(index);
    node.focus();
    node.value = text;
    for (const kind of ["input", "change"]) node.dispatchEvent(new Event(kind, { bubbles: true }));
}"""
_UPLOAD = """(selector, name, text) => {
    const node = document.querySelector(selector), files = new DataTransfer();
    files.items.add(new File([text], name));
    node.files = files.files;
    for (const kind of ["input", "change"]) node.dispatchEvent(new Event(kind, { bubbles: true }));
}"""


class Page:
    def __init__(self, browser, path, before=""):
        """Opens a copy of the file with empty storage, and runs the script `before` first."""
        self.browser, visit = browser, next(_VISITS)
        script = PRELUDE.replace("VISIT", str(visit)) + before
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        html = path.read_text("utf-8").replace("<title>", f"<script>{script}</script><title>", 1)
        html = html.replace("script-src ", f"script-src 'unsafe-eval' 'sha256-{digest}' ", 1)
        self.path = browser.folder / f"visit-{visit}.html"
        self.path.write_text(html, "utf-8")
        browser.open(self.path.as_uri())
        self.wait(_IS_READY)

    def run(self, code, *given):
        """The value of a JavaScript expression. A function is called, and a promise awaited."""
        reply = json.loads(self.browser.run(code, json.dumps(given)))
        assert "error" not in reply, reply["error"]
        return reply.get("value")

    def wait(self, code, *given):
        """As `run`, but again until the value is true."""
        for _ in range(200):
            if value := self.run(code, *given):
                return value
            time.sleep(0.05)
        return pytest.fail(f"It never became true, for {given}: {code}")

    def reload(self):
        self.run("window.isOld = true")
        self.browser.reload()
        self.wait(_IS_READY)

    def texts(self, selector):
        return self.run("x => probe.shown(x).map(probe.textOf)", selector)

    def text(self, selector="body"):
        return " ".join(self.texts(selector))

    def names(self, selector):
        """Each element's `aria-label`, or else its text."""
        return self.run("x => probe.shown(x).map(probe.nameOf)", selector)

    def values(self, selector):
        return self.run("x => probe.shown(x).map((node) => node.value)", selector)

    def shows(self, selector):
        return bool(self.texts(selector))

    def click(self, selector, name=None, index=0, times=1):
        """Several clicks fall on one point, whatever has moved there since."""
        self.browser.click(*self.wait(_AIM, selector, name, index), times)

    def press(self, name, within="", index=0, times=1):
        """Clicks the button, link or summary of exactly that name."""
        self.click(f"{within} :is(button, a, summary)", name, index, times)

    def fill(self, selector, text, index=0):
        """Gives a box or a <select> the focus and this value."""
        self.run(_FILL, selector, text, index)

    def keys(self, *keys):
        """Each is one character, or Enter, Tab, Shift+Tab, Space, Backspace or ArrowDown."""
        for key in keys:
            self.browser.key(key)

    def upload(self, selector, path):
        self.run(_UPLOAD, selector, Path(path).name, Path(path).read_text("utf-8"))

    def saved(self, button):
        """Presses the button, and writes its download in the current folder. Gives the name."""
        self.press(button)
        name, text = self.run("probe.download()")
        Path(name).write_bytes(text.encode())
        return name

    def skip(self, seconds):
        """Moves the page's clock on. Its timers keep their real pace."""
        self.run("probe.skip", seconds)

    def faults(self):
        return self.run("probe.kept.faults")
