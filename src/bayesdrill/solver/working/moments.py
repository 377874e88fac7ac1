"""The textbook formulas for a family's mean, variance and mode, for printing in the working.

Neither route reads them, so an answer never comes from this table.
"""

from bayesdrill.notation.conventions import converted
from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import NAMED_CONSTANTS, Node, substitute

_KINDS = ("mean", "var", "mode")
# In the parameters of each family's density. A mode's formula holds only inside the support.
_FORMULAS = {
    "Bernoulli": ("p", "p*(1 - p)"),
    "Binomial": ("n*p", "n*p*(1 - p)"),
    "Poisson": ("mean", "mean"),
    "Geometric": ("(1 - p)/p", "(1 - p)/p^2"),
    "NegativeBinomial": ("r*(1 - p)/p", "r*(1 - p)/p^2"),
    "BetaBinomial": ("n*a/(a + b)", "n*a*b*(a + b + n)/((a + b)^2*(a + b + 1))"),
    "DiscreteUniform": ("(lo + hi)/2", "((hi - lo + 1)^2 - 1)/12"),
    "Beta": ("a/(a + b)", "a*b/((a + b)^2*(a + b + 1))", "(a - 1)/(a + b - 2)"),
    "Uniform": ("(lo + hi)/2", "(hi - lo)^2/12"),
    "Pareto": ("shape*min/(shape - 1)", "shape*min^2/((shape - 1)^2*(shape - 2))", "min"),
    "Normal": ("mean", "var", "mean"),
    "Gamma": ("shape/rate", "shape/rate^2", "(shape - 1)/rate"),
    "InverseGamma": (
        "scale/(shape - 1)", "scale^2/((shape - 1)^2*(shape - 2))", "scale/(shape + 1)"
    ),
    "Exponential": ("1/rate", "1/rate^2"),
    "ChiSquare": ("df", "2*df"),
    "StudentT": ("location", "scale^2*df/(df - 2)", "location"),
    "Laplace": ("location", "2*scale^2", "location"),
    "LogNormal": ("exp(mu + var/2)", "(exp(var) - 1)*exp(2*mu + var)", "exp(mu - var)"),
}  # fmt: skip


def general_formula(law: DistributionSpec, kind: str) -> Node | None:
    """The formula for `mean`, `var` or `mode`, in the names of the family's parameters."""
    formula = dict(zip(_KINDS, _FORMULAS.get(law.family, ()), strict=False)).get(kind)
    if formula is None or law.is_truncated:
        return None
    return substitute(parse_expression(formula), NAMED_CONSTANTS)


def formula_for(law: DistributionSpec, kind: str) -> Node | None:
    """The same formula with this law's own parameters in it."""
    formula = general_formula(law, kind)
    if formula is None:
        return None
    given = {name: converted(law.family, name, node) for name, node in law.arguments}
    given |= dict.fromkeys(FAMILIES[law.family].conventions[-1], given[law.arguments[-1][0]])
    return substitute(formula, given)
