"""Whether a question prints every number that its key needs."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.notation.decimals import as_fraction, brief
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tree import Constant, names_in, subtrees
from bayesdrill.questions.authoring import Count
from bayesdrill.questions.bank import Entry
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.notes import without_note
from bayesdrill.questions.tables import Tabled
from bayesdrill.questions.variants import Variant, set_question
from bayesdrill.solver import DisagreementError, Posterior
from bayesdrill.solver.symbolic.writing import notation

T = TypeVar("T")

_MOST_NUDGES = 40
# Words such as "fair", "uniform" and "standard" give these.
_UNDERSTOOD = {Fraction(0), Fraction(1), Fraction(2), Fraction(1, 2)}
_WORDS = {"three": 3, "third": 3, "four": 4, "quarter": 4, "five": 5, "six": 6, "ten": 10}
_BEYOND_A_CALCULATOR = re.compile(r"Phi|_area|digamma|polygamma|erf")


class _Nudged(Draw):
    """The same stream, but its nth choice takes the next option instead."""

    def __init__(self, nth: int, *keys: str | int) -> None:
        super().__init__(*keys)
        self.left = nth

    def choice(self, options: Sequence[T]) -> T:
        chosen, self.left = super().choice(range(len(options))), self.left - 1
        return options[(chosen + (self.left == -1)) % len(options)]


def hidden_draw_faults(entry: Entry, variant: Variant, seed: int) -> Iterator[str]:
    """Changing one draw must never change a key while the page stays the same."""
    keys = (seed, entry.id, 0, variant.attempt)
    for nth in range(_MOST_NUDGES):
        draw = _Nudged(nth, *keys, "numbers")
        try:
            question = entry.make(draw)
            if draw.left >= 0:
                return
            other = set_question(question, entry, SCHEMES["plain"], "Q1", Draw(*keys, "options"))
        except DisagreementError:
            raise
        except (UnsuitableNumbersError, BayesdrillError, ArithmeticError, LookupError):
            continue
        if _page(other) == _page(variant) and _keys(other) != _keys(variant):
            yield f"Draw number {nth + 1} changes the key, but nothing that is printed."


def constant_faults(variants: Sequence[Variant]) -> Iterator[str]:
    """Table values, and numbers that are the same in every variant, which no nudge can move."""
    for variant in variants:
        printed, source = _printed(variant), variant.source
        for part, key in zip(source.parts, variant.parts, strict=True):
            if not isinstance(part, Count):
                continue
            for name, value in _hand_inputs(part, variant):
                if isinstance(value, Tabled) and not {abs(value), 1 - value} & printed:
                    yield f"{key.label} needs {name} = {brief(value)}, which is not printed."
            exact = part.answer.exact
            if not part.by_hand and (exact is None or _BEYOND_A_CALCULATOR.search(notation(exact))):
                yield (
                    f"{key.label} is beyond a calculator. Print the table values that a student "
                    "needs, and give the formula that uses them on a By hand line."
                )
    # Among fewer, a drawn number may be the same in all by chance.
    if len(variants) >= 20:
        fixed = set.intersection(*map(_inputs, variants)) - _UNDERSTOOD
        for value in sorted(fixed):
            if not all(_is_given(abs(value), _printed(variant)) for variant in variants):
                yield f"The key needs the number {brief(value)}, which is not printed."


def _page(variant: Variant) -> list[object]:
    statements = (x.options for x in variant.parts if x.kind == "multi")
    prompts = (part.prompt for part in variant.parts)
    return [variant.question.stem, variant.question.charts, *prompts, *statements]


def _keys(variant: Variant) -> list[str]:
    """A stated choice is judged from its options, so it may change with them alone."""
    return [
        x.options[ord(x.answer) - ord("A")] if x.kind == "choice" else x.answer
        for x in variant.parts
        if not (x.kind == "choice" and x.check and x.check.method == "stated")
    ]


def _hand_inputs(part: Count, variant: Variant) -> list[tuple[str, object]]:
    names = names_in(parse_expression(part.by_hand)) if part.by_hand else ()
    return [(name, variant.source.values.get(name)) for name in sorted(names)]


def _inputs(variant: Variant) -> set[Fraction]:
    """The numbers in its models, and those that its hand formulas name."""
    models = (x.model.stated for x in variant.source.values.values() if isinstance(x, Posterior))
    nodes = [
        node
        for problem in models
        for one in (
            *problem.unknowns.values(),
            *(x.law for x in problem.observed),
            *(x.data for x in problem.data),
            *(covariate for x in problem.data for _, covariate in x.covariates),
        )
        for node in one.nodes()
    ]
    numbers = {x.value for node in nodes for x in subtrees(node) if isinstance(x, Constant)}
    for part in (x for x in variant.source.parts if isinstance(x, Count)):
        named = (x for _, x in _hand_inputs(part, variant))
        numbers |= {as_fraction(x) for x in named if isinstance(x, int | float | Fraction)}
    return numbers


def _printed(variant: Variant) -> set[Fraction]:
    text = " ".join([variant.question.stem, *(part.prompt for part in variant.source.parts)])
    text += " ".join(variant.question.values.values())
    text += " ".join(without_note(x.prompt) for x in variant.parts)
    text = re.sub(r"(?<=\d)(,|\{,\}|\\,)(?=\d{3}\b)", "", text)
    numbers = set(map(Fraction, re.findall(r"\d+(?:\.\d+)?", text)))
    fractions = re.findall(r"frac\{(\d+)\}\{([1-9]\d*)\}|(\d+)/([1-9]\d*)", text)
    numbers |= {Fraction(int(a or c), int(b or d)) for a, b, c, d in fractions}
    return numbers | {Fraction(x) for word, x in _WORDS.items() if word in text.lower()}


def _is_given(value: Fraction, printed: set[Fraction]) -> bool:
    """Itself; or as a percentage, a complement, a reciprocal or a root."""
    forms = {form for x in printed if x for form in (x, x / 100, 1 - x, 1 - x / 100, 1 / x)}
    return value in forms or any(x * x == value for x in forms)
