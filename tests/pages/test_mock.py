"""The mock, in real browsers."""

import json
import math
import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from pages.checks import check_accessible, check_fits, text_without_scripts
from pages.driver import DENY_STORAGE, only_chromium

MOCKS = {
    "gate": ["mock", "--scheme", "gate", "-n", "12", "--minutes", "10"],
    "iss": ["mock", "--scheme", "iss", "-n", "6"],
}


@pytest.fixture
def start(visit, written):
    def begin(scheme="gate", before=""):
        page = visit(written(*MOCKS[scheme]), before)
        move(page, "Start")
        return page

    return begin


def move(page, name):
    """Presses a button that changes the screen, and pauses for longer than a double tap."""
    page.press(name)
    page.skip(0.5)


def keys_of(page):
    return page.run("new Promise(withData).then((x) => x.questions.map((one) => one.parts[0]))")


def answer(page, part, text):
    if part["kind"] == "number":
        for key in text:
            page.press({"-": "Minus", ".": "Point"}.get(key, key), "#question")
    else:
        for letter in text.split(";"):
            page.click(f"#question input[value={letter}]")


def go_to_a_number(page):
    index, part = next(x for x in enumerate(keys_of(page)) if x[1]["kind"] == "number")
    page.click("#palette button", index=index)
    page.skip(0.5)
    return index, part


@only_chromium
def test_a_mock_does_not_hint_that_another_reading_is_right(start):
    page = start()
    _, part = go_to_a_number(page)
    page.fill("#question input", f"{part['answer']}%")
    move(page, "Save and next")
    assert "answer was not saved" not in page.text("#message")
    assert f"{part['answer']}%" in page.run("JSON.stringify(localStorage)")


@pytest.mark.parametrize("scheme", ["gate", "iss"])
def test_a_whole_mock_scores_as_grade_does(start, cli, scheme):
    page = start(scheme)
    assert page.text("h1") == f"{scheme.upper()}-style mock"
    keys, expected, lost = keys_of(page), 0, 0
    for index, part in enumerate(keys):
        page.skip(20)
        if index % 4 == 1:
            slip = part["slips"][0]["answer"]
            answer(page, part, "B" if slip == part["answer"] else slip)
            lost += part["marks"] / 3 * (part["kind"] == "choice")
        elif index % 4 != 3:
            answer(page, part, part["answer"])
            expected += part["marks"]
        move(page, "Save and next" if index % 4 < 2 else "Mark for review and next")
    move(page, "Submit")
    move(page, "Submit now")
    key, answers = page.saved("Save key"), page.saved("Save answers")
    (student,) = json.loads(cli("grade", key, answers, "--json").stdout)["students"]
    assert lost and student["total"] == pytest.approx(expected - lost)
    page.reload()
    page.skip(0.5)
    assert "Time ran out" not in page.text() and "bayes-rule" not in page.text("#result table")
    assert f": {round(student['total'], 2):g} out of" in page.text("#score")
    assert f"cost you {round(student['lost'], 2):g}." in page.text("#result")
    assert re.search(r"right, .* in 0:[23]\d", page.texts("#result summary")[2])
    imported = cli("progress", "--history", "mine.db", "--import", page.saved("Save progress"))
    assert f"Added {len(keys) - len(keys) // 4} new" in imported.stderr


@only_chromium
def test_the_palette_shows_all_five_states_and_clear_takes_an_answer_back(start):
    page = start()
    keys = keys_of(page)
    for part, is_answered, action in zip(
        keys, [1, 0, 1, 0], ["Save"] * 2 + ["Mark for review"] * 2, strict=False
    ):
        if is_answered:
            answer(page, part, part["answer"])
        move(page, f"{action} and next")
    assert [name.partition(", ")[2] for name in page.names("#palette button")[:6]] == [
        "answered", "not answered", "answered and marked for review (scored)", "marked for review",
        "not answered", "not visited",
    ]  # fmt: skip
    answer(page, keys[4], keys[4]["answer"])
    move(page, "Question 1, answered")
    assert "question 5 was not saved" in page.text("#message")
    move(page, "Clear")
    assert page.names("#palette button")[0] == "Question 1, not answered"


@pytest.mark.parametrize("before", ["", DENY_STORAGE], ids=["stored", "denied"])
def test_the_clock_outlives_a_reload_and_submits_at_zero(start, before):
    page = start(before=before)
    first, second, *_ = keys_of(page)
    answer(page, first, first["answer"])
    move(page, "Save and next")
    answer(page, second, second["answer"])
    page.skip(240)
    page.reload()
    assert re.fullmatch(r"5:[345]\d|6:00", page.text("#clock"))
    assert page.shows("#no-storage") == bool(before)
    page.skip(360)
    page.wait("probe.shown('#score').length")
    assert f": {first['marks'] + second['marks']:g} out of" in page.text("#score")
    assert "Time ran out" in page.text("#result")


