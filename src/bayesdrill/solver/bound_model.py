"""A model with its numbers, ready to be narrowed to what one query needs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from sympy import Expr

from bayesdrill.checks import Method
from bayesdrill.errors import unknown_name
from bayesdrill.notation.events import Event
from bayesdrill.notation.joints import JointDistribution
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statements import Sample
from bayesdrill.notation.tree import Apply, Name, Node, names_in, number, substitute
from bayesdrill.solver.change_of_variable import check_jacobians
from bayesdrill.solver.numeric.marginal import NumericMarginal
from bayesdrill.solver.parameters import ParameterSpace
from bayesdrill.solver.priors import check_densities, with_explicit_priors
from bayesdrill.solver.problem import ModelError, Observed, Problem
from bayesdrill.solver.reading import Transformed
from bayesdrill.solver.vectors import all_components, as_scalars, with_dirichlet_priors
from bayesdrill.solver.verified import Verified
from bayesdrill.solver.verifier import CheckPoint, Number, Routes, Verifier

_NO_NAMES = "An observed name stands for its value. To predict it, leave it unobserved."


@dataclass(frozen=True)
class QueryContext:
    """The verifier and the two routes for the part of a model that one query needs."""

    verifier: Verifier
    routes: Routes
    components: Mapping[str, Node]

    def node(self, node: Node) -> Node:
        return substitute(node, self.components)

    def read(self, node: Node) -> Expr:
        return self.routes.derivation.context.read(self.node(node))

    def verify(
        self,
        what: str,
        derived: Expr,
        second: Callable[[NumericMarginal, CheckPoint], Number | tuple[Number, Number]],
        method: Method | None = None,
    ) -> Verified:
        routes = self.routes
        return self.verifier.verify(
            what,
            derived,
            lambda check_point: second(routes.numeric(check_point), check_point),
            method or routes.method,
        )


@dataclass(frozen=True)
class BoundModel:
    """A model together with the numbers and data that it was given."""

    stated: Problem
    """The problem as it was typed."""
    problem: Problem
    """The problem with flat and Jeffreys priors written out."""
    constants: Mapping[str, Node]
    """What the model's definitions mean."""
    observations: Mapping[str, Node]
    """Each name observed as one value."""
    _shared: Verifier | None = field(default=None, compare=False)
    """With no free symbols, all queries share one verifier, and so share their integrals."""
    transformed: Mapping[str, Transformed] = field(default_factory=dict)
    """The names whose distribution was stated for a function of them."""
    space: ParameterSpace = field(default_factory=ParameterSpace)
    samples: Mapping[str, Node] = field(default_factory=dict)
    """The size of each sample that is not observed. In `problem`, its name is one observation."""
    joints: tuple[JointDistribution, ...] = ()
    """The joint distributions as they were stated. In `problem`, each is two laws."""

    @classmethod
    def of(
        cls,
        stated: Problem,
        constants: Mapping[str, Node],
        observations: Mapping[str, Node],
        transformed: Mapping[str, Transformed] | None = None,
        space: ParameterSpace | None = None,
        samples: Mapping[str, Node] | None = None,
    ) -> "BoundModel":
        problem, transformed = with_dirichlet_priors(stated.row_by_row()), transformed or {}
        space, samples = space or ParameterSpace(), samples or {}
        if not problem.unknowns and problem.free:
            # Few values of a parameter may suit the data, so each query validates for itself.
            return cls(stated, problem, constants, observations, None, transformed, space)
        scalars, _ = as_scalars(problem, all_components(problem))
        verifier = Verifier(scalars, space)
        check_jacobians(scalars, transformed, verifier.reference_point)
        explicit = with_explicit_priors(scalars, verifier)
        written_out = replace(scalars, unknowns={**scalars.unknowns, **explicit})
        check_densities(_without_joint_formulas(written_out), verifier)
        problem = replace(problem, unknowns={**problem.unknowns, **explicit})
        shared = None if verifier.domains else verifier
        return cls(stated, problem, constants, observations, shared, transformed, space, samples)

    def restated(self, problem: Problem) -> "BoundModel":
        """The model with another problem, which is validated and can answer many queries."""
        model = BoundModel.of(
            problem, self.constants, self.observations, None, self.space, self.samples
        )
        return replace(model, transformed=self.transformed, joints=self.joints)

    def moved_to(self, problem: Problem) -> "BoundModel":
        return BoundModel(problem, problem, self.constants, self.observations, space=self.space)

    def with_parameters(self, values: Mapping[str, Node]) -> "BoundModel":
        """The model in which these free symbols have values."""

        def put_in(nodes: Mapping[str, Node]) -> dict[str, Node]:
            return {name: substitute(node, values) for name, node in nodes.items()}

        if not values:
            return self
        model = replace(
            self,
            constants={**put_in(self.constants), **values},
            observations=put_in(self.observations),
            space=self.space.given(values),
            samples=put_in(self.samples),
            joints=tuple(x.map(lambda node: substitute(node, values)) for x in self.joints),
        )
        return model.restated(self.problem.given(values))

    def within(self, *conditions: Node) -> "BoundModel":
        """The model in which its symbols, or those of a query, meet these conditions too."""
        space = replace(self.space, conditions=(*self.space.conditions, *conditions))
        return replace(self, space=space, _shared=None)

    @cached_property
    def free(self) -> list[str]:
        """The free symbols: the parameters, and any sample size that has no value."""
        return sorted({*self.problem.free, *self.space.names})

    @cached_property
    def names(self) -> list[str]:
        """The name of every scalar unknown, including the components of vectors."""
        whole = [name for name, law in self.problem.unknowns.items() if not law.vector]
        return whole + all_components(self.problem)

    def verifier(self, symbols: Iterable[str] = (), event: Event | None = None) -> Verifier:
        """A verifier. With symbols it is new, since it gathers what one query assumes."""
        symbols = set(symbols) - set(self.names)
        if self._shared and not symbols:
            return self._shared
        scalars, _ = as_scalars(self.problem, self.names)
        problem = _placing_thresholds(scalars, event) if event else scalars
        return Verifier(problem, self.space, symbols)

    def context_for(
        self, names: Iterable[str], event: Event | None = None, jointly: bool = False
    ) -> QueryContext:
        names = sorted(names)
        for name in names:
            if name not in self.names and (name in self.problem.unknowns or "[" in name):
                raise ModelError(unknown_name("single unknown called", name, self.names))
        if not self.names:
            raise ModelError(nothing_unknown(self))
        if set(names).isdisjoint(self.names):
            hint = unknown_name("unknown called", names[0], self.names) if names else _NO_NAMES
            raise ModelError(f"This names none of the model's unknowns. {hint}")
        scalars, components = as_scalars(self.problem, names, jointly)
        wanted = names_in(*(components.get(x, Name(x)) for x in names)) & scalars.unknowns.keys()
        verifier = self.verifier(names, event)
        target = next(iter(wanted)) if len(wanted) == 1 else None
        return QueryContext(
            verifier, verifier.routes(scalars.relevant_to(wanted), target), components
        )


