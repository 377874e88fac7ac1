"""Marking schemes: what may be set, for how many marks, and what a wrong answer costs."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal, get_args

from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.marking.records import Record
from bayesdrill.marking.scheme_names import GATE, ICAR, ISS, JAM, PLAIN
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.tokens import NotationError

Kind = Literal["number", "choice", "multi", "distribution", "formula", "kernel", "written"]

_ITEMS: dict[Kind, str] = {
    "choice": "single-choice",
    "multi": "multi-select",
    "number": "numerical",
}
_SHARES = {
    Fraction(1): "all",
    Fraction(1, 2): "half",
    Fraction(1, 3): "a third",
    Fraction(1, 4): "a quarter",
}
_ALL_OR_NOTHING = "A multi-select item needs all its right options and no others."
_FOLLOW_THROUGH = "An answer worked rightly from your own earlier answer can earn its marks."


class Rule(Record, frozen=True):
    """An instructor's changes to a scheme. A penalty is a share of the item's marks."""

    wrong_choice: str | float | None = None
    wrong_multi: str | float | None = None
    wrong_number: str | float | None = None
    follow_through: bool | None = None

    def __post_init__(self) -> None:
        self.penalties()

    def penalties(self) -> dict[Kind, Fraction]:
        stated: dict[Kind, str | float | None] = {
            "choice": self.wrong_choice,
            "multi": self.wrong_multi,
            "number": self.wrong_number,
        }
        return {kind: _share(kind, str(x)) for kind, x in stated.items() if x is not None}


@dataclass(frozen=True)
class Scheme:
    name: str
    kinds: frozenset[Kind] = frozenset(get_args(Kind))
    """Any other kind of part is set as a choice. A written one cannot be."""
    allowed_marks: tuple[Decimal, ...] = ()
    penalties: dict[Kind, Fraction] = field(default_factory=dict, hash=False)
    """The share of its marks that a wrong answer loses."""
    two_options_are_wrong: bool = False
    follow_through: bool = False

    @property
    def choices_only(self) -> bool:
        return self.kinds == {"choice"}

    @property
    def rule(self) -> str:
        """In words, as it is printed on a paper."""
        losses = [
            f"A wrong answer to a {item} item loses {_SHARES.get(share, share)} of its marks."
            for kind, item in _ITEMS.items()
            if (share := self.penalties.get(kind)) and kind in self.kinds
        ]
        others = "A blank" if self.choices_only else "A blank, or any other wrong answer,"
        return " ".join(
            [
                *losses,
                f"{others} loses nothing." if losses else "There are no negative marks.",
                *["Two options marked count as wrong."] * self.two_options_are_wrong,
                *[_ALL_OR_NOTHING] * ("multi" in self.kinds),
                *[_FOLLOW_THROUGH] * self.follow_through,
            ]
        )

    def marks_for(self, asked: Decimal) -> Decimal:
        return min(self.allowed_marks, key=lambda marks: abs(marks - asked), default=asked)

    def penalty(self, kind: Kind, full: Fraction) -> Fraction:
        """The marks for a wrong answer: zero or less."""
        return -self.penalties[kind] * full if kind in self.penalties else Fraction(0)

    def keeping(self, *kinds: Kind) -> "Scheme":
        return replace(self, kinds=frozenset(kinds))


_GATE = Scheme(
    GATE, frozenset(_ITEMS), (Decimal(1), Decimal(2)), penalties={"choice": Fraction(1, 3)}
)
_CHOICES = frozenset[Kind](["choice"])

SCHEMES = {
    scheme.name: scheme
    for scheme in [
        Scheme(PLAIN, follow_through=True),
        _GATE,
        replace(_GATE, name=JAM),
        Scheme(
            ISS,
            _CHOICES,
            (Decimal("2.5"),),
            penalties={"choice": Fraction(1, 3)},
            two_options_are_wrong=True,
        ),
        Scheme(ICAR, _CHOICES, (Decimal(4),), penalties={"choice": Fraction(1, 4)}),
    ]
}


def find_scheme(name: str, rule: Rule | None = None) -> Scheme:
    scheme = SCHEMES.get(name.strip().lower())
    if scheme is None:
        raise BayesdrillError(unknown_name("scheme", name, SCHEMES))
    if rule is None:
        return scheme
    penalties = {kind: x for kind, x in (scheme.penalties | rule.penalties()).items() if x}
    follows = scheme.follow_through if rule.follow_through is None else rule.follow_through
    return replace(scheme, penalties=penalties, follow_through=follows)


def _share(kind: Kind, text: str) -> Fraction:
    try:
        share = abs(read_number(text)[0])
    except NotationError:
        share = None
    if share is None or share > 1:
        raise ValueError(f'wrong_{kind} is the share of the marks lost, from 0 to 1, such as "1/4"')
    return share
