import csv
import random
from decimal import Decimal
from fractions import Fraction

import msgspec
import pytest
import sympy
from conftest import typed_answers, wrapped

from bayesdrill.marking.key import FollowThrough, KeyPart, KeySlip
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part

PLAIN = SCHEMES["plain"]
ROWS = typed_answers()


def part(marks=1, **fields):
    return msgspec.convert({"label": "Q1", "marks": str(marks), **fields}, KeyPart)


def test_typed_answers_get_their_verdict():
    marks = [(mark_part(part(**key), typed, PLAIN), allowed) for key, typed, allowed in ROWS]
    assert [(x.typed, x.verdict) for x, allowed in marks if x.verdict not in allowed] == []


def test_wrapping_never_changes_a_verdict():
    rng = random.Random(1)
    # In "The answer is - 0.4", the dash may be punctuation.
    for key, typed, _ in (row for row in ROWS if not row[1].startswith("- ")):
        bare = mark_part(part(**key), typed, PLAIN)
        for text in (wrapped(typed, rng) for _ in range(3)):
            mark = mark_part(part(**key), text, PLAIN)
            assert (mark.verdict, mark.marks) == (bare.verdict, bare.marks), text


def test_a_right_answer_beside_a_wrong_one_never_scores():
    rng = random.Random(1)
    for key, typed, allowed in ROWS:
        wrong = [text for other, text, verdicts in ROWS if other is key and verdicts == ["wrong"]]
        # The key to fewer places restates it.
        wrong = [x for x in wrong if "agrees" not in mark_part(part(**key), x, PLAIN).note]
        if allowed == ["right"] and wrong and key["kind"] != "multi":
            for joint in (" or ", ", ", " and ", " maybe "):
                text = joint.join(rng.sample([typed, rng.choice(wrong)], 2))
                assert not mark_part(part(**key), text, PLAIN).marks, text


@pytest.mark.parametrize(
    ("scheme", "marks", "kind", "typed", "score"),
    [
        ("plain", 2, "choice", "C", 0),
        ("gate", 1, "choice", "C", Fraction(-1, 3)),
        ("gate", 2, "choice", "C", Fraction(-2, 3)),
        ("jam", 2, "choice", "C", Fraction(-2, 3)),
        ("gate", 2, "choice", "", 0),
        ("gate", 2, "choice", "B;C", None),
        ("gate", 2, "multi", "B;C", 0),
        ("iss", 2.5, "choice", "B", Fraction(5, 2)),
        ("iss", 2.5, "choice", "C", Fraction(-5, 6)),
        ("iss", 2.5, "choice", "B;C", Fraction(-5, 6)),
        ("icar", 4, "choice", "C", -1),
    ],
)
def test_each_scheme_scores_as_its_exam_does(scheme, marks, kind, typed, score):
    assert mark_part(part(marks, kind=kind, answer="B"), typed, SCHEMES[scheme]).marks == score


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("21 g", "right"), ("21g", "right"), ("22 g", "wrong"), ("21 kg", "unclear")],
)
def test_a_number_may_carry_the_unit_that_was_asked_for(typed, verdict):
    key = part(kind="number", answer="21", prompt="Find the mean, in g. *(Round it.)*")
    assert mark_part(key, typed, PLAIN).verdict == verdict


@pytest.mark.parametrize("typed", ["Gamma(shape 42, rate 34)", "Gamma(rate: 34, shape: 42)"])
def test_a_parameter_may_be_named_without_an_equals_sign(typed):
    key = part(kind="distribution", answer="Gamma(42, rate=34)")
    assert mark_part(key, typed, PLAIN).verdict == "right"
    assert mark_part(key, typed.replace("rate", "scale"), PLAIN).verdict == "wrong"


def test_a_wrong_number_costs_nothing_under_gate():
    assert mark_part(part(kind="number", answer="3"), "4", SCHEMES["gate"]).marks == 0


def test_a_wrong_number_is_traced_to_its_slip():
    slips = (KeySlip("0.700", "The MLE.", ("0.699", "0.701")), KeySlip("0.500", "The prior."))
    key = KeyPart("Q1", "number", Decimal(1), "0.667", ("0.666", "0.668"), slips=slips)
    assert mark_part(key, "7/10", PLAIN).slips == slips[:1]
    assert mark_part(key, "0.9", PLAIN).slips == ()
    assert mark_part(key, "0.700", PLAIN).slips == slips[:1]


