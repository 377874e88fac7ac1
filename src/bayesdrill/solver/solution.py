"""A textbook problem, solved: what was read, the working, and a checked answer to each query."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.queries import Query, parse_query
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Name, Node, is_indicator, names_in, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.answers import Result, Value, estimation_error
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.event_posterior import ONLY_PROBABILITIES, EventPosterior
from bayesdrill.solver.inheritance import built_on
from bayesdrill.solver.model import Model
from bayesdrill.solver.named_distributions import improper_prior
from bayesdrill.solver.named_events import CERTAIN
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ImpossibleError, ModelError, TooHardError
from bayesdrill.solver.risks import Experiment
from bayesdrill.solver.samples.references import drawn_afresh, written_out
from bayesdrill.solver.verified import DisagreementError
from bayesdrill.solver.worked import Worked

Guard = Callable[[], AbstractContextManager[object]]

_USUAL = ["mean({})", "sd({})", "median({})", "mode({})", "interval({}, 0.95)"]
_WITH_OWN_WORKING = ("mle", "mom", "information", "crlb", "power")
_WITHOUT_POSTERIOR = ("risk", "bayes_risk", "conditional", "prior", *_WITH_OWN_WORKING)


@dataclass(frozen=True)
class Refusal:
    """A query that has no answer, and the reason."""

    text: str
    reason: str


@dataclass(frozen=True)
class Solution:
    posterior: Posterior
    marginals: list[Posterior]
    """The marginals that are shown: those of the parameters, and of predictions in a query."""
    results: list[Result | Refusal]
    omitted: list[Refusal]
    """With no query, the usual summaries that this posterior lacks."""

    @property
    def refusals(self) -> list[Refusal]:
        return [result for result in self.results if isinstance(result, Refusal)]


def solve(model: str, queries: Sequence[str] = (), guard: Guard = nullcontext) -> Solution:
    """A refused query leaves the others standing, but a disagreement stops everything.

    Each query runs inside a `guard` of its own, which may limit its time.
    """
    asked = list(map(_parsed, queries))
    used = frozenset[str]().union(*map(_names_used, queries, asked))
    with guard():
        posterior = Model(model, used).symbolic_posterior()
    results = [_attempt(x, posterior, guard) if isinstance(x, Query) else x for x in asked]
    with guard():
        marginals = _marginals(posterior, results, used)
    if queries:
        return Solution(posterior, marginals, results, [])
    usual = [
        _attempt(parse_query(x), posterior, guard) for x in _usual_queries(posterior, marginals)
    ]
    omitted = [result for result in usual if isinstance(result, Refusal)]
    return Solution(posterior, marginals, [x for x in usual if isinstance(x, Result)], omitted)


def _parsed(text: str) -> Query | Refusal:
    try:
        return parse_query(text)
    except NotationError as error:
        return Refusal(text.strip(), str(error))


def _names_used(text: str, query: Query | Refusal) -> frozenset[str]:
    """A query that cannot be read may be the only one to use a definition."""
    return query.names if isinstance(query, Query) else frozenset(re.findall(r"\w+", text))


def _attempt(query: Query, posterior: Posterior, guard: Guard) -> Result | Refusal:
    try:
        with guard():
            return answer(query, posterior)
    except DisagreementError as error:
        raise DisagreementError(f"Cannot find {query.text}. {error}") from None
    except BayesdrillError as error:
        return Refusal(query.text, str(error))


def _marginals(
    posterior: Posterior, results: Sequence[Result | Refusal], used: frozenset[str]
) -> list[Posterior]:
    """The marginals to show. One that is too hard is left out if there is more to report."""
    problem, marginals = posterior.model.problem, []
    answered = [result for result in results if isinstance(result, Result)]
    if results and all(x.given or x.query.kind in _WITHOUT_POSTERIOR for x in answered):
        return []
    for name in (x for x in problem.unknowns if x not in posterior.model.samples):
        if name in problem.parameters or name in used or not results:
            marginal = posterior.of(Name(name))
            try:
                _ = marginal.steps
            except ModelError as error:
                is_minor = isinstance(error, TooHardError) and len(problem.unknowns) > 1
                if not is_minor and len(answered) == len(results):
                    raise
            else:
                marginals.append(marginal)
    return marginals


def _usual_queries(posterior: Posterior, marginals: Sequence[Posterior]) -> list[str]:
    if isinstance(posterior, EventPosterior):
        stated = [one for one in posterior.events.stated if one.given != CERTAIN]
        pairs = [[_bare(x) for x in (one.given, one.event)] for one in stated]
        totals = dict.fromkeys(f"P({event})" for _, event in pairs)
        return [*totals, *(f"P({cause} | {event})" for cause, event in pairs)]
    problem, transformed = posterior.model.problem, posterior.model.transformed
    if not problem.unknowns:
        return [f"mle({name})" for name in problem.free]
    if samples := posterior.model.samples:
        return [
            f"{kind}({x}{end})" for x in samples for end in ("[1]", "bar") for kind in ("E", "var")
        ]
    solved = [one.unknown for one in marginals]
    changed = [transformed[x] for x in solved if x in transformed]
    queries = [f"posterior({x.transform.text})" for x in changed if x.law.family != "Flat"]
    if len(problem.unknowns) == 1 and not changed:
        return [text.replace("({})", "").replace("{}, ", "") for text in _USUAL]
    summaries = _USUAL if len(problem.unknowns) == 1 else _USUAL[:2]
    queries += [text.format(name) for name in solved for text in summaries]
    return queries + [f"conditional({name})" for name in problem.parameters if name not in solved]


def _bare(event: Node) -> str:
    text = expression_text(event)
    return text if isinstance(event, Name) else text[1:-1]


def answer(query: Query, posterior: Posterior) -> Result:
    if isinstance(posterior, EventPosterior) and query.kind != "P":
        raise ModelError(ONLY_PROBABILITIES)
    if query.kind in _WITH_OWN_WORKING:
        worked = _with_own_working(query, posterior.model)
        return Result(query, built_on(worked.value, posterior), steps=worked.steps)
    model = drawn_afresh(posterior.model, query.names)
    if model.samples:
        # Most models have no sample, so they need not wait for this to load.
        from bayesdrill.solver.samples.queries import answer_about_samples

        result = answer_about_samples(query, model, answer)
        return replace(result, value=built_on(result.value, posterior))
    if model is not posterior.model:
        fresh = replace(posterior, model=model)
        result = answer(query, fresh)
        return replace(result, given=result.given or fresh)
    for node in filter(None, (*query.arguments, query.condition)):
        # This refuses a statistic, since there is no sample.
        written_out(node, model)
    if query.condition is None:
        return _answer(query, posterior)
    given = posterior.given(query.condition)
    if given is posterior:
        return _answer(query, posterior)
    if query.kind == "risk":
        return replace(_risk_at(query, posterior, given), given=given)
    _check_condition(query, posterior)
    if posterior.model.problem.unknowns and not given.model.problem.unknowns:
        raise ModelError("The condition gives the value of every unknown.")
    try:
        return replace(_answer(query, given), given=given)
    except ImpossibleError:
        raise ModelError("The condition is impossible under this model and its data.") from None


def _with_own_working(query: Query, model: BoundModel) -> Worked:
    # Few queries need these packages, so each is loaded on first use.
    if query.kind == "power":
        from bayesdrill.solver.testing.queries import answer_power

        return answer_power(query, model)
    from bayesdrill.solver.estimation.queries import answer_estimation

    return answer_estimation(query, model)


def _check_condition(query: Query, posterior: Posterior) -> None:
    """Refuses a condition that might be part of the data or part of the prior, if that matters."""
    if query.kind in ("prior", "bayes_risk"):
        raise ModelError(f"{query.kind} comes before any observation, so it takes no condition.")
    assert query.condition
    named = names_in(substitute(query.condition, posterior.model.constants))
    for name in sorted(named & {*posterior.model.problem.parameters}):
        if query.kind in ("evidence", "bayes_factor"):
            raise ModelError(
                f"The condition on {name} may be part of the data or part of the prior, and this "
                "answer depends on which. State it in the model."
            )


def _risk_at(query: Query, posterior: Posterior, given: Posterior) -> Result:
    """A risk at the values of the parameters that the query's condition gives."""
    before, after = posterior.model, given.model
    at = {name: x for name, x in after.observations.items() if name not in before.observations}
    is_setting = len(after.problem.observed) == len(before.problem.observed) + len(at)
    if not (at and is_setting and at.keys() <= {*before.problem.parameters}):
        raise ModelError("The condition of a risk gives a parameter's value, as in | theta = 0.3.")
    return Result(query, Experiment(posterior).risk(query.arguments[0], query.arguments[1], at))


