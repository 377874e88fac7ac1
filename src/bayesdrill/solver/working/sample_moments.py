"""The working for the mean or variance of a statistic that is built from sums."""

from bayesdrill.notation.queries import Query
from bayesdrill.solver.samples.moments import Moments
from bayesdrill.solver.symbolic.writing import latex
from bayesdrill.solver.working.integrals import equals, short_latex

_MOST_LISTED = 6
_RULES = {
    "var": "The variance is the mean of the squared distance from the mean. ",
    "sd": "The standard deviation is the square root of the variance, which is the mean of the "
    "squared distance from the mean. ",
    "cov": "The covariance is the mean of the product of the two distances from the means. ",
    "corr": "The correlation is the covariance, divided by the two standard deviations. ",
}


def moments_working(query: Query, moments: Moments) -> str:
    listed = []
    for (_, term), value in list(moments.used.items())[:_MOST_LISTED]:
        if value != 0 or not term.is_Add:
            listed.append(rf"E\left({latex(term)}\right) {equals(value)} {short_latex(value)}")
    method = (
        "Multiply out the sums. The mean of a sum is the sum of the means. The observations are "
        "independent, so the mean of a product of different observations is the product of their "
        "means."
    )
    if query.kind in _RULES:
        method = (
            "The observations are independent, so the variances of their terms add, and terms "
            "from different observations have no covariance."
        )
    equations = "\n\n".join(f"$${one}$$" for one in listed)
    return (
        f"{_RULES.get(query.kind, '')}{method} So we need only the following for one observation."
        f"\n\n{equations}"
    )
