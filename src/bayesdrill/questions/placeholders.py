"""Filling `<< placeholders >>` with a variant's values.

<< n >>  << theta.prior >>   a value, or an attribute of one
<< a + x >>                  a formula in the model notation
<< sd | 3 >>                 rounded to three places
<< z | bracket >>            in brackets if it is negative
<< p | fraction >>           as a fraction, even where it has a short decimal
<<= mean >>                  led by "=" if what is shown is exact, and otherwise by "≈"
"""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from inspect import cleandoc
from typing import NamedTuple

from bayesdrill.errors import unknown_name
from bayesdrill.notation.decimals import as_fraction, fixed, terminating
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.exam_latex import fraction_latex
from bayesdrill.notation.latex import approximate_latex, number_latex
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Node, names_in
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.lines import Text, at_line
from bayesdrill.solver import Posterior
from bayesdrill.solver.named_distributions import NamedDistribution

_PLACEHOLDER = re.compile(
    r"(<<(=?)((?:(?!<<|>>).)+?)(?:\|\s*(\d+|bracket|fraction)\s*)?>>)", re.DOTALL
)
_PATH = re.compile(r"[A-Za-z]\w*(\.[A-Za-z]\w*)*")
# What Python and TOML make of \alpha, \beta, \frac, \rho, \theta and \nu in an ordinary string.
_EATEN = re.compile(r"[\a\b\f\v]|[\r\t](?=[a-z])|\n(?=(u|eq|abla|ot)(?![a-z]))")
_NUMBERS = (int, float, Fraction)
_WORKING_PLACES = 4
_MOST_NESTING = 2
_LONGEST_DENOMINATOR = 10_000


class _Placeholder(NamedTuple):
    source: str
    path: tuple[str, ...]
    """A name and its attributes. A formula has none."""
    style: str
    with_sign: bool
    written: str


class EarlierFormula(NamedTuple):
    """An earlier answer, or one parameter of it, that is in symbols."""

    label: str
    node: Node
    symbols: tuple[str, ...]


class Values:
    """A question's named values. `printed` records the numbers that the student is shown."""

    def __init__(
        self,
        values: Mapping[str, object],
        interpreter: Callable[[str, Mapping[str, object]], object] | None = None,
        proofread: Callable[[str, str], str] = lambda filled, _: filled,
    ) -> None:
        self._values, self._interpreter, self._proofread = dict(values), interpreter, proofread
        self._numbers: dict[str, Fraction] = {}
        self.printed: dict[str, str] = {}
        self.formulas: dict[str, EarlierFormula] = {}

    def __getitem__(self, name: str) -> object:
        if name not in self._values:
            raise QuestionError(
                unknown_name("value called", name, filter(str.isidentifier, self._values))
            )
        return self._values[name]

    def __contains__(self, name: str) -> bool:
        return name in self._values

    @property
    def posteriors(self) -> list[Posterior]:
        return [value for value in self._values.values() if isinstance(value, Posterior)]

    def add(self, name: str, value: object) -> None:
        if name in self._values:
            raise QuestionError(f"{name} is already one of the question's values.")
        self._values[name] = value

    def names_of(self, value: object) -> list[str]:
        return [name for name, held in self._values.items() if held is value]

    def number(self, name: str) -> Fraction:
        if name not in self._numbers:
            self._numbers[name] = number_of(self[name], name)
        return self._numbers[name]

    def numbers(self, names: Iterable[str]) -> dict[str, Fraction]:
        """Without pi and e, unless the question gives them values of its own."""
        return {x: self.number(x) for x in names if x in self._values or x not in NAMED_CONSTANTS}

    def named_in(self, formula: str) -> dict[str, Fraction]:
        return self.numbers(_names_in(formula))

    def evaluate(self, formula: str) -> Fraction:
        if self._interpreter:
            with at_line(formula):
                return number_of(self._interpreter(formula, self._values), formula)
        return evaluate(parse_expression(formula), self.named_in(formula))

    def ask(self, text: str) -> str:
        """Text that a student works from. A number is never rounded unless its author says so."""
        return self._proofread(self._fill(text, {}, asking=True), text)

    def explain(self, text: str, **texts: str) -> str:
        """Text of a solution. Long numbers are rounded. `texts` stand for more values."""
        return self._proofread(self._fill(text, texts, asking=False), text)

    def _fill(self, text: str, texts: Mapping[str, str], asking: bool, depth: int = 0) -> str:
        with at_line(text):
            filled, placeholders = _split(text)
        for one, after in placeholders:
            with at_line(text, one.written):
                value = texts[one.source] if one.source in texts else self._look_up(one)
                shown = _show(one, value, asking)
                # A setting's text may hold placeholders of its own.
                if isinstance(value, str) and "<<" in value and depth < _MOST_NESTING:
                    shown = self._fill(value, texts, asking, depth + 1)
            if asking and not isinstance(value, str):
                self.printed[one.source] = shown
            filled += shown + after
        if ("<<" in filled or ">>" in filled) and (
            stray := re.search("<<.{0,30}|.{0,30}>>", filled)
        ):
            with at_line(text, stray[0][:8] if stray[0].startswith("<<") else stray[0][-8:]):
                raise QuestionError(f"Cannot read the placeholder at {stray[0]!r}.")
        return filled

    def _look_up(self, one: _Placeholder) -> object:
        if self._interpreter:
            return self._interpreter(one.source, self._values)
        if not one.path:
            return self.evaluate(one.source)
        return reduce(getattr, one.path[1:], self[one.path[0]])


