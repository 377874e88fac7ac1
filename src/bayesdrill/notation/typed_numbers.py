"""The readings of a number that is given as an answer, or as an instructor's mark."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from bayesdrill.notation.decimals import exact_text, last_place, terminating
from bayesdrill.notation.numbers import read_number
from bayesdrill.notation.readings import NOTES, Reader, Reading, doubted, plain, unwrapped
from bayesdrill.notation.rewriting import Doubts, compiled
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.wrapping import MARK_WRAPPING, NUMBER_WRAPPING

_TERMS = r"(?:[^/()]|\([^()]*\))+"
_UNBRACKETED = "It is right only with more brackets."
_NO_POWER = "It is right only if a power was meant, as in 10^-3 or e^-2."

FRACTION_DOUBTS: Doubts = (
    (rf"^({_TERMS})/(?! ?\([^()]*\)$)({_TERMS})$", r"(\1)/(\2)", _UNBRACKETED),
    (rf"^({_TERMS})/(?! ?\([^()]*\)$)({_TERMS})$", r"\1/(\2)", _UNBRACKETED),
)
NUMBER_DOUBTS: Doubts = (
    *FRACTION_DOUBTS,
    (r"√ ?([\d.]+ ?/ ?[\d.]+)", r"√(\1)", _UNBRACKETED),
    (r"([x*] ?10) ?(-?\d)", r"\1^\2", _NO_POWER),
    (r"e ?(- ?[\d.(])", r"e^\1", _NO_POWER),
    (r"^([\d.]+) ?e?\^(\(?-\d+\)?)$", r"\1*10^\2", "It is right only as a power of ten."),
    (r"(\d) ?e ?([-+] ?\d)", r"\1*e\2", "It is right only if e is the constant."),
    (r"log ?(\([^()]*\))", r"(ln\1/ln(10))", "It is right only if log has the base 10."),
    (r" ?(?:%|per ?cent)$", "", "It is right only without its per cent sign."),
    (r"([-+] ?)([\d.]+) ?%$", r"\1(\2/100)", "It is right only if one term is the percentage."),
    (r"!$", "", "It is right only if its ! is not a factorial."),
    (r"(\d)\.{2,}$", r"\1\1\1\1\1\1\1\1", "It is right only if its last digit recurs."),
    (r"^(\d+)-(\d+/\d+)$", r"\1 \2", "It is right only as a mixed fraction."),
    (r"^(-?0)[ '](?=\d+$)", r"\1.", "It is right only with a decimal point after its 0."),
    (r"^\(([\d.,]+)\)$", r"-\1", "A spreadsheet may have shown its minus sign as brackets."),
)
NUMBER_PATTERNS = {
    "decimal": r"^[-+]? ?\d*(?:[.,](\d*))?\.*(?: ?(?:e|[x*] ?10\^) ?\(?([-+]?\d{1,3})\)?)? ?(%?)$",
    "aside": r"^(.*?[^ ])( ?)[(\[]((?:[^()]|\([^()]*\))+)[)\]]$",
    "simple": r"^-?[\d.,/ ]+%?$",
    "unit": r"^(.*[\d)]) ?([a-z][a-z/ ]*|%)$",
    "ratio": r"^([\d.]+) ?(?::|to) ?([\d.]+)$",
    "asksRatio": r"\bodds\b|\bratio\b|bayes factor",
    "asksPercent": r"\bas an? percent|\bin per ?cent",
}


class Numeral(NamedTuple):
    value: Fraction
    places: int | None
    """The decimal places that it was written to. A fraction or an expression has none."""

    def stands_for(self, number: Fraction) -> bool:
        """Whether this is that number: exactly, rounded, or cut short after its point."""
        if self.places is None:
            return self.value == number
        unit = last_place(self.places)
        is_cut = self.places > 0 and self.value == int(number / unit) * unit
        return is_cut or 2 * abs(self.value - number) <= unit


class NumberReader(Reader[Numeral]):
    wrapping, doubts = NUMBER_WRAPPING, NUMBER_DOUBTS

    @property
    @abstractmethod
    def prompt(self) -> str:
        """The question, which may ask for a unit."""

    @property
    @abstractmethod
    def places(self) -> int:
        """The decimal places that the answer needs."""

    def read(self, text: str) -> list[Reading[Numeral]]:
        aside = compiled(NUMBER_PATTERNS["aside"]).search(text)
        try:
            sides = [self._numerals(aside[1]), self._numerals(aside[3])] if aside else []
        except NotationError:
            sides = []
        if not (aside and sides):
            return self._numerals(text)
        # `0.643 (9/14)` restates, and `0.5(0.3)` multiplies. `0.5 (0.3)` may do either, or hedge.
        with suppress(NotationError):
            if aside[1] != aside[3]:
                product = Numeral(sides[0][0].value.value * sides[1][0].value.value, None)
                return [*self.restated(sides), Reading(product, NOTES["hedge"])]
        is_apart = aside[2] and compiled(NUMBER_PATTERNS["simple"]).search(aside[3])
        whole = doubted(self._numerals(text), NOTES["hedge"] if is_apart else "")
        return whole + doubted(sides[0] + sides[1], NOTES["hedge"])

    def agree(self, one: Numeral, other: Numeral) -> bool:
        """Whether they are equal, or one is the other to fewer places."""
        is_near = 20 * abs(one.value - other.value) <= max(abs(one.value), abs(other.value))
        return is_near and (one.stands_for(other.value) or other.stands_for(one.value))

    def is_hedge(self, one: Numeral, other: Numeral) -> bool:
        is_rounded = (one.places is None and other.places) or (other.places is None and one.places)
        return not (self.agree(one, other) if is_rounded else one.value == other.value)

    def restated(self, sides: Sequence[list[Reading[Numeral]]]) -> list[Reading[Numeral]]:
        """Every side counts, but none is a second chance: all must bear it out."""
        super().restated(sides)
        found = [
            x
            if all(any(self.agree(x.value, y.value) for y in side) for side in sides)
            else Reading(x.value, NOTES["unequal"])
            for own in reversed(sides)
            for x in own
        ]
        fine = [x for x in found if x.value.places is None or x.value.places >= self.places]
        coarse = doubted([x for x in found if x not in fine], NOTES["coarse"])
        return fine + coarse if any(not x.doubt for x in fine) else found

    def _numerals(self, text: str) -> list[Reading[Numeral]]:
        unit = compiled(NUMBER_PATTERNS["unit"]).search(text)
        ratio = compiled(NUMBER_PATTERNS["ratio"]).search(text)
        if unit and self._asks_for(unit[2]):
            text = unit[1]
        elif ratio and compiled(NUMBER_PATTERNS["asksRatio"]).search(self.prompt):
            text = f"{ratio[1]}/{ratio[2]}"
        try:
            values = read_number(text)
        except NotationError as error:
            raise NotationError(f"Not read as one number. {error.reason}") from None
        decimal, places = compiled(NUMBER_PATTERNS["decimal"]).search(text), None
        if decimal:
            places = max(0, len(decimal[1] or "") - int(decimal[2] or 0) + 2 * len(decimal[3]))
        return [Reading(Numeral(value, places)) for value in values]

    def _asks_for(self, unit: str) -> bool:
        """Whether the prompt names the unit. Any other might change the number's meaning."""
        if unit.lower() in ("%", "percent", "per cent"):
            return bool(compiled(NUMBER_PATTERNS["asksPercent"]).search(self.prompt))
        words = f" {' '.join(self.prompt.split())} "
        asked = [f" in {unit}{s}{end}" for s in ("", "s") for end in ".,?"]
        return any(x in words for x in (*asked, f"ow many {unit} ", f" number of {unit} "))