@only_chromium
def test_a_second_tab_does_not_write_over_the_first(start):
    page = start()
    with page.browser.tab.context.new_page() as other:
        other.add_init_script(f"window.name = {json.dumps(page.run('window.name'))}")
        other.goto(page.path.as_uri())
        other.locator("#clock").wait_for()
        answer(page, first := keys_of(page)[0], first["answer"])
        move(page, "Save and next")
        other.get_by_text("Question 2 of").wait_for()
        other.reload()
        page.reload()
    assert page.names("#palette button")[0] == "Question 1, answered"


@only_chromium
def test_the_calculator_is_scientific(start):
    page = start()
    page.press("Calculator")
    for keys, result in [
        ("2 + 3 × 4 ^ 2 =", "50"),
        ("√ ans × 2 ) ÷ 5 ! =", "0.0833333333333"),
        ("ln e ^ 3 ) Minus log10 1 0 0 ) + cos π ) + exp 0 ) =", "1"),
        ("0 Point 2 1 + 0 Point 0 9 = ÷ 2 = =", "0.15"),
        ("2 + 3 = 7 Minus 1 =", "6"),
        ("1 Minus 4 = ^ 2 =", "9"),
        ("1 + 2 = Backspace 5 =", "6"),
        ("2 e Minus 1 =", f"{2 * math.e - 1:.12g}"),
        ("π e ln Backspace =", f"{math.pi * math.e:.12g}"),
        ("1 ÷ 0 =", "It divides by zero."),
    ]:
        for key in ["Clear all", *keys.split()]:
            page.press(key, "#calculator")
        assert page.text("#calculator output") == result


def test_a_mock_can_be_sat_by_keyboard_alone(visit, written):
    page = visit(written(*MOCKS["iss"]))
    first = keys_of(page)[0]

    def tab_to(selector):
        for _ in range(40):
            if page.run("selector => document.activeElement.matches(selector)", selector):
                return
            page.keys("Shift+Tab" if selector == "#submit" else "Tab")
        pytest.fail(f"Tab never reached {selector}")

    steps = {
        "#start": ["Enter"],
        "[type=radio]": ["Space", *["ArrowDown"] * "ABCD".index(first["answer"]), "Enter"],
        "#submit": ["Enter"],
        "#yes": ["Enter"],
    }
    for selector, keys in steps.items():
        tab_to(selector)
        page.keys(*keys)
    assert ": 2.5 out of 15" in page.text("#score")


@only_chromium
def test_every_screen_of_a_mock_fits_a_phone_and_is_accessible(visit, written):
    page = visit(written(*MOCKS["gate"]))
    for step in ["Start", "Mark for review and next", "Submit", "Submit now"]:
        move(page, step)
        page.run("document.querySelectorAll('details').forEach((x) => (x.open = true))")
        check_accessible(page)
        check_fits(page)


@only_chromium
def test_a_mock_says_so_when_scripts_are_off(browser, written):
    assert "needs JavaScript" in text_without_scripts(browser, written(*MOCKS["gate"]))


@only_chromium
def test_a_browser_that_cannot_show_maths_is_turned_away(visit, written):
    page = visit(written(*MOCKS["gate"]), before="delete window.MathMLElement")
    assert "too old" in page.text()
    assert not page.shows("#app")


def test_the_calculator_continues_from_a_keyboard_too(start):
    page = start()
    page.press("Calculator")
    page.press("9", "#calculator")
    for keys, result in [(["Enter"], "9"), ("/2=", "4.5"), (["7", "Enter", "*", "3", "="], "21")]:
        page.keys(*keys)
        assert page.text("#calculator output") == result


def test_the_second_tap_of_a_double_tap_does_nothing(start):
    # The clock stands still, so that a slow machine cannot part the taps.
    page = start("iss", before="Date.now = () => 1e12 + probe.kept.ahead")
    page.press("Save and next", times=2)
    page.click("#question .option")
    assert page.text("#question h2") == "Question 2 of 6"
    assert not page.shows("#question :checked")
    page.skip(0.5)
    page.click("#question .option")
    assert page.shows("#question :checked")


def test_enter_saves_what_the_keypad_typed_and_messages_are_on_the_screen(start):
    page = start()
    index, part = go_to_a_number(page)
    assert sorted(page.text(".numeric button").split()) == sorted("0123456789−.⌫")
    answer(page, part, "1.2.3")
    page.keys("Enter")
    assert "answer was not saved" in page.text("#message")
    for height in (0, 9999):
        page.run("y => scrollTo(0, y)", height)
        box = page.run("byId('message').getBoundingClientRect().toJSON()")
        assert 0 <= box["top"] < box["bottom"] < 200
    page.press("Backspace", "#question", times=2)
    page.press("5", "#question")
    page.keys("Enter")
    page.skip(0.5)
    page.press(f"Question {index + 1}, answered")
    assert page.values("#question input") == ["1.25"]


@only_chromium
def test_an_iss_mock_has_no_calculator_and_prints_every_solution(start):
    page = start("iss")
    assert "Calculator" not in page.text()
    move(page, "Submit")
    move(page, "Submit now")
    printed = " ".join(x.extract_text() for x in PdfReader(BytesIO(page.browser.tab.pdf())).pages)
    assert "".join(printed.split()).count("Theansweris") == 6
    assert not page.shows("#result details[open]")
