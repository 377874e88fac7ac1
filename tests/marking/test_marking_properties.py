"""Seeded random answers. SymPy, which the marker never uses, says what they are worth."""

import random
from decimal import Decimal

import pytest
import sympy

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part

PLAIN, ONE = SCHEMES["plain"], Decimal(1)
NAMES = ("a", "n", "theta")
PARTS = [
    KeyPart("Q", "number", ONE, "0.5", ("0.4", "0.6")),
    KeyPart("Q", "multi", ONE, "A;C", options=("Beta(1, 2)", "1/2", "a", "$x$")),
    KeyPart("Q", "written", ONE),
    KeyPart("Q", "distribution", ONE, "Normal(1, sd=2)"),
    KeyPart("Q", "distribution", ONE, "Gamma(a, rate=n)", symbols=NAMES),
    KeyPart("Q", "formula", ONE, "a/n", symbols=NAMES),
    KeyPart("Q", "kernel", ONE, "theta^a", symbols=NAMES, variable="theta"),
]
PIECES = (
    "0 1 2 9 .5 1e9 1e-400 a n θ e pi ( ( ) ) ^ ^ * / - + ! , ; = % ² ½ √ | { } [ ] \\frac exp( "
    "log( gamma( sqrt( min( binomial( B( logit( N( Gamma( Dir( t( Exp( sd= scale= lower= ~ ' $ _ ٣"
)


def random_formula(rng, depth):
    if not depth:
        return rng.choice(
            [*sympy.symbols(NAMES, positive=True), sympy.Rational(rng.randint(1, 9), 2)]
        )
    x, y = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice(
        [x + y, x * y, x / y, (x + y) ** 2, sympy.sqrt(x), x * sympy.exp(-1 / (1 + y))]
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_rearrangement_is_right_and_any_change_is_wrong(seed):
    rng = random.Random(seed)
    for _ in range(15):
        formula = random_formula(rng, 3)
        key = KeyPart("Q", "formula", ONE, str(formula), symbols=NAMES)
        for same in (sympy.expand(formula), sympy.together(formula)):
            mark = mark_part(key, str(same).replace("**", "^").replace("theta", "θ"), PLAIN)
            assert mark.verdict == "right" or len(str(same)) > 500, (formula, same)
            assert mark_part(key, mark.read_as, PLAIN).verdict == "right" or len(str(same)) > 400
        assert mark_part(key, f"1.000001*({formula})", PLAIN).verdict == "wrong", formula


@pytest.mark.parametrize("seed", range(4))
def test_no_text_crashes_the_marker_or_scores_without_being_read(seed):
    rng, pieces = random.Random(seed), [*PIECES.split(), " "]
    for _ in range(400):
        body = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        body += ")" * max(0, body.count("(") - body.count(")"))
        typed = rng.choice(["{}", "{}", "N(1, {})", "Gamma({}, n)", "theta^a {}"]).format(body)
        for part in PARTS:
            mark = mark_part(part, typed, PLAIN)
            assert bool(mark.read_as) or mark.verdict in ("unclear", "blank"), typed
            assert mark.verdict != "unclear" or (mark.marks is None and mark.note), typed
