"""The working of a most powerful test, in Markdown."""

from collections.abc import Iterator, Sequence

import numpy as np
import sympy
from sympy import Expr

from bayesdrill.notation.latex import (
    expression_latex,
    law_latex,
    name_latex,
    proposition_latex,
    rounded_latex,
)
from bayesdrill.notation.queries import Query
from bayesdrill.notation.tree import Name, substitute
from bayesdrill.solver.symbolic.expressions import tidied
from bayesdrill.solver.symbolic.likelihood_ratio import Ends, LikelihoodRatio, Stretch
from bayesdrill.solver.symbolic.neyman_pearson import BestTest
from bayesdrill.solver.symbolic.writing import is_short, latex
from bayesdrill.solver.testing.hypotheses import Hypotheses
from bayesdrill.solver.testing.routes import HypothesisRoutes
from bayesdrill.solver.testing.samples import BySum, ByTallies, SampleTest
from bayesdrill.solver.working.integrals import equals, fits, operand_latex, short_latex

_MOST_LISTED, _LONGEST_BASE = 12, 16
_TRENDS = {1: "rises", -1: "falls", 0: "is constant"}
_LEMMA = (
    "By the Neyman-Pearson lemma, the most powerful test rejects $H_0$ when the likelihood ratio "
    r"$\Lambda$ is above a constant $k$. That ratio is the likelihood under $H_1$ divided by the "
    "likelihood under $H_0$. We choose $k$ so that the size of the test, which is the probability "
    "of rejecting a true $H_0$, equals the level. Write $P_0$ and $P_1$ for probabilities under "
    "$H_0$ and $H_1$."
)


@np.errstate(all="ignore")
def power_working(
    query: Query, stated: Hypotheses, routes: HypothesisRoutes, test: BestTest | SampleTest
) -> str:
    ratio, symbol = routes.ratio, name_latex(stated.name)
    null, alternative = (proposition_latex(x) for x in query.arguments[:2])
    steps = [
        rf"We test $H_0\colon {null}$ against $H_1\colon {alternative}$ at the level "
        f"${expression_latex(stated.level)}$. {_LEMMA}",
        *_ratio_steps(ratio, symbol),
    ]
    if isinstance(test, SampleTest):
        steps += _sample_steps(stated, ratio, test)
    else:
        steps += _trend_steps(ratio, symbol)
        steps += _test_steps(test, ratio.context.read(stated.level), ratio, symbol)
    return "\n\n".join(steps)


def _ratio_steps(ratio: LikelihoodRatio, symbol: str) -> Iterator[str]:
    """The likelihood ratio of one observation."""
    common, label = ratio.common, rf"\Lambda({symbol})"
    if len(common) == 1:
        where = _set_latex([common[0].ends], symbol, ratio)
        yield f"For one observation{f' with ${where}$' if where else ''}, the ratio is"
        yield f"$${label} {_formula(ratio, common[0])}.$$"
    elif 1 < len(common) <= _MOST_LISTED:
        yield "For one observation, the ratio is:"
        yield "\n".join(
            f"- ${label} {_formula(ratio, x)}$ for ${_set_latex([x.ends], symbol, ratio)}$"
            for x in common
        )
    for ranges, ruled_out, value in (
        (ratio.only_alternative, 0, "infinite, and rejecting $H_0$ adds nothing to the size"),
        (ratio.only_null, 1, "0, and rejecting $H_0$ adds nothing to the power"),
    ):
        if ranges:
            where = _set_latex(ratio.joined(ranges), symbol, ratio)
            yield (
                f"A value with ${where}$ is impossible under $H_{ruled_out}$. There the ratio "
                f"is {value}."
            )


def _formula(ratio: LikelihoodRatio, stretch: Stretch) -> str:
    """The ratio on a stretch, after its sign of equality."""
    if stretch.low == stretch.high:
        return _is(ratio.value(stretch))
    formula = sympy.powsimp(stretch.ratio.value(ratio.context))
    formula = formula.replace(
        sympy.exp, lambda x: sympy.exp(min(x, sympy.factor(x), key=sympy.count_ops))
    )
    shown, x = latex(formula), latex(ratio.t)
    return f"= {shown}" if fits(shown) else rf"= \frac{{f_1({x})}}{{f_0({x})}}"


