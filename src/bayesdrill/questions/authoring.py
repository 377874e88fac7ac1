"""A question as its author states it. All text is Markdown with LaTeX and << placeholders >>."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, field
from fractions import Fraction

from bayesdrill.catalogue.headings import EXAMS, LEVELS
from bayesdrill.errors import BayesdrillError, unknown_name
from bayesdrill.marking.key import Chart
from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.figures import Figure
from bayesdrill.solver import Posterior
from bayesdrill.solver.named_distributions import NamedDistribution
from bayesdrill.solver.verified import Verified, unchecked

Ends = tuple[Numeric | None, Numeric | None]
"""None is no end."""


class QuestionError(BayesdrillError):
    """A fault in a question's file."""


@dataclass(frozen=True)
class Slip:
    """What a real mistake gives, and the mistake, in words addressed to the student.

    Text is a formula or distribution in the question's values. In a Choice, it is the option.
    """

    value: Numeric | str | NamedDistribution
    why: str


@dataclass(frozen=True)
class Count:
    """A whole number, marked exactly.

    `by_hand` is the formula that a student would use, in the question's values. It must reproduce
    the key. If it names an earlier part's answer, the part earns follow-through credit.
    """

    prompt: str
    answer: Verified
    _: KW_ONLY
    working: str
    slips: Sequence[Slip] = ()
    by_hand: str = ""
    marks: int = 1


@dataclass(frozen=True, kw_only=True)
class Number(Count):
    """A rounded number. Its range also holds what `by_hand` gives from rounded inputs."""

    decimals: int = 3
    between: tuple[Fraction, Fraction] | None = None
    """The author's own range, in place of the one that would be worked out."""


@dataclass(frozen=True)
class Choice:
    """One right option, among up to three of the slips."""

    prompt: str
    answer: str | NamedDistribution
    _: KW_ONLY
    working: str
    slips: Sequence[Slip]
    marks: int = 1
    place: int | None = None
    """In a fixed question, the right option's place as it was written. All options are then set."""


@dataclass(frozen=True)
class Statement:
    text: str
    true: bool
    why: str
    """The reason that it is true, or a counterexample."""


@dataclass(frozen=True)
class Multi:
    """Four statements drawn from a pool, at least one of them true.

    `true` and `false` add to the pool. They map each statement to its reason.
    """

    prompt: str
    pool: Sequence[Statement] = ()
    _: KW_ONLY
    true: InitVar[Mapping[str, str] | None] = None
    false: InitVar[Mapping[str, str] | None] = None
    marks: int = 2
    working: str = ""
    """Printed after the statements' own reasons."""
    shows_all: bool = False
    """Whether every statement is set, in place of four that are drawn."""

    def __post_init__(
        self, true: Mapping[str, str] | None, false: Mapping[str, str] | None
    ) -> None:
        pool = [
            *self.pool,
            *(Statement(text, True, why) for text, why in (true or {}).items()),
            *(Statement(text, False, why) for text, why in (false or {}).items()),
        ]
        for text in sorted({x.text for x in pool if x.true} & {x.text for x in pool if not x.true}):
            raise QuestionError(f"{text!r} is given as both true and false.")
        object.__setattr__(self, "pool", pool)


@dataclass(frozen=True)
class Distribution:
    """A family with its parameters: `posterior.distribution`, or text that the author vouches for.

    `names` lets later parts call its parameters by name, as "A B", and so follow through from it.
    """

    prompt: str
    answer: NamedDistribution | str
    _: KW_ONLY
    working: str
    slips: Sequence[Slip] = ()
    names: str = ""
    by_hand: str = ""
    symbols: str = ""
    decimals: int = 3
    marks: int = 1


@dataclass(frozen=True)
class Formula:
    """A formula in `symbols`, from the solver. `written` is how it is printed, and must equal it.

    Any other name in `written` or in a slip takes this variant's value. `by_hand` is the
    formula as it follows from earlier answers, and earns follow-through credit.
    """

    prompt: str
    answer: Verified | str
    _: KW_ONLY
    symbols: str
    working: str
    written: str = ""
    by_hand: str = ""
    slips: Sequence[Slip] = ()
    domains: Mapping[str, Ends] = field(default_factory=dict)
    marks: int = 2


@dataclass(frozen=True)
class Kernel:
    """A density up to a constant. `written` is held to the posterior, or to its derived prior."""

    prompt: str
    posterior: Posterior
    written: str
    _: KW_ONLY
    between: Ends
    working: str
    slips: Sequence[Slip] = ()
    of_prior: bool = False
    by_hand: str = ""
    symbols: str = ""
    domains: Mapping[str, Ends] = field(default_factory=dict)
    marks: int = 1


@dataclass(frozen=True)
class Written:
    """A derivation or an explanation, which the instructor marks against `working`."""

    prompt: str
    _: KW_ONLY
    working: str
    marks: int = 3


@dataclass(frozen=True)
class Unasked:
    """It keeps the place of a part that will not be printed, and so was not solved."""

    prompt: str = ""
    marks: int = 1


Part = Count | Choice | Multi | Distribution | Formula | Kernel | Written | Unasked


@dataclass(frozen=True, kw_only=True)
class Question:
    stem: str
    values: Mapping[str, object]
    """What placeholders and formulas may name. Usually `locals()`."""
    parts: Sequence[Part]
    hint: str = ""
    """It names the method, and gives no part of the answer."""
    charts: Sequence[Chart] = ()
    """Printed under the stem."""
    working: str = ""
    """Working that the parts share. It is printed before their own."""
    figure: Figure | None = None
    """Printed with the solution only."""
    interpreter: Callable[[str, Mapping[str, object]], object] | None = None
    """What reads a Markdown question's placeholders, which may hold more than arithmetic."""
    is_fixed: bool = False
    """Whether it is meant to be the same every time."""


@dataclass(frozen=True)
class Template:
    make: Callable[[Draw], Question]
    level: int
    seen_in: tuple[str, ...]
    has_written_part: bool
    alone: str | None


def question(
    *,
    level: int,
    seen_in: Sequence[str] = (),
    has_written_part: bool = False,
    alone: str | None = None,
) -> Callable[[Callable[[Draw], Question]], Template]:
    """Marks the one function in a file that makes its question.

    One that has a written part does not mark itself, so a sheet takes it last. `alone` has the
    letters of the parts that can be set with only the stem, as in "ac".
    """
    if level not in LEVELS:
        raise QuestionError("A level is 1, 2 or 3.")
    for exam in seen_in:
        if exam not in EXAMS:
            raise QuestionError(unknown_name("exam", exam, EXAMS))
    return lambda make: Template(make, level, tuple(seen_in), has_written_part, alone)


def stated(value: Numeric) -> Verified:
    """An answer that the author vouches for. Its key says so, and never says "verified"."""
    return unchecked(as_fraction(value), "stated")
