"""A scanning bureau's table."""

import json
from pathlib import Path

import pytest

WORDS, DIGITS = ["mean", "mode", "median", "range"], ["$4$", "$3$", "$2$", "$1$"]


def choice(answer, options=WORDS):
    return {"kind": "choice", "answer": answer, "options": options}


@pytest.fixture
def grade(cli):
    def run(sheet, *options, **versions):
        papers = [
            {
                "version": name,
                "parts": [{"label": f"Q{k}", "marks": 1, **x} for k, x in enumerate(parts, 1)],
            }
            for name, parts in versions.items()
        ]
        Path("key.json").write_text(json.dumps({"format": 1, "scheme": "plain", "papers": papers}))
        Path("sheet.csv").write_text(sheet)
        marked = json.loads(
            cli("grade", ".", "sheet.csv", "--json", "--key-is-right", *options).stdout
        )
        run.unmarked = {x["student"]: x["why"] for x in marked["unmarked"]}
        return ["".join(part["verdict"][0] for part in x["parts"]) for x in marked["students"]]

    return run


def test_a_digit_is_an_option_only_in_a_choice_on_that_students_paper(grade):
    two, multi = {"kind": "number", "answer": "2"}, {**choice("B"), "kind": "multi"}
    a, b = (
        [choice("B"), two, choice("A", DIGITS), multi],
        [two, choice("D"), choice("A", DIGITS), multi],
    )
    sheet = "Roll No,Set,1,2,3,4\na,A,2,2,1,2\nb,B,2,4,4,B\nc,A,1,1,,\nd,A,2,2,5,\n"
    assert grade(sheet, A=a, B=b) == ["rrru", "rrwr", "wwbb", "rrub"]


def test_a_number_that_is_no_option_is_not_taken_for_an_options_text(grade):
    parts = [choice("A", ["$0$", "$13$", "$5$", "$7$"])]
    sheet = "student,Q1\na,0\nb,13\nc,5\nd,1\n"
    assert grade(sheet, "--numbered-options", A=parts) == ["u", "u", "u", "r"]


def test_a_forms_digits_stay_the_options_own_text(grade):
    parts = [choice("B"), choice("A", DIGITS)]
    assert grade("student,Q1,Q2\na,mode,4\nb,B,1\nc,2,4\n", A=parts) == ["rr", "rw", "ur"]
    sheet = "student,Q1\na,4\nb,1\nc,4\n"
    assert grade(sheet, A=parts[1:]) == ["r", "w", "r"]
    assert grade(sheet, "--numbered-options", A=parts[1:]) == ["w", "r", "w"]


def test_a_string_gives_each_question_one_character(grade):
    rows = [
        "a,A,ABCD",
        "b,B,dcba",
        "c,A, B-D",
        "d,A,12*1",
        "e,A,AB  ",
        "short,A,BCD",
        "long,A,ABCD ",
    ]
    sheet = "\n".join(["Roll No,Set,Response String", *rows])
    a, b = list(map(choice, "ABCD")), list(map(choice, "DCBA"))
    assert grade(sheet, A=a, B=b) == ["rrrr", "rrrr", "brbr", "rruw", "rrbb"]
    assert "3 characters for 4" in grade.unmarked["short"] and "5 char" in grade.unmarked["long"]


def test_a_string_that_a_spreadsheet_rounded_is_not_marked(grade):
    rows = [f"a,{'1' * 17}", f"b,{'1' * 15}00", "c,1.11111111111E+16"]
    assert grade("\n".join(["student,answers", *rows]), A=[choice("A")] * 17) == ["r" * 17]
    assert list(grade.unmarked) == ["b", "c"]
