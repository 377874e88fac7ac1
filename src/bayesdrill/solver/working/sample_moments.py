"""The working for the mean or variance of a statistic that is built from sums."""

from bayesdrill.notation.latex import expression_latex
from bayesdrill.notation.queries import Query
from bayesdrill.notation.tree import Node
from bayesdrill.solver.samples.moments import Moments
from bayesdrill.solver.symbolic.writing import latex
from bayesdrill.solver.working.integrals import equals, short_latex

_MEAN = (
    "Multiply out the sums, and take the mean of each term. The observations are independent, so "
    "the mean of a product of different observations is the product of their means."
)
_VARIANCE = (
    "The variance is the mean of the square, minus the square of the mean. Multiply out the sums, "
    "and use the independence of the observations."
)
_COVARIANCE = (
    "The covariance is the mean of the product, minus the product of the means. Multiply out the "
    "sums, and use the independence of the observations."
)


def moments_working(query: Query, moments: Moments) -> str:
    first, last = query.arguments[0], query.arguments[-1]
    match query.kind:
        case "var" | "sd":
            text = f"{_VARIANCE} {_in_moments(moments, first, first)}"
            root = "\n\nThe standard deviation is the square root of this variance."
            return text + (root if query.kind == "sd" else "")
        case "cov":
            return f"{_COVARIANCE} {_in_moments(moments, first, last)}"
        case "corr":
            pairs = (first, last), (first, first), (last, last)
            found = "\n\n".join(_in_moments(moments, *pair) for pair in pairs)
            return (
                "The correlation is the covariance, divided by the two standard deviations. "
                f"{_COVARIANCE} {found}"
            )
    return f"{_MEAN} {_in_moments(moments, first)}"


def _in_moments(moments: Moments, *nodes: Node) -> str:
    formula, meanings = moments.in_general(*nodes)
    shown = list(map(expression_latex, dict.fromkeys(nodes)))
    operator = "E" if len(nodes) == 1 else rf"\operatorname{{{'Cov' if shown[1:] else 'Var'}}}"
    equation = rf"{operator}\left({', '.join(shown)}\right) = {latex(formula)}"
    if not meanings:
        return f"Only the means of single observations are needed, and they give ${equation}$."
    listed = " and ".join(
        rf"${latex(symbol)} = E\left({latex(term)}\right) {equals(value)} {short_latex(value)}$"
        for symbol, (term, value) in meanings.items()
    )
    return f"This gives\n\n$${equation},$$\n\nwhere, for one observation, {listed}."
