"""The browsers, each at a phone's size and with the same few commands.

Playwright cannot drive a system's own Firefox or WebKit, so those two take WebDriver commands.
"""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import sync_playwright

WIDTH, HEIGHT = 360, 640
PATIENCE = 120
KEYS = {
    "Enter": "\ue006",
    "Tab": "\ue004",
    "Shift+Tab": "\ue008\ue004",
    "Space": " ",
    "Backspace": "\ue003",
    "ArrowDown": "\ue015",
}
FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "ui.useOverlayScrollbars": 1,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Chromium:
    programs = ("chromium",)

    def __init__(self, tab, folder):
        self.tab, self.folder = tab, folder

    @classmethod
    @contextmanager
    def started(cls, folder):
        with sync_playwright() as playwright:
            program = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            context = program.new_context(viewport={"width": WIDTH, "height": HEIGHT}, offline=True)
            yield cls(context.new_page(), folder)

    def open(self, url):
        self.tab.goto(url)

    def reload(self):
        self.tab.reload()

    def run(self, *given):
        return self.tab.evaluate("given => probe.run(...given)", list(given))

    def click(self, x, y, times):
        self.tab.mouse.click(x, y, click_count=times)

    def key(self, key):
        self.tab.keyboard.press(key)

    def screenshot(self):
        return self.tab.screenshot()


class WebDriver:
    """`send` takes a command's name in Marionette, its path over HTTP, and its parameters."""

    def __init__(self, channel, folder):
        self.channel, self.folder = channel, folder

    def open(self, url):
        self.send("Navigate", "url", url=url)

    def reload(self):
        self.send("Refresh", "refresh")

    def script(self, script, *given):
        return self.send("ExecuteScript", "execute/sync", script=script, args=given)

    def run(self, *given):
        return self.script("return window.probe.run(...arguments)", *given)

    def click(self, x, y, times):
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act(
            "pointer", [{"type": "pointerMove", "x": x, "y": y, "duration": 0}, *press * times]
        )

    def key(self, key):
        held = KEYS.get(key, key)
        self.act("key", [{"type": x, "value": one} for x in ("keyDown", "keyUp") for one in held])

    def act(self, kind, actions):
        sources = [{"type": kind, "id": kind, "actions": actions}]
        self.send("PerformActions", "actions", actions=sources)

    def screenshot(self):
        return base64.b64decode(self.send("TakeScreenshot", "screenshot", full=False))


class Firefox(WebDriver):
    programs = ("firefox-esr",)

    @classmethod
    @contextmanager
    def started(cls, folder):
        lines = (f"user_pref({json.dumps(pair)[1:-1]});" for pair in FIREFOX_PREFERENCES.items())
        (folder / "user.js").write_text("\n".join(lines), "utf-8")
        options = ["--headless", "--marionette", "--remote-allow-system-access", "--profile"]
        with process(["firefox-esr", *options, folder], folder):
            port = folder / "MarionetteActivePort"
            with connected(lambda: int(port.read_text("utf-8"))) as x, x.makefile("rwb") as stream:
                browser = cls(stream, folder)
                browser.receive()
                browser.send("NewSession", "")
                # Its window cannot be as narrow as a phone, but the page's frame in it can.
                size = f"max-width: {WIDTH}px; max-height: {HEIGHT}px"
                browser.call("Marionette:SetContext", {"value": "chrome"})
                browser.script("gBrowser.selectedBrowser.style.cssText = arguments[0]", size)
                browser.call("Marionette:SetContext", {"value": "content"})
                yield browser

    def send(self, name, _path, **parameters):
        return self.call(f"WebDriver:{name}", parameters)

    def call(self, name, parameters):
        message = json.dumps([0, 0, name, parameters]).encode()
        self.channel.write(b"%d:%s" % (len(message), message))
        self.channel.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result.get("value")

    def receive(self):
        length = b""
        while (byte := self.channel.read(1)).isdigit():
            length += byte
        return json.loads(self.channel.read(int(length)))


class WebKit(WebDriver):
    programs = ("WebKitWebDriver", "xvfb-run")
    session = "/session"

    @classmethod
    @contextmanager
    def started(cls, folder):
        # The toolbar would keep the window wider than a phone.
        styles = folder / ".config" / "gtk-3.0" / "gtk.css"
        styles.parent.mkdir(parents=True)
        styles.write_text("* { min-width: 0; padding: 0; margin: 0; border: 0 }", "utf-8")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
        with process(command, folder, NO_AT_BRIDGE="1"):
            connected(lambda: port).close()
            channel = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
            with closing(channel), served(folder) as address:
                browser = cls(channel, folder)
                browser.address = address
                browser.session += "/" + browser.send("", "", capabilities={})["sessionId"]
                browser.send("", "window/rect", width=WIDTH, height=HEIGHT)
                yield browser

    def open(self, url):
        # Under automation, a file's storage does not outlive a reload.
        super().open(url.replace(self.folder.as_uri(), self.address))

    def send(self, _name, path, **parameters):
        url = f"{self.session}/{path}".rstrip("/")
        request = ("GET", url) if path == "screenshot" else ("POST", url, json.dumps(parameters))
        self.channel.request(*request)
        reply = self.channel.getresponse()
        value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def process(command, home, **settings):
    """Runs with a home folder of its own, and ends together with all that it has started."""
    environment = {**os.environ, "HOME": str(home), "TMPDIR": str(home), **settings}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as started:
        try:
            yield
        finally:
            os.killpg(started.pid, signal.SIGTERM)


def connected(port):
    """A connection to a program that is still starting, and may not yet have chosen its port."""
    for _ in range(10 * PATIENCE):
        try:
            return socket.create_connection(("127.0.0.1", port()), timeout=PATIENCE)
        except (OSError, ValueError):
            time.sleep(0.1)
    raise TimeoutError("The browser did not start.")


BROWSERS = {"chromium": Chromium, "firefox": Firefox, "webkit": WebKit}
