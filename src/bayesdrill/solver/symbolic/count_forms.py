"""Sums over a count, where the summand is a Poisson, binomial or negative binomial kernel."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy
from sympy import E, Expr, S, oo
from sympy.functions.combinatorial.numbers import stirling

from bayesdrill.solver.problem import InfiniteError
from bayesdrill.solver.symbolic.continuous_forms import Named
from bayesdrill.solver.symbolic.expressions import LazyGamma, NoClosedFormError, factored, power
from bayesdrill.solver.symbolic.kernels import FactoredKernel
from bayesdrill.solver.symbolic.terms import Limit, Power, Term, term


@dataclass(frozen=True)
class CountForm:
    """With j = t - start: ratio^j Gamma(j + a) Gamma(size - j + b) / (j! (size - j)!).

    Each of a, size and b may be absent, and its factor with it.
    """

    kernel: FactoredKernel
    start: Expr
    ratio: Expr
    a: Expr | None
    size: Expr | None
    b: Expr | None

    @property
    def stop(self) -> Expr:
        return oo if self.size is None else self.start + self.size

    def total(self) -> list[Term]:
        """The sum of the whole kernel, with its constants and polynomial, from start to stop."""
        kernel, t = self.kernel, self.kernel.t
        lines = {t - root: x for root, x in kernel.below.items()}
        lines |= {root - t: x for root, x in kernel.above.items()}
        monomials = kernel.monomials(self.start, 1, lines)
        shift = [(base, size * self.start) for base, size in kernel.growth[S.One]]
        constant = term([*kernel.constants, *shift])
        # Powers of j, as falling factorials j (j - 1) ... (j - k + 1).
        sizes = {
            k: sympy.Add(*(size * stirling(degree, k) for degree, size in monomials.items()))
            for k in range(max(monomials) + 1)
        }
        return [
            constant * self._falling(k) * term([(size, 1)]) for k, size in sizes.items() if size
        ]

    def named(self) -> Named | None:
        """The law of t - start."""
        kernel = self.kernel
        if self.b is not None or kernel.polynomial or kernel.below or kernel.above:
            return None
        if self.size is not None:
            return "Binomial", {"n": self.size, "p": self.ratio / (1 + self.ratio)}
        if self.a is None:
            return "Poisson", {"mean": self.ratio}
        return "NegativeBinomial", {"r": self.a, "p": 1 - self.ratio}

    def _falling(self, k: int) -> Term:
        a, size, b, ratio = self.a, self.size, self.b, self.ratio
        raised = self._raised
        if size is None:
            if a is None:
                return term([(E, ratio), *raised(ratio, k)])
            if self.kernel.context.decide(1 - ratio) <= 0:
                raise InfiniteError
            return term([(LazyGamma(a + k), 1), *raised(ratio, k), *raised(1 - ratio, -a - k)])
        # For a free size, the formula is zero of itself wherever the size is below k.
        room = [Limit(size - k)] if size.is_number or self.kernel.context.varies(size) else []
        ways = term([(LazyGamma(size - k + 1), -1)], room)
        if a is None:
            return ways * term([*raised(ratio, k), *raised(1 + ratio, size - k)])
        above = (LazyGamma(x) for x in (a + k, b, a + b + size))
        return ways * term([*((x, 1) for x in above), (LazyGamma(a + b + k), -1)])

    def _raised(self, base: Expr, exponent: Expr | int) -> Iterator[Power]:
        """A positive base's factors, each made positive, so that they cancel with the model's."""
        for factor in sympy.Mul.make_args(factored(base)):
            inner, own = factor.as_base_exp()
            yield (-inner if self.kernel.context.sign(inner) < 0 else inner), own * exponent


def recognise_count(kernel: FactoredKernel) -> CountForm:
    t = kernel.t
    found: dict[tuple[Expr, Expr], Expr] = {}
    for argument, exponent in kernel.gammas.items():
        place = argument.diff(t), exponent
        if place in found or not set(place) <= {1, -1}:
            raise NoClosedFormError
        found[place] = argument.xreplace({t: S.Zero})
    if kernel.quadratics or not kernel.under_exp.keys() <= {1}:
        raise NoClosedFormError
    ratio = factored(sympy.Mul(*(power(base, size) for base, size in kernel.growth[S.One])))
    if not found:
        return CountForm(kernel, kernel.low, ratio, S.One, None, None)
    shapes = [{(1, -1)}, {(1, -1), (1, 1)}, {(1, -1), (-1, -1)}]
    if found.keys() not in shapes and not (len(found) == 4 and ratio == 1):
        raise NoClosedFormError
    start = 1 - found[1, -1]
    a = found[1, 1] + start if (1, 1) in found else None
    size = found[-1, -1] - start - 1 if (-1, -1) in found else None
    b = found[-1, 1] - start - size if (-1, 1) in found else None
    if any(kernel.context.sign(shape) <= 0 for shape in (a, b) if shape is not None):
        raise NoClosedFormError
    return CountForm(kernel, start, ratio, a, size, b)
