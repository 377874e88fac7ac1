"""Full conditionals, from the solver's kernel for one row, summed over the rows."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special
from sympy import Expr, S, oo

from bayesdrill.mcmc.compiling import Formula
from bayesdrill.mcmc.layout import Site
from bayesdrill.mcmc.target import Target
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.problem import InfiniteError, ModelError
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.kernels import Kernel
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


@dataclass(frozen=True)
class Touch:
    """A statement that holds the unknown under this name."""

    formula: Formula
    name: str
    first: int
    count: int

    def by_entry(self, values: Array) -> Array:
        """Its rows' values, summed for each entry of the unknown."""
        places = self.formula.site.frame.places[self.name] - self.first
        return np.bincount(places, np.broadcast_to(values, places.shape), self.count).astype(float)


def touches_of(site: Site, target: Target) -> list[Touch]:
    return [
        Touch(formula, name, int(site.own[0]), len(site.own))
        for formula in target.formulas
        for name, places in formula.site.frame.places.items()
        if places[0] in site.own
    ]


class Conditional:
    """Raises NoClosedFormError if the unknown's conditional is not a standard family."""

    def __init__(self, site: Site, target: Target, start: Array) -> None:
        self.site = site
        self._low, self._high = target.scales.low[site.own], target.scales.high[site.own]
        self._touches = touches_of(site, target)
        self._sizes = [self._sizes_in(touch) for touch in self._touches]
        used = {term for sizes in self._sizes for term in sizes}
        fitting = [f for f, parts in _FAMILIES.items() if used <= {x for _, _, x in parts.values()}]
        repeated = len({touch.formula for touch in self._touches}) < len(self._touches)
        if len(fitting) != 1 and "Beta" in fitting and (self._high <= 1).all():
            fitting = ["Beta"]
        if len(fitting) != 1 or repeated or (fitting == ["Normal"] and "quadratic" not in used):
            raise NoClosedFormError
        self.family = fitting[0]
        self._functions = [
            touch.formula.compile(list(sizes.values()))
            for touch, sizes in zip(self._touches, self._sizes, strict=True)
        ]
        self._check(target, start)

    def __str__(self) -> str:
        shown = []
        for name, (constant, multiple, term) in _FAMILIES[self.family].items():
            sums, single = [], S(constant)
            for touch, sizes in zip(self._touches, self._sizes, strict=True):
                size = tidied(multiple * sizes.get(term, S.Zero))
                if len(touch.formula.site.frame.labels) == touch.count or not size:
                    single += size
                else:
                    sums.append(f"sum({notation(size)})")
            summands = [notation(tidied(single)), *sums] if single or not sums else sums
            shown.append(f"{name} = {' + '.join(summands)}")
        return f"{self.family}({', '.join(shown)})"

    def parameters(self, x: Array) -> dict[str, Array]:
        totals = self._totals(x)
        found = {k: c + m * totals[term] for k, (c, m, term) in _FAMILIES[self.family].items()}
        if self.family == "Normal":
            found = {
                "mean": found["precision*mean"] / found["precision"],
                "precision": found["precision"],
            }
        if not all((value > 0).all() for name, value in found.items() if name != "mean"):
            raise ModelError(f"The full conditional of {self.site.name} is improper.")
        return found

    def draw(self, parameters: dict[str, Array], rng: Generator) -> Array:
        """By inverting the distribution function between the bounds."""
        a, b = parameters.values()
        low, high = self._low, self._high
        if self.family == "Normal":
            # In the lower tail, where floats are finest.
            scale = np.where(low > a, -1, 1) / np.sqrt(b)
            z = _inverted(special.ndtr, special.ndtri, (low - a) / scale, (high - a) / scale, rng)
            drawn = a + scale * z
        elif self.family == "Beta":
            drawn = _inverted(
                lambda t: special.betainc(a, b, t),
                lambda p: special.betaincinv(a, b, p),
                low,
                high,
                rng,
            )
        else:
            power = 1 if self.family == "Gamma" else -1
            ends = b * np.abs(low) ** power, b * high**power
            scaled = _inverted(
                lambda t: special.gammainc(a, t), lambda p: special.gammaincinv(a, p), *ends, rng
            )
            drawn = (np.maximum(scaled, 1e-300) / b) ** power
        if not (np.isfinite(drawn) & (low <= drawn) & (drawn <= high)).all():
            raise ModelError(
                f"{self.site.name} is cut off too far into a tail. Use --sampler nuts."
            )
        return np.asarray(np.clip(drawn, np.nextafter(low, high), np.nextafter(high, low)))

    def _totals(self, x: Array) -> dict[str, Array]:
        totals: dict[str, Array] = defaultdict(lambda: np.zeros(len(self._low)))
        for touch, sizes, function in zip(self._touches, self._sizes, self._functions, strict=True):
            site = touch.formula.site
            for term, size in zip(sizes, function(site.frame.values(x)), strict=True):
                totals[term] += touch.by_entry(
                    size if site.weights is None else size * site.weights
                )
        return totals

    def _sizes_in(self, touch: Touch) -> dict[str, Expr]:
        formula = touch.formula
        t = formula.context.symbols[touch.name]
        if (
            len(formula.terms) != 1
            or formula.terms[0].points
            or any(x.has(t) for x in formula.margins)
        ):
            raise NoClosedFormError
        low = S.Zero if (self._low >= 0).all() else -oo
        high = S.One if (self._high <= 1).all() else oo
        try:
            kernel = Kernel(formula.terms[0].holding(t), t, low, high, formula.context)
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

    def _check(self, target: Target, start: Array) -> None:
        """Moving the unknown must change the joint density just as it changes this kernel."""
        own, totals, u = self.site.own, self._totals(start), target.scales.free(start)
        u[own] += np.linspace(0.1, 0.2, len(own))
        moved = start.copy()
        moved[own] = target.scales.bound(u)[0][own]

        def log_kernel(t: Array) -> float:
            bases = {
                "power": np.log(t),
                "complement": np.log1p(-t),
                "linear": t,
                "quadratic": t**2,
                "inverse": 1 / t,
            }
            return float(sum(size @ bases[term] for term, size in totals.items()))

        before, after = target.log_density(start), target.log_density(moved)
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
    rng: Generator,
) -> Array:
    start = below(one)
    return np.asarray(inverse(start + (below(other) - start) * rng.random(len(start))))
