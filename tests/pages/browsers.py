"""The browsers, each at a phone's size and with the same few commands."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

WIDTH, HEIGHT = 360, 640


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


BROWSERS = {"chromium": Chromium}
