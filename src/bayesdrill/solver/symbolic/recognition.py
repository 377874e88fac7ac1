"""A kernel as a standard form times a polynomial."""

from dataclasses import dataclass

import sympy
from sympy import E, Expr, S, Symbol, oo

from bayesdrill.solver.problem import InfiniteError
from bayesdrill.solver.symbolic import continuous_forms, transformed_forms
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, factored
from bayesdrill.solver.symbolic.kernels import FactoredKernel, is_whole
from bayesdrill.solver.symbolic.terms import Power, Term, term


@dataclass(frozen=True)
class Recognised:
    form: continuous_forms.ContinuousForm
    constant: Term
    monomials: dict[int, Expr]

    @property
    def is_plain(self) -> bool:
        return self.monomials.keys() == {0}

    def integral(self) -> list[Term]:
        parts = [self.form.integral(k) * term([(size, 1)]) for k, size in self.monomials.items()]
        if len(parts) > 1 and any(base.is_Float for part in parts for base in part.powers):
            # Their signs alternate, and floats would lose too much to the cancelling.
            raise NoClosedFormError
        return [self.constant * part for part in parts if not part.is_zero]


def recognise(
    powers: dict[Expr, Expr], t: Symbol, low: Expr, high: Expr, context: Context
) -> Recognised:
    """The form of a product of powers in t. Raises NoClosedFormError if it has none."""
    if powers.get(E, S.Zero).has(sympy.log(t)):
        return _lognormal(powers, t, low, high, context)
    for base, exponent in powers.items():
        if exponent == -2 and base.is_Add and isinstance(base - 1, sympy.exp) and base.has(t):
            return _logistic(powers, base, t, low, high, context)
    return _standard(FactoredKernel(powers, t, low, high, context))


def _lognormal(
    powers: dict[Expr, Expr], t: Symbol, low: Expr, high: Expr, context: Context
) -> Recognised:
    u = sympy.Dummy()
    exponent = powers[E].xreplace({sympy.log(t): u})
    if exponent.has(t) or not exponent.is_polynomial(u) or sympy.degree(exponent, u) != 2:
        raise NoClosedFormError
    square, linear, constant = sympy.Poly(exponent, u).all_coeffs()
    rest = FactoredKernel({**powers, E: constant}, t, low, high, context)
    if context.decide(square) >= 0 or context.sign(low) < 0:
        raise NoClosedFormError
    var, rise = factored(-1 / (2 * square)), linear + rest.below.pop(S.Zero, S.Zero) + 1
    form = transformed_forms.LogNormal(context, low, high, S.Zero, 1, factored(rise * var), var)
    return _with_polynomial(form, rest)


def _logistic(
    powers: dict[Expr, Expr], base: Expr, t: Symbol, low: Expr, high: Expr, context: Context
) -> Recognised:
    line = (base - 1).exp
    if (slope := line.diff(t)).has(t):
        raise NoClosedFormError
    others = {**powers, E: sympy.expand(powers.get(E, S.Zero) - line)}
    del others[base]
    centre, scale = factored(-line.xreplace({t: S.Zero}) / slope), context.decide(slope) / slope
    form = transformed_forms.Logistic(context, low, high, centre, 1, scale)
    return _with_polynomial(form, FactoredKernel(others, t, low, high, context))


def _with_polynomial(form: continuous_forms.ContinuousForm, rest: FactoredKernel) -> Recognised:
    if rest.gammas or rest.quadratics or rest.under_exp:
        raise NoClosedFormError
    return Recognised(form, term(rest.constants), rest.monomials(form.anchor, 1, rest.lines))


def _standard(kernel: FactoredKernel) -> Recognised:
    if kernel.gammas or len(kernel.quadratics) > 1:
        raise NoClosedFormError
    below, above, constants = dict(kernel.below), dict(kernel.above), list(kernel.constants)
    form = _form(kernel, below, above, constants)
    t = kernel.t
    rest = {t - root: x for root, x in below.items()} | {root - t: x for root, x in above.items()}
    return Recognised(form, term(constants), kernel.monomials(form.anchor, form.direction, rest))


