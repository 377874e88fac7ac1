"""The sum or integral behind an answer, in LaTeX, with this problem's density and limits."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy
from sympy import Expr, oo

from bayesdrill.notation.events import event_of
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.latex import expression_latex, law_latex, name_latex, proposition_latex
from bayesdrill.notation.law_formulas import density_latex, ends_of, factor_latex, has_density
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.tree import Constant, Name, Node, names_in, substitute
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, rational, to_fraction
from bayesdrill.solver.symbolic.marginal import Piece, SymbolicMarginal
from bayesdrill.solver.symbolic.steps import kernel_latex
from bayesdrill.solver.symbolic.writing import is_short, latex, rounded_latex
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.working.double_integrals import double_integral, plane_of

_WIDEST, _MOST_TERMS, _LONGEST_FRACTION = 48, 6, 9


def exact_of(value: Verified) -> Expr:
    return rational(value.as_fraction()) if value.exact is None else value.exact


def short_latex(value: Expr) -> str:
    """A formula, a short fraction, or else a rounded decimal."""
    is_fraction = value.is_Rational and 10**5 % value.q and is_short(value, _LONGEST_FRACTION)
    return latex(value) if is_fraction else rounded_latex(value)


def operand_latex(value: Expr) -> str:
    is_compound = value < 0 if value.is_number else value.is_Add or value.could_extract_minus_sign()
    return rf"\left({short_latex(value)}\right)" if is_compound else short_latex(value)


def equals(*values: Expr) -> str:
    """The sign that leads to these values as `short_latex` prints them."""
    is_exact = all(
        not x.is_number or (x.is_Rational and is_short(x, _LONGEST_FRACTION)) for x in values
    )
    return "=" if is_exact else r"\approx"


def prints_exactly(law: DistributionSpec) -> bool:
    return all(names_in(x) or evaluate(x).denominator <= 10**4 for x in law.nodes())


def fits(formula: str) -> bool:
    return (
        len(re.sub(r"\\(left|right|frac|mathrm)|[{}\s^_]|(?<=\\)[a-zA-Z]+", "", formula)) <= _WIDEST
    )


@dataclass(frozen=True)
class WrittenIntegral:
    latex: str
    legend: str = ""
    """A sentence that says what its letters stand for."""

    def equation(self, left: str, right: str = "") -> str:
        """`left = integral = right`, displayed, without whichever side is empty."""
        sides = " = ".join(filter(None, (left, self.latex, right)))
        return f"\n\n$${sides}.$$\n\n{self.legend}".rstrip()


class Integrals:
    """Writes averages over a posterior. `given` is what it is conditional on, in LaTeX."""

    def __init__(self, posterior: Posterior, given: str) -> None:
        self.posterior, self.given = posterior, given

    def label(self, operator: str, subject: str) -> str:
        """As `E(θ | data)`."""
        inside = rf"{subject} \mid {self.given}" if self.given else subject
        return rf"{operator}\left({inside}\right)"

    def unknowns_in(self, *nodes: Node) -> list[str]:
        names = names_in(*nodes)
        return [name for name in self.posterior.model.names if name in names]

    def is_continuous(self, name: str) -> bool:
        return not (self._marginal(name).is_discrete or self._has_single_values(name))

    def mean(self, node: Node) -> WrittenIntegral:
        """The expectation of an expression, term by term if its unknown has only a few values."""
        names = self.unknowns_in(node)
        if len(names) == 1 and (table := self._table(names[0])):
            terms = [
                rf"{factor_latex(substitute(node, {names[0]: x}))} \times {short_latex(p)}"
                for x, p in table
            ]
            return WrittenIntegral(_sum_of(terms))
        return self.average(names, factor_latex(node))

    def probability(self, event: Node) -> WrittenIntegral:
        names = self.unknowns_in(event)
        if names_in(event) == {*names} and len(names) == 1 and (table := self._table(names[0])):
            held = [short_latex(p) for x, p in table if evaluate(event, {names[0]: x.value})]
            return WrittenIntegral(_sum_of(held) or "0")
        if len(names) == 1 and (ends := self._ends_of_event(names[0], event)):
            return self.between(names[0], *ends)
        if double := self._double(names, "", event):
            return double
        integral = self.average(names, rf"\mathbf{{1}}\left({proposition_latex(event)}\right)")
        meaning = r"The indicator $\mathbf{1}(\cdot)$ is 1 where the event occurs, and 0 elsewhere."
        return WrittenIntegral(integral.latex, f"{meaning} {integral.legend}")

    def between(self, name: str, low: Expr | None, high: Expr | None) -> WrittenIntegral:
        """The probability from `low` to `high`. None is the end of the support."""
        start, stop = self._support(name)
        ends = start if low is None else low, stop if high is None else high
        law = self._law(name)
        if law and law.counts and ends[0] == ends[1] and ends[0].is_Integer:
            return WrittenIntegral(density_latex(law, name, Constant(to_fraction(ends[0]))))
        return self._over_one(name, "", ends)

    def average(self, names: Sequence[str], integrand: str) -> WrittenIntegral:
        if len(names) == 1:
            return self._over_one(names[0], integrand, self._support(names[0]))
        if double := self._double(names, integrand):
            return double
        symbols = list(map(name_latex, names))
        density = self.label("f", ", ".join(symbols))
        legend = "Here $f$ is their joint density or mass function."
        if self._are_independent(names):
            density = r" \, ".join(self.label("f", symbol) for symbol in symbols)
            legend = (
                "The unknowns are independent here, so their joint distribution is the product of "
                "their own distributions, each written as $f$."
            )
        body = rf"{integrand} \, {density}"
        for name in reversed(names):
            body = self._wrapped(name, body, self._support(name))
        return WrittenIntegral(body, legend)

    def _double(
        self, names: Sequence[str], integrand: str, event: Node | None = None
    ) -> WrittenIntegral | None:
        """The integral over a region of the plane, in a problem with no data."""
        derivation = plane_of(self.posterior, names) if len(names) == 2 else None
        if derivation and (not event or names_in(event) <= derivation.context.symbols.keys()):
            with suppress(NoClosedFormError):
                return WrittenIntegral(*double_integral(derivation, integrand, event))
        return None

    def _over_one(self, name: str, integrand: str, ends: tuple[Expr, Expr]) -> WrittenIntegral:
        symbol, marginal = name_latex(name), self._marginal(name)
        if law := self._law(name):
            body = r" \times ".join(
                x for x in (integrand, density_latex(law, name)) if x not in ("", "1")
            )
            if fits(body):
                return WrittenIntegral(self._wrapped(name, body or "1", ends))
        pieces = self._pieces(name)
        is_plain = len(pieces) == 1 and not marginal.atoms
        if is_plain and fits(kernel := kernel_latex(pieces[0])) and "cdots" not in kernel:
            top = self._wrapped(name, rf"{integrand} \, g({symbol})", ends)
            bottom = self._wrapped(name, f"g({symbol})", self._support(name))
            return WrittenIntegral(
                rf"\frac{{{top}}}{{{bottom}}}",
                f"Here $g({symbol}) = {kernel}$ is the kernel, and the denominator makes the "
                "total probability 1.",
            )
        density = self.label("f", symbol)
        if self._has_single_values(name) and not marginal.is_discrete:
            single = rf"\sum_{{{symbol}}} {integrand} \, {self.label('P', symbol)}"
            spread = self._wrapped(name, rf"{integrand} \, {density}", ends)
            return WrittenIntegral(
                f"{single} + {spread}",
                "The sum is over the single values that have a probability of their own, and "
                "$f$ is the density of the rest.",
            )
        noun = "mass function" if marginal.is_discrete else "density"
        legend = f"Here ${density}$ is the {noun} of ${symbol}$."
        return WrittenIntegral(self._wrapped(name, rf"{integrand} \, {density}", ends), legend)

    def _wrapped(self, name: str, body: str, ends: tuple[Expr, Expr]) -> str:
        marginal = self._marginal(name)
        low, high = map(rounded_latex, ends)
        return over(name, body, marginal.is_discrete, low, high, is_listed=not marginal.counts)

    def _marginal(self, name: str) -> SymbolicMarginal:
        return self.posterior.model.context_for([name]).routes.symbolic

    def _pieces(self, name: str) -> list[Piece]:
        try:
            return self._marginal(name).pieces
        except NoClosedFormError:
            return []

    def _has_single_values(self, name: str) -> bool:
        """Whether the model lists values of it, which an integral would miss."""
        marginal = self._marginal(name)
        return any(marginal.t in one.points for one in marginal.derivation.prior)

    def _law(self, name: str) -> DistributionSpec | None:
        """The checked law, if it is a whole standard family whose parameters print exactly."""
        described = self.posterior.of(Name(name)).description
        law = described.law if described else None
        if not law or not has_density(law) or law.has_formula or law.is_truncated:
            return None
        # A normal density with fractions inside its fractions is harder to read than its kernel.
        if law.family == "Normal" and "frac" in law_latex(law, name):
            return None
        return law if prints_exactly(law) else None

    def _table(self, name: str) -> list[tuple[Constant, Expr]]:
        """Each value with its probability, if they are few and are numbers."""
        try:
            listed = self._marginal(name).listed or {}
        except NoClosedFormError:
            return []
        if not all(x.is_Rational and p.is_number for x, p in listed.items()):
            return []
        return [(Constant(to_fraction(x)), p) for x, p in listed.items() if p]

    def _support(self, name: str) -> tuple[Expr, Expr]:
        """Limits outside which the density is zero."""
        marginal = self._marginal(name)
        if pieces := self._pieces(name):
            return (
                sympy.Min(*(x.low for x in pieces), *marginal.atoms),
                sympy.Max(*(x.high for x in pieces), *marginal.atoms),
            )
        ends = ends_of(marginal.derivation.problem.unknowns[marginal.t.name])
        low, high = (
            marginal.context.read(end) if end and not self.unknowns_in(end) else infinity
            for end, infinity in zip(ends, (-oo, oo), strict=True)
        )
        return low, high

    def _ends_of_event(self, name: str, event: Node) -> tuple[Expr, Expr] | None:
        """The ends of the part of the support where the event holds, if it only sets limits."""
        marginal, (low, high) = self._marginal(name), self._support(name)
        if self._has_single_values(name):
            return None
        for one in event_of(event).comparisons:
            limit, sign = (one.right, one.sign)
            if one.left != Name(name):
                limit, sign = one.left, one.sign.translate(str.maketrans("<>", "><"))
            if Name(name) not in (one.left, one.right) or names_in(limit) or sign == "!=":
                return None
            lowest = highest = rational(evaluate(limit))
            if marginal.counts:
                lowest = sympy.floor(lowest) + 1 if sign == ">" else sympy.ceiling(lowest)
                highest = sympy.ceiling(highest) - 1 if sign == "<" else sympy.floor(highest)
            low = low if sign[0] == "<" else sympy.Max(low, lowest)
            high = high if sign[0] == ">" else sympy.Min(high, highest)
        return None if (high - low).is_extended_negative else (low, high)

    def _are_independent(self, names: Collection[str]) -> bool:
        problem = self.posterior.model.problem
        if not problem.unknowns.keys() >= {*names}:
            return False
        linked = [name for x in names for name in problem.relevant_to([x]).unknowns]
        return len(linked) == len(set(linked))


def over(name: str, body: str, is_discrete: bool, low: str, high: str, is_listed: bool) -> str:
    """A sum or an integral over one variable. A sum over listed values has no limits."""
    symbol = name_latex(name)
    if not is_discrete:
        return rf"\int_{{{low}}}^{{{high}}} {body} \, d{symbol}"
    return (
        rf"\sum_{{{symbol}}} {body}"
        if is_listed
        else rf"\sum_{{{symbol} = {low}}}^{{{high}}} {body}"
    )


def _sum_of(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[:2], r"\cdots", terms[-1]])


def conditional_density(law: DistributionSpec, name: str, at: Node | None = None) -> str:
    """A stated law's density given its parameters: written out if it is whole and short."""
    point = expression_latex(at or Name(name))
    is_whole = has_density(law) and not law.is_truncated and not law.has_formula
    ends_move = any(end and names_in(end) for end in law.natural_ends)
    if is_whole and not ends_move and fits(formula := density_latex(law, name, at)):
        return formula
    given = ", ".join(map(name_latex, sorted(law.names)))
    return rf"f({point} \mid {given})" if given else f"f({point})"
