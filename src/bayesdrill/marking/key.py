"""What a key holds. It is complete: a paper marks the same under any later version."""

# msgspec copies an empty default for each record.
# ruff: noqa: RUF012

import re
from collections import Counter
from collections.abc import Container
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from bayesdrill.checks import Check
from bayesdrill.marking.key_validation import validate_part
from bayesdrill.marking.ranges import key_number
from bayesdrill.marking.records import Record
from bayesdrill.marking.schemes import Kind, Rule, Scheme, find_scheme
from bayesdrill.notation.algebra import plain_formula, read_formula
from bayesdrill.notation.equivalence import Domains, Reference, reference
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.law_parser import read_distribution
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError, normalise
from bayesdrill.notation.tree import NAMED_CONSTANTS, Constant, Node, names_in

FORMAT = 1

Range = tuple[str, str]


class Accepted(Record, frozen=True):
    """An answer other than the key's own that also earns the marks."""

    answer: str
    range: Range | None = None
    ranges: dict[str, Range] = {}


class KeySlip(Record, frozen=True):
    """A wrong answer and the mistake behind it. In a multi-select: one option, misjudged."""

    answer: str
    why: str
    range: Range | None = None
    ranges: dict[str, Range] = {}


class FollowThrough(Record, frozen=True):
    """A part's answer as a formula of constants and earlier parts.

    `parts` maps a name to the label of a number or formula, or to a parameter, as `Q1a.rate`.
    """

    formula: str
    parts: dict[str, str]
    constants: dict[str, str] = {}


class KeyPart(Record, frozen=True):
    label: str
    kind: Kind
    marks: Decimal
    answer: str = ""
    range: Range | None = None
    ranges: dict[str, Range] = {}
    """A distribution's, by parameter."""
    also: tuple[Accepted, ...] = ()
    marks_to_all: bool = False
    symbols: tuple[str, ...] = ()
    variable: str = ""
    domains: dict[str, tuple[float | None, float | None]] = {}
    question: str = ""
    prompt: str = ""
    options: tuple[str, ...] = ()
    check: Check | None = None
    slips: tuple[KeySlip, ...] = ()
    follow_through: FollowThrough | None = None
    solution: str = ""

    def __post_init__(self) -> None:
        try:
            validate_part(self)
        except NotationError as error:
            raise ValueError(f"{self.label}: {error.reason}") from None

    @property
    def full(self) -> Fraction:
        return _fraction(self.marks)

    @property
    def accepted(self) -> tuple["KeyPart | Accepted", ...]:
        return self, *self.also

    @property
    def option_count(self) -> int:
        """A key typed by hand lists no options: it gets A to E, or A to H if its answer needs."""
        return len(self.options) or (8 if set(self.answer.upper()) & set("FGH") else 5)

    @property
    def names(self) -> tuple[str, ...]:
        """Its symbols. A formula that lists none has those that its answer uses."""
        if self.symbols or self.kind == "distribution":
            return self.symbols
        used = names_in(parse_expression(plain_formula(self.answer))) - NAMED_CONSTANTS.keys()
        return tuple(sorted(used))

    @property
    def all_domains(self) -> Domains:
        return tuple((name, *self.domains.get(name, (0, None))) for name in self.names)

    def reference(self, formula: str) -> Reference:
        """What a typed formula or kernel is compared with."""
        return _reference(formula, self.all_domains, self.variable * (self.kind == "kernel"))

    def value_of(self, parameter: str) -> Fraction:
        return evaluate(self.formula_of(parameter))

    def formula_of(self, parameter: str) -> Node:
        """A number's or a formula's answer, or one parameter of a distribution's."""
        if self.kind == "number" and not parameter:
            return Constant(key_number(self.answer))
        if self.kind == "formula" and not parameter:
            return read_formula(self.answer, self.names)[0]
        parameters = read_distribution(self.answer, self.symbols).parameters if parameter else {}
        if parameter in parameters:
            return parameters[parameter]
        raise NotationError(f"{self.label} has no {parameter or 'number'} to follow from.")

    @property
    def places(self) -> int:
        """The decimal places of a number's answer, counting any exponent."""
        try:
            return max(0, -int(Decimal(self.answer).as_tuple().exponent))
        except ArithmeticError:
            return 0


class Chart(Record, frozen=True):
    """Heights at evenly spaced points from `start` to `stop`, for a stem to show."""

    title: str
    start: float
    stop: float
    lines: tuple[tuple[float, ...], ...]
    bars: bool = False

    def __post_init__(self) -> None:
        if not (self.start < self.stop and min(map(len, self.lines), default=0) > 1):
            raise ValueError("A chart needs two or more points, from left to right")


class KeyQuestion(Record, frozen=True):
    """What the parts of one question share."""

    label: str
    id: str
    stem: str
    values: dict[str, str] = {}
    solution: str = ""
    hint: str = ""
    charts: tuple[Chart, ...] = ()


