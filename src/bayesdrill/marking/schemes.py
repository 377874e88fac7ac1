"""Marking schemes: what may be set, for how many marks, and what a wrong answer costs."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from bayesdrill.errors import BayesdrillError, unknown_name


@dataclass(frozen=True)
class Scheme:
    name: str
    rule: str
    """The rule in words, as it is printed on a sheet."""
    allowed_marks: tuple[Decimal, ...] = ()
    choice_penalty: Fraction = Fraction(0)
    """The share of its marks that a wrong choice loses."""
    choices_only: bool = False
    two_options_are_wrong: bool = False
    follow_through: bool = False
    takes_every_kind: bool = False
    """Otherwise a formula or distribution is set as a choice, and nothing is written."""

    def marks_for(self, asked: Decimal) -> Decimal:
        return min(self.allowed_marks, key=lambda marks: abs(marks - asked), default=asked)


_GATE = Scheme(
    "gate",
    "A wrong answer to a single-choice item loses a third of that item's marks. Numerical and "
    "multi-select items have no negative marks and no part credit.",
    allowed_marks=(Decimal(1), Decimal(2)),
    choice_penalty=Fraction(1, 3),
)

SCHEMES = {
    scheme.name: scheme
    for scheme in [
        Scheme(
            "plain",
            "There are no negative marks. A multi-select item needs all its right options and "
            "no others. Right working from a wrong answer to an earlier part earns its marks.",
            follow_through=True,
            takes_every_kind=True,
        ),
        _GATE,
        replace(_GATE, name="jam"),
        Scheme(
            "iss",
            "Each item has one right option. A wrong answer loses a third of the item's marks, "
            "and two options marked count as wrong. A blank loses nothing.",
            allowed_marks=(Decimal("2.5"),),
            choice_penalty=Fraction(1, 3),
            choices_only=True,
            two_options_are_wrong=True,
        ),
        Scheme(
            "icar",
            "Each item has one right option. A wrong answer loses 1 mark. A blank loses nothing.",
            allowed_marks=(Decimal(4),),
            choice_penalty=Fraction(1, 4),
            choices_only=True,
        ),
    ]
}


def find_scheme(name: str) -> Scheme:
    scheme = SCHEMES.get(name.strip().lower())
    if scheme is None:
        raise BayesdrillError(unknown_name("scheme", name, SCHEMES))
    return scheme
