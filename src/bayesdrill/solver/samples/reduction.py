"""A query about samples, restated as a query about a few ordinary random variables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sympy import Expr, Tuple, ordered

from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.latex import expression_latex, law_latex, name_latex, rounded_latex
from bayesdrill.notation.statistics import is_order_statistic, replaced, statistics_in
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.numeric.functions import Array
from bayesdrill.solver.numeric.statistics import value_on
from bayesdrill.solver.problem import ModelError, TooHardError
from bayesdrill.solver.samples.identities import check_identity, without_elements
from bayesdrill.solver.samples.observation import exact_node
from bayesdrill.solver.samples.order_methods import as_count, as_orders, in_full
from bayesdrill.solver.samples.rewriting import Rewriting
from bayesdrill.solver.samples.sum_methods import (
    as_blocks,
    as_exponential_pair,
    as_normal_pair,
    as_one_sum,
)
from bayesdrill.solver.symbolic.expressions import NoClosedFormError

# By whether order statistics are asked about, and whether sums are.
_METHODS = {
    (False, False): [as_blocks],
    (False, True): [as_one_sum, as_normal_pair, in_full],
    (True, False): [as_count, as_orders, in_full],
    (True, True): [as_exponential_pair, in_full],
}


@dataclass(frozen=True)
class Reduction:
    model: BoundModel
    rewritings: list[Rewriting]

    def node(self, node: Node) -> Node:
        """An expression about the samples, in terms of the new variables."""
        return replaced(
            node, {k: x for one in self.rewritings for k, x in one.replacements.items()}
        )

    @property
    def is_exact(self) -> bool:
        return all(one.is_exact for one in self.rewritings)

    @property
    def conditions(self) -> list[Expr]:
        return [x for one in self.rewritings for x in one.conditions]

    def steps(self) -> str:
        return "\n\n".join(filter(None, map(_explained, self.rewritings)))


def reduced(model: BoundModel, nodes: Sequence[Node]) -> Reduction:
    """The model with the variables that these expressions need in place of its samples."""
    taken = {*model.problem.unknowns, *model.free, *model.observations, *names_in(*nodes)}

    rewritings = []
    for name in model.samples:
        rewritings.append(_rewriting(model, name, nodes, taken))
        taken |= rewritings[-1].laws.keys()
    kept = {x: law for x, law in model.problem.unknowns.items() if x not in model.samples}
    unknowns = kept | {x: law for one in rewritings for x, law in one.laws.items()}
    if not unknowns:
        name = next(iter(model.samples))
        raise ModelError(f"Ask about a statistic of the sample, such as {name}bar or {name}[1].")
    assumed = [x for one in rewritings for x in one.conditions]
    # A symbol that a range names is no longer taken to be positive, unless that is stated too.
    assumed += [x for x in ordered(Tuple(*assumed).free_symbols) if x.is_positive]
    conditions = list(map(exact_node, assumed))
    for name in sorted(names_in(*conditions) & kept.keys()):
        raise TooHardError(
            f"This statistic's distribution has no one formula for every {name}. "
            f"Give {name} a value."
        )
    stated = (*model.space.conditions, *(Apply(">", (x, number(0))) for x in conditions))
    moved = replace(model, constants={}, samples={}, space=replace(model.space, conditions=stated))
    return Reduction(moved.restated(replace(model.problem, unknowns=unknowns)), rewritings)


def _rewriting(model: BoundModel, name: str, nodes: Sequence[Node], taken: set[str]) -> Rewriting:
    """The result of the first method that suits what is asked of this sample."""
    start = partial(Rewriting, model, name, nodes, taken)
    kinds = set(map(is_order_statistic, statistics_in(*start().statistics)))
    methods = _METHODS[True in kinds, False in kinds]
    refusal = TooHardError(
        "The solver knows no distribution for these statistics in this family. It knows that of "
        "one sum, of one or two order statistics, and of a normal sample's mean and variance."
    )
    for method in methods:
        try:
            method(rewriting := start())
        except TooHardError as error:
            refusal = refusal if isinstance(error, NoClosedFormError) else error
        else:
            _check(model, rewriting)
            return rewriting
    raise refusal


def _check(model: BoundModel, rewriting: Rewriting) -> None:
    for original, rewritten in rewriting.replacements.items():

        def value(values: dict[str, Array], rewritten: Node = rewritten) -> Array:
            rest = without_elements(values, model)
            variables = {x: value_on(node, rest) for x, node in rewriting.definitions.items()}
            return value_on(rewritten, values | variables)

        check_identity(
            model,
            original,
            value,
            names_in(*rewriting.definitions.values()) | {*rewriting.elements},
        )


def _explained(rewriting: Rewriting) -> str:
    new = {x: node for x, node in rewriting.definitions.items() if not isinstance(node, Name)}
    if not new:
        return "The observations are independent random variables." * (len(rewriting.laws) > 1)
    definitions = [
        f"${name_latex(x)} = {shown}$"
        for x, node in new.items()
        if (shown := expression_latex(node)) != name_latex(x)
    ]
    text = f"Let {' and '.join(definitions)}" if definitions else ""
    if rewriting.elements and len(new) < len(rewriting.laws) and any(statistics_in(*new.values())):
        left_out = ", ".join(map(name_latex, rewriting.elements))
        text += f", taken over the observations other than ${left_out}$ and so independent of them"
    sentences = [f"{text}." if text else "", *(reason() for reason in rewriting.reasons)]
    laws = [
        rf"{name_latex(x)} \sim {law_latex(rewriting.laws[x], x, rounded_latex)}"
        for x in new
        if FAMILIES[rewriting.laws[x].family].density
    ]
    text = " ".join(dict.fromkeys(filter(None, sentences)))
    listed = r", \quad ".join(laws)
    return f"{text} So\n\n$${listed}.$$" if laws else text
