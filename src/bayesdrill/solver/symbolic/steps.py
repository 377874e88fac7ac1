"""The derivation of a posterior, in Markdown, as a teacher would write it."""

from collections.abc import Sequence
from contextlib import suppress

import sympy
from sympy import Expr

from bayesdrill.notation.latex import equals_latex, name_latex, names_in_prose
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.continuous_forms import Normal, Power
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied, to_fraction
from bayesdrill.solver.symbolic.kernels import FactoredKernel
from bayesdrill.solver.symbolic.marginal import Piece, SymbolicMarginal
from bayesdrill.solver.symbolic.naming import family_of, kernel_of
from bayesdrill.solver.symbolic.terms import Term, sum_of
from bayesdrill.solver.symbolic.writing import is_short, latex, rounded_latex

_LONGEST_ROW = 160
_BAYES = "By Bayes' theorem, the posterior is proportional to the likelihood times the prior."
_KERNELS = {
    "Beta": "a beta kernel, $T^{a-1} (1 - T)^{b-1}$",
    "Gamma": "a gamma kernel, $T^{a-1} e^{-b T}$ with shape $a$ and rate $b$",
    "InverseGamma": "an inverse gamma kernel, $T^{-a-1} e^{-b/T}$ with shape $a$ and scale $b$",
    "Pareto": "a Pareto kernel, $T^{-a-1}$ above a minimum, with shape $a$",
    "Uniform": "constant, which is the kernel of a uniform distribution",
    "Normal": "a normal kernel, once the square is completed",
    "StudentT": r"a t kernel, $\left(\nu s^2 + (T - m)^2\right)^{-(\nu + 1)/2}$ with scale $s$",
    "Weibull": "a Weibull kernel, $T^{k-1} e^{-(T/s)^k}$ with shape $k$ and scale $s$",
    "F": "the kernel of an F distribution",
    "LogNormal": "a lognormal kernel, since it is a normal kernel in $\\ln T$ divided by $T$",
    "Logistic": "a logistic kernel, $e^{-z}/(1 + e^{-z})^2$ with $z = (T - m)/s$",
    "DiscreteUniform": "constant, which is the kernel of a discrete uniform distribution",
    "Poisson": "a Poisson kernel, $m^{T} / T!$",
    "Bernoulli": "a kernel with only two values",
    "Binomial": "a binomial kernel",
    "BetaBinomial": r"a beta-binomial kernel, $\Gamma(T + a) \Gamma(n - T + b) / (T! (n - T)!)$",
    "NegativeBinomial": r"a negative binomial kernel, $\Gamma(T + r) (1 - p)^{T} / T!$",
}


def derivation_steps(marginal: SymbolicMarginal, named: bool) -> str:
    """The derivation in Markdown. If `named`, its last words lead into the posterior's name."""
    symbol = name_latex(marginal.t.name)
    try:
        _ = marginal.pieces
    except NoClosedFormError:
        return (
            f"The other unknowns cannot be integrated out in closed form, so ${symbol}$ has no "
            f"named distribution. Each answer is an integral of {_joint_words(marginal)}."
        )
    if is_tabled(marginal):
        return _table(marginal, symbol)
    derivation = marginal.derivation
    if len(derivation.unknowns) > 1:
        opening = _marginal(marginal, symbol)
    elif derivation.problem.observed:
        opening = _product(marginal, symbol)
    else:
        return _as_stated(marginal, symbol, named)
    return f"{opening}\n\n{_recognition(marginal, symbol, named)}"


def is_tabled(marginal: SymbolicMarginal) -> bool:
    """Whether the working is a table of values, which needs no name after it."""
    with suppress(NoClosedFormError):
        return not marginal.pieces or marginal.listed is not None
    return False


def _joint_words(marginal: SymbolicMarginal) -> str:
    has_data = marginal.derivation.problem.observed
    return "the likelihood times the prior" if has_data else "the joint distribution"


def _others(marginal: SymbolicMarginal) -> str:
    return names_in_prose(x.name for x in marginal.derivation.unknowns if x != marginal.t)


