"""A range holds the working that the sheet allows, and no number that a wrong method gives."""

import math
import re
from fractions import Fraction
from pathlib import Path

import pytest
from pypdf import PdfReader

from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.questions.bank import load_entry
from bayesdrill.questions.shortcuts import printed_numbers
from bayesdrill.questions.variants import make_variant

RULE = "at least four decimal places"
SEEDS = [8841, *range(12)]


def is_right(part, typed):
    return mark_part(part, str(typed), SCHEMES["plain"]).verdict == "right"


def numbers_in(text):
    return [float(x) for x in re.findall(r"-?\d+(?:\.\d+)?", text)]


@pytest.fixture
def drawn(own_bank):
    def variants(set_up, *parts, stem="S", scheme="plain", count=1):
        last = f"return Question(stem={stem!r}, values=locals(), parts=[{', '.join(parts)}])"
        entry = load_entry("conjugate/mine", own_bank([set_up, last]) / "conjugate" / "mine.py")
        return [make_variant(entry, SCHEMES[scheme], seed) for seed in range(count)]

    return variants


def test_every_kind_of_sheet_states_the_rule_for_rounding(cli):
    chosen = ["--question", "conjugate/germination"]
    cli("worksheet", *chosen, "-n", 1, "-o", "sheet")
    Path("plan.toml").write_text('[[section]]\nquestions = ["conjugate/germination"]\n')
    cli("exam", "plan.toml", "--versions", 2, "-o", "exam")
    cli("practice", *chosen, "-o", "practice.html")
    cli("mock", *chosen, "-n", 1, "-o", "mock.html")
    texts = [cli("drill", *chosen, typed="quit\n").output, cli("show", chosen[1]).output]
    texts += [Path(f"{x}.html").read_text("utf-8") for x in ("sheet/worksheet", "practice", "mock")]
    texts += [
        PdfReader(x).pages[0].extract_text() for x in ("sheet/worksheet.pdf", "exam/students/A.pdf")
    ]
    assert [RULE in " ".join(text.split()) for text in texts] == [True] * 7


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bayes_factor_worked_with_z_to_two_places_is_right(bank, seed):
    variant = make_variant(bank["bayes-factors/vague-alternative"], SCHEMES["plain"], seed)
    sigma, n, xbar = numbers_in(variant.question.stem)[:3]
    wide, fractional, _ = variant.parts
    width = 2 * float(re.search(r"\(-(\d+),", wide.prompt)[1])
    b = float(Fraction(re.search(r"b = (\d+/\d+)", fractional.prompt)[1]))
    error = sigma / math.sqrt(n)
    z = round(xbar / error, 2)
    assert is_right(wide, f"{width * math.exp(-z * z / 2) / (2.5066 * error):.2f}")
    assert is_right(fractional, f"{math.exp(-(1 - b) * z * z / 2) / math.sqrt(b):.3f}")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_plug_in_variance_cannot_be_copied_from_the_question(bank, seed):
    variant = make_variant(bank["empirical-bayes/plug-in-intervals"], SCHEMES["plain"], seed)
    first, second, _ = variant.parts
    copies = [*numbers_in(variant.question.stem), first.answer]
    assert [x for x in copies if is_right(second, x)] == []


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_summarys_mean_does_not_pass_for_its_median(bank, seed):
    variant = make_variant(bank["regression/fitted-summary"], SCHEMES["plain"], seed)
    stem, part = variant.question.stem, variant.parts[0]
    mean, _, _, _, median, _, _ = numbers_in(re.search(r"`b` \|.*", stem)[0])
    change = numbers_in(stem)[-1] * (-1 if "falls" in stem else 1)
    assert is_right(part, f"{change * median:.3f}")
    assert not is_right(part, f"{change * mean:.3f}")


@pytest.mark.parametrize(
    ("set_up", "by_hand", "right", "wrong"),
    [
        # 1/7 is carried as 0.1429, or as 0.14286.
        ("x = stated(100/7)", "100*(1/7)", ["14.290", "14.286"], "14.292"),
        ("z = 1.234; x = stated(z/2)", "z/2", ["0.615", "0.617"], "0.614"),
        ("c = normal_point(0.95); x = stated(c/2)", "c/2", ["0.820", "0.825"], "0.826"),
        ("c = 1.234; x = stated(c/2)", "c/2", ["0.616", "0.618"], "0.615"),
    ],
)
def test_a_range_holds_rounded_steps_and_scores(drawn, set_up, by_hand, right, wrong):
    (variant,) = drawn(set_up, f"Number('P', x, by_hand={by_hand!r}, working='')")
    assert all(is_right(variant.parts[0], typed) for typed in right)
    assert not is_right(variant.parts[0], wrong)


