"""The values that a later part rightly follows from, given the student's own earlier answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from bayesdrill.marking.key import KeyPart, split_source
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.ranges import key_number
from bayesdrill.notation.equivalence import reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Node, names_in, substitute


@dataclass(frozen=True)
class Inputs:
    formula: str
    values: Mapping[str, Fraction]
    own: tuple[Fraction | Node, ...]
    """Those that are the student's, and not the key's."""
    note: str
    formulas: Mapping[str, Node] = field(default_factory=dict)

    def expected(self, symbols: tuple[str, ...] = ()) -> Node:
        """What right working gives, as a formula in these symbols."""
        numbers = {**NAMED_CONSTANTS, **{name: Constant(x) for name, x in self.values.items()}}
        node = substitute(parse_expression(self.formula), self.formulas)
        node = substitute(node, {name: x for name, x in numbers.items() if name not in symbols})
        if strays := names_in(node) - set(symbols):
            raise NotationError(f"{min(strays)} has no value.")
        return node


def inputs_for(part: KeyPart, earlier: Mapping[str, Mark]) -> Inputs | None:
    """None unless an earlier answer differs from its key."""
    rule = part.follow_through
    if rule is None or not earlier:
        return None
    values = {name: key_number(text) for name, text in rule.constants.items()}
    formulas, own, labels = dict[str, Node](), list[Fraction | Node](), []
    for name, source in rule.parts.items():
        label, parameter = split_source(source, earlier)
        taken, is_own = _taken(earlier[label], parameter)
        if isinstance(taken, Fraction):
            values[name] = taken
        else:
            formulas[name] = taken
        # A formula is exact, so even the key's own rounded number gives one that is not the key.
        if is_own or (part.kind in ("formula", "kernel") and earlier[label].verdict == "right"):
            own.append(taken)
            labels.append(label)
    # A row of zeros fits many formulas and shows no working.
    if not own or 0 in own or (formulas and part.kind == "distribution"):
        return None
    note = (
        f"Follow-through: right working from the answer to {' and '.join(dict.fromkeys(labels))}."
    )
    return Inputs(rule.formula, values, tuple(own), note, formulas)


def number_or_formula(node: Node) -> Fraction | Node:
    return node if names_in(node) else evaluate(node)


def _taken(mark: Mark, parameter: str) -> tuple[Fraction | Node, bool]:
    """The student's reading that is nearest the key, and whether it differs from the key."""
    key, typed = mark.part.formula_of(parameter), mark.readings.get(parameter, ())
    correct = number_or_formula(key)
    numbers = [x for x in typed if isinstance(x, Fraction)]
    if isinstance(correct, Fraction) and len(numbers) == len(typed):
        nearest = min(numbers, key=lambda x: abs(x - correct), default=correct)
        return nearest, nearest != correct
    nodes = (Constant(x) if isinstance(x, Fraction) else x for x in typed)
    if not typed or any(reference(key, mark.part.all_domains).compare(x) == "same" for x in nodes):
        return correct, False
    return typed[0], True
