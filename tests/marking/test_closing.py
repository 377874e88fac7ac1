"""The closing time."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import ROOT

KEY = {"label": "Q1", "kind": "number", "marks": 1, "answer": "3"}


@pytest.fixture
def grade(cli):
    Path("key.json").write_text(
        json.dumps({"format": 1, "scheme": "plain", "papers": [{"parts": [KEY]}]})
    )

    def run(rows, closes, *options, ok=True, heading="Timestamp"):
        Path("sheet.csv").write_text("\n".join([f"student,Q1,{heading}", *rows]))
        result = cli("grade", ".", "sheet.csv", "--json", "--closes", closes, *options, ok=ok)
        if not ok:
            return result.stderr
        students = json.loads(result.stdout)["students"]
        run.notices = result.stderr
        return ["held" if x["provisional"] else x["total"] for x in students]

    return run


@pytest.mark.parametrize(
    ("closes", "on_time", "late"),
    [
        ("2027-03-14 17:00", "14/3/2027 17:00:00", "14/3/2027 17:00:01"),
        ("2027-03-04 17:00", "2/28/2027 23:00", "3/4/2027 17:01"),
        ("2027-03-04 5:00 pm", "4 March 2027 4:59 PM", "4 March 2027 5:01 PM"),
        ("2027-03-04T17:00+05:30", "2027-03-04 11:29:00 UTC", "2027-03-04 11:31:00 UTC"),
        ("2027-03-04 11:30Z", "2027/03/04 4:59:00 PM GMT+5:30", "2027/03/04 5:01:00 PM GMT+5:30"),
        ("2027-03-04 17:00", "2027/03/04 4:59:00 PM IST", "2027/03/04 5:01:00 PM IST"),
        ("2027-03-04 17:00", "2027-03-03", "2027-03-04"),
        ("2027-03-04 23:59", "2027-03-04", "2027-03-05"),
        ("2027-03-04 17:00", "2027-03-04 09:00", ""),
        ("2027-03-04 17:00", "2027-03-04 09:00", "16:00"),
    ],
)
def test_only_what_is_known_to_be_on_time_is_final(grade, closes, on_time, late):
    rows = [f"a,3,{on_time}", f"b,3,{late}"]
    assert grade(rows, closes) == [1, "held"]
    assert grade(rows, closes, "--accept-late", "B") == [1, 1]


def test_an_earlier_row_that_was_on_time_counts(grade):
    rows = [
        "a,3,2027-03-04 17:05",
        "a,4,2027-03-04 16:00",
        "b,,2027-03-04 16:00",
        "b,3,2027-03-04 17:05",
    ]
    assert grade(rows, "2027-03-04 17:00") == [0, "held"]
    assert "Row 2 (a) came in after the closing time" in grade.notices
    assert grade(rows, "2027-03-04 17:00", "--accept-late", "a") == [1, "held"]


def test_a_later_run_remembers_the_closing_time_and_who_was_excused(cli, grade):
    def held(*options):
        marked = json.loads(cli("grade", ".", "sheet.csv", "--json", *options).stdout)
        return [x["student"] for x in marked["students"] if x["provisional"]]

    grade([f"{x},3,3/4/2027 17:05" for x in "abc"], "2027-03-04 17:00", "--month-first")
    assert held() == ["a", "b", "c"]
    assert held("--accept-late", "a") == ["b", "c"]
    assert held("--accept-late", "b") == held() == ["c"]
    assert held("--closes", "2027-03-04 17:10") == held() == []
    shutil.copy(ROOT / "tests" / "frozen" / "closing-1.json", "key-closing.json")
    assert held() == ["a", "c"]
    Path("key-closing.json").write_text("{")
    assert "Delete it" in cli("grade", ".", "sheet.csv", ok=False).stderr


def test_the_order_of_day_and_month_is_asked_for_only_when_it_matters(grade):
    rows = ["a,3,3/4/2027 16:00"]
    assert "--day-first or --month-first" in grade(rows, "2027-03-04 17:00", ok=False)
    assert grade(rows, "2027-03-04 17:00", "--month-first") == [1]
    assert grade(rows, "2027-03-04 17:00", "--day-first") == ["held"]
    assert grade(rows, "2027-04-03 17:00") == [1]


@pytest.mark.parametrize(
    ("time", "options", "cause"),
    [
        ("2027-03-04 12:00:00 UTC", ["2027-03-04 17:00"], "own zone"),
        ("2027-03-04 12:00:00 IST", ["2027-03-04 17:00+05:30"], "no offset"),
        ("2027-03-04 12:00", ["4/3/2027 17:00"], "year, month, day"),
        ("2027-03-04 12:00", ["2027-14-03 17:00"], "year, month, day"),
        ("2027-03-04 12:00", ["2027-03-04"], "year, month, day"),
        ("", ["2027-03-04 17:00"], "Timestamp"),
        ("14/3/2027 12:00", ["2027-03-04 17:00", "--month-first"], "do not fit"),
        ("2027-03-04 12:00", ["2027-03-04 17:00", "--accept-late", "z"], "no script for 'z'"),
    ],
)
def test_a_time_is_never_guessed(grade, time, options, cause):
    assert cause in grade([f"a,3,{time}"], *options, ok=False)
