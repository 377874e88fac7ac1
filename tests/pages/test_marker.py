"""The pages' marker, against the one in Python."""

import random
from itertools import product

import msgspec
import pytest
from conftest import typed_answers, wrapped

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from pages.driver import only_chromium


@pytest.fixture
def page(visit, written):
    return visit(written("mock", "--scheme", "iss", "-n", "6"))


def test_both_markers_pass_one_table_of_cases(page):
    rng = random.Random(1)
    rows = [x for x in typed_answers() if x[0]["kind"] in ("number", "choice", "multi")]
    # A page has buttons for options, so their text is never typed there.
    rows = [x for x in rows if "options" not in x[0]]
    rows += [
        (key, wrapped(typed, rng), allowed) for key, typed, allowed in rows if typed[:2] != "- "
    ]
    marks = page.run("rows => rows.map(([key, typed]) => markPart(key, typed).verdict)", rows)
    assert len(rows) > 400
    for (key, typed, allowed), in_page in zip(rows, marks, strict=True):
        part = msgspec.convert({"label": "Q1", "marks": 1, **key}, KeyPart)
        assert in_page in allowed, typed
        assert in_page == mark_part(part, typed, SCHEMES["plain"]).verdict, typed


@only_chromium
def test_a_page_offers_slips_as_alternatives_and_blames_none_for_rounding(page):
    slips = [{"answer": "0.700", "why": f"<p>{why}</p>"} for why in ("One.", "Two.")]
    key = {"kind": "number", "answer": "0.667", "key": "0.667", "slips": slips}
    shown = "([key, x]) => feedback(key, markPart(key, x)).textContent"
    both, coarse = (page.run(shown, [key, typed]) for typed in ("0.700", "0.7"))
    assert both.endswith("gives this answer. One possibility: One.Another possibility: Two.")
    assert coarse.endswith("It agrees with the key, but not to 3 places. The answer is 0.667.")


@only_chromium
def test_both_markers_agree_on_all_that_the_keypad_can_type(page):
    key = {"label": "Q1", "marks": 1, "kind": "number", "answer": "0.5", "range": ["0.25", "1"]}
    part = msgspec.convert(key, KeyPart)
    typed = ["".join(keys) for size in range(6) for keys in product("012-./", repeat=size)]
    marks = page.run("([key, all]) => all.map((x) => markPart(key, x).verdict)", [key, typed])
    python = [mark_part(part, text, SCHEMES["plain"]).verdict for text in typed]
    assert [row for row in zip(typed, marks, python, strict=True) if row[1] != row[2]] == []


def test_both_markers_read_units_working_and_functions(page):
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
    part = msgspec.convert(key, KeyPart)
    for verdict, answers in cases.items():
        for typed in answers:
            in_page = page.run("([key, typed]) => markPart(key, typed).verdict", [key, typed])
            in_python = mark_part(part, typed, SCHEMES["plain"]).verdict
            assert (typed, in_page, in_python) == (typed, verdict, verdict)
    # 21.0, by way of numbers that no float holds.
    for typed in ("exp(-800)*5.725e348", "0.5^2000.5*3.41e603"):
        assert page.run("x => markPart(...x).verdict", [key, typed]) == "unclear"