def _as_stated(marginal: SymbolicMarginal, symbol: str, named: bool) -> str:
    """The working for an unknown that no data and no other unknown bear on."""
    law = marginal.derivation.problem.unknowns[marginal.t.name]
    if not (law.has_formula and len(marginal.pieces) == 1):
        return f"The model states the distribution of ${symbol}$." + (
            " In standard form," if named else ""
        )
    return (
        f"The {'mass function' if marginal.counts else 'density'} of ${symbol}$ is proportional to"
        f"\n\n$${kernel_latex(marginal.pieces[0])}.$${_range(marginal, symbol)}\n\n"
        f"{_recognition(marginal, symbol, named)}"
    )


def _product(marginal: SymbolicMarginal, symbol: str) -> str:
    derivation = marginal.derivation
    if len(derivation.joint) > 1 or len(derivation.prior) > 1:
        return (
            f"{_BAYES} Here\n\n"
            rf"$$\text{{likelihood}} \propto {_kernel(derivation.likelihood, marginal)}.$$"
        )
    kernels = {"likelihood": derivation.likelihood, "prior": derivation.prior[0]}
    rows = {name: _kernel(one, marginal) for name, one in kernels.items()}
    rows["posterior"] = _kernel(marginal.pieces[0].term, marginal)
    lines = r" \\ ".join(rf"\text{{{name}}} &\propto {row}" for name, row in rows.items())
    return (
        f"{_BAYES} We may drop every factor that does not contain ${symbol}$:\n\n"
        f"$$\\begin{{aligned}} {lines} \\end{{aligned}}$${_range(marginal, symbol)}"
    )


def _marginal(marginal: SymbolicMarginal, symbol: str) -> str:
    derivation = marginal.derivation
    counts = {
        derivation.problem.unknowns[x.name].is_discrete
        for x in derivation.unknowns
        if x != marginal.t
    }
    verb = "sum or integrate" if len(counts) > 1 else "sum" if True in counts else "integrate"
    whole = "joint posterior" if derivation.problem.observed else "joint distribution"
    text = f"To find the distribution of ${symbol}$ alone, {verb} the {whole} over "
    text += f"{_others(marginal)}."
    if len(derivation.joint) == 1:
        joint = _plain_product(derivation.joint[0].holding(*derivation.unknowns))
        text += f" The {whole} is proportional to\n\n$${joint}.$$\n\n"
    if len(marginal.pieces) == 1:
        text += f" The result is proportional to\n\n$${kernel_latex(marginal.pieces[0])}.$$"
    return text + _range(marginal, symbol)


def _range(marginal: SymbolicMarginal, symbol: str) -> str:
    """Words that give the range, if the data or a truncation set an end of it."""
    piece, *others = marginal.pieces
    found = family_of(piece)
    natural = (
        found
        and found[1] == (piece.low, piece.high)
        and found[0][0] not in ("Pareto", "Uniform", "DiscreteUniform")
    )
    if others or natural or (piece.low.is_infinite and piece.high.is_infinite):
        return ""
    whole = "probability" if marginal.counts else "density"
    below = "" if piece.low.is_infinite else rf"{rounded_latex(piece.low)} \le "
    above = "" if piece.high.is_infinite else rf" \le {rounded_latex(piece.high)}"
    return f"\n\nThis holds for ${below}{symbol}{above}$, and the {whole} is zero elsewhere."


def _recognition(marginal: SymbolicMarginal, symbol: str, named: bool) -> str:
    piece, *others = marginal.pieces
    ending = ", so" if named else "."
    if others and marginal.form:
        return "The density falls exponentially, at the same rate on each side of its peak, so"
    if others and not any(law.components for law in marginal.derivation.problem.unknowns.values()):
        return "The result is a sum of several terms, each with its own range" + ending
    if (others or marginal.atoms) and not marginal.derivation.problem.observed:
        return "Each component of the mixture gives one term, and keeps its weight" + ending
    if others or marginal.atoms:
        return (
            "Each component of the mixture is updated separately. Its weight is multiplied by the "
            "marginal likelihood of the data under that component. The new weights are then "
            f"divided by their sum{ending}"
        )
    found = family_of(piece)
    if found is None:
        return _unnamed(piece) + (" In the model notation," if named else "")
    if isinstance(piece.form, Normal) and (square := _completed_square(marginal)):
        return square
    start = found[1][0] if marginal.counts and "lo" not in found[0][1] else 0
    variable = _gap(symbol, start) if start else f"{{{symbol}}}"
    return f"This is {_KERNELS[found[0][0]].replace('T', variable)}{ending}"


