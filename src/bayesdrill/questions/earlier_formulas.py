"""Working from an earlier answer that is a formula, or from a parameter that is one."""

from collections.abc import Collection, Sequence

from bayesdrill.marking.key import FollowThrough
from bayesdrill.notation.decimals import exact_text
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import Node, names_in, substitute
from bayesdrill.notation.writing import expression_text
from bayesdrill.questions.lines import Text, at_line
from bayesdrill.questions.number_keys import sources_among
from bayesdrill.questions.placeholders import Values, is_number
from bayesdrill.questions.working import Source


def written_out(node: Node, values: Values, symbols: Collection[str] = ()) -> Node:
    """With each earlier formula in place of its name."""
    formulas = {name: x.node for name, x in values.formulas.items() if name not in symbols}
    return substitute(node, formulas) if formulas else node


def by_hand_written_out(by_hand: str, values: Values) -> str:
    """The same text, unless it names an earlier formula."""
    if not (by_hand and values.formulas):
        return by_hand
    with at_line(by_hand):
        node = parse_expression(by_hand)
    if names_in(node).isdisjoint(values.formulas):
        return by_hand
    text = expression_text(written_out(node, values))
    return Text(text, by_hand.line) if isinstance(by_hand, Text) else text


def follow_through(
    by_hand: str, symbols: Collection[str], values: Values, earlier: Sequence[Source]
) -> FollowThrough | None:
    """A symbol of an earlier formula that is not one of these `symbols` takes its value."""
    names = names_in(parse_expression(by_hand)) - set(symbols)
    formulas = {name: values.formulas[name] for name in sorted(names) if name in values.formulas}
    # The student's formula may use a symbol that the key's does not.
    inner = {x for formula in formulas.values() for x in formula.symbols if x not in symbols}
    given = {name for name in inner if name in values and is_number(values[name])}
    numbers = values.numbers(sorted((names - formulas.keys()) | given))
    sources = sources_among(numbers, values, earlier)
    parts = {k: x.label for k, x in formulas.items()} | {k: x.label for k, x in sources.items()}
    constants = {name: exact_text(x) for name, x in numbers.items() if name not in sources}
    return FollowThrough(str(by_hand), parts, constants) if parts else None
