"""A typed number."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from fractions import Fraction

from bayesdrill.marking.kinds.follow_through import Inputs
from bayesdrill.marking.kinds.judge import Diagnosis, Judge
from bayesdrill.marking.marks import AGREES
from bayesdrill.marking.ranges import in_range, key_number
from bayesdrill.notation.decimals import approximate, last_place, rounded, terminating
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.numbers import DATE_MESSAGE, plain_number
from bayesdrill.notation.readings import Reading
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.typed_numbers import NumberReader, Numeral

# How spreadsheets store the dates from 2020 to 2060.
_DAY_NUMBERS, _DAY_ZERO = range(43831, 58441), date(1899, 12, 30)


class NumberJudge(NumberReader, Judge[Numeral]):
    @property
    def prompt(self) -> str:
        return self.part.prompt

    @property
    def places(self) -> int:
        return self.part.places

    def readings(self, typed: str) -> list[Reading[Numeral]]:
        if not (plain := plain_number(typed)):
            return super().readings(typed)
        value, places = plain
        found = [Reading(Numeral(value, places))]
        # 1/3 becomes a date, which shows as a day's number if the cell's format is then changed.
        if value.denominator == 1 and value.numerator in _DAY_NUMBERS:
            day = _DAY_ZERO + timedelta(value.numerator)
            share = Fraction(day.day, day.month)
            found += [Reading(Numeral(x, None), DATE_MESSAGE) for x in (share, 1 / share)]
        return found

    def accepts(self, value: Numeral) -> bool:
        return any(in_range(value.value, x.answer, x.range) for x in self.part.accepted)

    def follows(self, value: Numeral, inputs: Inputs) -> bool:
        # One number copied down the page fits many formulas and shows no working.
        if value.value == 0 or value.value in inputs.own:
            return False
        try:
            expected = evaluate(inputs.expected())
        except NotationError:
            return False
        places, ends = self.part.places, self.part.range
        # A count has no slack, since one more or fewer is another answer.
        slack = 0 if ends and ends[0] == ends[1] and not places else last_place(places)
        return abs(value.value - rounded(expected, places)) <= slack

    def shown(self, value: Numeral) -> str:
        number = value.value
        return terminating(number, 15) or approximate(number, max(4, self.part.places + 1))

    def numbers(self, values: Sequence[Numeral]) -> Mapping[str, tuple[Fraction, ...]]:
        return {"": tuple([x.value for x in values])}

    def diagnose(self, values: Sequence[Numeral]) -> Diagnosis:
        part = self.part
        if any(map(self._is_coarse_key, values)):
            return (), f"{AGREES}, but not to {part.places} places."
        slips = (x for x in part.slips if any(in_range(y.value, x.answer, x.range) for y in values))
        return tuple(slips), ""

    def _is_coarse_key(self, numeral: Numeral) -> bool:
        """Whether it is the key rounded, or cut short, to too few places."""
        value, places = numeral
        if places is None or places >= self.part.places or not (value or places):
            return False
        return numeral.stands_for(key_number(self.part.answer))
