"""The practice page and the mock, in a real Chromium."""

import json
import os
import random
import re
import shutil
from itertools import product
from pathlib import Path

import msgspec
import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from conftest import typed_answers, wrapped
from playwright.sync_api import expect, sync_playwright

from bayesdrill.cli.main import main
from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part

PHONE = {"width": 360, "height": 640}
QUESTIONS = ["conjugate/germination", "bayes-rule/screening", "diagnostics/trace-faults"]
DENY_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('No') }})"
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
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        report = pytest.fail if os.environ.get("BAYESDRILL_NEEDS_BROWSER") else pytest.skip
        report("Chromium is not on the PATH, so the pages are not tested")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def pages(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    chosen = [word for name in QUESTIONS for word in ("--question", name)]
    (folder / "conjugate").mkdir()
    (folder / "conjugate" / "mine.py").write_text(FOLLOWING, "utf-8")
    commands = {
        "follow": ["practice", "--bank", str(folder), "--question", "conjugate/mine"],
        "practice": ["practice", *chosen, "--variants", "2", "--title", "</title><b>Mine"],
        "wide": ["practice", "--question", "conjugate/normal-inverse-gamma", "--variants", "1"],
        "gate": ["mock", "--scheme", "gate", "-n", "12", "--minutes", "10"],
        "iss": ["mock", "--scheme", "iss", "-n", "6"],
    }
    for name, command in commands.items():
        options = [*command, "--seed", "1", "-o", str(folder / f"{name}.html")]
        assert CliRunner().invoke(main, options, catch_exceptions=False).exit_code == 0
    return folder


@pytest.fixture
def visit(browser, pages):
    """Opens a page at a phone's size. A script error or a request fails the test."""
    contexts, faults = [], []

    def open_page(name, before="", **options):
        contexts.append(browser.new_context(viewport=PHONE, offline=True, **options))
        contexts[-1].set_default_timeout(20_000)
        page, url = contexts[-1].new_page(), (pages / f"{name}.html").as_uri()
        page.on("pageerror", faults.append)
        page.on("request", lambda x: x.url.startswith((url, "data:", "blob:")) or faults.append(x))
        page.add_init_script(before)
        if options.get("java_script_enabled", True):
            page.clock.install()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def saved(page, name):
    with page.expect_download() as download:
        press(page, name)
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def start(visit, name="gate", **options):
    page = visit(name, **options)
    press(page, "Start")
    return page


def keys_of(page):
    return [x["parts"][0] for x in page.evaluate("new Promise(withData)")["questions"]]


def answer(page, part, text):
    if part["kind"] == "number":
        for key in text:
            press(page, {"-": "Minus", "/": "Slash", ".": "Point"}.get(key, key))
    else:
        for letter in text.split(";"):
            page.locator(f"#question input[value={letter}]").check()


def test_both_markers_pass_one_table_of_cases(visit):
    page = visit("practice")
    rng = random.Random(1)
    rows = [x for x in typed_answers() if x[0]["kind"] in ("number", "choice", "multi")]
    # A page has buttons for options, so their text is never typed there.
    rows = [x for x in rows if "options" not in x[0]]
    rows += [
        (key, wrapped(typed, rng), allowed) for key, typed, allowed in rows if typed[:2] != "- "
    ]
    marks = page.evaluate("rows => rows.map(([key, typed]) => markPart(key, typed).verdict)", rows)
    assert len(rows) > 400
    for (key, typed, allowed), in_page in zip(rows, marks, strict=True):
        part = msgspec.convert({"label": "Q1", "marks": 1, **key}, KeyPart)
        assert in_page in allowed, typed
        assert in_page == mark_part(part, typed, SCHEMES["plain"]).verdict, typed


def test_a_page_offers_slips_as_alternatives_and_blames_none_for_rounding(visit):
    slips = [{"answer": "0.700", "why": f"<p>{why}</p>"} for why in ("One.", "Two.")]
    key = {"kind": "number", "answer": "0.667", "key": "0.667", "slips": slips}
    page, shown = visit("practice"), "([key, x]) => feedback(key, markPart(key, x)).textContent"
    both, coarse = (page.evaluate(shown, [key, typed]) for typed in ("0.700", "0.7"))
    assert both.endswith("Either you made this mistake: One.Or you made this one: Two.")
    assert coarse.endswith("It agrees with the key, but not to 3 places. The answer is 0.667.")


def test_a_mock_does_not_hint_that_another_reading_is_right(visit):
    page = start(visit)
    part = next(x for x in keys_of(page) if x["kind"] == "number")
    while not page.get_by_label("Answer", exact=True).count():
        press(page, "Save and next")
    page.get_by_label("Answer", exact=True).fill(f"{part['answer']}%")
    press(page, "Save and next")
    expect(page.locator("#message")).not_to_contain_text("Not saved")
    assert f"{part['answer']}%" in page.evaluate("JSON.stringify(localStorage)")


def test_both_markers_agree_on_all_that_the_keypad_can_type(visit):
    key = {"label": "Q1", "marks": 1, "kind": "number", "answer": "0.5", "range": ["0.25", "1"]}
    part, page = msgspec.convert(key, KeyPart), visit("practice")
    typed = ["".join(keys) for size in range(6) for keys in product("012-./", repeat=size)]
    marks = page.evaluate("([key, all]) => all.map((x) => markPart(key, x).verdict)", [key, typed])
    python = [mark_part(part, text, SCHEMES["plain"]).verdict for text in typed]
    assert [row for row in zip(typed, marks, python, strict=True) if row[1] != row[2]] == []


def test_both_markers_read_units_working_and_functions(visit):
    key = {"label": "Q1", "marks": 1, "kind": "number", "answer": "21.0", "range": ["20.9", "21.1"]}
    key["prompt"] = "Find the mass, in\ng."
    cases = {
        "right": [
            *("21 g", "21g.", "mean = 21", "θ1 = 42/2 ≈ 21.0 g", "P(x > 3) = 21", "62.9/3 = 21"),
            *("binomial(7, 2)", "max(3, 21, 5)", "min(30,21)", "gamma(8)/factorial(5)/2"),
            *("21*gamma(0.5)^2/pi", "42*expit(0)", "21*exp(logit(0.5))", "21⁽¹⁾"),
        ],
        "wrong": ["22 g", "mean = 44/2 = 22", "binomial(2, 7)"],
        "unclear": ["21 kg", "19 = 21", "20 or x = 21", "21 =", "min(21)", "binomial(7, 2, 1)"],
    }
    part, page = msgspec.convert(key, KeyPart), visit("practice")
    for verdict, answers in cases.items():
        for typed in answers:
            in_page = page.evaluate("([key, typed]) => markPart(key, typed).verdict", [key, typed])
            in_python = mark_part(part, typed, SCHEMES["plain"]).verdict
            assert (typed, in_page, in_python) == (typed, verdict, verdict)
    # 21.0, by way of numbers that no float holds.
    for typed in ("exp(-800)*5.725e348", "0.5^2000.5*3.41e603"):
        assert page.evaluate("x => markPart(...x).verdict", [key, typed]) == "unclear"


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
def test_practice_follows_through(visit, first, second, order, verdict):
    page = visit("follow")
    forms = page.locator("#question form")
    for index, typed in enumerate((first, second)):
        forms.nth(index).get_by_label("Answer").fill(typed)
    for index in order:
        press(forms.nth(index), "Check")
    for _ in range(2):
        expect(forms.nth(0)).to_contain_text("Wrong.")
        expect(forms.nth(1)).to_contain_text(f"{verdict.title()}.")
        page.reload()
    recorded = {x["label"]: x["verdict"] for x in page.evaluate("pastAnswers()")}
    assert recorded == {"Q1a": "wrong", "Q1b": verdict}


def test_practice_checks_explains_renews_and_hands_its_progress_on(visit, cli):
    page = visit("practice")
    expect(page.locator("h1")).to_have_text("</title><b>Mine")
    expect(page.get_by_text("holds its own answers")).to_be_visible()
    page.get_by_label("Topic").select_option("conjugate")
    expect(page.locator("#choose option")).to_have_count(1)

    def givens():
        return list(
            map(int, re.findall(r"\d+", page.locator("#question > div").first.inner_text()))
        )

    a, b, x, n = givens()
    page.get_by_text("Hint").click()
    expect(page.locator("details p")).to_be_visible()
    forms = page.locator("#question form")
    forms.nth(0).locator("label", has_text=re.compile(rf"\({a + x},{b + n - x}\)")).click()
    press(page, "Check")
    page.reload()
    expect(forms.nth(0)).to_contain_text("Right.")
    for typed, reply in [("<b>0.5", "found “<”. Try again"), (f"{x}/{n}", "ignores the prior")]:
        page.get_by_label("Answer").fill(typed)
        page.keyboard.press("Enter")
        expect(forms.nth(1)).to_contain_text(reply)
    expect(page.get_by_text("The method")).to_be_visible()
    press(page, "New numbers")
    renewed = givens()
    page.reload()
    expect(page.locator("#tally")).to_contain_text("1 to try again")
    assert givens() == renewed != [a, b, x, n]
    options = ["progress", "--history", "mine.db", "--import", saved(page, "Save progress")]
    for added in (2, 0):
        result = cli(*options, "--json")
        assert f"Added {added} new" in result.stderr
    report = json.loads(result.stdout)
    assert (report["right"], report["due"]) == (1, ["conjugate/germination"])
    assert "ignores the prior" in report["slips"][0]["slip"]


@pytest.mark.parametrize("scheme", ["gate", "iss"])
def test_a_whole_mock_scores_as_grade_does(visit, cli, scheme):
    page = start(visit, scheme)
    expect(page.locator("h1")).to_have_text(f"{scheme.upper()}-style mock")
    keys, expected, lost = keys_of(page), 0, 0
    for index, part in enumerate(keys):
        if index % 4 == 1:
            slip = part["slips"][0]["answer"]
            answer(page, part, "B" if slip == part["answer"] else slip)
            lost += part["marks"] / 3 * (part["kind"] == "choice")
        elif index % 4 != 3:
            answer(page, part, part["answer"])
            expected += part["marks"]
        page.clock.fast_forward(20_000)
        press(page, "Save and next" if index % 4 < 2 else "Mark for review and next")
    press(page, "Submit")
    press(page, "Submit now")
    key, answers = saved(page, "Save key"), saved(page, "Save answers")
    (student,) = json.loads(cli("grade", key, answers, "--json").stdout)["students"]
    assert lost and student["total"] == pytest.approx(expected - lost)
    page.reload()
    expect(page.locator("#score")).to_contain_text(f": {round(student['total'], 2):g} out of")
    expect(page.locator("#result")).to_contain_text(f"cost you {round(student['lost'], 2):g}.")
    expect(page.locator("#result summary").nth(2)).to_have_text(re.compile(r"right, .* in 0:2\d"))
    imported = cli("progress", "--history", "mine.db", "--import", saved(page, "Save progress"))
    assert f"Added {len(keys) - len(keys) // 4} new" in imported.stderr


def test_the_palette_shows_all_five_states_and_clear_takes_an_answer_back(visit):
    page = start(visit)
    keys = keys_of(page)
    for part, is_answered, action in zip(
        keys, [1, 0, 1, 0], ["Save"] * 2 + ["Mark for review"] * 2, strict=False
    ):
        if is_answered:
            answer(page, part, part["answer"])
        press(page, f"{action} and next")
    states = [
        x.get_attribute("aria-label").partition(", ")[2]
        for x in page.locator("#palette button").all()
    ]
    assert states[:6] == [
        "answered", "not answered", "answered and marked for review (scored)", "marked for review",
        "not answered", "not visited",
    ]  # fmt: skip
    answer(page, keys[4], keys[4]["answer"])
    press(page, "Question 1, answered")
    expect(page.get_by_text("question 5 was not saved")).to_be_visible()
    press(page, "Clear")
    expect(page.locator("#palette button").first).to_have_accessible_name(
        "Question 1, not answered"
    )


@pytest.mark.parametrize("before", ["", DENY_STORAGE])
def test_the_clock_outlives_a_reload_and_submits_at_zero(visit, before):
    page = start(visit, before=before)
    first, second, *_ = keys_of(page)
    answer(page, first, first["answer"])
    press(page, "Save and next")
    answer(page, second, second["answer"])
    page.clock.fast_forward("04:00")
    page.reload()
    expect(page.locator("#clock")).to_have_text(re.compile(r"^5:[345]\d$"))
    expect(page.locator("#no-storage")).to_be_visible(visible=bool(before))
    page.clock.fast_forward("06:00")
    expect(page.locator("#score")).to_contain_text(f": {first['marks'] + second['marks']:g} out of")


def test_a_second_tab_does_not_write_over_the_first(visit):
    page = start(visit)
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#clock")).to_be_visible()
    answer(page, first := keys_of(page)[0], first["answer"])
    press(page, "Save and next")
    expect(other.get_by_text("Question 2 of")).to_be_visible()
    other.reload()
    page.reload()
    expect(page.locator("#palette button").first).to_have_accessible_name("Question 1, answered")


def test_the_calculator_is_scientific(visit):
    page = start(visit)
    page.get_by_text("Calculator").click()
    calculator = page.locator("#calculator")
    for keys, result in [
        ("2 + 3 × 4 ^ 2 =", "50"),
        ("√ ans × 2 ) ÷ 5 ! =", "0.0833333333333"),
        ("ln e ^ 3 ) Minus log10 1 0 0 ) + cos π ) + exp 0 ) =", "1"),
        ("1 ÷ 0 =", "It divides by zero."),
    ]:
        for key in ["Clear all", *keys.split()]:
            press(calculator, key)
        expect(calculator.locator("output")).to_have_text(result)


def test_a_mock_can_be_sat_by_keyboard_alone(visit):
    page = visit("iss")
    first = keys_of(page)[0]

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    steps = {
        "#start": ["Enter"],
        "[type=radio]": ["Space", *["ArrowDown"] * "ABCD".index(first["answer"]), "Enter"],
        "#submit": ["Enter"],
        "#yes": ["Enter"],
    }
    for selector, keys in steps.items():
        tab_to(selector)
        for key in keys:
            page.keyboard.press(key)
    expect(page.locator("#score")).to_contain_text(": 2.5 out of 15")


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_every_screen_fits_a_phone_and_has_no_serious_accessibility_fault(visit, colours):
    def check(page):
        found = Axe().run(page).response["violations"]
        assert [
            (x["id"], x["nodes"][0]["html"])
            for x in found
            if x["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(red) < 128) == (colours == "dark")

    page = visit("practice", color_scheme=colours)
    for _ in QUESTIONS:
        expect(page.locator("#question form").first).to_be_visible()
        check(page)
        for _ in page.locator("#question form").all():
            press(page, "Solution")
        check(page)
        press(page, "Next")
    page = visit("gate", color_scheme=colours)
    for step in ["Start", "Mark for review and next", "Submit", "Submit now"]:
        press(page, step)
        page.evaluate("document.querySelectorAll('details').forEach((x) => (x.open = true))")
        check(page)


def test_long_options_wrap_and_are_all_of_one_size(visit):
    page = visit("wide")
    options = page.locator("fieldset").nth(1).locator(".option p")
    expect(options.filter(has_text="StudentT").first).to_be_visible()

    def sizes():
        return set(options.evaluate_all("all => all.map((x) => getComputedStyle(x).fontSize)"))

    assert sizes() == {"16px"}
    options.first.evaluate("x => { x.innerHTML = `<math><mn>${'9'.repeat(36)}</mn></math>` }")
    page.evaluate("reachWideParts()")
    assert len(sizes()) == 1 and sizes() != {"16px"}


@pytest.mark.parametrize("name", ["practice", "gate"])
def test_a_page_says_so_when_scripts_are_off(visit, name):
    page = visit(name, java_script_enabled=False)
    assert "needs JavaScript" in page.locator("main").inner_text()
    expect(page.locator("#app")).to_be_hidden()


def test_a_browser_that_cannot_show_maths_is_turned_away(visit):
    page = visit("gate", before="delete window.MathMLElement")
    expect(page.get_by_text("too old")).to_be_visible()
    expect(page.locator("#app")).to_be_hidden()


def test_practice_works_where_storage_is_denied(visit, cli):
    page = visit("practice", before=DENY_STORAGE)
    press(page, "Solution")
    expect(page.locator("#no-storage")).to_be_visible()
    assert len(json.loads(Path(saved(page, "Save progress")).read_text("utf-8"))["answers"]) == 1
