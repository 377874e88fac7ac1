"""What makes one part of a key usable. A fault is found on loading, before anyone is marked."""

from functools import lru_cache
from typing import TYPE_CHECKING

from bayesdrill.marking.ranges import in_range, key_number
from bayesdrill.notation.equivalence import Domains, reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.letters import read_letters
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.typed_laws import UnknownFamilyError, read_distribution

if TYPE_CHECKING:
    from bayesdrill.marking.key import Accepted, KeyPart, KeySlip, Range

_NAMED_FAMILIES = ("Normal", "Gamma", "Exponential")


def validate(part: "KeyPart") -> None:
    if not part.label.strip():
        raise NotationError("A part needs a label.")
    if not (part.marks.is_finite() and 0 < part.marks <= 1000):
        raise NotationError("Its marks must be above 0 and at most 1000.")
    if part.kind == "written" or (part.marks_to_all and not part.answer):
        return
    if not part.answer.strip():
        raise NotationError('It needs an "answer".')
    if strays := [name for name in part.domains if name not in part.names]:
        raise NotationError(f'{strays[0]} has a domain, but is not among its "symbols".')
    if any(
        low is not None and high is not None and low >= high for low, high in part.domains.values()
    ):
        raise NotationError("A domain must run from its lower end to its upper.")
    if part.kind == "kernel" and part.variable not in part.names:
        raise NotationError('It needs a "variable", which is one of its "symbols".')
    if part.kind == "number" and not part.range and key_number(part.answer).denominator != 1:
        raise NotationError('It needs a "range", such as ["0.666", "0.668"].')
    for answer in part.accepted:
        _validate_answer(part, answer)
    for slip in part.slips:
        _validate_answer(part, slip)
    if (rule := part.follow_through) and part.kind == "distribution":
        read_distribution(rule.formula, (*rule.constants, *rule.parts))
    elif rule:
        parse_expression(rule.formula)


def _validate_answer(part: "KeyPart", one: "KeyPart | Accepted | KeySlip") -> None:
    if part.kind in ("choice", "multi"):
        letters = read_letters(one.answer, part.option_count)
        if part.kind == "choice" and len(letters) > 1:
            raise NotationError('A "choice" has one right option. Use "multi" for several.')
    elif part.kind == "number":
        if not in_range(key_number(one.answer), one):
            raise NotationError(f"The answer {one.answer} is outside its own range.")
    elif part.kind == "distribution":
        _validate_distribution(part, one)
    else:
        part.reference(one.answer)


def _validate_distribution(part: "KeyPart", one: "KeyPart | Accepted | KeySlip") -> None:
    try:
        _validate_law(one.answer, tuple(one.ranges.items()), part.all_domains)
    except UnknownFamilyError:
        # Such as a mixture. It is right as written, and otherwise goes to the instructor.
        if one is not part or "(" not in one.answer:
            raise


@lru_cache(maxsize=8192)
def _validate_law(text: str, ranges: tuple[tuple[str, "Range"], ...], domains: Domains) -> None:
    law = read_distribution(text, tuple(name for name, *_ in domains))
    if law.family in _NAMED_FAMILIES and any(x.is_guessed for x in law.arguments):
        raise NotationError(f"Books differ on {text}, so name its parameters: {law}.")
    for node in law.standard[1]:
        reference(node, domains) if domains else evaluate(node)
    values = dict(zip(law.names, law.nodes, strict=True))
    for name, (low, high) in ranges:
        if name not in values:
            raise NotationError(f"Its ranges are for {', '.join(values)}, not {name}.")
        if not key_number(low) <= evaluate(values[name]) <= key_number(high):
            raise NotationError(f"In {text}, {name} is outside its own range.")
