"""The values of its parameters at which a distribution is valid, and a density's constant."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import (
    CHANCE,
    COUNT,
    FAMILIES,
    INTEGER,
    NON_NEGATIVE,
    POSITIVE,
    PROBABILITY,
)
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Name, Node, combine, names_in, number, substitute
from bayesdrill.solver.numeric.factors import roots_of
from bayesdrill.solver.priors import total_mass
from bayesdrill.solver.problem import ModelError, Problem, TooHardError
from bayesdrill.solver.supports import Values, points_in, span_of, trial_points
from bayesdrill.solver.symbolic.averages import mean_of
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import own_variable, unscaled_terms
from bayesdrill.solver.symbolic.expressions import NoClosedFormError
from bayesdrill.solver.symbolic.writing import to_node
from bayesdrill.solver.validation import validate
from bayesdrill.solver.verified import TOLERANCE, agree
from bayesdrill.solver.verifier import CheckPoint

_ENDS = {
    POSITIVE: [(">", 0)],
    NON_NEGATIVE: [(">=", 0)],
    COUNT: [(">=", 0)],
    PROBABILITY: [(">=", 0), ("<=", 1)],
    CHANCE: [(">", 0), ("<=", 1)],
}


def whole_names(law: DistributionSpec) -> frozenset[str]:
    """The names that stand where the family needs a whole number."""
    return names_in(
        *(
            node
            for one in law.leaves()
            for name, node in one.arguments
            if FAMILIES[one.family].domains[name] in (COUNT, INTEGER)
        )
    )


def mass_at(law: DistributionSpec, point: Values) -> float:
    """The total of a Density or Mass at these values, or NaN if it is not valid there."""
    plain = law.untruncated.map(CheckPoint(point))
    try:
        validate(Problem({"x": plain}), {})
        return total_mass(plain) if _is_never_negative(plain) else math.nan
    except (ModelError, NotationError):
        return math.nan


def _is_never_negative(law: DistributionSpec) -> bool:
    for end in (x for x in span_of(law, {}) if x is not None):
        with suppress(NotationError):
            if evaluate(law.arguments[0][1], {POINT: end}) < 0:
                return False
    return True


def normalised(
    law: DistributionSpec, context: Context, points: Sequence[Values]
) -> DistributionSpec:
    """The law with the constant put into each Density or Mass that leaves it out."""
    if law.components:
        parts = tuple((w, normalised(x, context, points)) for w, x in law.components)
        return replace(law, components=parts)
    if not (law.has_formula and law.names):
        return law
    masses = [(x, mass) for x in points if math.isfinite(mass := mass_at(law, x))]
    if masses and all(abs(mass - 1) < TOLERANCE for _, mass in masses):
        return law
    x = own_variable(law, context)
    try:
        total = mean_of(unscaled_terms(law.untruncated, x, context), x, context)
        constant = to_node(total, context.symbols)
    except NoClosedFormError:
        raise TooHardError(
            f"The solver finds no formula for the normalising constant of this {law.family}. "
            "Include the constant in the formula that you give."
        ) from None
    for point, mass in masses:
        agree("the density's constant", CheckPoint(point).of(total), mass, "quadrature")
    (name, formula), *ends = law.arguments
    return replace(law, arguments=((name, combine("/", formula, constant)), *ends))


def valid_conditions(law: DistributionSpec, point: Values) -> Iterator[Node]:
    """Comparisons that hold wherever the law is valid. It is valid at `point`."""
    yield from family_conditions(law)
    for one in (x for x in law.leaves() if x.has_formula):
        for name in sorted(names_in(one.arguments[0][1]) - {POINT} - whole_names(one)):
            yield from _range_of_formula(one, name, point)


def family_conditions(law: DistributionSpec) -> Iterator[Node]:
    """The comparisons that a law's family asks of its arguments."""
    given, domains = dict(law.arguments), FAMILIES[law.family].domains
    for name, node in law.arguments:
        match node:
            case Apply("^", (Name() as root, power)) if power == number(2) and name == "var":
                # As in N(mu, sigma^2), where sigma is the standard deviation.
                is_shared = root.name in names_in(*(x for x in law.nodes() if x != node))
                node = node if is_shared else root
            case Apply("expit"):
                continue
            case Apply("exp") if domains[name] in (POSITIVE, NON_NEGATIVE):
                continue
        yield from (_compared(node, *end) for end in _ENDS.get(domains[name], []))
    weights = [*(w for _, w in law.atoms), *(w for w, _ in law.components), *law.vector]
    yield from (_compared(weight, ">=", 0) for weight in weights)
    if "lo" in given and "hi" in given:
        yield Apply(">=" if law.counts else ">", (given["hi"], given["lo"]))
    if law.lower and names_in(law.lower) and (least := law.natural_ends[0]):
        # A bound below the family's own end would cut off nothing.
        yield Apply(">=", (law.lower, least))
    if law.family == "Hypergeometric":
        yield from (Apply(">=", (given["population"], given[x])) for x in ("successes", "draws"))
    for _, component in law.components:
        yield from family_conditions(component)


def _compared(node: Node, sign: str, end: int | Fraction) -> Node:
    return Apply(sign, (node, number(end)))


def _range_of_formula(law: DistributionSpec, name: str, point: Values) -> Iterator[Node]:
    """The ends of the range round `point` in which a written density is valid."""

    def is_valid(x: Fraction) -> bool:
        return abs(mass_at(law, {**point, name: x}) - 1) < 1e-5

    others = {other: number(x) for other, x in point.items() if other != name}
    places = [*filter(None, law.natural_ends), *map(number, trial_points(law, point)[:1])]
    formulas = (substitute(substitute(law.arguments[0][1], {POINT: x}), others) for x in places)
    with np.errstate(all="ignore"):
        roots = {
            Fraction(x).limit_denominator(1000)
            for formula in formulas
            for factor in _factors(formula)
            for x in roots_of(factor, name)[:4]
            if abs(x) < 1e6
        }
    cuts = sorted({*roots, *map(Fraction, (-1, 0, 1))})
    for side, sign in ((-1, ">"), (1, "<")):
        ahead = [x for x in cuts[::side] if side * (x - point[name]) > 0]
        for cut, after in pairwise([*ahead, None]):
            assert cut is not None
            if not is_valid(points_in((cut, after)[::side])[0]):  # type: ignore[arg-type]
                yield _compared(Name(name), sign + "=" * is_valid(cut), cut)
                break


def _factors(node: Node) -> list[Node]:
    match node:
        case Apply("*" | "/" | "neg", parts):
            return [x for part in parts for x in _factors(part)]
        case Apply("^", (base, _)):
            return _factors(base)
        case Apply("exp" | "gamma" | "factorial"):
            return []
    return [node]
