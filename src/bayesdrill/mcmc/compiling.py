"""One statement's log density and its SymPy derivatives, as NumPy functions."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from scipy import special
from sympy import Expr, Symbol

from bayesdrill.mcmc.layout import Site
from bayesdrill.mcmc.scales import Scales, margins_of
from bayesdrill.notation.decimals import as_fraction
from bayesdrill.notation.families import COUNT, POSITIVE, REAL, Domain
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.numeric.functions import Array, linear_root
from bayesdrill.solver.problem import Problem, TooHardError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import prior_terms
from bayesdrill.solver.symbolic.expressions import INDICATORS, LazyGamma
from bayesdrill.solver.symbolic.probabilities import (
    beta_area,
    gamma_area,
    normal_probability,
    t_area,
)
from bayesdrill.solver.symbolic.terms import Term, term

CALL = sympy.Function("call")
"""Its first argument is a symbol that stands for a Python function."""
_STEP = sympy.Function("step")
_FUNCTIONS = {
    "call": operator.call,
    "step": lambda x: 1.0 * (x > 0),
    "loggamma": special.gammaln,
    "LazyGamma": special.gamma,
    "polygamma": lambda _, x: special.digamma(x),
    "erfc": special.erfc,
    **INDICATORS,
}


class SiteFormula:
    """`start` is any possible point. It settles the signs that the algebra needs."""

    def __init__(self, site: Site, scales: Scales, start: Array) -> None:
        self.site, frame = site, site.frame
        domains: dict[str, Domain] = {
            k: POSITIVE if (x > 0).all() else REAL for k, x in frame.numbers.items()
        }
        domains |= {
            k: POSITIVE if (scales.low[x] >= 0).all() else REAL for k, x in frame.places.items()
        }
        if site.law.counts and not site.law.takes_any_integer:
            domains[site.name] = COUNT
        reference_point: dict[str, Fraction] = {
            k: as_fraction(float(x[0])) for k, x in frame.values(start).items()
        }
        self.context = context = Context(Problem({}), domains, reference_point)
        self.unknowns = [context.symbols[name] for name in frame.places]
        own = context.symbols[site.name]
        context.variables += dict.fromkeys([*self.unknowns, own])
        if site.event:
            self.terms, self.is_proper = [term([(context.read(site.event), 1)])], True
        else:
            self.terms, self.is_proper = prior_terms(site.law, own, context, in_cases=False)
        summands = sympy.Add.make_args(_log_of(self.terms, context))
        self.varying = sympy.Add(*(x for x in summands if x.has(*self.unknowns)))
        fixed = self.compile([x for x in summands if not x.has(*self.unknowns)])
        # 0 log 0 is 0.
        parts = (np.where(np.isnan(x), 0, x) for x in fixed(frame.values(start)))
        self.constant = sum(parts, np.zeros(len(frame.labels)))
        # The scales already hold each unknown inside the margins that it alone sets.
        self.margins = [
            context.read(margin)
            for margin in margins_of(site)
            if (held := names_in(margin) & frame.places.keys())
            and not any(linear_root(margin, name, frame.numbers) for name in held)
            and not context.read(margin).is_nonnegative
        ]
        self._pointwise = self.compile([self.varying, *self.margins])
        self._slopes: dict[str, Expr] = {}

    def slope(self, name: str) -> Expr:
        """The log density's derivative in one of the statement's unknowns."""
        if name not in self._slopes:
            self._slopes[name] = sympy.factor_terms(self.varying.diff(self.context.symbols[name]))
        return self._slopes[name]

    def log_densities(self, x: Array) -> Array:
        """Of each entry, with every constant."""
        logs, *margins = self._pointwise(self.site.frame.values(x))
        for margin in margins:
            logs = np.where(margin >= 0, logs, -np.inf)
        logs = np.where(logs < np.inf, logs + self.constant, -np.inf)
        return np.asarray(logs if self.site.weights is None else logs * self.site.weights)

    def compile(self, parts: Sequence[Expr]) -> Callable[[dict[str, Array]], list[Array]]:
        names = [*self.site.frame.numbers, *self.site.frame.places]
        function = to_numpy(parts, [self.context.symbols[name] for name in names])
        return lambda values: list(function(*(values[name] for name in names)))


def to_numpy(parts: Sequence[Expr], variables: Sequence[Symbol]) -> Callable[..., Any]:
    """Variables are renamed first, so no typed text is compiled."""
    names = {x: Symbol(f"v{index}", real=True) for index, x in enumerate(variables)}
    return _lambdified(tuple(x.xreplace(names) for x in parts), tuple(names.values()))


@lru_cache(maxsize=256)
def _lambdified(parts: tuple[Expr, ...], variables: tuple[Symbol, ...]) -> Callable[..., Any]:
    """Data are arguments, so statements of one form share a function, in any model."""
    plain = [x.replace(sympy.Heaviside, lambda x, *_: _STEP(x)) for x in parts]
    function: Callable[..., Any] = sympy.lambdify(
        variables, plain, [_FUNCTIONS, "numpy"], cse=True, docstring_limit=0, use_imps=False
    )
    return function


def _log_of(terms: Sequence[Term], context: Context) -> Expr:
    if len(terms) == 1 and not terms[0].points:
        logs = (
            exponent * part for base, exponent in terms[0].powers.items() for part in _logs(base)
        )
        total = sympy.Add(*logs)
    else:
        at_points = (sympy.And(*(sympy.Eq(*point) for point in x.points.items())) for x in terms)
        cases = zip((x.value(context) for x in terms), at_points, strict=True)
        total = sympy.log(sympy.Add(*(sympy.Piecewise(case, (0, True)) for case in cases)))
    if total.has(beta_area, gamma_area, t_area):
        raise TooHardError("The samplers cannot truncate this family while it holds an unknown.")
    root = sympy.sqrt(2)
    total = total.replace(
        normal_probability, lambda a, b: (sympy.erfc(a / root) - sympy.erfc(b / root)) / 2
    )
    return total.replace(sympy.gamma, LazyGamma)


def _logs(base: Expr) -> Sequence[Expr]:
    """The log as a sum, in which 1 - expit(x) does not round to zero."""
    if isinstance(base, LazyGamma):
        (size,) = base.args
        # SymPy would write out the factorial, and NumPy takes no integer beyond 20!.
        if size.is_number and size > 21:
            return [sympy.Float(special.gammaln(float(size)), 20)]
        return [sympy.loggamma(size, evaluate=False)]
    if base.is_number:
        return [sympy.S.One if base == sympy.E else sympy.log(base).evalf(20)]
    hidden = {x: sympy.Dummy(positive=True) for x in base.atoms(sympy.exp)}
    simpler = sympy.factor(base.xreplace(hidden)) if hidden else base
    logs = sympy.Add.make_args(sympy.expand_log(sympy.log(simpler)))
    return [x.xreplace({name: x for x, name in hidden.items()}) for x in logs]