def _answer(query: Query, posterior: Posterior) -> Result:
    kind, arguments = query.kind, query.arguments
    match kind:
        case "P":
            return Result(query, posterior.probability(arguments[0]))
        case "bayes_factor":
            return Result(query, posterior.bayes_factor(arguments[0]))
        case "evidence":
            return Result(query, posterior.evidence())
        case "E":
            return Result(query, _each(posterior.of(arguments[0]), Posterior.mean))
        case "bias" | "mse":
            _check_target(query, posterior)
            return Result(query, posterior.expectation(estimation_error(query)))
        case "cov" | "corr":
            return Result(query, getattr(posterior, kind)(*arguments))
        case "estimate":
            return Result(query, posterior.estimate(arguments[0]))
        case "risk":
            return Result(query, Experiment(posterior).risk(arguments[0], arguments[1]))
        case "bayes_risk":
            risk, rule = Experiment(posterior).bayes_risk(*arguments[::-1])
            return Result(query, risk, rule=rule)
        case "conditional":
            conditional = posterior.conditional(posterior.of(arguments[0]).unknown)
            return Result(query, conditional.distribution, conditional)
        case "prior":
            return _prior(query, posterior)
        case "density":
            return _density(query, posterior)
        case "quantile" | "interval" | "hpd":
            return _at_level(query, posterior)
    about = posterior.of(arguments[0]) if arguments else posterior
    if kind == "posterior":
        return Result(query, about.distribution, about)
    if kind == "mode" and about.components:
        if about.model.problem.unknowns[about.unknown].family != "Dirichlet":
            raise ModelError(f"Ask for one count's mode, as in mode({about.unknown}[1]).")
        return Result(query, _each(about, lambda one: one.mode(jointly=True)), about)
    return Result(query, _each(about, getattr(Posterior, kind)), about)


