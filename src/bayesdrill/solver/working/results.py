"""The whole working of one answer, with that of the answers that it was found from."""

from contextlib import suppress
from dataclasses import replace

from bayesdrill.notation.latex import expression_latex
from bayesdrill.solver.answers import Result
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.solution import answer
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.working.integrals import equals, exact_of, short_latex
from bayesdrill.solver.working.means import VARIANCE
from bayesdrill.solver.working.queries import working

_DEFINITIONS = {
    "bias": "The bias is the mean of the estimator, minus its target.",
    "mse": "The mean squared error is the variance of the estimator, plus the square of its bias.",
}


def full_working(result: Result, posterior: Posterior) -> str:
    if result.query.kind in _DEFINITIONS:
        text = _DEFINITIONS[result.query.kind]
        with suppress(ModelError):
            text += f" {_of_estimator(result, posterior)}"
        return text
    if not result.steps:
        return working(result, posterior)
    steps = [result.steps(), *(full_working(*part) for part in result.parts)]
    return "\n\n".join(filter(None, steps))


def _of_estimator(result: Result, posterior: Posterior) -> str:
    query, paragraphs = result.query, []
    estimator = expression_latex(query.arguments[0])

    def found(kind: str, label: str) -> Verified:
        part = answer(replace(query, kind=kind, arguments=query.arguments[:1]), posterior)
        assert isinstance(part.value, Verified)
        value = exact_of(part.value)
        paragraphs.extend(full_working(part, posterior).split("\n\n"))
        paragraphs.append(
            rf"So ${label}\left({estimator}\right) {equals(value)} {short_latex(value)}$."
        )
        return part.value

    found("E", "E")
    if query.kind == "mse":
        variance = exact_of(found("var", VARIANCE))
        value = answer(replace(query, kind="bias"), posterior).value
        assert isinstance(value, Verified)
        bias = exact_of(value)
        paragraphs.append(
            f"Subtracting the target gives the bias, ${short_latex(bias)}$. The mean squared error "
            f"is then\n\n$${short_latex(variance)} + \\left({short_latex(bias)}\\right)^2.$$"
        )
    else:
        paragraphs.append(f"Now subtract the target, ${expression_latex(query.arguments[1])}$.")
    # The mean and the variance start from the same distribution, which is explained once.
    return "\n\n".join(dict.fromkeys(paragraphs))
