"""A textbook problem, solved: what was read, the working, and a checked answer to each query."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.queries import Query, parse_query
from bayesdrill.notation.tree import Name, Node, names_in, substitute
from bayesdrill.solver.model import Model
from bayesdrill.solver.named_distributions import NamedDistribution
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError, TooHardError
from bayesdrill.solver.risks import Experiment
from bayesdrill.solver.verified import DisagreementError, Verified

Value = Verified | NamedDistribution | list["Value"]

_USUAL = ["mean({})", "sd({})", "median({})", "mode({})", "interval({}, 0.95)"]


@dataclass(frozen=True)
class Result:
    query: Query
    value: Value
    about: Posterior | None = None
    """The marginal or conditional posterior that it summarises, if any."""
    rule: Verified | None = None
    """The Bayes rule behind a Bayes risk."""


@dataclass(frozen=True)
class Solution:
    posterior: Posterior
    marginals: list[Posterior]
    """The marginals that are shown: those of the parameters, and of predictions in a query."""
    results: list[Result]
    omitted: list[tuple[str, str]]
    """With no query, the usual summaries that this posterior lacks, and why."""


def solve(model: str, queries: Sequence[str] = ()) -> Solution:
    asked = [parse_query(text) for text in queries]
    used = frozenset[str]().union(*(query.names for query in asked))
    posterior = Model(model, used).symbolic_posterior()
    problem = posterior.model.problem
    results, omitted = [_answer_or_refuse(query, posterior) for query in asked], []
    shown = [x for x in problem.unknowns if x in problem.parameters or x in used or not asked]
    if asked and all(query.kind in ("risk", "bayes_risk", "conditional") for query in asked):
        shown = []
    marginals = [one for name in shown if (one := _worked_out(posterior.of(Name(name))))]
    for text in _usual_queries(posterior, marginals) if not asked else ():
        try:
            results.append(answer(parse_query(text), posterior))
        except ModelError as error:
            omitted.append((text, str(error)))
    return Solution(posterior, marginals, results, omitted)


def _worked_out(marginal: Posterior) -> Posterior | None:
    """The marginal, or None if it is too hard and there are other unknowns to report."""
    try:
        _ = marginal.steps
    except TooHardError:
        if len(marginal.model.problem.unknowns) == 1:
            raise
        return None
    return marginal


def _usual_queries(posterior: Posterior, marginals: Sequence[Posterior]) -> list[str]:
    problem = posterior.model.problem
    if len(problem.unknowns) == 1:
        return [text.replace("({})", "").replace("{}, ", "") for text in _USUAL]
    solved = [one.unknown for one in marginals]
    queries = [text.format(name) for name in solved for text in _USUAL[:2]]
    return queries + [f"conditional({name})" for name in problem.parameters if name not in solved]


def _answer_or_refuse(query: Query, posterior: Posterior) -> Result:
    try:
        return answer(query, posterior)
    except (ModelError, DisagreementError) as error:
        raise type(error)(f"Cannot find {query.text}. {error}") from None


def answer(query: Query, posterior: Posterior) -> Result:
    kind, arguments = query.kind, query.arguments
    if query.event:
        ask = posterior.probability if kind == "P" else posterior.bayes_factor
        return Result(query, ask(query.event))
    match kind:
        case "evidence":
            return Result(query, posterior.evidence())
        case "E":
            return Result(query, _each(posterior.of(arguments[0]), Posterior.mean))
        case "estimate":
            return Result(query, posterior.estimate(arguments[0]))
        case "risk":
            return Result(query, Experiment(posterior).risk(*arguments))
        case "bayes_risk":
            risk, rule = Experiment(posterior).bayes_risk(*arguments[::-1])
            return Result(query, risk, rule=rule)
        case "conditional":
            conditional = posterior.conditional(posterior.of(arguments[0]).unknown)
            return Result(query, conditional.distribution, conditional)
        case "quantile" | "interval" | "hpd":
            return _at_level(query, posterior)
    about = posterior.of(arguments[0]) if arguments else posterior
    if kind == "mode" and about.components:
        if about.model.problem.unknowns[about.unknown].family != "Dirichlet":
            raise ModelError(f"Ask for one count's mode, as in mode({about.unknown}[1]).")
        return Result(query, _each(about, lambda one: one.mode(jointly=True)), about)
    return Result(query, _each(about, getattr(Posterior, kind)), about)


def _at_level(query: Query, posterior: Posterior) -> Result:
    """A quantile, interval or HPD set. The level and the unknown may come in either order."""
    constants = posterior.model.constants
    levels = [x for x in query.arguments if not names_in(substitute(x, constants))]
    subjects: list[Node] = [x for x in query.arguments if x not in levels]
    if len(levels) != 1:
        raise ModelError(f"It needs one level, as in {query.kind}(0.95).")
    p, about = (
        evaluate(substitute(levels[0], constants)),
        posterior.of(*subjects) if subjects else posterior,
    )

    def one(marginal: Posterior) -> Value:
        if query.kind != "hpd":
            return marginal.quantile(p) if query.kind == "quantile" else list(marginal.interval(p))
        intervals = marginal.hpd(p)
        if marginal.is_discrete:
            return [value for value, _ in intervals]
        return [list(ends) for ends in intervals] if len(intervals) > 1 else list(intervals[0])

    return Result(query, _each(about, one), about)


def _each(about: Posterior, summary: Callable[[Posterior], Value]) -> Value:
    return [summary(one) for one in about.components] or summary(about)
