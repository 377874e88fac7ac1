"""Working each `by_hand` formula as the sheet tells a student to, and marking the result.

The key bounds such working by interval arithmetic. This check does the working itself.
"""

from collections.abc import Iterator, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from bayesdrill.marking.key import KeyPart, split_source
from bayesdrill.marking.kinds.follow_through import number_or_formula
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.ranges import key_number
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.notation.decimals import as_fraction, fixed, places_for, rounded
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.law_parser import parse_law
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import Apply, Constant, Node, fold
from bayesdrill.questions.authoring import Count, Distribution
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.variants import Variant
from bayesdrill.questions.working import is_z_score, printed_decimal


def working_faults(variant: Variant) -> Iterator[str]:
    """The student goes on from their own rounded answers, and gets no follow-through credit."""
    values = Values(variant.source.values, variant.source.interpreter)
    printed = variant.question.values
    given = {x: shown for x in printed if (shown := printed_decimal(x, printed)) is not None}
    marks: dict[str, Mark] = {}
    for part, key in zip(variant.source.parts, variant.parts, strict=True):
        if key.kind == "written":
            continue
        typed = key.answer
        if isinstance(part, Count | Distribution) and part.by_hand and not key.symbols:
            typed = _hand_answer(part, key, values, given | _own_answers(key, marks))
        marks[key.label] = mark = mark_part(key, typed, SCHEMES["plain"])
        if mark.verdict != "right":
            yield (
                f"{key.label}: by_hand, rounded as the sheet allows, gives {typed}, "
                f"which is marked {mark.verdict}."
            )
            return


def _own_answers(key: KeyPart, marks: Mapping[str, Mark]) -> dict[str, Fraction]:
    if not (rule := key.follow_through):
        return {}
    found = {}
    for name, source in rule.parts.items():
        label, parameter = split_source(source, marks)
        typed = marks[label].readings.get(parameter)
        keyed = number_or_formula(marks[label].part.formula_of(parameter))
        found[name] = typed[0] if typed else keyed
    own = {name: x for name, x in found.items() if isinstance(x, Fraction)}
    numbers = {name: key_number(text) for name, text in rule.constants.items()} | own
    return own | {k: evaluate(x, numbers) for k, x in found.items() if not isinstance(x, Fraction)}


def _hand_answer(
    part: Count | Distribution, key: KeyPart, values: Values, seen: Mapping[str, Fraction]
) -> str:
    """`seen` holds the numbers that the student reads from the page or from earlier answers."""

    def named(name: str) -> Fraction:
        value = seen[name] if name in seen else values.evaluate(name)
        is_score = name in values and is_z_score(name, values[name])
        return rounded(value, 2) if is_score else _carry(value)

    def step(function: str, arguments: list[Fraction]) -> Fraction:
        return _carry(evaluate(Apply(function, tuple(map(Constant, arguments)))))

    def worked(formula: Node) -> Fraction:
        return fold(formula, as_fraction, named, step)

    if isinstance(part, Count):
        return fixed(worked(parse_expression(part.by_hand)), key.places)

    def parameter(formula: Node) -> str:
        value = worked(formula)
        return fixed(value, max(part.decimals, places_for(value, 2)))

    law = parse_law(part.by_hand, "")
    given = [*law.arguments, ("lower", law.lower), ("upper", law.upper)]
    parameters = [f"{name}={parameter(node)}" for name, node in given if node]
    return f"{law.family}({', '.join([*parameters, *map(parameter, law.vector)])})"


def _carry(value: Fraction) -> Fraction:
    """To four decimal places, or to four significant figures where that keeps more."""
    if abs(value) >= 1:
        return rounded(value, 4)
    return Fraction(Context(4, ROUND_HALF_UP).divide(Decimal(value.numerator), value.denominator))
