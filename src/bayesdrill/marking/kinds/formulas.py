"""A formula, or a kernel: a formula up to a positive factor that is free of its variable."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from bayesdrill.marking.kinds.follow_through import Inputs, number_or_formula
from bayesdrill.marking.kinds.judge import Diagnosis, Judge
from bayesdrill.notation.algebra import read_formula
from bayesdrill.notation.equivalence import Domains, Outcome, reference
from bayesdrill.notation.numbers import refuse_dates
from bayesdrill.notation.readings import Reading, doubted
from bayesdrill.notation.rewriting import Rules
from bayesdrill.notation.tokens import GREEK, NotationError
from bayesdrill.notation.tree import Node, names_in
from bayesdrill.notation.typed_numbers import FRACTION_DOUBTS
from bayesdrill.notation.wrapping import FORMULA_WRAPPING, dropping_support
from bayesdrill.notation.writing import expression_text

_UNDECIDED = {
    "undefined": "It has no real value at some points where the key has one.",
    "unsigned": "It is a multiple of the key, but the factor is not always positive.",
}
_UNBRACKETED = "It is right only with more brackets, round a denominator or an exponent."
_CLOSE = "It is close to the key, but a formula must be exact."
_TERM = r"(?:(?!e\^|exp)[\w.α-ω])+"
_LETTERS = {name: letter for letter, name in GREEK.items()}


@dataclass
class FormulaJudge(Judge[Node]):
    doubts = (
        (r"e ?(-[\w.α-ω(])", r"e^\1", "It is right only if e is raised to a power."),
        (rf"\^(-?{_TERM}(?:[-+]{_TERM})+)", r"^(\1)", _UNBRACKETED),
        (r"e\^(-?[^\s()+-]+(?: [^\s()+-]+)?)$", r"e^(\1)", _UNBRACKETED),
        (r"e\^(-?[\d.]+[ *]+[a-zα-ω]+)", r"e^(\1)", _UNBRACKETED),
        *FRACTION_DOUBTS,
    )

    def __post_init__(self) -> None:
        self.wrapping = _wrapping(self.part.all_domains) if self.part.domains else FORMULA_WRAPPING
        self._outcomes: dict[tuple[int, str], Outcome] = {}

    def readings(self, typed: str) -> list[Reading[Node]]:
        """Text that is a formula as it stands is one: `my(1-p)` or `mean - x` may be symbols."""
        whole: list[Reading[Node]] = []
        if "=" not in typed and "∝" not in typed:
            with suppress(NotationError):
                whole = self.read(typed)
        try:
            found = super().readings(typed)
        except NotationError:
            if whole:
                return whole
            raise
        if not whole or whole[0].value == found[0].value:
            return found
        return whole + doubted(found, "It is right only if a word is not part of the formula.")

    def read(self, text: str) -> list[Reading[Node]]:
        refuse_dates(text)
        usual, *others = read_formula(text, self.part.names)
        return [Reading(usual), *(Reading(other, _UNBRACKETED) for other in others)]

    def agree(self, one: Node, other: Node) -> bool:
        variable = self.part.variable if self.part.kind == "kernel" else ""
        return reference(other, self.part.all_domains, variable).compare(one) == "same"

    def accepts(self, value: Node) -> bool:
        return any(self._compare(value, x.answer) == "same" for x in self.part.accepted)

    def follows(self, value: Node, inputs: Inputs) -> bool:
        # A bare number, or one formula copied down the page, shows no working.
        copied = (x for x in inputs.own if not isinstance(x, Fraction))
        with suppress(NotationError):
            expected = inputs.expected(self.part.names)
            is_copied = any(
                names_in(x) <= {*self.part.names} and self.agree(value, x) for x in copied
            )
            return bool(names_in(expected)) and not is_copied and self.agree(value, expected)
        return False

    def numbers(self, values: Sequence[Node]) -> Mapping[str, tuple[Fraction | Node, ...]]:
        with suppress(NotationError):
            return {"": tuple(map(number_or_formula, values))}
        return {}

    def shown(self, value: Node) -> str:
        return expression_text(value)

    def diagnose(self, values: Sequence[Node]) -> Diagnosis:
        outcome = self._compare(values[0], self.part.answer)
        if outcome in _UNDECIDED:
            raise NotationError(_UNDECIDED[outcome])
        slips = tuple(x for x in self.part.slips if self._compare(values[0], x.answer) == "same")
        return slips, _CLOSE if outcome == "close" and not slips else ""

    def _compare(self, value: Node, formula: str) -> Outcome:
        """Worked once, though a wrong answer is compared both to mark it and to explain it."""
        pair = id(value), formula
        if pair not in self._outcomes:
            self._outcomes[pair] = self.part.reference(formula).compare(value)
        return self._outcomes[pair]


@lru_cache(maxsize=1024)
def _wrapping(domains: Domains) -> Rules:
    """The usual wrapping, and a symbol's own lower end, as in `1/θ^6, θ > 3.2`."""
    supports = [
        rf"(?:{re.escape(name)}|{re.escape(_LETTERS.get(name, name))}) ?>=? ?"
        + re.escape(f"{low:g}")
        for name, low, _ in domains
        if low
    ]
    return FORMULA_WRAPPING + (dropping_support(f"(?:{'|'.join(supports)})") if supports else ())
