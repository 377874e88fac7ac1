"""A density as a sum of terms, each a product of powers that holds between some limits.

SymPy would multiply such a product out. Kept apart, its factors can be matched to a kernel, and
its huge constants cancel without ever being worked out.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from itertools import product as combinations

import sympy
from sympy import Expr, S, Symbol

from bayesdrill.solver.problem import InfiniteError, TooHardError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import (
    Indicator,
    LazyGamma,
    evaluated,
    gamma,
    power,
    sign_of,
    substituted,
)

Power = tuple[Expr | int, Expr | int]

CORNERS = (sympy.Abs, sympy.Min, sympy.Max, Indicator)
MOST_TERMS = 5000
_MOST_RISING = 200


@dataclass(frozen=True)
class Limit:
    """The condition that `margin` is above zero or, unless `strict`, equal to zero."""

    margin: Expr
    strict: bool = False


@dataclass(frozen=True)
class Term:
    powers: Mapping[Expr, Expr]
    limits: tuple[Limit, ...] = ()
    points: Mapping[Symbol, Expr] = field(default_factory=dict)
    """Variables that take just one value."""

    @property
    def is_zero(self) -> bool:
        return self is ZERO

    def __mul__(self, other: "Term") -> "Term":
        return multiply([self, other])

    def __pow__(self, count: Expr | int) -> "Term":
        return term(((b, e * count) for b, e in self.powers.items()), self.limits, self.points)

    def at(self, values: Mapping[Symbol, Expr]) -> "Term":
        limits = [Limit(substituted(x.margin, values), x.strict) for x in self.limits]
        if term((), limits).is_zero:
            return ZERO
        return term(
            ((substituted(b, values), substituted(e, values)) for b, e in self.powers.items()),
            limits,
            {name: x.xreplace(values) for name, x in self.points.items() if name not in values},
        )

    def holding(self, *variables: Symbol) -> dict[Expr, Expr]:
        return {b: e for b, e in self.powers.items() if b.has(*variables) or e.has(*variables)}

    def value(self, context: Context) -> Expr:
        """The term as an expression. Limits on free symbols are decided at the reference point."""
        cases = []
        for limit in self.limits:
            if context.varies(limit.margin):
                cases.append(limit.margin > 0 if limit.strict else limit.margin >= 0)
            elif not limit.strict and Limit(-limit.margin) in self.limits:
                # An equation, which fails whichever side is the greater.
                if context.decide(limit.margin**2):
                    return S.Zero
            elif context.decide(limit.margin) < limit.strict:
                return S.Zero
        plain = (power(b, e) for b, e in self.powers.items() if not isinstance(b, LazyGamma))
        value = sympy.Mul(*plain, *_gamma_factors(self.powers))
        return sympy.Piecewise((value, sympy.And(*cases)), (0, True)) if cases else value


ZERO = Term({}, (Limit(S.NegativeOne),))
ONE = Term({})


def term(
    powers: Iterable[Power],
    limits: Iterable[Limit] = (),
    points: Mapping[Symbol, Expr] | None = None,
) -> Term:
    exponents: dict[Expr, list[Expr]] = {}
    for base, exponent in powers:
        if type(base) is sympy.exp:
            base, exponent = sympy.E, base.exp * exponent
        exponents.setdefault(_expr(base), []).append(_expr(exponent))
    kept, limits = {}, list(limits)
    for base, parts in exponents.items():
        total = parts[0] if len(parts) == 1 else _sum(parts)
        if base is S.Zero:
            # Zero to a power is 1 if the power is zero, and otherwise 0.
            limits.append(Limit(-total))
        elif total is not S.Zero and base is not S.One:
            kept[base] = total
    open_limits = []
    for limit in dict.fromkeys(limits):
        if not limit.margin.is_number:
            open_limits.append(limit)
        elif sign_of(evaluated(limit.margin)) < limit.strict:
            return ZERO
    return Term(kept, tuple(open_limits), points or {})


def _sum(parts: list[Expr]) -> Expr:
    """The sum. Fractions are added directly, which is much quicker than SymPy's general sum."""
    return sum(parts[1:], parts[0]) if all(x.is_Rational for x in parts) else sympy.Add(*parts)


def _expr(value: Expr | int) -> Expr:
    return sympy.Integer(value) if type(value) is int else value


def multiply(terms: Sequence[Term]) -> Term:
    return term(
        chain.from_iterable(one.powers.items() for one in terms),
        chain.from_iterable(one.limits for one in terms),
        {name: x for one in terms for name, x in one.points.items()},
    )


