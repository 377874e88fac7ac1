import io
from decimal import Decimal

import pytest
from rich.console import Console

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.notation.algebra import read_formula
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.prose.maths import parse_maths
from bayesdrill.questions.variants import make_variant
from bayesdrill.render.document import build_question
from bayesdrill.render.terminal import prose_terminal
from bayesdrill.render.terminal_keys import written_key
from bayesdrill.render.terminal_question import question_terminal
from bayesdrill.render.text_maths import text_maths


def printed(renderable, width):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(renderable)
    return [line.rstrip() for line in console.file.getvalue().splitlines()]


@pytest.mark.parametrize(
    ("stored", "written"),
    [
        ("exp(-(9*theta))", "exp(−9θ)"),
        ("9*p/(9*p + 25*(1 - p))", "9p/(9p + 25(1 − p))"),
        ("5/(2*theta^2)", "5/(2θ²)"),
        ("3*xbar/20", "3x̄/20"),
        ("3*n/4*p", "(3n/4)p"),
        ("(n + 3)/3*exp(-(2*n))", "((n + 3)/3) exp(−2n)"),
    ],
)
def test_a_key_is_written_as_on_paper_and_can_be_typed_back(stored, written):
    part = KeyPart("Q1", "formula", Decimal(1), stored)
    assert written_key(part) == written
    assert part.reference(stored).compare(read_formula(written, part.names)[0]) == "same"


def test_a_solution_ends_on_the_key_as_it_is_written(bank):
    variant = make_variant(bank["likelihood/named-family-mle"], SCHEMES["plain"], 1)
    text = "\n".join(printed(question_terminal(build_question(variant, solved=True)), 100))
    assert "*" not in text
    assert f"Answer: {written_key(variant.parts[0])} " in text


@pytest.mark.parametrize("opening", ["", "- "])
def test_a_short_formula_is_not_broken_at_any_width(opening):
    prose = parse_prose(opening + "So we have *the sum $a + b = c$*, and " * 6)
    for width in range(24, 60):
        lines = printed(prose_terminal(prose), width)
        assert sum(line.count("a + b = c,") for line in lines) == 6
        assert max(map(len, lines)) <= width


def test_a_long_formula_is_broken_only_at_its_spaces():
    terms = " + ".join(map(str, range(1000, 1012)))
    assert " ".join(printed(prose_terminal(parse_prose(f"${terms}$")), 30)) == terms


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"2 \div \frac{7}{2}", "2÷(7/2)"),
        (r"\frac{1}{2}|x|", "(1/2)|x|"),
        (r"\frac12[x]", "(1/2)[x]"),
    ],
)
def test_a_fraction_is_bracketed_beside_a_division_or_a_factor(latex, text):
    assert text_maths(parse_maths(latex, False)) == text