class Score(NamedTuple):
    marks: Fraction
    out_of: Fraction | None = None

    def __str__(self) -> str:
        """Text that reads back as the same score, and that no spreadsheet takes for a date."""
        whole, rest = divmod(self.marks, 1)
        text = terminating(self.marks) or (f"{whole} {rest}" if whole >= 0 else str(self.marks))
        return text if self.out_of is None else f"{text} out of {exact_text(self.out_of)}"


class _ScoreReader(Reader[Score]):
    wrapping = MARK_WRAPPING

    def read(self, text: str) -> list[Reading[Score]]:
        if text == "1/2":
            raise NotationError("It may mean half a mark, or one mark out of two.")
        share = compiled(r"^(?!\d+ \d+/\d+$)([^-].*?) ?(?:/|out of) ?([\d.]+)$").search(text)
        marks = share[1] if share else text
        # Marks may be added up, but `1(5)` or `60%` could mean several things.
        if compiled(r"%|[\d)] ?[(\[]|^(?!-|\d+ \d+/\d+$).*/").search(marks):
            raise NotationError("It can be read in more than one way.")
        out_of = read_number(share[2])[0] if share else None
        return [Reading(Score(value, out_of)) for value in read_number(marks)]


def is_full_marks(typed: str) -> bool:
    return unwrapped(plain(typed), MARK_WRAPPING).casefold() == "full"


@lru_cache(maxsize=1024)
def read_scores(typed: str) -> tuple[Score, ...]:
    """What an instructor's mark certainly means: `2.5`, `2 1/2`, `3/5`, `3 marks` or `-1/3`."""
    # A lone ½ is a mixed fraction, and never one mark out of two.
    text = compiled(r"(?<![\d ])( *)([¼-¾⅐-⅞])").sub(r"\g<1>0\2", typed)
    if found := [x.value for x in _ScoreReader().readings(text) if not x.doubt]:
        return tuple(found)
    raise NotationError(NOTES["dash"])
