"""The bank's working, as a student with a calculator would check it."""

import re
from fractions import Fraction
from itertools import pairwise
from statistics import NormalDist

import pytest
from conftest import ROOT

from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.notation.algebra import read_formula
from bayesdrill.notation.exact import evaluate
from bayesdrill.questions.variants import make_variant

ARITHMETIC = re.compile(r"(\\(times|sqrt|frac|left|right|Phi)|e\^|[-+/^(){}\d. ])+")
NOTE = "differs in the last decimal place"


def printed_sums(text):
    """Each piece of plain arithmetic that is said to give a decimal, with that decimal."""
    for maths in re.findall(r"\$+([^$]+)\$+", text):
        pieces = [" ".join(x.split()).rstrip(".,") for x in re.split(r"=|\\approx", maths)]
        for left, right in pairwise(pieces):
            if ARITHMETIC.fullmatch(left) and re.fullmatch(r"-?\d+\.\d+", right):
                yield left, right


def holds(arithmetic, result):
    half_unit = Fraction(1, 2 * 10 ** len(result.partition(".")[2]))
    arithmetic = re.sub(
        r"\\Phi\((-?[\d.]+)\)", lambda z: f"{NormalDist().cdf(float(z[1])):.4f}", arithmetic
    )
    return abs(evaluate(read_formula(arithmetic, ())[0]) - Fraction(result)) <= half_unit


# At each seed, the printed numbers give a last decimal place that is not the key's.
@pytest.mark.parametrize(
    ("name", "seed"),
    [
        ("bayes-rule/seed-lot", 11),
        ("decision/fertiliser-rate", 28),
        ("empirical-bayes/plug-in-intervals", 8),
        ("estimation/large-sample-interval", 16),
        ("estimation/normal-mean-interval", 4),
        ("estimation/normal-mean-interval", 30),
        ("intervals/beating-the-check", 18),
        ("intervals/interpretation", 34),
        ("intervals/normal-limits", 15),
        ("intervals/normal-limits", 26),
        ("intervals/student-limits", 14),
        ("prediction/new-value-interval", 7),
        ("priors/large-sample-normal", 3),
        ("regression/mean-or-new-plot", 14),
        ("regression/site-year-curves", 36),
        ("sampling/gibbs-bivariate", 1),
        ("sampling/gibbs-bivariate", 6),
        ("sampling/gibbs-normal", 7),
    ],
)
def test_working_from_printed_numbers_is_true_and_says_why_the_key_differs(bank, name, seed):
    parts = make_variant(bank[name], SCHEMES["plain"], seed).parts
    assert [x for part in parts for x in printed_sums(part.solution) if not holds(*x)] == []
    noted = [part for part in parts if NOTE in part.solution]
    assert noted
    for part in noted:
        assert f"The key, ${part.answer}$, {NOTE}" in part.solution
        *_, (_, worked) = printed_sums(part.solution)
        low, high = map(Fraction, part.range)
        assert worked != part.answer and low <= Fraction(worked) <= high


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        ("bayes-factors/vague-alternative", 10),
        ("bayes-rule/seed-lot", 0),
        ("empirical-bayes/count-prior-fit", 7),
        ("sampling/gibbs-bivariate", 2),
    ],
)
def test_a_sum_of_rounded_numbers_is_true_as_printed(bank, name, seed):
    solution = make_variant(bank[name], SCHEMES["plain"], seed).solution
    sums = list(printed_sums(solution))
    assert sums and [x for x in sums if not holds(*x)] == []


def test_working_that_reaches_the_key_has_no_note(bank):
    parts = make_variant(bank["estimation/normal-mean-interval"], SCHEMES["plain"], 1).parts
    for part in parts:
        *_, (_, worked) = printed_sums(part.solution)
        assert worked == part.answer and NOTE not in part.solution


def test_the_bank_writes_ln_for_the_natural_logarithm():
    """On a calculator, log means the base 10."""
    files = [x for x in (ROOT / "question_bank").rglob("*") if x.suffix in (".md", ".py")]
    assert files
    assert [x.name for x in files if re.search(r"\\log(?!_)", x.read_text("utf-8"))] == []