def expand(sums: Sequence[Sequence[Term]]) -> list[Term]:
    """A product of sums, as one sum."""
    count = 1
    for terms in sums:
        if (count := count * len(terms)) > MOST_TERMS:
            raise TooHardError(f"This model has more than {MOST_TERMS} cases to go through.")
    return [one for choice in combinations(*sums) if not (one := multiply(choice)).is_zero]


def sum_of(terms: Iterable[Term], context: Context) -> Expr:
    return sympy.Add(*(one.value(context) for one in terms))


def ratio(top: Sequence[Term], bottom: Sequence[Term], context: Context) -> Expr:
    common = Term(bottom[0].powers) ** -1
    above, below = (sum_of((one * common for one in terms), context) for terms in (top, bottom))
    return above / below


def cases_of(expression: Expr, context: Context) -> list[tuple[Expr, list[Limit]]]:
    """The expression with no corner or jump in an unknown, between the limits of each case."""
    corners = [x for x in expression.atoms(*CORNERS) if context.varies(x)]
    if not corners:
        return [(expression, [])]
    corner = min(corners, key=lambda x: (sympy.count_ops(x), sympy.default_sort_key(x)))
    return [
        (plain, [*limits, *own])
        for option, own in _sides(corner)
        for plain, limits in cases_of(expression.xreplace({corner: option}), context)
    ]


def _sides(corner: Expr) -> list[tuple[Expr, list[Limit]]]:
    """Each form that a corner or an indicator takes, with the limits under which it does."""
    margin = corner.args[0]
    if isinstance(corner, Indicator) and corner.signs == (0,):
        unequal = [(S.Zero, [Limit(side * margin, strict=True)]) for side in (1, -1)]
        return [(S.One, [Limit(margin), Limit(-margin)]), *unequal]
    if isinstance(corner, Indicator):
        strict = 0 not in corner.signs
        return [(S.One, [Limit(margin, strict)]), (S.Zero, [Limit(-margin, not strict)])]
    options = [margin, -margin] if isinstance(corner, sympy.Abs) else corner.args
    direction = -1 if isinstance(corner, sympy.Min) else 1
    return [(x, list(winning(index, options, direction))) for index, x in enumerate(options)]


def winning(index: int, options: Sequence[Expr], direction: int) -> Iterator[Limit]:
    """The limits under which one option is the greatest, or the least. The first wins a tie."""
    for place, other in enumerate(options):
        if place != index:
            yield Limit(direction * (options[index] - other), strict=place < index)


def terms_of(expression: Expr, context: Context) -> list[Term]:
    return [
        one
        for plain, limits in cases_of(expression, context)
        for summand in _summands(plain, context)
        if not (one := term([(summand, 1)], limits)).is_zero
    ]


def _summands(expression: Expr, context: Context) -> list[Expr]:
    """The summands after multiplying out. Rational parts stay whole, to be matched to a kernel."""
    if expression.is_rational_function(*context.variables):
        return [expression]
    if expression.is_Add:
        return [x for part in expression.args for x in _summands(part, context)]
    if expression.is_Pow and expression.exp in (2, 3, 4):
        factors = [expression.base] * int(expression.exp)
    elif expression.is_Mul:
        factors = expression.args
    else:
        return [expression]
    return [sympy.Mul(*x) for x in combinations(*(_summands(one, context) for one in factors))]


def _gamma_factors(powers: Mapping[Expr, Expr]) -> Iterator[Expr]:
    """The powers with Gamma(x + k) as Gamma(x) times k factors, so that Gamma(x) can cancel."""
    families: dict[tuple[Expr, Expr], list[tuple[Expr, Expr]]] = defaultdict(list)
    for base, exponent in powers.items():
        if isinstance(base, LazyGamma):
            if base.args[0].is_nonpositive and exponent.is_positive:
                raise InfiniteError
            offset, rest = base.args[0].as_coeff_Add(rational=True)
            families[rest, offset % 1].append((offset, exponent))
    for (rest, _), members in families.items():
        members.sort(key=lambda member: member[0])
        while members:
            start = members[0][0]
            near = [member for member in members if member[0] - start <= _MOST_RISING]
            members = members[len(near) :]
            total = sympy.Add(*(exponent for _, exponent in near))
            if total or not rest:
                yield power(gamma(rest + start), total) if total else S.One
            if rest and total and len(near) > 1:
                # Nothing cancels, so the formula reads better as it was.
                yield from (power(gamma(rest + x) / gamma(rest + start), e) for x, e in near[1:])
            else:
                yield from (power(_rising(rest + start, x - start), e) for x, e in near[1:])


def _rising(x: Expr, count: Expr) -> Expr:
    if x.is_Rational:
        return sympy.Rational(
            math.prod(x.p + step * x.q for step in range(count)), x.q ** int(count)
        )
    return sympy.Mul(*(x + step for step in range(count)))