class KeyPaper(Record, frozen=True):
    parts: tuple[KeyPart, ...]
    student: str | None = None
    version: str | None = None
    name: str = ""
    email: str = ""
    code: str = ""
    questions: tuple[KeyQuestion, ...] = ()

    def __post_init__(self) -> None:
        if not self.parts:
            raise ValueError("A paper needs at least one part")
        labels: set[str] = set()
        earlier: dict[str, KeyPart] = {}
        for part in self.parts:
            if plain_label(part.label) in labels:
                raise ValueError(f"The label {part.label} is used twice")
            for source in part.follow_through.parts.values() if part.follow_through else ():
                label, parameter = split_source(source, earlier)
                if label not in earlier:
                    raise ValueError(f"{part.label} can follow only from earlier parts")
                try:
                    earlier[label].formula_of(parameter)
                except NotationError as error:
                    raise ValueError(error.reason) from None
            labels.add(plain_label(part.label))
            earlier[part.label] = part


class Item(Record, frozen=True):
    """How one place on a paper is set, where its section leaves that open."""

    part: str = ""
    """The letter of the part that is set alone."""
    kind: Kind | None = None
    marks: Decimal | None = None


class Origin(Record, frozen=True):
    """What an exam was made from, so that later papers match it. Marking does not read this."""

    blueprint: str
    """A digest of its contents."""
    questions: tuple[str, ...]
    """The ID in each place on the paper. An instructor's written question has none."""
    sources: dict[str, str]
    """A digest of each question's file."""
    items: tuple[Item, ...] = ()
    """One for each place, if any was settled by an exam's mix or named by its part."""
    bubbles: bool = False
    """Whether the papers are answered on bubble sheets."""


class Key(Record, frozen=True):
    format: int
    scheme: str
    papers: tuple[KeyPaper, ...]
    title: str = ""
    seed: str = ""
    marking: Rule | None = None
    origin: Origin | None = None
    kept_seeds: dict[str, str] = {}
    """By label, the seed of each question whose numbers were kept from an earlier worksheet."""
    images: dict[str, bytes] = {}
    """By name, each image that the papers' text includes."""
    tolerance: str = ""
    """The blueprint's. The ranges already allow for it, so it serves only to set a key again."""

    def __post_init__(self) -> None:
        if not self.papers:
            raise ValueError("A key needs at least one paper")
        holders = Counter(
            (plain_id(paper.student or ""), "" if paper.student else plain_id(paper.version or ""))
            for paper in self.papers
        )
        if max(holders.values()) > 1:
            raise ValueError('Each paper needs its own "student" or "version"')

    @property
    def marked_by(self) -> Scheme:
        return find_scheme(self.scheme, self.marking)

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(part.label for paper in self.papers for part in paper.parts))


def item_names(paper: KeyPaper) -> list[str]:
    """For each part, a name that holds wherever its question stands on another paper."""
    seen: Counter[str] = Counter()
    names = []
    for part in paper.parts:
        letter = part.label[-1] * part.label[-1].isalpha()
        name = f"{part.question} ({letter})" if letter else part.question
        seen[name] += 1
        names.append(name + f" #{seen[name]}" * (seen[name] > 1) if part.question else part.label)
    return names


def question_of(paper: KeyPaper, part: KeyPart) -> KeyQuestion | None:
    labels = part.label, part.label[:-1] * part.label[-1].isalpha()
    return next((x for label in labels for x in paper.questions if x.label == label), None)


def plain_id(text: str) -> str:
    return " ".join(normalise(text).split()).casefold()


@lru_cache(maxsize=4096)
def plain_label(text: str) -> str:
    """One form for `Q3a`, `q3 (a)`, `Question 3a` and `3a`."""
    label = re.sub(r"[\s()_]|\.(?!\d)", "", text.casefold())
    return re.sub(r"^(question|answer|response|q)\.?", "", label) or label


def plain_version(text: str) -> str:
    """One form for `B`, `Version B` and `Set (b)`."""
    return plain_id(text).removeprefix("version").removeprefix("set ").strip(" .()")


def split_source(source: str, labels: Container[str]) -> tuple[str, str]:
    """`Q1a.rate` as a label and a parameter."""
    label, _, parameter = (source, "", "") if source in labels else source.rpartition(".")
    return label, parameter


@lru_cache(maxsize=8192)
def _reference(formula: str, domains: Domains, variable: str) -> Reference:
    readings = read_formula(formula, tuple(name for name, _, _ in domains))
    if len(readings) > 1:
        raise NotationError(f"{formula} can be read in two ways. Add brackets or a *.")
    return reference(readings[0], domains, variable)


@lru_cache(maxsize=256)
def _fraction(marks: Decimal) -> Fraction:
    return Fraction(marks)
