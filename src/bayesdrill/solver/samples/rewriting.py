"""The statistics of one sample, written in a few variables whose distributions are known."""

from collections.abc import Callable, Collection, Sequence
from itertools import count

from sympy import Expr

from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.notation.statistics import outermost_statistics
from bayesdrill.notation.tree import Name, Node, combine, names_in, number
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.samples.observation import Observation
from bayesdrill.solver.samples.references import element, sample_of
from bayesdrill.solver.samples.sums import law_of_sum, standardised


class Rewriting:
    """What `nodes` ask of one sample, and the variables that a method has found for that."""

    def __init__(
        self, model: BoundModel, name: str, nodes: Sequence[Node], taken: Collection[str]
    ) -> None:
        self.model, self.name, self.nodes, self._taken = model, name, nodes, taken
        self.size = model.samples[name]
        self.statistics = [x for x in outermost_statistics(*nodes) if sample_of(x, model) == name]
        indexed = {x: place[0] for x in sorted(names_in(*nodes)) if (place := element(x, model))}
        self.random_names = {*model.problem.unknowns, *indexed}
        self.elements = [x for x, sample in indexed.items() if sample == name]
        """The observations that have names, such as x[1]."""
        self.rest = tidy(combine("-", self.size, number(len(self.elements))))
        """The number of the other observations."""
        self.laws: dict[str, DistributionSpec] = {}
        self.definitions: dict[str, Node] = {}
        """What each variable is. A statistic here leaves out the observations that have names."""
        self.replacements: dict[Node, Node] = {}
        """What each statistic of the query is, in terms of the variables."""
        self.reasons: list[Callable[[], str]] = []
        self.conditions: list[Expr] = []
        self.is_exact = True

    def new_name(self, suggestion: str) -> str:
        names = (suggestion + f"_{k}" * (k > 1) for k in count(1))
        return next(x for x in names if x not in self._taken and x not in self.laws)

    def variable(self, suggestion: str, law: DistributionSpec, definition: Node) -> Name:
        name = self.new_name(suggestion)
        self.laws[name], self.definitions[name] = law, definition
        return Name(name)

    def singles(self, names: Sequence[str]) -> dict[str, Node]:
        """A variable for each of these observations."""
        law = self.model.problem.unknowns[self.name]
        for name in names:
            self.replacements[Name(name)] = self.variable(
                name.replace("[", "").rstrip("]"), law, Name(name)
            )
        return {name: self.replacements[Name(name)] for name in names}

    def total(self, term: Node, size: Node, meaning: Node, letter: str = "T") -> Node:
        """The sum of so many terms, as a function of a new variable. `meaning` defines the sum."""
        found = law_of_sum(self.model, self.name, term, size)
        self.reasons.append(found.steps)
        self.conditions += found.conditions
        self.is_exact &= found.is_exact
        definition = standardised(meaning, found.shift, found.scale)
        return found.total(self.variable(letter, found.law, definition))

    def observation(self, term: Node | None = None) -> Observation:
        return Observation.of(self.model, self.name, term or Name(self.name), self.rest)
