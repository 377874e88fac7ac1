"""What a student can tell about a number from the question's words, with no working."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from bayesdrill.marking.key import KeySlip
from bayesdrill.notation.decimals import rounded
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.shortcuts import printed_numbers
from bayesdrill.solver import ModelError

_PROBABILITY = re.compile(
    r"probabilit|\bP\s*(\\left|\\big)?[(\[]|\\Pr?\b|\bpower\b|\bsize\b|p\$?-value|proportion"
    r"|\bfraction\b|\bweight\b|coverage",
    re.IGNORECASE,
)
_RATIO_ASKED = re.compile(r"\b([Ff]ind|What (is|are)) the (\w+ ){0,2}(Bayes factor|odds)\b")
_CENTRE = re.compile(r"\b(mean|median|mode|estimate)\b")
_POSITIVE = re.compile(
    r"\bvariance|\bVar\b|standard (deviation|error)|squared error|\bMSE\b|information|efficiency"
    r"|Bayes factor|\bodds\b|\brisk\b|precision|lower bound|\bwidth\b"
)
# The reason of a slip that takes the prior alone, or the data alone.
_ONE_SOURCE = re.compile(
    r"(This is|That is|You used|You gave) (only )?the (prior (mean|probability)"
    r"|sample (mean|proportion)|MLE|maximum likelihood estimate|observed [\w ]+)[,.]"
)


@dataclass(frozen=True)
class Glance:
    least: float
    most: float
    """The values that such a quantity can take, as a probability is from 0 to 1."""
    bounds: tuple[Fraction, Fraction] | None
    """Two numbers that plainly lie on either side of it, such as the prior mean and the MLE."""

    def is_possible(self, value: Fraction) -> bool:
        return self.least <= value <= self.most

    def gives_away(self, wrong: Iterable[Fraction]) -> bool:
        """Whether these wrong options leave the key as the only one between the bounds."""
        if not self.bounds:
            return False
        low, high = self.bounds
        return not any(low < value < high for value in wrong)


def glance_at(
    answer: str, slips: Sequence[KeySlip], stem: str, prompt: str, values: Values
) -> Glance:
    key = Fraction(answer)
    least, most = -math.inf, math.inf
    is_of_a_beta = "Beta" in stem + prompt and _CENTRE.search(prompt)
    if "correlation" in prompt and abs(key) <= 1:
        least, most = -1, 1
    elif key > 0 and _RATIO_ASKED.search(prompt):
        least = 0
    elif 0 <= key <= 1 and (_PROBABILITY.search(prompt) or is_of_a_beta):
        least, most = 0, 1
    elif key > 0 and _POSITIVE.search(prompt):
        least = 0
    ends = [Fraction(slip.answer) for slip in slips if _ONE_SOURCE.match(slip.why)]
    # With only one end named, the other may be the prior mean, or a slip that the question prints.
    if ends and not min(ends) < key < max(ends):
        ends += printed_numbers(f"{stem} {prompt}") & {Fraction(slip.answer) for slip in slips}
        ends += _prior_means(answer, values)
    below, above = [x for x in ends if x < key], [x for x in ends if x > key]
    return Glance(least, most, (max(below), min(above)) if below and above else None)


def _prior_means(answer: str, values: Values) -> Iterator[Fraction]:
    """Those of the unknowns whose posterior mean is this answer."""
    places = len(answer.partition(".")[2])
    for posterior in values.posteriors:
        # A posterior may have no mean, several unknowns, or an improper prior.
        with suppress(ModelError):
            if rounded(posterior.mean().as_fraction(), places) == Fraction(answer):
                yield posterior.before_data().mean().as_fraction()
