"""SymPy results written in the model notation, and as LaTeX."""

from collections.abc import Collection

import sympy
from sympy import Expr
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from bayesdrill.notation.decimals import terminating
from bayesdrill.notation.events import parse_proposition
from bayesdrill.notation.latex import approximate_latex, name_latex
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import NAMED_CONSTANTS, Node, substitute
from bayesdrill.solver.symbolic.expressions import (
    Indicator,
    LazyGamma,
    NoClosedFormError,
    evaluated,
    to_fraction,
)
from bayesdrill.solver.symbolic.probabilities import (
    beta_area,
    gamma_area,
    normal_probability,
    t_area,
)

_LONGEST_PARAMETER = 32
_PHI = sympy.Function("Phi")
_NAMES = {"Abs": "abs", "Min": "min", "Max": "max", "LazyGamma": "gamma"}


class _Notation(StrPrinter):  # type: ignore[misc]
    def _print_Exp1(self, _: Expr) -> str:  # noqa: N802
        return "exp(1)"

    def _print_Infinity(self, _: Expr) -> str:  # noqa: N802
        return "inf"

    def _print_NegativeInfinity(self, _: Expr) -> str:  # noqa: N802
        return "-inf"

    def _print_Float(self, number: Expr) -> str:  # noqa: N802
        return (
            str(super()._print_Float(sympy.Float(number, 12))).rstrip("0").rstrip(".")
            if 1e-4 < abs(number) < 1e11
            else str(sympy.Float(number, 12))
        )

    def _print_Function(self, call: Expr) -> str:  # noqa: N802
        if isinstance(call, Indicator):
            return f"({' '.join(map(self._print, _comparison(call)))})"
        name = call.func.__name__
        return f"{_NAMES.get(name, name)}({self.stringify(call.args, ', ')})"

    _print_LatticeOp = _print_Function  # noqa: N815


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Expr, style: str = "plain") -> str:  # noqa: N802
        return name_latex(symbol.name)

    def _print_Float(self, number: Expr) -> str:  # noqa: N802
        return str(super()._print_Float(sympy.Float(number, 6)))

    def _print_Function(self, call: Expr, exp: str | None = None) -> str:  # noqa: N802
        if isinstance(call, Indicator):
            left, sign, right = _comparison(call)
            sign = {">=": r"\ge", "<=": r"\le"}.get(sign, sign)
            return rf"\mathbf{{1}}({self._print(left)} {sign} {self._print(right)})"
        if not isinstance(call, beta_area | gamma_area | t_area):
            return str(super()._print_Function(call, exp))
        name = call.func.__name__.replace("_", r"\_")
        text = rf"\operatorname{{{name}}}({', '.join(map(self._print, call.args))})"
        return f"{text}^{{{exp}}}" if exp else text


def _comparison(indicator: Indicator) -> tuple[Expr, str, Expr]:
    """An indicator's two sides and sign, so that 1 - x > 0 is written as x < 1."""
    margin = indicator.args[0]
    right = -sympy.Add(*(x for x in sympy.Add.make_args(margin) if x.could_extract_minus_sign()))
    left, sign = margin + right, indicator.relation
    return (right, sign.replace(">", "<"), left) if left.is_number else (left, sign, right)


def _with_phi(expression: Expr) -> Expr:
    def by_phi(low: Expr, high: Expr) -> Expr:
        if high == sympy.oo:
            return phi(-low)
        return phi(high) - (0 if low == -sympy.oo else phi(low))

    def phi(z: Expr) -> Expr:
        return _PHI(sympy.expand(z) if z.has(sympy.Float) else sympy.factor(z))

    if any(x.name == "pi" for x in expression.free_symbols):
        # The model has taken the constant's name.
        expression = expression.xreplace({sympy.pi: sympy.pi.evalf(15)})
    return expression.replace(normal_probability, by_phi)


def notation(expression: Expr) -> str:
    return str(_Notation().doprint(_with_phi(expression))).replace("**", "^")


def parameter_notation(expression: Expr) -> str:
    """A parameter in the model notation: exact if that is short, and otherwise a decimal."""
    if not expression.is_number or expression.is_infinite:
        return notation(expression)
    if expression.is_Rational and (decimal := terminating(to_fraction(expression))):
        return decimal
    exact = is_elementary(expression) and is_short(expression, _LONGEST_PARAMETER)
    return notation(expression if exact else evaluated(expression).evalf(15))


def is_elementary(expression: Expr) -> bool:
    """Whether the expression is exact, and a calculator could work it out."""
    return not expression.has(sympy.Float, normal_probability, sympy.atan)


def is_short(expression: Expr, characters: int) -> bool:
    numbers = expression.atoms(sympy.Rational)
    if sum(x.p.bit_length() + x.q.bit_length() for x in numbers) > 4 * characters:
        return False
    return len(notation(expression)) <= characters


def latex(expression: Expr) -> str:
    shown = _with_phi(expression).replace(LazyGamma, lambda x: sympy.gamma(x, evaluate=False))
    return str(_Latex({"fold_short_frac": False, "ln_notation": True}).doprint(shown))


def rounded_latex(expression: Expr) -> str:
    """The expression in LaTeX with its numbers as short decimals, for use in working."""
    if expression.is_number and expression.is_finite:
        return approximate_latex(to_fraction(evaluated(expression)))
    decimals = [x for x in expression.atoms(sympy.Rational) if x.q > 2 and 10**4 % x.q == 0]
    return latex(expression.xreplace({x: sympy.Float(x) for x in decimals if abs(x) < 100}))


def to_node(expression: Expr, names: Collection[str]) -> Node:
    """The expression as a tree, read by our own parser. `names` are not taken for constants."""
    constants = {name: node for name, node in NAMED_CONSTANTS.items() if name not in names}
    try:
        return substitute(parse_proposition(notation(expression)), constants)
    except NotationError:
        raise NoClosedFormError from None
