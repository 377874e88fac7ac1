"""Monotone functions of one name, such as `log(sigma)`, and the distribution that they imply."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.latex import density_formula
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import (
    NAMED_CONSTANTS,
    Apply,
    Constant,
    Name,
    Node,
    combine,
    names_in,
    number,
    substitute,
)
from bayesdrill.notation.writing import expression_text

Ends = tuple[Node | None, Node | None]
"""The ends of a range, with None for no end."""

_ZERO, _ONE = number(0), number(1)
_LINE: Ends = (None, None)
_POSITIVE: Ends = (_ZERO, None)
_UNIT: Ends = (_ZERO, _ONE)
_X = Name(POINT)


@dataclass(frozen=True)
class _Step:
    """One monotone operation. Its expressions are in the name POINT."""

    forward: Node
    inverse: Node
    slope: Node
    """The absolute value of the derivative."""
    domain: Ends = _LINE
    image: Ends = _LINE
    rises: bool = True

    def inverted(self) -> "_Step":
        slope = _over(_ONE, _at(self.slope, self.inverse))
        return _Step(self.inverse, self.forward, slope, self.image, self.domain, self.rises)

    def preimage(self, ends: Ends) -> Ends:
        limits = self.domain if self.rises else self.domain[::-1]
        low, high = (
            limit if end is None or _is_same(end, edge) else _at(self.inverse, end)
            for end, edge, limit in zip(ends, self.image, limits, strict=True)
        )
        return (low, high) if self.rises else (high, low)


@dataclass(frozen=True)
class Transform:
    """A monotone function of one name. Under a power or a reciprocal, a value must be positive."""

    name: str
    function: Node
    _steps: tuple[_Step, ...]
    """From the outermost operation inwards."""

    @classmethod
    def of(cls, function: Node, name: str) -> "Transform":
        constants = {x: node for x, node in NAMED_CONSTANTS.items() if x != name}
        function = inner = substitute(function, constants)
        steps = []
        while inner != Name(name):
            found = _outermost(inner) if names_in(inner) == {name} else None
            if found is None:
                raise NotationError(
                    f"{expression_text(function)} must be a monotone function of one name, such "
                    "as log(sigma), 1/sigma^2 or logit(p)."
                )
            step, inner = found
            steps.append(step)
        return cls(name, function, tuple(steps))

    def inverted(self, name: str) -> "Transform":
        """The inverse function, of a new name."""
        steps = tuple(step.inverted() for step in reversed(self._steps))
        return Transform(name, self.inverse(Name(name)), steps)

    @property
    def text(self) -> str:
        return expression_text(self.function)

    @property
    def slope(self) -> Node:
        """The Jacobian: the absolute value of the derivative, by the chain rule."""
        value: Node = Name(self.name)
        factors = []
        for step in reversed(self._steps):
            factors.append(_at(step.slope, value))
            value = _at(step.forward, value)
        return combine("*", *([x for x in factors if x != _ONE] or [_ONE]))

    def inverse(self, value: Node) -> Node:
        """The value of the name at which the function has this value."""
        for step in self._steps:
            value = _at(step.inverse, value)
        return value

    def law_of_name(self, law: DistributionSpec) -> DistributionSpec:
        """The distribution of the name, if the function has this one."""
        if law.vector or law.counts or (law.is_truncated and (law.components or law.atoms)):
            raise NotationError(
                f"{self.text} cannot have this {law.family} distribution. Give it a name of its "
                f"own, and define {self.name} from that."
            )
        if law.components:
            parts = tuple((weight, self.law_of_name(one)) for weight, one in law.components)
            return replace(law, components=parts)
        if law.atoms:
            return replace(law, atoms=tuple((self.inverse(x), weight) for x, weight in law.atoms))
        ends = _support(law)
        low, high = self._preimage(ends, may_cut=law.family in ("Flat", "Jeffreys"))
        if law.family == "Jeffreys":
            # The Jeffreys prior is the same on every scale.
            return DistributionSpec("Jeffreys", lower=low, upper=high)
        if law.family == "Normal" and self.function == Apply("log", (Name(self.name),)):
            (_, mean), spread = law.arguments
            lower, upper = law.lower and low, law.upper and high
            return DistributionSpec("LogNormal", (("mu", mean), spread), lower=lower, upper=upper)
        formula = self.slope
        if law.family != "Flat":
            own = density_formula(law, POINT) if FAMILIES[law.family].density else None
            formula = Apply("*", (_at(own or law.arguments[0][1], self.function), formula))
        # As bounds, the ends of a truncated law rescale it even where it holds an unknown.
        (lo, hi), bounds = (low, high), _LINE
        if law.is_truncated and law.family != "Flat":
            (lo, hi), bounds = self._preimage(law.natural_ends, may_cut=True), (low, high)
        arguments = {"f": substitute(formula, {self.name: _X}), "lo": lo, "hi": hi}
        stated = tuple((key, node) for key, node in arguments.items() if node)
        return DistributionSpec("Density", stated, lower=bounds[0], upper=bounds[1])

    def _preimage(self, ends: Ends, may_cut: bool) -> Ends:
        for step in self._steps:
            inside: list[Node | None] = []
            for side, end, edge in zip((-1, 1), ends, step.image, strict=True):
                if edge and (end is None or _is_beyond(end, edge, side)):
                    if not may_cut:
                        raise NotationError(
                            f"The distribution of {self.text} reaches values that it cannot take "
                            "as a monotone function. Narrow it, as with lower=0."
                        )
                    inside.append(None)
                else:
                    inside.append(end)
            ends = step.preimage((inside[0], inside[1]))
        return ends


def _outermost(node: Node) -> tuple[_Step, Node] | None:
    """The last operation that is applied, and what it is applied to."""
    exp, log = Apply("exp", (_X,)), Apply("log", (_X,))
    match node:
        case Apply("log", (inner,)):
            return _Step(log, exp, _over(_ONE, _X), _POSITIVE), inner
        case Apply("exp", (inner,)):
            return _Step(exp, log, exp, image=_POSITIVE), inner
        case Apply("logit", (inner,)):
            slope = _over(_ONE, Apply("*", (_X, _less(_ONE, _X))))
            return _Step(Apply("logit", (_X,)), Apply("expit", (_X,)), slope, _UNIT), inner
        case Apply("expit", (inner,)):
            chance = Apply("expit", (_X,))
            slope = Apply("*", (chance, Apply("expit", (Apply("neg", (_X,)),))))
            return _Step(chance, Apply("logit", (_X,)), slope, image=_UNIT), inner
        case Apply("/", (inner, Apply("-", (one, again)))) if (one, again) == (_ONE, inner):
            odds, back = _over(_X, _less(_ONE, _X)), _over(_X, Apply("+", (_ONE, _X)))
            slope = Apply("^", (_less(_ONE, _X), number(-2)))
            return _Step(odds, back, slope, _UNIT, _POSITIVE), inner
        case Apply("sqrt", (inner,)):
            return _power(Fraction(1, 2)), inner
        case Apply("neg", (inner,)):
            return _linear(number(-1), _ZERO), inner
        case Apply(operator, (left, right)) if not names_in(right):
            step = _with_number_after(operator, right)
            return (step, left) if step else None
        case Apply(operator, (left, right)) if not names_in(left):
            return _with_number_before(operator, left, right)
    return None


def _with_number_after(operator: str, size: Node) -> _Step | None:
    if operator in ("+", "-"):
        return _linear(_ONE, size if operator == "+" else Apply("neg", (size,)))
    if operator in ("*", "/") and evaluate(size):
        return _linear(size if operator == "*" else _over(_ONE, size), _ZERO)
    return _power(evaluate(size)) if operator == "^" and evaluate(size) else None


def _with_number_before(operator: str, size: Node, inner: Node) -> tuple[_Step, Node] | None:
    if operator in ("+", "-"):
        return _linear(_ONE if operator == "+" else number(-1), size), inner
    if operator == "/" and size == _ONE:
        return _power(Fraction(-1)), inner
    if operator in ("*", "/") and evaluate(size):
        return _linear(size, _ZERO), inner if operator == "*" else _over(_ONE, inner)
    if operator == "^" and evaluate(size) > 0:
        return _outermost(Apply("exp", (Apply("*", (Apply("log", (size,)), inner)),)))
    return None


def _linear(scale: Node, shift: Node) -> _Step:
    forward: Node = _X if scale == _ONE else Apply("*", (scale, _X))
    inverse: Node = _X
    if shift != _ZERO:
        forward, inverse = Apply("+", (forward, shift)), _less(_X, shift)
    rises = evaluate(scale) > 0
    slope = _plain(scale if rises else Apply("neg", (scale,)))
    return _Step(forward, inverse if scale == _ONE else _over(inverse, scale), slope, rises=rises)


def _power(exponent: Fraction) -> _Step:
    slope = _raised(exponent - 1)
    if abs(exponent) != 1:
        slope = Apply("*", (Constant(abs(exponent)), slope))
    forward, inverse = _raised(exponent), _raised(1 / exponent)
    return _Step(forward, inverse, slope, _POSITIVE, _POSITIVE, exponent > 0)


def _raised(exponent: Fraction) -> Node:
    if exponent < 0:
        return _over(_ONE, _raised(-exponent))
    return _X if exponent == 1 else Apply("^", (_X, Constant(exponent)))


def _support(law: DistributionSpec) -> Ends:
    low, high = law.natural_ends
    return _tighter("max", low, law.lower), _tighter("min", high, law.upper)


def _tighter(function: str, one: Node | None, other: Node | None) -> Node | None:
    return _plain(Apply(function, (one, other))) if one and other else one or other


def _is_same(end: Node, edge: Node | None) -> bool:
    return edge is not None and not names_in(end) and evaluate(end) == evaluate(edge)


def _is_beyond(end: Node, edge: Node, side: int) -> bool:
    return not names_in(end) and side * (evaluate(end) - evaluate(edge)) > 0


def _plain(node: Node) -> Node:
    """The node as one number, if it is a short one."""
    if names_in(node):
        return node
    value = evaluate(node)
    return Constant(value) if max(value.denominator, abs(value.numerator)) < 10**12 else node


def _at(expression: Node, value: Node) -> Node:
    return _plain(substitute(expression, {POINT: value}))


def _over(top: Node, bottom: Node) -> Node:
    return Apply("/", (top, bottom))


def _less(one: Node, other: Node) -> Node:
    return Apply("-", (one, other))
