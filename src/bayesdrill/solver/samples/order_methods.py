"""The ways to rewrite order statistics. Each raises NoClosedFormError where it does not apply."""

from collections.abc import Sequence
from itertools import combinations

from bayesdrill.notation.events import Comparison
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.statistics import outermost_statistics, replaced
from bayesdrill.notation.tree import (
    Apply,
    Name,
    Node,
    combine,
    names_in,
    number,
    substitute,
    subtrees,
)
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.samples.orders import laws_of_orders
from bayesdrill.solver.samples.references import sample_of
from bayesdrill.solver.samples.rewriting import Rewriting
from bayesdrill.solver.symbolic.expressions import NoClosedFormError

_LARGEST_WRITTEN_OUT = 3
_MIRRORED = str.maketrans("<>", "><")
_BY_COUNTING = (
    "An order statistic is below a limit if and only if enough of the observations are below it, "
    "and likewise above. So we count them."
)


def as_count(sample: Rewriting) -> None:
    """One comparison of one order statistic, as an event about a count of observations."""
    statistic, *others = sample.statistics
    parts = (x for node in sample.nodes for x in subtrees(node))
    uses = [x for x in parts if isinstance(x, Apply) and statistic in x.arguments]
    rank, *more = _ranks(sample, statistic)
    if others or more or sample.elements or statistic in sample.nodes or len(uses) != 1:
        raise NoClosedFormError
    sign, (left, *_, right) = uses[0].function, uses[0].arguments * 2
    sign, limit = (sign, right) if left == statistic else (sign.translate(_MIRRORED), left)
    if sign[0] not in "<>" or names_in(limit) & sample.random_names:
        raise NoClosedFormError
    n, needed = sample.size, rank
    if sign[0] == ">":
        needed = {n: number(1), number(1): n}.get(rank) or combine("-", n, rank, number(-1))
    comparison = Comparison(statistic.arguments[0], sign, limit)
    # That all meet the limit is most simply said as that none fails it.
    counted = comparison.opposite if needed == n else comparison
    term = Apply(counted.sign, (counted.left, limit))
    sample.reasons.append(lambda: _BY_COUNTING)
    found = sample.total(term, n, Apply("sum", (term,)), "N")
    sample.replacements[uses[0]] = (
        Apply("=", (found, number(0))) if needed == n else Apply(">=", (found, tidy(needed)))
    )


def as_orders(sample: Rewriting) -> None:
    """One or two order statistics of one function of the observations."""
    term, *others = {statistic.arguments[0] for statistic in sample.statistics}
    wanted = {rank for statistic in sample.statistics for rank in _ranks(sample, statistic)}
    is_plain = names_in(term) & sample.random_names == {sample.name}
    if others or len(wanted) > 2 or not is_plain or outermost_statistics(term):
        raise NoClosedFormError
    point = sample.model.verifier().reference_point
    ranks = sorted(wanted, key=lambda rank: evaluate(rank, point))
    names = dict(zip(map(sample.new_name, "M" if len(ranks) == 1 else "UV"), ranks, strict=True))
    one = sample.observation(term)
    found = laws_of_orders(one, names, sample.rest)
    sample.laws, sample.is_exact, sample.reasons = found.laws, found.is_exact, [found.steps]
    sample.conditions += one.conditions
    sample.definitions = {name: Apply("order", (term, rank)) for name, rank in names.items()}
    singles = [substitute(term, {sample.name: x}) for x in sample.singles(sample.elements).values()]
    for statistic in sample.statistics:
        own = [Name(name) for name, rank in names.items() if rank in _ranks(sample, statistic)]
        sample.replacements[statistic] = combine(statistic.function, *singles, _mean(own))


def _ranks(sample: Rewriting, statistic: Apply) -> list[Node]:
    """The ranks whose mean an order statistic is, among the observations that have no name."""
    size, function = sample.rest, statistic.function
    if function in ("min", "max") and size != number(0):
        return [number(1) if function == "min" else size]
    if sample.elements or (function == "median" and names_in(size)):
        raise NoClosedFormError
    if function == "median":
        return list(dict.fromkeys(number((evaluate(size) + k) // 2) for k in (1, 2)))
    rank, point = tidy(statistic.arguments[1]), sample.model.verifier().reference_point
    if names_in(rank) - names_in(size):
        raise ModelError(f"Give the rank in {expression_text(statistic)} a value.")
    if evaluate(rank, point) not in range(1, int(evaluate(size, point)) + 1):
        raise ModelError(
            f"There is no {expression_text(statistic)} in a sample of {expression_text(size)}."
        )
    return [rank]


def in_full(sample: Rewriting) -> None:
    """Every observation of a very small sample as a variable of its own."""
    if names_in(sample.size) or evaluate(sample.size) > _LARGEST_WRITTEN_OUT:
        raise NoClosedFormError
    sample.elements = [f"{sample.name}[{k + 1}]" for k in range(int(evaluate(sample.size)))]
    singles = list(sample.singles(sample.elements).values())
    for statistic in sample.statistics:
        sample.replacements[statistic] = _written_out(sample, statistic, singles)


def _written_out(sample: Rewriting, statistic: Apply, singles: list[Node]) -> Node:
    nested = outermost_statistics(statistic.arguments[0])
    if any(sample_of(x, sample.model) != sample.name for x in nested):
        raise NoClosedFormError
    known = sample.replacements | {x: _written_out(sample, x, singles) for x in nested}
    inner = replaced(statistic.arguments[0], known)
    terms, n = [substitute(inner, {sample.name: x}) for x in singles], len(singles)
    match function := statistic.function:
        case "sum" | "prod" | "min" | "max":
            return combine({"sum": "+", "prod": "*"}.get(function, function), *terms)
        case "sample_var":
            squares = (combine("^", combine("-", *x), number(2)) for x in combinations(terms, 2))
            return combine("/", combine("+", *squares), number(n * (n - 1)))
        case "order" | "median" if function == "order" or n == 3:
            k = int(evaluate(statistic.arguments[1])) if function == "order" else 2
            return combine("min", *(combine("max", *x) for x in combinations(terms, k)))
    return _mean(terms)


def _mean(nodes: Sequence[Node]) -> Node:
    return tidy(combine("/", combine("+", *nodes), number(len(nodes))))
