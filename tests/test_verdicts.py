import csv
from decimal import Decimal
from fractions import Fraction

import msgspec
import pytest
from conftest import read_cases

from bayesdrill.marking.key import FollowThrough, KeyPart, KeySlip
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part

PLAIN = SCHEMES["plain"]
ROWS = [
    (case["key"], typed, verdict)
    for case in read_cases("answers.jsonl")
    if case["key"]["kind"] in ("number", "choice", "multi")
    for verdict in ("right", "wrong", "unclear", "blank")
    for typed in case.get(verdict, [])
]


def part(marks=1, **fields):
    return msgspec.convert({"label": "Q1", "marks": str(marks), **fields}, KeyPart)


@pytest.mark.parametrize(("key", "typed", "verdict"), ROWS)
def test_typed_answers_get_their_verdict(key, typed, verdict):
    assert mark_part(part(**key), typed, PLAIN).verdict == verdict


@pytest.mark.parametrize(
    ("scheme", "marks", "kind", "typed", "score"),
    [
        ("plain", 2, "choice", "C", 0),
        ("gate", 1, "choice", "C", Fraction(-1, 3)),
        ("gate", 2, "choice", "C", Fraction(-2, 3)),
        ("jam", 2, "choice", "C", Fraction(-2, 3)),
        ("gate", 2, "choice", "", 0),
        ("gate", 2, "choice", "B;C", None),
        ("gate", 2, "multi", "B;C", 0),
        ("iss", 2.5, "choice", "B", Fraction(5, 2)),
        ("iss", 2.5, "choice", "C", Fraction(-5, 6)),
        ("iss", 2.5, "choice", "B;C", Fraction(-5, 6)),
        ("icar", 4, "choice", "C", -1),
    ],
)
def test_each_scheme_scores_as_its_exam_does(scheme, marks, kind, typed, score):
    assert mark_part(part(marks, kind=kind, answer="B"), typed, SCHEMES[scheme]).marks == score


def test_a_wrong_number_costs_nothing_under_gate():
    assert mark_part(part(kind="number", answer="3"), "4", SCHEMES["gate"]).marks == 0


def test_a_wrong_number_is_traced_to_its_slip():
    slips = (KeySlip("0.700", "The MLE.", ("0.699", "0.701")), KeySlip("0.500", "The prior."))
    key = KeyPart("Q1", "number", Decimal(1), "0.667", ("0.666", "0.668"), slips=slips)
    assert mark_part(key, "7/10", PLAIN).slips == ("The MLE.",)
    assert mark_part(key, "0.9", PLAIN).slips == ()
    assert "not to 3 places" in mark_part(key, "0.67", PLAIN).note


@pytest.mark.parametrize(
    ("scheme", "first", "second", "verdict"),
    [
        ("plain", "25", "0.200", "right"),
        ("plain", "25", "0.186", "right"),
        ("plain", "25", "0.300", "wrong"),
        ("plain", "29", "0.200", "wrong"),
        ("plain", "", "0.200", "wrong"),
        ("plain", "1", "1", "wrong"),
        ("plain", "-4", "0.5", "wrong"),
        ("gate", "25", "0.200", "wrong"),
    ],
)
def test_follow_through_credits_right_working_and_nothing_else(scheme, first, second, verdict):
    precision = KeyPart("Q1a", "number", Decimal(1), "29")
    rule = FollowThrough("1/sqrt(p)", {"p": "Q1a"})
    sd = KeyPart("Q1b", "number", Decimal(1), "0.186", ("0.185", "0.187"), follow_through=rule)
    earlier = {"Q1a": mark_part(precision, first, SCHEMES[scheme])}
    assert mark_part(sd, second, SCHEMES[scheme], earlier).verdict == verdict


@pytest.mark.parametrize(
    ("typed", "verdict", "marks"),
    [("5", "right", 5), ("2.5", "partial", 2.5), ("", "blank", None), ("3/5", "unclear", None)],
)
def test_a_written_part_takes_the_instructors_mark(typed, verdict, marks):
    mark = mark_part(part(5, kind="written"), typed, PLAIN)
    assert (mark.verdict, mark.marks) == (verdict, marks)


def test_a_formula_not_written_as_in_the_key_is_never_marked_wrong():
    key = part(kind="formula", answer="a/(a+b)", symbols=["a", "b"])
    assert mark_part(key, "a / (a + b)", PLAIN).verdict == "right"
    assert mark_part(key, "1 - b/(a+b)", PLAIN).marks is None


def test_other_graders_agree_on_ranges(reference):
    with (reference / "graders_numeric.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if row["rule"].startswith("rel=") and row["reference"] != "pi"]
    assert len(rows) > 5
    for row in rows:
        centre = Fraction(row["reference"])
        margin = abs(centre) * Fraction(row["rule"].removeprefix("rel="))
        ends = [str(centre - margin), str(centre + margin)]
        mark = mark_part(part(kind="number", answer=str(centre), range=ends), row["input"], PLAIN)
        assert (mark.verdict == "right") == (row["expected_verdict"] == "correct"), row
