import random
from fractions import Fraction

import pytest

from bayesdrill.notation.decimals import approximate, fixed, places_for
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.exam_latex import fraction_latex
from bayesdrill.notation.latex import expression_latex
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.statements import parse_model
from bayesdrill.notation.tokens import NotationError


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 + 3*4", 14),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", Fraction(1, 2)),
        ("10 - 3 - 2", 5),
        ("12/2/3", 2),
        ("2(3 + 1)", 8),
        ("4!/binomial(4, 2)", 4),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("2²", 4),
        ("√9 × 2", 6),
    ],
)
def test_arithmetic_is_exact_and_follows_school_precedence(text, value):
    assert evaluate(parse_expression(text)) == value


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [("0.4625", 3, "0.463"), ("-2.5", 0, "-3"), ("-0.0004", 3, "0.000"), ("0.9996", 3, "1.000")],
)
def test_halves_round_away_from_zero(value, places, text):
    assert fixed(Fraction(value), places) == text


def test_small_numbers_keep_their_figures():
    assert places_for(Fraction("0.00099"), 2) == 5
    assert approximate(Fraction(1, 2**30)) == "9.31323e-10"


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("(1 - theta)^n", r"\left(1 - \theta\right)^{3}"),
        ("n*lambda/2", r"\frac{3 \lambda}{2}"),
    ],
)
def test_latex_keeps_the_brackets_that_matter(text, latex):
    assert expression_latex(parse_expression(text), {"n": Fraction(3)}) == latex


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("t ~ Normal(4, 0.25)", r"Normal\(4, sd=0.25\) or Normal\(4, var=0.25\) or Normal"),
        ("t ~ Gamma(3, 2)", r"Gamma\(3, rate=2\) or Gamma\(3, scale=2\)"),
        ("t ~ Betta(1, 1)", "Did you mean Beta"),
        ("t ~ Beta(1)", r"Write Beta\(a, b\)"),
        ("x = 1/2 y", "Add brackets"),
        ("t ~ Beta(0·5, 2)", "raised dot"),
    ],
)
def test_a_model_that_could_be_misread_is_refused(model, message):
    with pytest.raises(NotationError, match=message):
        parse_model(model)


@pytest.mark.parametrize(
    ("text", "value"), [("0·833", "0.833"), ("-·5", "-0.5"), ("3·10⁻²", "0.03"), ("0.5·4", "2")]
)
def test_a_raised_dot_between_whole_numbers_is_a_decimal_point(text, value):
    assert read_number(text) == (Fraction(value),)


def test_a_syntax_error_points_at_its_place():
    with pytest.raises(NotationError) as raised:
        parse_model("t ~ Beta(1, 1)\nx ~ Binomial(10, , t)")
    *_, line, pointer = str(raised.value).split("\n")
    assert line[pointer.index("^") :] == ", t)"


@pytest.mark.parametrize(
    "text", ["9^9^9^9", "99999999!", "1e999999", "(" * 400 + "1", "binomial(1e99, 1e98)", "-" * 400]
)
def test_absurd_sizes_are_refused(text):
    with pytest.raises(NotationError):
        read_number(text)


def test_any_text_is_either_read_or_refused_with_a_reason():
    rng = random.Random(1)
    pieces = [*"0123456789.,+-*/^()!% e'½²√x", "exp(", "log(", "gamma(", "min(", "__", "\0", "θ"]
    read = 0
    for _ in range(5000):
        try:
            values = read_number("".join(rng.choices(pieces, k=rng.randint(1, 9))))
        except NotationError as error:
            assert error.reason
        else:
            assert all(isinstance(value, Fraction) for value in values)
            read += 1
    assert read > 300


@pytest.mark.parametrize(
    ("formula", "printed"),
    [
        ("20*m/76", r"\frac{5 m}{19}"),
        ("1 + (-1)*f", "1 - f"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("0.5*e^(-x/2)", r"\frac{1}{2} e^{-x/2}"),
        ("1/(10/t)", r"\frac{t}{10}"),
        ("x/(-2)", r"-\frac{x}{2}"),
    ],
)
def test_an_exams_formula_is_printed_in_its_lowest_terms(formula, printed):
    assert fraction_latex(parse_expression(formula)) == printed