@pytest.mark.parametrize("typed", ["0.7", "0.67", "0.66", "67%", "Ans: 6.7e-1"])
def test_a_right_number_to_too_few_places_is_not_blamed_on_a_slip(typed):
    slips = (KeySlip("0.700", "The MLE.", ("0.699", "0.701")), KeySlip("0.660", "The mode."))
    slips += (KeySlip("0.671", "The median.", ("0.670", "0.672")),)
    key = KeyPart("Q1", "number", Decimal(1), "0.667", ("0.666", "0.668"), slips=slips)
    mark = mark_part(key, typed, PLAIN)
    assert (mark.verdict, mark.slips) == ("wrong", ())
    assert "not to 3 places" in mark.note


def test_a_right_distribution_to_too_few_places_is_not_blamed_on_a_slip():
    key = part(**NORMAL, slips=[{"answer": "Normal(4.5, sd=0.19)", "why": "That one."}])
    mark = mark_part(key, "N(4.5, 0.19)", PLAIN)
    assert (mark.verdict, mark.slips) == ("wrong", ())
    assert "too few places" in mark.note


@pytest.mark.parametrize(
    ("scheme", "first", "second", "verdict"),
    [
        ("plain", "25", "0.200", "right"),
        ("plain", "25", "0.186", "right"),
        ("plain", "25", "0.300", "wrong"),
        ("plain", "29", "0.200", "wrong"),
        ("plain", "", "0.200", "wrong"),
        ("plain", "1", "1", "wrong"),
        ("plain", "-4", "0.5", "wrong"),
        ("gate", "25", "0.200", "wrong"),
    ],
)
def test_follow_through_credits_right_working_and_nothing_else(scheme, first, second, verdict):
    precision = KeyPart("Q1a", "number", Decimal(1), "29")
    rule = FollowThrough("1/sqrt(p)", {"p": "Q1a"})
    sd = KeyPart("Q1b", "number", Decimal(1), "0.186", ("0.185", "0.187"), follow_through=rule)
    earlier = {"Q1a": mark_part(precision, first, SCHEMES[scheme])}
    assert mark_part(sd, second, SCHEMES[scheme], earlier).verdict == verdict


@pytest.mark.parametrize(
    ("typed", "verdict", "marks"),
    [
        ("5", "right", 5),
        ("2.5", "partial", 2.5),
        ("", "blank", None),
        ("3/4", "unclear", None),
        ("3/5", "partial", 3),
        ("1·5", "partial", 1.5),
        ("2 1/2", "partial", 2.5),
        ("½", "partial", 0.5),
    ],
)
def test_a_written_part_takes_the_instructors_mark(typed, verdict, marks):
    mark = mark_part(part(5, kind="written"), typed, PLAIN)
    assert (mark.verdict, mark.marks) == (verdict, marks)


GAMMA = {"kind": "distribution", "answer": "Gamma(7, rate=3)"}
NORMAL = {
    "kind": "distribution",
    "answer": "Normal(4.517, sd=0.186)",
    "ranges": {"mean": ["4.516", "4.518"], "sd": ["0.185", "0.187"]},
}
BINOMIAL = {
    "kind": "kernel",
    "answer": "p^x*(1-p)^(n-x)",
    "symbols": ["p", "n", "x"],
    "variable": "p",
    "domains": {"p": [0, 1]},
}
SPRAYS = ["Beta(2, 3)", "Gamma(2, 3)", "Uniform(0, 1)", r"$\frac{1}{12}$"]


def law(answer, **fields):
    return {"kind": "distribution", "answer": answer, **fields}


def formula(answer, symbols, **fields):
    return {"kind": "formula", "answer": answer, "symbols": symbols.split(), **fields}


