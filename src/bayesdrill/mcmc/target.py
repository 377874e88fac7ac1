"""The posterior that a sampler explores: its log density and gradient, at many points at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy

from bayesdrill.mcmc.compiling import SiteFormula
from bayesdrill.mcmc.fusing import Fuser
from bayesdrill.mcmc.layout import Layout, Places, Site
from bayesdrill.mcmc.scales import Scales, margins_of
from bayesdrill.mcmc.scattering import numeric_log_densities, scattered_starts
from bayesdrill.notation.families import COUNT, FAMILIES, INTEGER
from bayesdrill.notation.tree import names_in
from bayesdrill.solver.numeric.functions import Array, value_of
from bayesdrill.solver.problem import ImpossibleError
from bayesdrill.solver.verified import agree

# Larger arrays would leave the processor's cache.
_MOST_AT_ONCE = 50_000


@dataclass(frozen=True)
class Use:
    """A statement that holds an unknown under this name, with the entry that each row holds."""

    formula: SiteFormula
    name: str
    entries: Places


class Target:
    """Points are the rows of `x` on the model's own scale, and of `u` on the free scale."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        for site in layout.sites:
            _check_data(site)
        self.scales = Scales(layout)
        self.unknowns = [site for site in layout.sites if not site.is_observed]
        self.discrete = [site for site in self.unknowns if site.law.is_discrete]
        (self.point,) = scattered_starts(layout, self.scales, 1, np.random.default_rng(0))
        """Any point of positive density."""
        self.formulas = [SiteFormula(site, self.scales, self.point) for site in layout.sites]
        self.rows = max(len(site.frame.labels) for site in layout.sites)
        for formula in (formula for formula in self.formulas if formula.is_proper):
            # The solver's two sets of densities must agree here too.
            site, symbolic = formula.site, formula.log_densities(self.point).sum()
            numeric = numeric_log_densities(site, self.point).sum()
            agree(f"the density of {site.name}", symbolic, numeric, "quadrature", 100)

    def log_density(self, x: Array) -> Array:
        """Up to a constant, and -inf at an impossible point."""
        points = x.reshape(-1, x.shape[-1])
        logs = np.empty(len(points))
        for batch in self.batches(len(points)):
            total, *margins = self._log_density(points[batch])
            for margin in margins:
                total = np.where((margin >= 0).all(-1, keepdims=True), total, -np.inf)
            logs[batch, None] = total
        is_inside = ((self.scales.low <= points) & (points <= self.scales.high)).all(1)
        return np.where(is_inside & (logs < np.inf), logs, -np.inf).reshape(x.shape[:-1])

    def free_log_density(self, u: Array) -> Array:
        log_jacobian: Array = self.scales.log_slopes(u).sum(-1)
        return self.log_density(self.scales.bound(u)) + log_jacobian

    def gradient_of(
        self, formulas: Sequence[SiteFormula], unknowns: Sequence[Site]
    ) -> Callable[[Array], Array]:
        """The slopes of these statements' log densities in these unknowns, on their own scale."""
        fuser, slopes = Fuser(), []
        for site in unknowns:
            terms = [
                fuser.summed(use.formula, use.formula.slope(use.name), use.entries, len(site.own))
                for use in uses_of(site, formulas)
            ]
            slopes.append(sympy.Add(*terms))
        function = fuser.compile(slopes)
        spans = [(slice(None), span_of(site)) for site in unknowns]

        def gradient(x: Array) -> Array:
            result = np.zeros(x.shape)
            for span, slope in zip(spans, function(x), strict=True):
                result[span] = slope
            return result

        return gradient

    @cached_property
    def gradient(self) -> Callable[[Array], Array]:
        return self.gradient_of(self.formulas, self.unknowns)

    def batches(self, points: int) -> Iterator[slice]:
        """Enough points at a time to be quick, and few enough to need little memory."""
        size = max(1, _MOST_AT_ONCE // self.rows)
        return (slice(start, start + size) for start in range(0, points, size))

    @cached_property
    def _log_density(self) -> Callable[[Array], list[Array]]:
        fuser = Fuser()
        totals = [
            fuser.summed(x, x.varying, np.zeros(len(x.site.frame.labels), np.intp), 1)
            for x in self.formulas
        ]
        margins = [fuser.by_row(x, margin) for x in self.formulas for margin in x.margins]
        return fuser.compile([sympy.Add(*totals), *margins])


def uses_of(site: Site, formulas: Iterable[SiteFormula]) -> list[Use]:
    return [
        Use(formula, name, places - site.own[0])
        for formula in formulas
        for name, places in formula.site.frame.places.items()
        if places[0] in site.own
    ]


def span_of(site: Site) -> slice:
    return slice(site.own[0], site.own[-1] + 1)


def _check_data(site: Site) -> None:
    """Faults that no value of the unknowns could mend."""
    numbers, labels = site.frame.numbers, site.frame.labels
    faulty = np.zeros(len(labels), bool)
    for margin in margins_of(site):
        if names_in(margin) <= numbers.keys():
            faulty |= ~(value_of(margin, numbers) >= 0)
    domains = FAMILIES[site.law.family].domains
    sizes = [x for name, x in site.law.arguments if domains[name] in (COUNT, INTEGER)]
    wholes = [value_of(x, numbers) for x in sizes if names_in(x) <= numbers.keys()]
    for whole in [*wholes, numbers[site.name]] if site.is_observed and site.law.counts else wholes:
        faulty |= whole % 1 != 0
    for entry in np.flatnonzero(faulty):
        given = ", ".join(
            f"{k} = {np.broadcast_to(x, len(labels))[entry]:g}" for k, x in numbers.items()
        )
        raise ImpossibleError(
            f"{labels[entry]} is impossible under its {site.law.family}{given and f' ({given})'}."
        )
