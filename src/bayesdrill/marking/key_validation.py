"""Finding a fault in a key as it is loaded, before anyone is marked."""

from functools import lru_cache
from typing import TYPE_CHECKING

from bayesdrill.marking.ranges import in_range, key_number
from bayesdrill.notation.conventions import law_text, standard_form
from bayesdrill.notation.equivalence import Domains, reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.law_parser import UnknownFamilyError, read_distribution
from bayesdrill.notation.letters import read_letters
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError

if TYPE_CHECKING:
    from bayesdrill.marking.key import Accepted, KeyPart, KeySlip, Range


def validate_part(part: "KeyPart") -> None:
    """Raises NotationError if the part could not be marked as it is written."""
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
        if not in_range(key_number(one.answer), one.answer, one.range):
            raise NotationError(f"The answer {one.answer} is outside its own range.")
    elif part.kind == "distribution":
        try:
            _validate_law(one.answer, tuple(one.ranges.items()), part.all_domains)
        except UnknownFamilyError:
            # Such as a mixture. It is right as written, and otherwise goes to the instructor.
            if one is not part or "(" not in one.answer:
                raise
    else:
        part.reference(one.answer)


@lru_cache(maxsize=8192)
def _validate_law(text: str, ranges: tuple[tuple[str, "Range"], ...], domains: Domains) -> None:
    law = read_distribution(text, tuple(name for name, *_ in domains))
    if any(x.is_guessed and len(FAMILIES[law.family].parameters[-1]) > 1 for x in law.written):
        named = law_text(law.family, law.written)
        raise NotationError(f"Books differ on {text}, so name its parameters: {named}.")
    for node in standard_form(law)[1]:
        reference(node, domains) if domains else evaluate(node)
    values = law.parameters
    for name, (low, high) in ranges:
        if name not in values:
            raise NotationError(f"Its ranges are for {', '.join(values)}, not {name}.")
        if not key_number(low) <= evaluate(values[name]) <= key_number(high):
            raise NotationError(f"In {text}, {name} is outside its own range.")
