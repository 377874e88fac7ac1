"""A mark is final only if it is certain whose script it is, and which of their rows counts."""

import json
from pathlib import Path

import pytest
from conftest import CASES

FOLDER = CASES / "marking"
RIGHT, WRONG = "0.667,B,AC", "0.5,B,A"


@pytest.fixture
def marks(cli):
    """Each student's total, or None while it is provisional."""

    def run(sheet, *options, key="key.json"):
        if "\n" in sheet:
            Path("sheet.csv").write_text(sheet, "utf-8")
        path = "sheet.csv" if "\n" in sheet else FOLDER / sheet
        found = json.loads(cli("grade", FOLDER / key, path, "--json", *options).stdout)
        run.notices, run.students = " ".join(found["notices"]), found["students"]
        return {x["student"]: None if x["provisional"] else x["total"] for x in found["students"]}

    return run


@pytest.mark.parametrize(
    ("key", "sheet", "expected"),
    [
        ("key", "same_name", {"101": 4, "102": -1 / 3}),
        ("key", "anonymous_forms", {"S001": 4, "S002": 1}),
        ("key", "canvas_student_analysis", {"S001": 4, "S002": 1}),
        ("key", "moodle_question_text", {"mira@example.edu": 4}),
        ("cloze", "moodle_cloze", {"mira@example.edu": 3}),
        ("zipgrade", "zipgrade", {"1001": 2, "1002": 1}),
    ],
)
def test_an_export_is_marked_as_it_is(marks, key, sheet, expected):
    assert marks(f"{sheet}.csv", key=f"{key}.json") == expected
    assert not marks.notices


def test_a_cloze_cell_with_too_few_parts_is_refused(cli):
    text = (FOLDER / "moodle_cloze.csv").read_text().replace("; part 2: 7", "")
    Path("sheet.csv").write_text(text)
    assert "row 2" in cli("grade", FOLDER / "cloze.json", "sheet.csv", ok=False).stderr


def test_a_canvas_option_may_hold_a_comma(cli):
    part = {"label": "Q1", "kind": "multi", "marks": 1, "answer": "A;B"}
    paper = {"parts": [{**part, "options": ["Beta(2, 3)", "U(0, 1)", "t"]}]}
    Path("key.json").write_text(json.dumps({"format": 1, "scheme": "plain", "papers": [paper]}))
    Path("sheet.csv").write_text(
        'name,id,71: Q1. Which?,1.0,n correct\nMira,501,"Beta(2\\, 3),U(0\\, 1)",1.0,1'
    )
    (student,) = json.loads(cli("grade", ".", "sheet.csv", "--json").stdout)["students"]
    assert (student["student"], student["total"]) == ("Mira", 1)


@pytest.mark.parametrize(
    "heading",
    ["Regd. No.", "USN", "PRN No", "Hall Ticket No", "Admission No", "Your Enrolment Number"],
)
@pytest.mark.parametrize("name", ["Name", "Student"])
def test_two_students_with_one_name_are_told_apart_by_any_id(marks, heading, name):
    sheet = f"{name},{heading},Q1,Q2,Q3\nMira,101,{RIGHT}\nMira,102,{WRONG}"
    assert marks(sheet) == {"101": 4, "102": 1}


def test_a_name_alone_does_not_make_two_rows_one_students(marks):
    sheet = f"Timestamp,Name,Q1,Q2,Q3\n2027-01-05 10:00,Mira,{RIGHT}\n2027-01-05 11:00,Mira,{WRONG}"
    assert marks(sheet) == {"Mira (row 2)": None, "Mira (row 3)": None}
    Path("roster.csv").write_text("student,name\n101,Mira\n")
    assert marks(sheet, "--roster", "roster.csv") == {"101": 1}


