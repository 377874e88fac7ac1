"""Checks that any screen must pass."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

from pages.browsers import WIDTH


def check_accessible(page):
    """In Chromium only: no serious fault, in light colours or in dark."""
    tab = page.browser.tab
    for colours in ("dark", "light"):
        tab.emulate_media(color_scheme=colours)
        found = Axe().run(tab).response["violations"]
        serious = [x for x in found if x["impact"] in ("serious", "critical")]
        assert [(x["id"], x["nodes"][0]["html"]) for x in serious] == []
        red = page.run("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(red) < 128) == (colours == "dark")


def check_fits(page):
    """Nothing is too small to read, or out of sight without a sign. Gives what was measured."""
    found = page.run(Path(__file__).with_name("legibility.js").read_text("utf-8"))
    assert [x for x in found if x["state"] not in ("fits", "scrolls")] == []
    assert page.run("document.documentElement.scrollWidth") <= WIDTH
    return found


def text_without_scripts(browser, path):
    """In Chromium only."""
    with browser.tab.context.browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto(path.as_uri())
        assert tab.locator("#app").is_hidden()
        return tab.locator("main").inner_text()