def _form(
    kernel: FactoredKernel, below: dict[Expr, Expr], above: dict[Expr, Expr], constants: list[Power]
) -> continuous_forms.ContinuousForm:
    """The kernel's standard form. It removes the roots that it uses, and adds to `constants`."""
    context, low, high, sizes = kernel.context, kernel.low, kernel.high, kernel.under_exp
    where = context, low, high
    if kernel.quadratics:
        (((centre, offset), exponent),) = kernel.quadratics.items()
        if sizes or context.sign(offset) <= 0 or context.sign(exponent) >= 0:
            raise NoClosedFormError
        return continuous_forms.StudentT(*where, centre, 1, -2 * exponent - 1, offset)
    awkward = not all(map(is_whole, [*below.values(), *above.values()]))
    if 2 in sizes and sizes.keys() <= {1, 2} and not awkward and (1 in sizes or not below):
        precision = factored(-2 * sizes[2])
        centre = factored(sizes.get(1, S.Zero) / precision)
        constants.append((E, factored(precision * centre**2 / 2)))
        return continuous_forms.Normal(*where, centre, 1, precision)
    if len(sizes) > 1:
        raise NoClosedFormError
    if sizes.keys() == {1}:
        direction = -context.decide(sizes[1])
        end = low if direction > 0 else high
        if end.is_infinite or not direction:
            raise InfiniteError if direction else NoClosedFormError
        origin = S.Zero if direction > 0 and low.is_nonnegative else end
        root, exponent = _take(below if direction > 0 else above, origin)
        constants.append((E, sizes[1] * root))
        return continuous_forms.Gamma(
            *where, root, direction, exponent, factored(-direction * sizes[1]), S.One
        )
    if sizes:
        ((order, size),) = sizes.items()
        if context.sign(low) < 0:
            raise NoClosedFormError
        return continuous_forms.Gamma(
            *where, S.Zero, 1, below.pop(S.Zero, S.Zero), factored(-size), order
        )
    in_unit = low.is_nonnegative and (1 - high).is_nonnegative and not context.varies(low + high)
    if in_unit and below.keys() <= {0} and above.keys() <= {1}:
        a, b = below.get(S.Zero, S.Zero) + 1, above.get(S.One, S.Zero) + 1
        truncated_flat = (a, b) == (1, 1) and (low, high) != (0, 1)
        if (context.sign(a) > 0 and context.sign(b) > 0 and not truncated_flat) or (
            below and above
        ):
            below.clear()
            above.clear()
            return continuous_forms.Beta(*where, S.Zero, 1, a, b, S.One)
    # Whole powers of a distant root are a polynomial beside a power that holds a symbol.
    sides = [x for x, end in ((below, low), (above, high)) if end in x or _has_awkward(x)]
    is_symbolic = not all(x.is_number for x in (*below.values(), *above.values()))
    if below and above and (len(sides) == 2 or not is_symbolic):
        (left, a), (right, b) = _take(below, low), _take(above, high)
        return continuous_forms.Beta(*where, left, 1, a + 1, b + 1, right - left)
    if (low, high) == (-oo, oo):
        raise InfiniteError
    roots = [root for root, x in below.items() if not is_whole(x)]
    if len(roots) == 1 and high == oo and below.keys() - roots == {low}:
        roots.append(low)
    if len(roots) == 2:
        far, near = roots if context.decide(roots[1] - roots[0]) > 0 else roots[::-1]
        a = below.pop(near) + 1
        return transformed_forms.BetaPrime(*where, near, 1, a, -below.pop(far) - a, near - far)
    direction = -1 if (above and not (below and sides == [below])) or low == -oo else 1
    root, exponent = _take(*((below, low) if direction > 0 else (above, high)))
    return continuous_forms.Power(*where, root, direction, exponent)


def _has_awkward(roots: dict[Expr, Expr]) -> bool:
    return not all(map(is_whole, roots.values()))


def _take(roots: dict[Expr, Expr], default: Expr) -> tuple[Expr, Expr]:
    """Removes and returns a root, preferring one that cannot be part of a polynomial."""
    root = min(roots, key=lambda root: (is_whole(roots[root]), root != default), default=default)
    return root, roots.pop(root, S.Zero)
