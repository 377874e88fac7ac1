"""Events about one unknown: `theta > 0.5`, `theta = 2`, `1 < theta <= 3`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.parser import Parser
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Name

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}


@dataclass(frozen=True)
class Event:
    """An interval. A missing end is infinite."""

    lower: Fraction | None = None
    upper: Fraction | None = None
    holds_lower: bool = True
    holds_upper: bool = True

    @property
    def point(self) -> Fraction | None:
        return self.lower if self.lower == self.upper else None

    def __contains__(self, x: Fraction) -> bool:
        above = self.lower is None or x > self.lower or (x == self.lower and self.holds_lower)
        below = self.upper is None or x < self.upper or (x == self.upper and self.holds_upper)
        return above and below


def parse_event(text: str, unknown: str, values: Mapping[str, Fraction]) -> Event:
    parser = Parser(text)
    terms, signs = [parser.expression()], []
    while sign := parser.accept(*_MIRRORED):
        signs.append(sign)
        terms.append(parser.expression())
    parser.finish()
    misuse = NotationError(f"Write an event like {unknown} > 1 or 1 < {unknown} < 2, not {text!r}.")
    if not signs:
        raise misuse
    event = Event()
    for left, sign, right in zip(terms, signs, terms[1:], strict=False):
        if right == Name(unknown):
            left, sign, right = right, _MIRRORED[sign], left
        sets_lower, sets_upper = sign[0] != "<", sign[0] != ">"
        repeats = (sets_lower and event.lower is not None) or (
            sets_upper and event.upper is not None
        )
        if left != Name(unknown) or repeats:
            raise misuse
        if sets_lower:
            event = replace(event, lower=evaluate(right, values), holds_lower="=" in sign)
        if sets_upper:
            event = replace(event, upper=evaluate(right, values), holds_upper="=" in sign)
    if len(signs) > 1 and (event.lower or 0) >= (event.upper or 0):
        raise NotationError(f"In {text!r} the lower end is not below the upper end.")
    return event
