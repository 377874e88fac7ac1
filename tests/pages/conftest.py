"""Every test that takes `visit` runs in each browser. See driver.py for what a page can do."""

import os
import shutil
from contextlib import ExitStack
from functools import cache

import pytest
from click.testing import CliRunner

from bayesdrill.cli.main import main
from pages.browsers import BROWSERS
from pages.driver import Page


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    """Gives a browser by name. Each is started once."""
    started = {}

    def find(name):
        kind = BROWSERS[name]
        if absent := [program for program in kind.programs if not shutil.which(program)]:
            report = pytest.fail if os.environ.get("BAYESDRILL_NEEDS_BROWSER") else pytest.skip
            report(f"{absent[0]} is not on the PATH, so the pages are not tested in {name}")
        if name not in started:
            started[name] = stack.enter_context(kind.started(tmp_path_factory.mktemp(name)))
        return started[name]

    with ExitStack() as stack:
        yield find


def pytest_generate_tests(metafunc):
    chosen = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "browser" in metafunc.fixturenames and "browser" not in chosen:
        metafunc.parametrize("browser", list(BROWSERS), indirect=True)


@pytest.fixture
def browser(request, running):
    return running(request.param)


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """Gives the page that a command writes with seed 1. Each is written once."""

    @cache
    def write(*command):
        path = tmp_path_factory.mktemp("page") / "page.html"
        options = [*command, "--seed", "1", "-o", str(path)]
        result = CliRunner().invoke(main, options, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return path

    return write


@pytest.fixture
def visit(browser):
    """Opens a file in place of the last one. A script error or a request fails the test."""
    pages = []

    def open_page(path, before=""):
        assert not pages or pages[-1].faults() == []
        pages.append(Page(browser, path, before))
        return pages[-1]

    yield open_page
    assert not pages or pages[-1].faults() == []
