"""The ways to rewrite sums. Each raises NoClosedFormError where it does not apply."""

from collections import Counter
from contextlib import suppress

import sympy
from sympy import Expr

from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.statistics import replaced
from bayesdrill.notation.tree import (
    Apply,
    Name,
    Node,
    combine,
    linear_parts,
    names_in,
    number,
    substitute,
    subtrees,
)
from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.samples import exponential, normal
from bayesdrill.solver.samples.observation import exact_node
from bayesdrill.solver.samples.rewriting import Rewriting
from bayesdrill.solver.samples.totals import Totals
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, factored

_WHOLE, _MEAN, _VARIANCE, _LEAST = sympy.symbols(
    "the_total the_mean the_variance the_least", real=True
)


def as_blocks(sample: Rewriting) -> None:
    """Single observations, with one variable for each sum of them that is used only whole."""
    left = list(sample.elements)
    for block in dict.fromkeys(x for node in sample.nodes for x in subtrees(node)):
        held = [x for x in sample.elements if x in names_in(block)]
        elsewhere = names_in(*(replaced(x, {block: number(0)}) for x in sample.nodes))
        if len(held) > 1 and {*held} <= {*left} - elsewhere:
            with suppress(TooHardError):
                sample.replacements[block] = _block(sample, block, held)
                left = [x for x in left if x not in held]
    sample.singles(left)


def _block(sample: Rewriting, block: Node, held: list[str]) -> Node:
    parts = linear_parts(block, sample.random_names)
    term, *others = {substitute(x, dict.fromkeys(held, Name(sample.name))) for _, x in parts}
    sizes = Counter(tidy(size) for size, _ in parts)
    used = sorted(x for _, part in parts for x in names_in(part) & sample.random_names)
    if others or used != held or len(parts) != len(held) or names_in(*sizes):
        raise NoClosedFormError
    if len(sizes) == 1:
        return sample.total(tidy(combine("*", *sizes, term)), number(len(held)), block)
    law = normal.law_of_combination(sample.observation(term), sizes)
    sample.reasons.append(lambda: normal.LINEAR_COMBINATION)
    return sample.variable("L", law, block)


def as_one_sum(sample: Rewriting) -> None:
    """Statistics that all follow from the sum of one function of the observations."""
    totals, read = _read(sample)
    term, meanings = _one_term(sample, totals, read)
    node = exact_node(term)
    if node == Name(sample.name) and sample.observation().law.family == "Normal":
        # Books write that one by the sample mean.
        raise NoClosedFormError
    singles = sample.singles(sample.elements)
    named = (substitute(node, {sample.name: x}) for x in singles.values())
    total = combine("+", *named, sample.total(node, sample.rest, Apply("sum", (node,))))
    _replace(sample, [_solved(x, meanings) for x in read], {_WHOLE.name: total, **singles})


def _one_term(sample: Rewriting, totals: Totals, read: list[Expr]) -> tuple[Expr, dict[Expr, Expr]]:
    """A function whose total gives every statistic, and the other totals in terms of that."""
    x, n, one = totals.context.symbols[sample.name], totals.size(sample.name), sample.observation()
    if one.law.is_discrete and one.two_values:
        # On two values, every function is a straight line.
        a, b = one.two_values
        share = (_WHOLE - n * a) / (b - a)
        return x, {
            total: term.subs(x, a) * (n - share) + term.subs(x, b) * share
            for total, (_, term) in totals.terms.items()
        }
    written = (totals.read(statistic.arguments[0]) for statistic in sample.statistics)
    bare = [g.as_independent(x, as_Add=True)[1].as_independent(x, as_Add=False)[1] for g in written]
    for term in dict.fromkeys([*bare, *(term for _, term in totals.terms.values())]):
        if term.has(x) and not term.has(*totals.terms, *totals.elements):
            line = totals.sum(sample.name, term)
            first = min(line.free_symbols & totals.terms.keys(), key=str)
            meanings = {first: first + (_WHOLE - line) / line.diff(first)}
            if not any(_solved(statistic, meanings).has(*totals.terms) for statistic in read):
                return term, meanings
    raise NoClosedFormError


def as_normal_pair(sample: Rewriting) -> None:
    """Statistics of a normal sample that follow from its mean and its variance."""
    totals, read = _read(sample)
    x, n = totals.context.symbols[sample.name], totals.context.read(sample.rest)
    named = [one for one, own in totals.elements.items() if own == sample.name]
    squares = n * _MEAN**2 + (n - 1) * _VARIANCE + sum(one**2 for one in named)
    meanings = {
        totals.total(sample.name, x): n * _MEAN + sum(named),
        totals.total(sample.name, x**2): squares,
    }
    read = [_solved(one, meanings) for one in read]
    if n == 1 or any(one.has(*totals.terms) for one in read):
        raise NoClosedFormError
    laws = normal.mean_and_variance_laws(sample.observation(), sample.rest)
    variables, whole = sample.singles(sample.elements), (Name(sample.name),)
    if any(one.has(_MEAN) for one in read):
        name = "M" if named else f"{sample.name}bar"
        variables[_MEAN.name] = sample.variable(name, laws[0], Apply("mean", whole))
        sample.reasons.append(lambda: normal.SAMPLE_MEAN)
    if any(one.has(_VARIANCE) for one in read):
        variables[_VARIANCE.name] = sample.variable("V", laws[1], Apply("sample_var", whole))
        sample.reasons.append(lambda: normal.SAMPLE_VARIANCE)
    _replace(sample, read, variables)


def as_exponential_pair(sample: Rewriting) -> None:
    """Statistics of an exponential sample that follow from its minimum and its sum."""
    name = Name(sample.name)
    least = Apply("min", (name,))
    totals, read = _read(sample, {least: _LEAST})
    total = totals.total(sample.name, totals.context.symbols[sample.name])
    read = [_solved(one, {total: _WHOLE + totals.size(sample.name) * _LEAST}) for one in read]
    if sample.elements or sample.size == number(1) or any(x.has(*totals.terms) for x in read):
        raise NoClosedFormError
    laws = exponential.minimum_and_excess_laws(sample.observation(), sample.size)
    parts = (_LEAST, "M", least), (_WHOLE, "T", Apply("sum", (combine("-", name, least),)))
    variables: dict[str, Node] = {
        symbol.name: sample.variable(letter, law, definition)
        for law, (symbol, letter, definition) in zip(laws, parts, strict=True)
        if any(one.has(symbol) for one in read)
    }
    sample.reasons.append(lambda: exponential.MINIMUM_AND_EXCESS)
    _replace(sample, read, variables)


def _read(sample: Rewriting, known: dict[Node, Expr] | None = None) -> tuple[Totals, list[Expr]]:
    totals = Totals(sample.model, sample.nodes)
    totals.known = known or {}
    read = list(map(totals.read, sample.statistics))
    if sample.rest == number(0) or any(own != sample.name for own, _ in totals.terms.values()):
        raise NoClosedFormError
    return totals, read


def _solved(expression: Expr, meanings: dict[Expr, Expr]) -> Expr:
    return factored(sympy.expand(expression.xreplace(meanings), power_exp=False))


def _replace(sample: Rewriting, read: list[Expr], variables: dict[str, Node]) -> None:
    for statistic, expression in zip(sample.statistics, read, strict=True):
        sample.replacements[statistic] = tidy(substitute(exact_node(expression), variables))
