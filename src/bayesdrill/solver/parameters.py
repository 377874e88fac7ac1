"""The values that a model's parameters may take. A parameter is a name with no distribution."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from bayesdrill.notation.events import conjuncts
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import SIZE
from bayesdrill.notation.tree import Apply, Name, Node, names_in, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.supports import Span, Values, overlap


@dataclass(frozen=True)
class ParameterSpace:
    conditions: tuple[Node, ...] = ()
    """What the model states of its parameters. Each is one comparison, or a choice of values."""
    sizes: tuple[Node, ...] = ()
    """The sizes of the samples, which are whole numbers."""

    @property
    def names(self) -> frozenset[str]:
        return names_in(*self.conditions, *self.sizes)

    def map(self, change: Callable[[Node], Node]) -> "ParameterSpace":
        return ParameterSpace(tuple(map(change, self.conditions)), tuple(map(change, self.sizes)))

    def given(self, values: Mapping[str, Node]) -> "ParameterSpace":
        """The space of the other parameters. It refuses values that lie outside this one."""
        space = self.map(lambda node: substitute(node, values))
        for stated, condition in zip(self.conditions, space.conditions, strict=True):
            if not names_in(condition) and not evaluate(condition):
                names = " and ".join(sorted(names_in(stated)))
                raise ModelError(
                    f"The value of {names} is outside the range that the model states, which is "
                    f"{expression_text(stated)[1:-1]}."
                )
        for size in space.sizes:
            if not names_in(size) and not SIZE.holds(evaluate(size)):
                raise ModelError(
                    "A sample's size must be a whole number from 1 up, not "
                    f"{expression_text(size)}."
                )
        return ParameterSpace(tuple(filter(names_in, space.conditions)), space.sizes)

    def holds(self, values: Values) -> bool:
        """Whether these values meet every condition that is about them alone."""
        known = values.keys()
        return all(evaluate(x, values) for x in self.conditions if names_in(x) <= known) and all(
            SIZE.holds(evaluate(x, values)) for x in self.sizes if names_in(x) <= known
        )

    def listed(self, name: str) -> list[Node]:
        """The values of a parameter with a finite set, such as `theta in {1, 2}`."""
        for condition in self.conditions:
            is_choice = isinstance(condition, Apply) and condition.function == "or"
            options = condition.arguments if isinstance(condition, Apply) and is_choice else ()
            values = [x.arguments[1] for x in options if _is_value_of(name, x)]  # type: ignore[union-attr]
            if values and len(values) == len(options):
                return values
        return []

    def span(self, name: str) -> Span:
        """The ends that plain numbers set for a parameter, with None for no end."""
        span: Span = None, None
        if values := list(map(evaluate, self.listed(name))):
            span = min(values), max(values)
        for direction, end in self._ends(name):
            span = overlap(span, (end, None) if direction > 0 else (None, end))
        return span

    def _ends(self, name: str) -> Iterator[tuple[int, Fraction]]:
        for condition in self.conditions:
            if isinstance(condition, Apply) and condition.function[0] in "<>":
                small, large = condition.arguments[:: 1 if condition.function[0] == "<" else -1]
                if large == Name(name) and not names_in(small):
                    yield 1, evaluate(small)
                if small == Name(name) and not names_in(large):
                    yield -1, evaluate(large)


def range_conditions(statement: Node) -> list[Node]:
    """The comparisons in a statement about parameters, without any with an infinite end."""
    return [x for x in conjuncts(statement) if "inf" not in names_in(x)]


def _is_value_of(name: str, node: Node) -> bool:
    match node:
        case Apply("=", (Name(own), value)):
            return own == name and not names_in(value)
    return False