# A key; then what is right, wrong and unclear, with " | " between answers.
MORE = [
    (
        {"kind": "number", "answer": "-0.643", "range": ["-0.644", "-0.642"]},
        "-9/14 = -0.643 | mean ≈ -0.643 | P(x > 2) = -9/14 = -64.3% | (-0.643)",
        "m = 0.643 | -2/3 ≈ -0.67",
        "1/2 = -0.643 | m = 0.5 or m = -0.643 | 0.5 or m = -0.643 | (0.643) | -0.643 =",
    ),
    (
        GAMMA,
        "λ ~ Gamma(α=7, β=3) | GAMMA (rate = 3, 7) | Gamma(7, scale=0.333) | Γ(3+4; 3,0)",
        "Gamma(7, scale=0.3) | Gamma(3, rate=7) | Gamma(7, rate=3.01) | Gamma(7, scale=0) | Exp(3)",
        "Gamma(α=7, β=1/3) | Gamma(7) | gamma | Gamma(7,3) or Beta(7,3) | Gamma(7, sd=3) | 7, 3",
    ),
    (
        NORMAL,
        "N(4.517, 0.186) | N(131/29, var=1/29) | N(μ=4.518, σ²=0.034) | N(4.516, precision=29)",
        "N(4.519, 0.186) | N(4.517, var=0.186) | N(4.517, sd=-0.186) | N(4.52, 0.19)",
        "N(4.517, 0.0345) | N(4.517, 29) | N(4,517, 0,186)",
    ),
    (law("Normal(4.52, sd=0.19)"), "N(4.517, sd=0.186)", "N(4.53, sd=0.19)", ""),
    (law("Normal(0, sd=sqrt(2))"), "N(0, var=2) | N(0, 1.414)", "N(0, 1.4143)", "N(0, 2)"),
    (law("Gamma(1, scale=2)"), "Exp(2) | Exponential(rate=0.5) | χ²(2)", "chi2(1)", "Exp(0.5)"),
    (
        law("Beta(0.5, 8)"),
        "B(1/2, 8) | Beta(0,5; 8) | Dir(.5, 8)",
        "Beta(0.54, 8) | Beta(8, .5)",
        "",
    ),
    (law("Dirichlet([3, 4, 5])"), "Dir(3,4,5)", "Dir(3,5,4) | Dir(3,4)", ""),
    (law("InverseGamma(3, 4)"), "Inv-Gamma(3,4) | Inv-χ²(6, 4/3)", "Gamma(3, 4)", "IG(3, 1/4)"),
    (
        law("Pareto(5, 2)"),
        "Pa(min=2, shape=5)",
        "Pareto(5, 3) | Pareto(min=5, shape=2)",
        "Pa(2, 5)",
    ),
    (law("StudentT(1, 0, 2)"), "Cauchy(0, 2) | t_1(0, 2)", "t(1)", "t(1, 0, 4)"),
    (law("Mixture(0.5: Beta(1, 2), 0.5: Beta(2, 1))"), "", "", "Beta(1, 1)"),
    (
        law("Gamma(a + x, rate=b + n)", symbols=["a", "b", "n", "x"]),
        "Ga(x+a, n+b) | Gamma(a+x, scale=1/(b+n))",
        "Gamma(a+x, b+1)",
        "Gamma(a+x, 1/(b+n))",
    ),
    (
        BINOMIAL,
        "pˣ(1−p)ⁿ⁻ˣ | C(n,x) p^x (1-p)^{n-x} | f(p) ∝ (p/(1-p))^x (1-p)^n / B(x+1, n-x+1)",
        "p^x (1-p)^n | p^(n-x) (1-p)^x | n | p^x (1-p)^(n-x) + 1",
        "(n-x) p^x (1-p)^(n-x) | k p^x (1-p)^(n-x)",
    ),
    (
        formula("(mu0 + n*xbar)/(n + 1)", "mu0 n xbar", domains={"xbar": [None, None]}),
        r"(μ₀+nx̄)/(n+1) | \frac{\mu_0 + n\bar{x}}{n+1} | "
        "n/(n+1) x_bar + Mu0/(1+n) | [mu_0+n xbar]/[n+1]",
        "mu0 + n xbar/(n + 1) | (mu0 + n |xbar|)/(n+1)",
        "mu0 + n xbar/n + 1 | (mu0 + N xbar)/(n+1) | 2026-03-01 | #NAME? | exp(exp(exp(exp(9+n))))",
    ),
    (formula("x^2/(2*s^2)", "x s"), "(x/s)²/2", "x^2/3s^2", "x^2/2s^2"),
    (formula("exp(-3*t)", "t"), "e^(-3t) | Exp(-t)^3", "e^(-3)t", "e^-3t | exp -3t"),
    (formula("gamma*(n+1)", "gamma n"), "γ(n+1)", "Γ(n+1)", ""),
    (formula("x", "x"), "1 - (1 - x e^-80) + x - x e^-80", "min(x, 500) | x + 1e-12", ""),
    (formula("0*x", "x"), "(x+1/3)^2 - x^2 - 2x/3 - 1/9", "1e-60", ""),
    (formula("m*y*(1-p)", "m y p"), "my*(1-p) | my(1-p)", "", ""),
    (formula("(mean - x)/sd", "mean x sd"), "Ans: (mean - x)/sd", "(x - mean)/sd", ""),
    (formula("mean - q1", "mean q1"), "mean-q1", "q1 + mean", ""),
    (formula("n/a", "a n"), "Ans: n/a", "", ""),
    (
        {"kind": "choice", "answer": "C", "options": ["x", "y", "Both A and B"]},
        "both A and B",
        "",
        "",
    ),
    (formula("ab + a", "a b ab ba"), "a + ab", "a*b + a", "aba"),
    (
        {"kind": "multi", "answer": "A;C", "options": SPRAYS},
        "Beta(2, 3);Uniform(0, 1); | uniform(0,1), Beta(2, 3) | A. Beta(2, 3), (c) Uniform(0, 1)",
        "Beta(2, 3) | Beta(2, 3), Gamma(2, 3)",
        "Beta(2, 4) | A. Gamma(2, 3)",
    ),
    ({"kind": "choice", "answer": "D", "options": SPRAYS}, "1/12", "Gamma(2, 3)", "11/2"),
    ({"kind": "choice", "answer": "A", "options": ["B", "A", "Both"]}, "", "both", "A | B"),
    ({"kind": "number", "answer": "0.33", "range": ["0.32", "0.34"]}, "", "46000", "46082 | 46025"),
]