def _unnamed(piece: Piece) -> str:
    """Words for a kernel whose distribution has no name in the model notation."""
    form = piece.form
    is_lomax = isinstance(form, Power) and (piece.low, piece.high) == (0, sympy.oo)
    if is_lomax and isinstance(form, Power) and piece.marginal.context.sign(form.anchor) < 0:
        return (
            "This is the kernel of a Lomax distribution (a Pareto distribution of the second "
            f"kind), with shape ${rounded_latex(-form.exponent - 1)}$ and scale "
            f"${rounded_latex(-form.anchor)}$."
        )
    return (
        "This is not the kernel of a standard family. We divide it by its "
        f"{'sum' if piece.marginal.counts else 'integral'}, so that the total probability is 1."
    )


def _completed_square(marginal: SymbolicMarginal) -> str:
    derivation = marginal.derivation
    if len(derivation.unknowns) > 1:
        return ""
    bells = [_bell(_sorted(one, marginal)) for one in (derivation.prior[0], derivation.likelihood)]
    numbers = [x for bell in bells if bell for x in bell]
    if len(numbers) < 4 or not all(x.is_Rational for x in numbers):
        return ""
    p0, m0, p1, m1 = (f"({rounded_latex(x)})" if x < 0 else rounded_latex(x) for x in numbers)
    total = numbers[0] + numbers[2]
    mean = (numbers[0] * numbers[1] + numbers[2] * numbers[3]) / total
    return (
        "The last line comes from completing the square. A precision is the reciprocal of a "
        "variance. The posterior precision is the sum of the precisions of the prior and the data, "
        f"${p0} + {p1} {equals_latex(to_fraction(total), 3)}$. The posterior mean is the average "
        "of their two means, weighted by these precisions:\n\n"
        rf"$$\frac{{{p0} \times {m0} + {p1} \times {m1}}}{{{rounded_latex(total)}}} "
        f"{equals_latex(to_fraction(mean))}.$$\n\n"
        f"The posterior variance is $1/{rounded_latex(total)}$, so"
    )


def _sorted(one: Term, marginal: SymbolicMarginal) -> FactoredKernel | None:
    return _piece(one, marginal).kernel


def _piece(one: Term, marginal: SymbolicMarginal) -> Piece:
    return Piece(marginal, Term(one.powers), marginal.pieces[0].low, marginal.pieces[0].high)


def _bell(kernel: FactoredKernel | None) -> tuple[Expr, Expr] | None:
    """The precision and centre, if what is under the exponential is a quadratic."""
    if kernel is None or 2 not in kernel.under_exp or not kernel.under_exp.keys() <= {1, 2}:
        return None
    precision = sympy.factor(-2 * kernel.under_exp[2])
    return precision, sympy.factor(kernel.under_exp.get(1, 0) / precision)


def kernel_latex(piece: Piece) -> str:
    """The factors of a piece that contain its unknown."""
    return _kernel(piece.term, piece.marginal)


def _kernel(one: Term, marginal: SymbolicMarginal) -> str:
    piece = _piece(one, marginal)
    kernel, t = piece.kernel, marginal.t
    if kernel is None or marginal.counts or kernel.gammas:
        return _plain_product({kernel_of(piece): sympy.S.One})
    symbol = name_latex(t.name)
    factors = [(_gap(symbol, root), x) for root, x in kernel.below.items()]
    factors += [(f"({rounded_latex(root)} - {symbol})", x) for root, x in kernel.above.items()]
    factors += [(rf"\left({latex(base)}\right)", x) for base, x in kernel.polynomial]
    factors += [
        (rf"\left({rounded_latex(offset)} + {_gap(symbol, centre)}^2\right)", x)
        for (centre, offset), x in kernel.quadratics.items()
    ]
    shown = [base if x == 1 else f"{base}^{{{rounded_latex(x)}}}" for base, x in factors]
    shown = shown if len(shown) <= 4 else [*shown[:2], r"\cdots", shown[-1]]
    if bell := _bell(kernel):
        size = _grouped(bell[0])
        shown.append(
            rf"\exp\left\{{-\tfrac{{1}}{{2}} \times {size}\,{_gap(symbol, bell[1])}^2\right\}}"
        )
    elif kernel.under_exp:
        shown.append(f"e^{{{_signed_sum(kernel.under_exp, symbol)}}}")
    return " ".join(shown) or "1"


