"""The practice page, in real browsers."""

import json
import re
from pathlib import Path

import pytest

from pages.checks import check_accessible, check_fits, text_without_scripts
from pages.driver import DENY_STORAGE, only_chromium

QUESTIONS = ["conjugate/germination", "bayes-rule/screening", "diagnostics/trace-faults"]
# The second part is twice the first, plus one.
FOLLOWING = '''"""Following."""
from bayesdrill.questions import *
@question(level=1)
def mine(draw):
    m, M = stated(0.7), 2
    then = Number("Then?", stated(2.4), by_hand="M*m + 1", decimals=3, working="So.")
    parts = [Number("First?", m, working="So."), then, Number("Last?", stated(5), working="So.")]
    return Question(stem="Take << M >>.", values=locals(), parts=parts)
'''


@pytest.fixture(scope="module")
def practice(written):
    chosen = [word for name in QUESTIONS for word in ("--question", name)]
    return written("practice", *chosen, "--variants", "2", "--title", "</title><b>Mine")


@pytest.fixture(scope="module")
def following(written, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    (folder / "conjugate").mkdir()
    (folder / "conjugate" / "mine.py").write_text(FOLLOWING, "utf-8")
    return written("practice", "--bank", str(folder), "--question", "conjugate/mine")


@only_chromium
@pytest.mark.parametrize(
    ("first", "second", "order", "verdict"),
    [
        ("0.25", "1.5", (0, 1), "right"),
        ("1/4", "1.501", (1, 0), "right"),
        ("0.25", "1.502", (0, 1), "wrong"),
        ("0", "1", (0, 1), "wrong"),
        ("-1", "-1", (0, 1), "wrong"),
    ],
)
def test_practice_follows_through(visit, following, first, second, order, verdict):
    page = visit(following)
    for index, typed in enumerate((first, second)):
        page.fill(".typed input", typed, index)
    for index in order:
        page.click(".typed input", index=index)
        page.keys("Enter")
    for _ in range(2):
        forms = page.texts("#question form")
        assert "Wrong." in forms[0] and f"{verdict.title()}." in forms[1]
        page.reload()
    recorded = {x["label"]: x["verdict"] for x in page.run("pastAnswers()")}
    assert recorded == {"Q1a": "wrong", "Q1b": verdict}


def test_practice_checks_explains_renews_and_hands_its_progress_on(visit, practice, cli):
    page = visit(practice)
    assert page.text("h1") == "</title><b>Mine"
    assert "holds its own answers" in page.text()
    page.fill("#topic", "conjugate")
    assert page.run("byId('choose').options.length") == 1

    def givens():
        return list(map(int, re.findall(r"\d+", page.texts("#question > div")[0])))

    a, b, x, n = givens()
    page.press("Hint")
    assert page.shows("details p")
    options = [text.replace(" ", "") for text in page.texts(".option")]
    page.click(".option", index=[f"({a + x},{b + n - x})" in text for text in options].index(True))
    page.press("Check")
    page.reload()
    assert "Right." in page.texts("#question form")[0]
    for typed, reply in [("<b>0.5", "found “<”. Try again"), (f"{x}/{n}", "ignores the prior")]:
        page.fill(".typed input", typed)
        page.keys("Enter")
        assert reply in page.texts("#question form")[1]
    assert "The method" in page.text()
    page.press("New numbers")
    renewed = givens()
    page.reload()
    assert "1 to try again" in page.text("#tally")
    assert givens() == renewed != [a, b, x, n]
    options = ["progress", "--history", "mine.db", "--import", page.saved("Save progress")]
    for added in (2, 0):
        result = cli(*options, "--json")
        assert f"Added {added} new" in result.stderr
    report = json.loads(result.stdout)
    assert (report["right"], report["due"]) == (1, ["conjugate/germination"])
    assert "ignores the prior" in report["slips"][0]["slip"]


@only_chromium
def test_every_screen_of_practice_fits_a_phone_and_is_accessible(visit, practice):
    page = visit(practice)
    for _ in QUESTIONS:
        check_accessible(page)
        for _ in page.texts("#question form"):
            page.press("Solution")
        check_accessible(page)
        check_fits(page)
        page.press("Next")


@only_chromium
def test_practice_says_so_when_scripts_are_off(browser, practice):
    assert "needs JavaScript" in text_without_scripts(browser, practice)


def test_practice_works_where_storage_is_denied(visit, practice, cli):
    page = visit(practice, before=DENY_STORAGE)
    page.press("Solution")
    assert page.shows("#no-storage")
    assert len(json.loads(Path(page.saved("Save progress")).read_text("utf-8"))["answers"]) == 1
