"""Filling `<< placeholders >>` with a variant's values.

<< n >>  << theta.prior >>   a value, or an attribute of one
<< a + x >>                  a formula in the model notation
<< sd | 3 >>                 rounded to three places
<< z | bracket >>            in brackets if it is negative
<<= mean >>                  led by "=" if what is shown is exact, and otherwise by "≈"
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from inspect import cleandoc

from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import as_fraction, fixed, rounded, terminating
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import approximate_latex, number_latex
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import NAMED_CONSTANTS, names_in
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.solver.distributions import NamedDistribution

_PLACEHOLDER = re.compile(r"<<(=?)([^<>|]+)(?:\|\s*(\d+|bracket)\s*)?>>")
_PATH = re.compile(r"[A-Za-z]\w*(\.[A-Za-z]\w*)*")
# What Python and TOML make of \alpha, \beta, \frac, \rho, \theta and \nu in an ordinary string.
_EATEN = re.compile(r"[\a\b\f\v]|[\r\t](?=[a-z])|\n(?=(u|eq|abla|ot)(?![a-z]))")
_WORKING_PLACES = 4
_LONGEST_DENOMINATOR = 10_000


class Values:
    """A question's named values. `printed` records the numbers that the student is shown."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = dict(values)
        self.printed: dict[str, str] = {}

    def __getitem__(self, name: str) -> object:
        if name not in self._values:
            raise QuestionError(unknown_name("value called", name, self._values))
        return self._values[name]

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def add(self, name: str, value: object) -> None:
        if name in self._values:
            raise QuestionError(f"{name} is already one of the question's values.")
        self._values[name] = value

    def named_in(self, formula: str) -> dict[str, Fraction]:
        names = names_in(parse_expression(formula)) - (NAMED_CONSTANTS.keys() - self._values.keys())
        return {name: _number(name, self[name]) for name in sorted(names)}

    def evaluate(self, formula: str) -> Fraction:
        return evaluate(parse_expression(formula), self.named_in(formula))

    def ask(self, text: str) -> str:
        """Text that a student works from. A number is never rounded unless its author says so."""
        return self._fill(text, asking=True)

    def explain(self, text: str, **more: object) -> str:
        """Text of a solution. Long numbers are rounded."""
        return (Values(self._values | more) if more else self)._fill(text, asking=False)

    def _fill(self, text: str, asking: bool) -> str:
        def replace(found: re.Match[str]) -> str:
            source = found[2].strip()
            value = self._look_up(source)
            shown = _show(source, value, found[3], bool(found[1]), asking)
            if asking and not isinstance(value, str):
                self.printed[source] = shown
            return shown

        filled = _PLACEHOLDER.sub(replace, _dedented(text))
        if ("<<" in filled or ">>" in filled) and (
            stray := re.search("<<.{0,30}|.{0,30}>>", filled)
        ):
            raise QuestionError(f"Cannot read the placeholder at {stray[0]!r}.")
        return filled

    def _look_up(self, source: str) -> object:
        if not _PATH.fullmatch(source):
            return self.evaluate(source)
        name, *attributes = source.split(".")
        return reduce(getattr, attributes, self[name])


def maths_in(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\$+[^$]+\$+", text.replace("\\$", "")))


def lost_backslash(text: str) -> str:
    """The first formula that has lost one, or nothing."""
    return next((found[0] for found in maths_in(text) if _EATEN.search(found[0])), "")


@lru_cache(maxsize=4096)
def _dedented(text: str) -> str:
    if maths := lost_backslash(text):
        raise QuestionError(f'A backslash is lost in {maths!r}. Make the string raw: r"...".')
    return cleandoc(text)


def _show(source: str, value: object, style: str | None, with_sign: bool, asking: bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, NamedDistribution):
        return value.latex
    if isinstance(value, list | tuple):
        return ", ".join(_show(source, item, style, False, asking) for item in value)
    number = _number(source, value)
    if style and style.isdigit():
        text, exact = fixed(number, int(style)), rounded(number, int(style)) == number
    elif asking:
        if not terminating(number) and number.denominator > _LONGEST_DENOMINATOR:
            raise QuestionError(f"{source} has no short exact form. Round it: << {source} | 3 >>.")
        text, exact = number_latex(number), True
    else:
        text = approximate_latex(number, _WORKING_PLACES)
        exact = text == terminating(number)
    if style == "bracket" and number < 0:
        text = f"({text})"
    return ("= " if exact else r"\approx ") + text if with_sign else text


def _number(source: str, value: object) -> Fraction:
    if not (isinstance(value, int | float | Fraction) or hasattr(value, "as_fraction")):
        raise QuestionError(f"{source} is a {type(value).__name__}, where a number is needed.")
    return as_fraction(value)
