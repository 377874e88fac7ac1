"""What each exam asks within this syllabus: its topics, its forms of item and its marks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from bayesdrill.marking.scheme_names import GATE, ICAR, ISS, JAM

Form = Literal["choice", "multi", "number", "coded", "linked"]

BAYESIAN = "Bayesian topics"
_TOPICS = ("distributions", "joint-distributions", "likelihood", "estimation", "testing", BAYESIAN)


@dataclass(frozen=True)
class ExamPattern:
    exam: str
    """The `seen_in` tag of the items that are preferred."""
    topics: Mapping[str, int]
    """How many items of past papers were on each topic."""
    forms: Mapping[Form, float]
    """Each form's share of the items."""
    minutes_a_mark: float
    one_mark_share: float = 0
    has_calculator: bool = True


# The counts are model-labelled, from GATE ST 2019-25, GATE DA 2024-26, and ISS I and II 2018-26.
_GATE = ExamPattern(
    GATE,
    dict(zip(_TOPICS, (65, 40, 26, 20, 29, 4), strict=True)),
    {"choice": 0.51, "number": 0.40, "multi": 0.09},
    minutes_a_mark=180 / 100,
    one_mark_share=25 / 55,
)
_ISS = ExamPattern(
    ISS,
    dict(zip(_TOPICS, (134, 101, 139, 174, 100, 16), strict=True)),
    {"choice": 0.51, "linked": 0.27, "coded": 0.22},
    minutes_a_mark=120 / 200,
    has_calculator=False,
)
PATTERNS = {GATE: _GATE, JAM: _GATE, ISS: _ISS, ICAR: replace(_ISS, minutes_a_mark=120 / 480)}