def _check_target(query: Query, posterior: Posterior) -> None:
    model = posterior.model
    target = substitute(substitute(query.arguments[1], model.constants), model.observations)
    for name in sorted(names_in(target) & {*model.names}):
        raise ModelError(
            f"The target of {query.kind} is fixed, but {name} has a distribution. Give its value, "
            f"as in | {name} = 1, or use risk or bayes_risk."
        )


def _prior(query: Query, posterior: Posterior) -> Result:
    about = posterior.before_data(*query.arguments)
    model, name = about.variable.model, about.variable.unknown
    improper = (
        [] if about.variable.components else model.context_for([name]).routes.derivation.improper
    )
    if not improper:
        return Result(query, about.distribution, about)
    if name not in improper:
        raise ModelError(f"The prior of {improper[0]} is improper, so {name} has no distribution.")
    source = posterior.model if about.variable is about else model
    return Result(query, built_on(improper_prior(source, name), posterior), about)


def _density(query: Query, posterior: Posterior) -> Result:
    match query.arguments:
        case (Apply("=", (subject, value)),):
            about = posterior.of(subject)
            return Result(query, about.density(value), about)
        case (subject,) if is_indicator(subject):
            raise ModelError("Write density(Y), or density(Y = 0.5). For a range, use P.")
    about = posterior.of(query.arguments[0]) if query.arguments else posterior
    return Result(query, about.density(), about)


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