@pytest.mark.parametrize(("key", "right", "wrong", "unclear"), MORE)
def test_every_kind_as_people_type_it(key, right, wrong, unclear):
    lists = {"right": f"{key['answer']} | {right}", "wrong": wrong, "unclear": unclear}
    if key.get("options") == ["B", "A", "Both"]:
        del lists["right"]
    expected = {x: verdict for verdict, text in lists.items() for x in text.split(" | ") if x}
    assert {x: mark_part(part(**key), x, PLAIN).verdict for x in expected} == expected


@pytest.mark.parametrize(
    ("key", "slip", "typed"),
    [
        (GAMMA, "Gamma(7, rate=2)", "Ga(7, scale=0.5)"),
        (formula("(a+x)/(a+b+n)", "a b n x"), "x/n", "1 - (n-x)/n"),
        (BINOMIAL, "p^x*(1-p)^n", "2(1-p)^n p^x"),
    ],
)
def test_every_kind_names_its_slip(key, slip, typed):
    slips = [{"answer": slip, "why": "That one."}]
    assert [x.why for x in mark_part(part(**key, slips=slips), typed, PLAIN).slips] == ["That one."]


@pytest.mark.parametrize(
    ("first", "mean", "updated", "verdict"),
    [
        ("Gamma(9, 4)", "2.25", "Gamma(11, 5)", "right"),
        ("Gamma(9, scale=1/4)", "9/4", "Gamma(11, scale=0.2)", "right"),
        ("Gamma(9, 4)", "2.33", "Gamma(9, 4)", "right"),
        ("Gamma(9, 4)", "36", "Gamma(11, 4)", "wrong"),
        ("Beta(9, 4)", "2.25", "Gamma(11, 5)", "wrong"),
    ],
)
def test_follow_through_runs_from_and_to_a_distribution(first, mean, updated, verdict):
    sources = {"A": "Q1.shape", "B": "Q1.rate"}
    later = [
        part(
            kind="number",
            answer="2.33",
            range=["2.32", "2.34"],
            follow_through={"formula": "A/B", "parts": sources},
        ),
        part(
            **law("Gamma(9, rate=4)"),
            follow_through={"formula": "Gamma(A + 2, rate=B + 1)", "parts": sources},
        ),
    ]
    earlier = {"Q1": mark_part(part(**GAMMA), first, PLAIN)}
    for key, typed in zip(later, (mean, updated), strict=True):
        assert mark_part(key, typed, PLAIN, earlier).verdict == verdict


def other_graders(reference, name):
    with (reference / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_other_graders_agree_on_algebra(reference):
    symbols = "a b c k m n r s x y z R X alpha mu0"
    for row in other_graders(reference, "graders_algebra.tsv"):
        mark = mark_part(part(**formula(row["reference"], symbols)), row["input"], PLAIN)
        assert (
            mark.verdict == {"equivalent": "right", "different": "wrong"}[row["expected_verdict"]]
        ), row


def test_other_graders_agree_on_numbers(reference):
    for row in other_graders(reference, "graders_numeric.tsv"):
        rule, _, size = row["rule"].partition("=")
        centre = sympy.S(row["reference"] or 0, rational=True)
        if rule in ("sf", "dp"):
            places = int(size) - (rule == "sf") * (sympy.floor(sympy.log(abs(centre), 10).n()) + 1)
            centre = sympy.floor(centre * 10**places + sympy.S.Half) / 10**places
        centre = Fraction(str(centre if centre.is_Rational else centre.n(30)))
        margin = {"rel": abs(centre), "abs": 1}.get(rule, 0) * Fraction(size or 0)
        ends = [str(centre - margin), str(centre + margin)]
        mark = mark_part(part(kind="number", answer=str(centre), range=ends), row["input"], PLAIN)
        verdicts = {"correct": ["right"], "incorrect": ["wrong"], "invalid": ["unclear", "blank"]}
        assert mark.verdict in verdicts[row["expected_verdict"]], row