def maths_in(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\$+[^$]+\$+", text.replace("\\$", "")))


def lost_backslash(text: str) -> str:
    """The first formula that has lost one, or nothing."""
    return next((found[0] for found in maths_in(text) if _EATEN.search(found[0])), "")


@lru_cache(maxsize=4096, typed=True)
def _split(text: str) -> tuple[str, list[tuple[_Placeholder, str]]]:
    """The opening text, and each placeholder with the text after it."""
    if not isinstance(text, Text) and (maths := lost_backslash(text)):
        raise QuestionError(f'A backslash is lost in {maths!r}. Make the string raw: r"...".')
    opening, *rest = _PLACEHOLDER.split(text if isinstance(text, Text) else cleandoc(text))
    placeholders = []
    for written, sign, padded, style, after in zip(*(rest[k::5] for k in range(5)), strict=True):
        source = padded.strip()
        path = tuple(source.split(".")) if _PATH.fullmatch(source) else ()
        placeholders.append((_Placeholder(source, path, style or "", bool(sign), written), after))
    return opening, placeholders


@lru_cache(maxsize=4096)
def _names_in(formula: str) -> list[str]:
    return sorted(names_in(parse_expression(formula)))


def _show(one: _Placeholder, value: object, asking: bool) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, NamedDistribution):
        return value.latex
    if isinstance(value, list | tuple):
        unsigned = one._replace(with_sign=False)
        return ", ".join(_show(unsigned, item, asking) for item in value)
    number = number_of(value, one.source)
    if one.style.isdigit():
        text, exact = fixed(number, int(one.style)), 10 ** int(one.style) % number.denominator == 0
    elif one.style == "fraction" and number.denominator <= _LONGEST_DENOMINATOR:
        text, exact = fraction_latex(Constant(number)), True
    elif asking:
        if number.denominator > _LONGEST_DENOMINATOR and not terminating(number):
            raise QuestionError(
                f"{one.source} has no short exact form. Round it: << {one.source} | 3 >>."
            )
        text, exact = number_latex(number), True
    else:
        text = approximate_latex(number, _WORKING_PLACES)
        exact = one.with_sign and text == terminating(number)
    if one.style == "bracket" and number < 0:
        text = f"({text})"
    return ("= " if exact else r"\approx ") + text if one.with_sign else text


def is_number(value: object) -> bool:
    return isinstance(value, _NUMBERS) or hasattr(value, "as_fraction")


def number_of(value: object, source: str = "This") -> Fraction:
    if type(value) is Fraction:
        return value
    if not is_number(value):
        kinds = {
            str: "text",
            list | tuple: "a list",
            Posterior: "one of the model's unknowns",
            NamedDistribution: "a distribution",
        }
        kind = next((x for of, x in kinds.items() if isinstance(value, of)), "something else")
        raise QuestionError(f"{source} is {kind}, where a number is needed.")
    return as_fraction(value)  # type: ignore[arg-type]