def _trend_steps(ratio: LikelihoodRatio, symbol: str) -> Iterator[str]:
    stretches = ratio.common if ratio.is_discrete else ratio.monotone
    if ratio.is_discrete and len(stretches) == 1 and stretches[0].linear_form[1] == ratio.t:
        trend = _TRENDS[ratio.context.sign(stretches[0].linear_form[0])]
        yield f"The ratio {trend} as ${symbol}$ grows."
    elif ratio.is_discrete or not any(x.trend for x in stretches) or len(stretches) > _MOST_LISTED:
        yield "We take values into the critical region in order of their ratio, greatest first."
    elif len(stretches) == 1:
        yield f"The ratio {_TRENDS[stretches[0].trend]} as ${symbol}$ grows."
    else:
        parts = [
            f"{_TRENDS[x.trend]} for ${_set_latex([x.ends], symbol, ratio)}$" for x in stretches
        ]
        yield (
            f"The ratio {', '.join(parts[:-1])}, and {parts[-1]}. We lower $k$ until the values "
            r"with $\Lambda > k$ use up the level."
        )


def _test_steps(test: BestTest, level: Expr, ratio: LikelihoodRatio, symbol: str) -> Iterator[str]:
    critical = _set_latex(test.critical.ranges, symbol, ratio) if test.critical.ranges else None
    ties = _set_latex(test.ties.ranges, symbol, ratio) if test.ties else ""
    yield from _size_and_power(test, level, critical, ties)
    if test.ties and not ratio.is_discrete:
        yield (
            "The ratio is constant on $B$, so the best test is not unique. Rejecting on any part "
            r"of $B$ that holds the share $\gamma$ of its probability gives the same power."
        )


def _size_and_power(test: BestTest, level: Expr, critical: str | None, tied: str) -> Iterator[str]:
    """`critical` is None for an empty region, and an empty `tied` is every value."""
    region, ties = test.critical, test.ties
    if critical is not None:
        yield f"The critical region $C$, in which we reject $H_0$, is\n\n$${critical}.$$"
    if not ties or not test.chance:
        spare = " No greater size could add to the power." if test.is_certain else ""
        yield (
            f"Its size is $P_0(C) {_is(level if not test.is_certain else region.null)}$.{spare} "
            f"The power is $P_1(C) {_is(region.alternative)}$."
        )
        return
    used = f"That region has $P_0(C) {_is(region.null)}$. " if critical is not None else ""
    place = f"the set $B$ in which ${tied}$" if tied else "the set $B$ of all values"
    yield (
        f"{used}The {'next ' if used else ''}greatest ratio is on {place}, with "
        f"$P_0(B) {_is(ties.null)}$. Rejecting on all of $B$ would exceed the level, so we "
        r"randomise: on $B$ we reject $H_0$ with the probability $\gamma$ that makes the size "
        "equal to the level."
    )
    spare = f"{short_latex(level)} - {operand_latex(region.null)}" if used else short_latex(level)
    yield (
        rf"$$\gamma {equals(level, region.null, ties.null)} "
        rf"\frac{{{spare}}}{{{short_latex(ties.null)}}} {_is(test.chance)}.$$"
    )
    outright = f"{short_latex(region.alternative)} + " if used else ""
    terms = rf"{outright}{operand_latex(test.chance)} \times {operand_latex(ties.alternative)}"
    sign = equals(region.alternative, test.chance, ties.alternative)
    numbers = f" {sign} {terms} {_is(test.power)}" if test.power.is_number else ""
    yield r"The power is" + "\n\n" + rf"$${'P_1(C) + ' if used else ''}\gamma P_1(B){numbers}.$$"