def test_a_range_holds_working_from_a_number_that_the_stem_rounds(drawn):
    part = "Number('P', stated(2*s), by_hand='2*s', working='')"
    (variant,) = drawn("s = 2**0.5", part, stem="Take << s | 2 >>.")
    assert [is_right(variant.parts[0], x) for x in (2.82, 2.828, 2.819)] == [True, True, False]


def test_a_distributions_ranges_hold_working_from_a_rounded_earlier_part(drawn):
    (variant,) = drawn(
        "mean = MODEL.posterior(a=1).mean()",
        "Number('P', mean, working='')",
        "Distribution('Q', 'Beta(20/3, 2)', by_hand='Beta(10*mean, 2)', working='')",
    )
    typed = ["Beta(6.667, 2)", "Beta(6.67, 2)", "Beta(6.672, 2)"]
    assert [is_right(variant.parts[1], x) for x in typed] == [True, True, False]


@pytest.mark.parametrize(
    ("stem", "earlier"),
    [
        ("Given 0.5.", []),
        (r"Given $\frac{1}{2}$.", []),
        ("Given 50%.", []),
        ("S", ["Number('O', stated(0.5), working='')"]),
    ],
)
def test_numbers_are_redrawn_if_a_copy_would_score(drawn, stem, earlier):
    part = "Number('P', stated(x), working='')"
    variants = drawn("x = draw.choice([0.501, 0.7])", *earlier, part, stem=stem, count=8)
    assert {x.parts[-1].answer for x in variants} == {"0.700"}


def test_numbers_are_redrawn_if_one_distribution_passes_for_another(drawn):
    parts = (f"Distribution('P', 'Beta({a}, 2)', working='')" for a in "3a")
    variants = drawn("a = draw.choice([3, 4])", *parts, count=8)
    assert {x.parts[1].answer for x in variants} == {"Beta(4, 2)"}


def test_numbers_are_redrawn_if_the_mean_would_pass_for_the_median(drawn):
    # Beta(8, 4) has mean 0.667 and median 0.676. Beta(41, 40) has 0.506 for both.
    part = "Number('Find the median.', theta.median(), working='')"
    set_up = "a, b = draw.choice([(8, 4), (41, 40)]); "
    set_up += "theta = Model('t ~ Beta(a, b)').posterior(a=a, b=b)"
    assert {x.parts[0].answer for x in drawn(set_up, part, count=8)} == {"0.676"}


@pytest.mark.parametrize(("by_hand", "draws_again"), [("", True), ("max(a, 1)", False)])
def test_an_answer_that_is_meant_to_be_a_printed_number_is_kept(drawn, by_hand, draws_again):
    part = f"Count('P', stated(a), by_hand={by_hand!r}, working='')"
    for variant in drawn("a = draw.integer(2, 99)", part, stem="<< a >>", count=3):
        assert (variant.parts[0].answer, variant.attempt) == (variant.question.stem, 0)
        assert bool(variant.shortcuts) == draws_again


def test_printed_numbers_are_read_as_a_student_would_copy_them():
    text = r"$B_{01}$, $x_3$, $s^2$, H7, $-1.5$, $a-4$, $1{,}200$, $95\%$, $6 \times8$ and 5/8."
    expected = ["-1.5", "4", "1200", "95", "0.95", "6", "5", "8", "5/8"]
    assert printed_numbers(text) == set(map(Fraction, expected))


@pytest.mark.parametrize(
    ("part", "answers"),
    [
        ("Number('P', stated(0.3), {})", ["0.1", "1/10", "0.6", "0.9"]),
        ("Distribution('P', 'Poisson(3)', {})", [f"Poisson({x})" for x in (1, "2/2", 6, 9)]),
        ("Formula('P', '3*n', symbols='n', {})", ["2*n", "n + n", "6*n", "9*n"]),
    ],
)
def test_two_slips_that_give_one_answer_both_keep_their_reasons(drawn, part, answers):
    slips = ", ".join(f"Slip({x!r}, {why!r})" for x, why in zip(answers, "WXYZ", strict=True))
    part = part.format(f"working='', slips=[{slips}]")
    typed = drawn("pass", part)[0].parts[0]
    assert [x.why for x in mark_part(typed, typed.slips[0].answer, SCHEMES["plain"]).slips] == [
        *"WX"
    ]
    reasons = [
        [x.why for x in variant.parts[0].slips if x.answer == letter]
        for variant in drawn("pass", part, scheme="iss", count=4)
        for letter in "ABCD"
    ]
    assert {tuple(x) for x in reasons if {*x} & {*"WX"}} == {("W", "X")}
