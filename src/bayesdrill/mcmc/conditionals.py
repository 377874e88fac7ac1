"""Full conditionals, from the solver's kernel for one row, summed over the rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special
from sympy import Expr, S, oo

from bayesdrill.mcmc.fusing import Fuser
from bayesdrill.mcmc.layout import Site
from bayesdrill.mcmc.steps import Update
from bayesdrill.mcmc.target import Target, Use, uses_of
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import InfiniteError, ModelError
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.kernels import FactoredKernel
from bayesdrill.solver.symbolic.writing import notation
from bayesdrill.solver.verified import agree

# The kernel is t^power (1 - t)^complement exp(linear t + quadratic t^2 + inverse / t).
_DEGREES = {1: "linear", 2: "quadratic", -1: "inverse"}
# Each family's parameters, as a constant plus a multiple of one of those.
_FAMILIES = {
    "Normal": {"precision": (0, -2, "quadratic"), "precision*mean": (0, 1, "linear")},
    "Beta": {"a": (1, 1, "power"), "b": (1, 1, "complement")},
    "Gamma": {"shape": (1, 1, "power"), "rate": (0, -1, "linear")},
    "InverseGamma": {"shape": (-1, -1, "power"), "scale": (0, -1, "inverse")},
}
_SUPPORTS = {"Normal": (-np.inf, np.inf), "Beta": (0, 1)}


class Conditional:
    """Raises NoClosedFormError if the unknown's conditional is not a standard family."""

    def __init__(self, site: Site, target: Target) -> None:
        self.site = site
        self._low, self._high = target.scales.low[site.own], target.scales.high[site.own]
        self._uses = uses_of(site, target.formulas)
        self._sizes = [self._sizes_in(use) for use in self._uses]
        used = {term for sizes in self._sizes for term in sizes}
        fitting = [f for f, parts in _FAMILIES.items() if used <= {x for _, _, x in parts.values()}]
        repeated = len({use.formula for use in self._uses}) < len(self._uses)
        if len(fitting) != 1 and "Beta" in fitting and (self._high <= 1).all():
            fitting = ["Beta"]
        if len(fitting) != 1 or repeated or (fitting == ["Normal"] and "quadratic" not in used):
            raise NoClosedFormError
        self.family = fitting[0]
        low, high = _SUPPORTS.get(self.family, (0, np.inf))
        self.is_truncated = bool((self._low != low).any() or (self._high != high).any())
        # A draw from a very vague conditional may round to an end of its range.
        self._inner_ends = (
            np.maximum(np.nextafter(self._low, np.inf), self._low + 1e-300),
            np.minimum(np.nextafter(self._high, -np.inf), 1e300),
        )
        fuser, size = Fuser(), len(site.own)
        self._pair = fuser.compile(
            [
                sum(
                    fuser.summed(use.formula, multiple * sizes[term], use.entries, size)
                    for use, sizes in zip(self._uses, self._sizes, strict=True)
                    if term in sizes
                )
                + constant
                for constant, multiple, term in _FAMILIES[self.family].values()
            ]
        )
        self._check(target)

    def __str__(self) -> str:
        shown = []
        for name, (constant, multiple, term) in _FAMILIES[self.family].items():
            sums, single = [], S(constant)
            for use, sizes in zip(self._uses, self._sizes, strict=True):
                size = tidied(multiple * sizes.get(term, S.Zero))
                if len(use.entries) == len(self.site.own) or not size:
                    single += size
                else:
                    sums.append(f"sum({notation(size)})")
            summands = [notation(tidied(single)), *sums] if single or not sums else sums
            shown.append(f"{name} = {' + '.join(summands)}")
        return f"{self.family}({', '.join(shown)})"

    def update(self, x: Array, rng: Generator) -> Update:
        """A new value of each entry, for each chain."""
        a, b = self._pair(x)
        if not (np.minimum.reduce(a if self.family == "Normal" else np.minimum(a, b), None) > 0):
            raise ModelError(f"The full conditional of {self.site.name} is improper.")
        shape = len(x), len(self._low)
        if self.family == "Normal":
            parameters = {"mean": b / a, "precision": a}
        else:
            parameters = dict(zip(_FAMILIES[self.family], (a, b), strict=True))
        if self.is_truncated:
            drawn = self._draw_truncated(parameters, rng.random(shape))
        elif self.family == "Normal":
            drawn = parameters["mean"] + rng.standard_normal(shape) / np.sqrt(a)
        elif self.family == "Beta":
            drawn = rng.beta(a, b, shape)
        else:
            gammas = rng.standard_gamma(a, shape)
            drawn = gammas / b if self.family == "Gamma" else b / gammas
        if self.is_truncated or self.family != "Normal":
            drawn = np.minimum(np.maximum(drawn, self._inner_ends[0]), self._inner_ends[1])
        return Update(self.site.frame.labels, self.family, parameters, drawn)

    def _draw_truncated(self, parameters: dict[str, Array], shares: Array) -> Array:
        """By inverting the distribution function between the bounds."""
        a, b = parameters.values()
        low, high = self._low, self._high
        if self.family == "Normal":
            # In the lower tail, where floats are finest.
            scale = np.where(low > a, -1, 1) / np.sqrt(b)
            z = _inverted(
                special.ndtr, special.ndtri, (low - a) / scale, (high - a) / scale, shares
            )
            drawn = a + scale * z
        elif self.family == "Beta":
            drawn = _inverted(
                lambda t: special.betainc(a, b, t),
                lambda p: special.betaincinv(a, b, p),
                low,
                high,
                shares,
            )
        else:
            power = 1 if self.family == "Gamma" else -1
            ends = b * np.abs(low) ** power, b * high**power
            scaled = _inverted(
                lambda t: special.gammainc(a, t), lambda p: special.gammaincinv(a, p), *ends, shares
            )
            drawn = (np.maximum(scaled, 1e-300) / b) ** power
        if not (np.isfinite(drawn) & (low <= drawn) & (drawn <= high)).all():
            raise ModelError(
                f"{self.site.name} is cut off too far into a tail. Use --sampler nuts."
            )
        return np.asarray(drawn)

    def _sizes_in(self, use: Use) -> dict[str, Expr]:
        formula = use.formula
        t = formula.context.symbols[use.name]
        if (
            len(formula.terms) != 1
            or formula.terms[0].points
            or any(x.has(t) for x in formula.margins)
        ):
            raise NoClosedFormError
        low = S.Zero if (self._low >= 0).all() else -oo
        high = S.One if (self._high <= 1).all() else oo
        try:
            kernel = FactoredKernel(formula.terms[0].holding(t), t, low, high, formula.context)
        except InfiniteError:
            raise NoClosedFormError from None
        awkward = kernel.polynomial or kernel.quadratics or kernel.gammas
        if (
            awkward
            or kernel.below.keys() - {0}
            or kernel.above.keys() - {1}
            or kernel.under_exp.keys() - _DEGREES.keys()
        ):
            raise NoClosedFormError
        sizes = {"power": kernel.below.get(S.Zero), "complement": kernel.above.get(S.One)}
        sizes |= {_DEGREES[int(degree)]: size for degree, size in kernel.under_exp.items()}
        return {term: size for term, size in sizes.items() if size is not None}

    def _check(self, target: Target) -> None:
        """Moving the unknown must change the joint density just as it changes this kernel."""
        own, start = self.site.own, target.point
        parts = zip(_FAMILIES[self.family].values(), self._pair(start[None]), strict=True)
        totals = {
            term: (value - constant) / multiple for (constant, multiple, term), value in parts
        }
        u = target.scales.free(start)
        u[own] += np.linspace(0.1, 0.2, len(own))
        moved = start.copy()
        moved[own] = target.scales.bound(u)[own]

        def log_kernel(t: Array) -> float:
            bases = {
                "power": np.log(t),
                "complement": np.log1p(-t),
                "linear": t,
                "quadratic": t**2,
                "inverse": 1 / t,
            }
            return float(sum(np.sum(size * bases[term]) for term, size in totals.items()))

        before, after = target.log_density(np.array([start, moved]))
        change, size = log_kernel(moved[own]) - log_kernel(start[own]), abs(log_kernel(start[own]))
        agree(
            f"the conditional of {self.site.name}",
            change,
            after - before,
            "formula",
            1 + abs(before) + size,
        )


def _inverted(
    below: Callable[[Array], Any],
    inverse: Callable[[Array], Any],
    one: Array,
    other: Array,
    shares: Array,
) -> Array:
    start = below(one)
    return np.asarray(inverse(start + (below(other) - start) * shares))