def _sample_steps(stated: Hypotheses, ratio: LikelihoodRatio, test: SampleTest) -> Iterator[str]:
    size, shared = expression_latex(stated.size), test.shared
    if size != "1":
        yield f"The ratio for the sample is the product of the ratios of its ${size}$ values."
    is_cut = bool(ratio.only_null or ratio.only_alternative)
    if is_cut:
        null = _raised(test.each.null, size, shared.null)
        alternative = _raised(test.each.alternative, size, shared.alternative)
        yield (
            "Let $A$ be the event that every value is possible under both hypotheses. Then "
            f"$P_0(A) = {null}$ and $P_1(A) = {alternative}$. Outside $A$, the sample rules out "
            "one hypothesis. We choose the other, which is never an error."
        )
    if test.is_certain:
        yield "Since $P_0(A)$ is within the level, we reject on all of $A$, and the power is 1."
        return
    if ratio.only_null:
        left = short_latex(test.level)
        yield f"Given $A$, we may use the level divided by $P_0(A)$, which is ${left}$."
    if is_cut and test.inner:
        yield "The probabilities in the next steps are conditional on $A$."
    if isinstance(test.inner, BySum):
        yield from _sum_steps(stated, test.inner, test.level)
    elif isinstance(test.inner, ByTallies):
        yield from _tally_steps(test.inner, test.level, is_cut)
    else:
        yield (
            f"The ratio is the same for every sample{' in $A$' if is_cut else ''}. So any rule "
            f"that rejects such samples with the probability ${short_latex(test.level)}$ under "
            "$H_0$ is most powerful, and it rejects them with that probability under $H_1$ too."
        )
    if ratio.only_alternative:
        inside, inner = operand_latex(shared.alternative), operand_latex(test.inner_power)
        yield "The whole power adds the probability under $H_1$ that the sample rules out $H_0$:"
        sign = equals(shared.alternative, test.inner_power)
        yield rf"$$\text{{power}} {sign} 1 - {inside} + {inside} \times {inner}.$$"


def _sum_steps(stated: Hypotheses, found: BySum, level: Expr) -> Iterator[str]:
    null, ratio = found.sums[0], found.routes.ratio
    term = expression_latex(substitute(found.term, {stated.name: Name(f"{stated.name}_i")}))
    total, own = rf"\sum_i {term}", name_latex(found.routes.name)
    moved = expression_latex(null.total(Name(found.routes.name)))
    named = f"Call it ${own}$." if moved == own else f"Write that sum as ${moved}$."
    yield f"By taking logarithms, we see that it depends only on ${total}$. {named}"
    if found.fold:
        yield (
            f"Both distributions are symmetric about ${latex(found.fold.centre)}$, so in the next "
            f"step ${name_latex(stated.name)}$ stands for an observation's distance from there."
        )
    laws = [
        f"${own} \\sim {law_latex(x.law, found.routes.name, rounded_latex)}$" for x in found.sums
    ]
    yield f"Suppose that $H_0$ holds. {null.steps()}"
    if all(map(fits, laws)):
        yield f"So {laws[0]} under $H_0$, and in the same way {laws[1]} under $H_1$."
    yield from _trend_steps(ratio, own)
    yield from _test_steps(found.test, level, ratio, own)


def _tally_steps(found: ByTallies, level: Expr, is_cut: bool) -> Iterator[str]:
    assert found.test.ties
    k = short_latex(found.test.ties.ranges[0][0])
    scaled = r" Here $\Lambda$ is the ratio of the likelihoods given $A$." if is_cut else ""
    yield (
        "It depends only on how many of the values have each ratio, and those counts are "
        "multinomial. We list every set of counts with its probability, and take them into the "
        f"critical region in order of their ratio, greatest first.{scaled}"
    )
    critical = rf"\Lambda > {k}" if found.test.critical.null else None
    yield from _size_and_power(found.test, level, critical, rf"\Lambda = {k}")


def _set_latex(ranges: Sequence[Ends], symbol: str, ratio: LikelihoodRatio) -> str:
    """Ranges as inequalities. The whole line is an empty text."""
    below, above = (r"\le", r"\ge") if ratio.is_discrete else ("<", ">")

    def one(low: Expr, high: Expr) -> str:
        first, last = (None if x.is_infinite else short_latex(tidied(x)) for x in (low, high))
        if first and last:
            return (
                f"{symbol} = {first}" if low == high else f"{first} {below} {symbol} {below} {last}"
            )
        return f"{symbol} {above} {first}" if first else f"{symbol} {below} {last}" if last else ""

    parts = [one(*ends) for ends in ranges]
    parts = parts if len(parts) <= _MOST_LISTED else [*parts[:3], r"\ldots", parts[-1]]
    return r" \text{ or } ".join(parts)


def _raised(base: Expr, exponent: str, result: Expr) -> str:
    shown = latex(base) if is_short(base, _LONGEST_BASE) else short_latex(base)
    worked = f" {_is(result)}" if result.is_number else ""
    return "1" if base == 1 else rf"\left({shown}\right)^{{{exponent}}}{worked}"


def _is(value: Expr) -> str:
    return f"{equals(value)} {short_latex(value)}"