def test_two_versions_under_one_id_are_two_people(marks):
    found = marks("two_scripts_one_id.csv", "-o", "out", key="zipgrade.json")
    assert found == {"K009 (row 2)": None, "K009 (row 3)": None, "K010": 2}
    assert Path("out/review.csv").read_text("utf-8").count("different versions") == 2
    assert [page.stem for page in Path("out/feedback").iterdir()] == ["K010"]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("1/5/2027 1:00:00 p.m.", "1/5/2027 10:00:00 a.m."),
        ("2027-01-05T13:00:00Z", "2027-01-05T17:00:00+05:30"),
        ("2027-02-01 09:00:00 UTC", "2027-01-05 10:00:00 UTC"),
        ("2027/01/05 7:00:00 AM GMT+0", "2027/01/05 11:00:00 AM GMT+5:30"),
        ("05-Jan-2027 11:00", "05-Jan-2027 09:30"),
        ("1 February 2027  9:00 AM", "31 January 2027  12:30 PM"),
        ("05.01.2027 12:10 am IST", "04.01.2027 11:50 pm IST"),
    ],
)
def test_the_later_row_counts_in_any_style_of_time(marks, later, earlier):
    sheet = f"Timestamp,Roll No,Q1,Q2,Q3\n{later},1,{RIGHT}\n{earlier},1,{WRONG}"
    assert marks(sheet) == {"1": 4}


@pytest.mark.parametrize(
    "times", [("", ""), ("soon", "later"), ("9:00", "10:00"), ("1/2/27 9:00", "2/1/27 9:00")]
)
def test_rows_in_no_certain_order_await_the_instructor(marks, times):
    sheet = "Timestamp,Roll No,Q1,Q2,Q3\n{},1,{a}\n{},1,{b}\n"
    assert marks(sheet.format(*times, a=RIGHT, b=WRONG)) == {"1": None}
    assert marks(sheet.format(*times, a=RIGHT, b=RIGHT)) == {"1": 4}


def test_another_row_shows_whether_the_day_comes_first(marks):
    sheet = f"Timestamp,Roll No,Q1,Q2,Q3\n1/2/27 9:00,1,{RIGHT}\n2/1/27 9:00,1,{WRONG}\n{{}},2,,B,"
    assert marks(sheet.format("13/1/27 9:00"))["1"] == 4
    assert marks(sheet.format("1/13/27 9:00"))["1"] == 1


def test_a_correction_of_one_answer_does_not_blank_the_others(marks):
    assert marks("one_answer_resent.csv", "-o", "out") == {"1": None}
    assert [(x["typed"], x["marks"]) for x in marks.students[0]["parts"]] == [
        ("0.667", 1),
        ("B", None),
        ("A,C", None),
    ]
    review = Path("out/review.csv")
    review.write_text(review.read_text("utf-8").replace(",,\n", ",full,\n"), "utf-8")
    Path("key.json").write_bytes((FOLDER / "key.json").read_bytes())
    key = Path("key.json").resolve()
    assert marks("one_answer_resent.csv", "--overrides", review, key=key) == {"1": 4}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["101,a@x.edu", "102,b@x.edu"], {"101": 4, "102": 4}),
        (["101,", "120,"], {"101": 4, "120": None}),
        (["101,b@x.edu"], {"102": None}),
        (["101,", ","], {"101": 4, "(row 3)": None}),
    ],
)
def test_a_row_that_the_class_list_does_not_confirm_is_not_final(marks, rows, expected):
    Path("roster.csv").write_text("student,email\n101,a@x.edu\n102,b@x.edu\n")
    sheet = "student,email,Q1,Q2,Q3\n" + "".join(f"{row},{RIGHT}\n" for row in rows)
    assert marks(sheet, "--roster", "roster.csv") == expected


def test_a_resubmission_may_be_an_absent_neighbours_mistyped_id(marks):
    sheet = f"Time,student,Q1,Q2,Q3\n2027-01-05 10:00,101,{RIGHT}\n2027-01-05 11:00,101,{WRONG}"
    for other, total in [("102", None), ("011", None), ("255", 1)]:
        Path("roster.csv").write_text(f"student\n101\n{other}\n")
        assert marks(sheet, "--roster", "roster.csv") == {"101": total}


def test_two_ids_from_one_email_may_be_one_student(marks):
    sheet = "student,name,email,Q1,Q2,Q3\n101,Mira,a@x.edu,{0}\n110,{1},a@x.edu,{0}"
    assert marks(sheet.format(RIGHT, "Mira")) == {"101": None, "110": None}
    assert marks(sheet.format(RIGHT, "Tarun")) == {"101": 4, "110": 4}


def test_columns_beside_one_students_answers_are_not_students(marks):
    sheet = "Q.No,Type,Your answer,Status\n1,NAT,0.667,Sure\n2,MCQ,B,Sure\n3,MSQ,AC,Guess"
    assert list(marks(sheet).values()) == [4]