def _gap(symbol: str, root: Expr) -> str:
    if root == 0:
        return symbol
    sign, size = ("+", -root) if root.could_extract_minus_sign() else ("-", root)
    return rf"\left({symbol} {sign} {_grouped(size)}\right)"


def _grouped(size: Expr) -> str:
    return (
        rf"\left({rounded_latex(size)}\right)"
        if size.is_Add and not size.is_number
        else rounded_latex(size)
    )


def _signed_sum(sizes: dict[Expr, Expr], symbol: str) -> str:
    text = ""
    for degree, size in sorted(sizes.items(), key=lambda x: sympy.default_sort_key(-x[0])):
        size = size if size.is_number else tidied(size)
        negative = size < 0 if size.is_number else size.could_extract_minus_sign()
        shown = _grouped(-size if negative else size)
        variable = symbol if abs(degree) == 1 else f"{symbol}^{{{latex(abs(degree))}}}"
        body = (
            f"{shown}/{variable}" if degree < 0 else f"{'' if shown == '1' else shown} {variable}"
        )
        text += ("-" if negative else "+" if text else "") + body
    return text


def _plain_product(powers: dict[Expr, Expr]) -> str:
    product = sympy.Mul(*(base**exponent for base, exponent in powers.items()))
    factors: Sequence[Expr] = [x for x in sympy.Mul.make_args(product) if not x.is_number]
    if is_short(whole := sympy.Mul(*factors), _LONGEST_ROW):
        return rounded_latex(whole)
    if is_short(factors[0], _LONGEST_ROW):
        return rf"{latex(factors[0])} \times \cdots"
    return r"\text{a product too long to print}"


def _table(marginal: SymbolicMarginal, symbol: str) -> str:
    derivation, listed = marginal.derivation, marginal.listed or {}
    heading, rows = ["Probability"], [[x, p] for x, p in listed.items()]
    if marginal.t.name not in derivation.problem.parameters or not derivation.problem.observed:
        words = f"The table gives the probability of each value of ${symbol}$."
        if not rows:
            words = f"The variable ${symbol}$ has too many values to list in a table."
    else:
        words = (
            f"By Bayes' theorem, we multiply the prior probability of each value of ${symbol}$ by "
            "its likelihood. We then divide each product by the sum of the products, so that the "
            "posterior probabilities add up to 1."
        )
        with suppress(ModelError):
            rows = [[x, *_prior_likelihood_product(marginal, x), p] for x, p in listed.items()]
            heading = ["Prior", "Likelihood", "Product", "Posterior"]
    lines = [[f"${symbol}$", *heading], [":-:"] * (len(heading) + 1)]
    lines += [[f"${rounded_latex(cell)}$" for cell in row] for row in rows]
    if rows and len(heading) > 1:
        lines.append(["Sum", "", "", f"${rounded_latex(sum(row[3] for row in rows))}$", "$1$"])
    return words + "\n" * 2 + "\n".join(f"| {' | '.join(line)} |" for line in lines if rows)


def _prior_likelihood_product(marginal: SymbolicMarginal, point: Expr) -> list[Expr]:
    derivation, t = marginal.derivation, marginal.t
    others = [x for x in derivation.unknowns if x != t]
    own = [x.at({t: point}) for x in derivation.prior if x.points.get(t, point) == point]
    likelihood = derivation.likelihood.at({t: point})
    joint = [x.at({t: point}) for x in derivation.joint if x.points.get(t, point) == point]
    prior, product = (
        sum_of(integrate(terms, others, marginal.context), marginal.context)
        for terms in (own, joint)
    )
    return [prior, product / prior if prior else likelihood.value(marginal.context), product]