def nothing_unknown(model: BoundModel) -> str:
    """Why a model with no random variable left has no posterior."""
    if not model.free:
        return "Nothing is unknown."
    name = model.free[0]
    return (
        f"{name} has no prior, so it has no posterior. Give it one, as in {name} ~ Flat, or ask "
        f"for an estimate, as in mle({name})."
    )


def _without_joint_formulas(problem: Problem) -> Problem:
    """The problem with only the range of each law that does not integrate to 1 by itself."""
    ranges = {
        name: replace(law, arguments=(("f", number(1)), *law.arguments[1:]), region=None)
        for name, law in problem.unknowns.items()
        if law.partner
    }
    observed = tuple(item for item in problem.observed if not item.law.partner)
    return Problem({**problem.unknowns, **ranges}, observed)


def _placing_thresholds(problem: Problem, event: Event) -> Problem:
    """The problem with an event's thresholds added, so that they are sampled in the support."""
    new = names_in(*event.nodes()) - problem.unknowns.keys() - set(problem.free)
    placed = [
        Observed(unknown.name, problem.unknowns[unknown.name], Sample((other,)))
        for one in event.comparisons
        for unknown, other in ((one.left, one.right), (one.right, one.left))
        if isinstance(unknown, Name) and unknown.name in problem.unknowns
        if isinstance(other, Name) and other.name in new
    ]
    unknowns = dict(problem.unknowns)
    if len(placed) == 2 and placed[0].name == placed[1].name:
        low, high = (
            item.data.nodes()[0]
            for item in placed[:: 1 if event.comparisons[0].sign[0] == "<" else -1]
        )
        unknowns["the range"] = DistributionSpec("Uniform", (("lo", low), ("hi", high)))
        return Problem(unknowns, tuple(placed))
    # As an observed event, a comparison with a sum of counts makes its threshold a whole number.
    others = (Observed.of_event(Apply(x.sign, (x.left, x.right))) for x in event.comparisons)
    return Problem(unknowns, (*problem.observed, *placed, *(others if new else ())))
