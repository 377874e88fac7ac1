"""Fisher information, as minus the expected second derivative of the log density."""

import sympy
from sympy import Expr, Symbol

from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.symbolic.context import Context
from bayesdrill.solver.symbolic.densities import own_variable, prior_terms
from bayesdrill.solver.symbolic.elimination import integrate
from bayesdrill.solver.symbolic.expressions import LazyGamma, NoClosedFormError, gamma
from bayesdrill.solver.symbolic.terms import Term, expand, sum_of, terms_of


def information(law: DistributionSpec, theta: Symbol, context: Context) -> Expr:
    """The Fisher information about theta in one observation."""
    x = own_variable(law, context)
    terms, _ = prior_terms(law, x, context)
    if any(
        limit.margin.has(theta) and limit.margin.has(x) for one in terms for limit in one.limits
    ):
        raise ModelError(
            f"The support of the data moves with {theta}, so there is no Fisher information and "
            "no Jeffreys prior. State the prior that your book uses, with Density."
        )
    if law.components:
        raise NoClosedFormError
    weighted: list[Term] = []
    for one in terms:
        logs = (
            e * sympy.expand_log(sympy.log(b), force=True) for b, e in one.holding(theta).items()
        )
        curvature = sympy.factor(-sympy.Add(*logs).diff(theta, 2))
        if curvature.has(sympy.polygamma, sympy.DiracDelta, sympy.sign):
            raise NoClosedFormError
        if not curvature.has(x) and len(terms) == 1:
            return curvature
        weighted += expand([[one], terms_of(curvature, context)])
    total = sum_of(integrate(weighted, [x], context, exactly=True), context)
    return sympy.factor(sympy.powsimp(sympy.factor(total.replace(LazyGamma, gamma)), force=True))
