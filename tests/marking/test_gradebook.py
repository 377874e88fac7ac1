import csv
import json
import shlex
import shutil
from pathlib import Path

import pytest
import xlsxwriter
from conftest import CASES, ROOT

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.students import read_roster

MOODLE = CASES / "sheets" / "moodle_gradebook_export.csv"
CANVAS = CASES / "sheets" / "canvas_gradebook_export.csv"
PARTS = [
    {"label": "Q1", "kind": "number", "marks": 4, "answer": "7"},
    {"label": "Q2", "kind": "choice", "marks": 2, "answer": "B"},
]
RESPONSES = "student,Q1,Q2\n007,7,A\n21E034,1,A\n21BCS012,7 or 8,B\n504,7,B\n"


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def fill(cli):
    key = {"format": 1, "scheme": "plain", "papers": [{"parts": PARTS}]}
    Path("key.json").write_text(json.dumps(key))
    Path("responses.csv").write_text(RESPONSES)

    def run(gradebook, *options, ok=True):
        options = ["--gradebook", gradebook, *options, "-o", "marks"]
        return cli("grade", "key.json", "responses.csv", *options, ok=ok).stderr

    return run


@pytest.mark.parametrize(
    ("gradebook", "options", "column", "expected"),
    [
        (MOODLE, ["--out-of", 6], 6, ["4", "0", "", ""]),
        (MOODLE, ["--out-of", 10], 6, ["6.67", "0", "", ""]),
        (CANVAS, [], 5, ["Manual Posting", "3.00", "2", "0", "", "", ""]),
    ],
)
def test_one_column_is_filled_and_absent_is_not_zero(fill, gradebook, options, column, expected):
    notices = fill(gradebook, *options)
    before, after = table(gradebook), table("marks/gradebook-import.csv")
    assert [row.pop(column) for row in after] == [before[0][column], *expected]
    assert after == [row[:column] + row[column + 1 :] for row in before]
    # 504 is Canvas's own ID for another student.
    assert "Not in the gradebook: 504" in notices and "while provisional: 21BCS012" in notices


def test_a_column_is_never_guessed_among_several(fill):
    Path("book.csv").write_text("ID number,Quiz 1 (Real)\n007,1\n")
    assert "Say which column" in fill("book.csv", ok=False)
    Path("book.csv").write_text("ID number,Quiz 1 (Real),Quiz 2 (Real)\n007,1,5\n9,2,3\n")
    assert '--column: "Quiz 1 (Real)", "Quiz 2 (Real)"' in fill("book.csv", ok=False)
    assert "no column 'Quiz 3'" in fill("book.csv", "--column", "Quiz 3", ok=False)
    assert not Path("marks").exists()
    assert "007 (was 5)" in fill("book.csv", "--column", "quiz 2", "--out-of", 6)
    assert table("marks/gradebook-import.csv")[1:] == [["007", "1", "4"], ["9", "2", "3"]]


def test_an_id_that_a_spreadsheet_changed_is_reported_and_not_filled(fill):
    Path("book.csv").write_text("ID number,Quiz (Real)\n7,-\n21E034,-\n")
    assert "has 7, which may be 007" in fill("book.csv", "--out-of", 6)
    assert table("marks/gradebook-import.csv")[1:] == [["7", ""], ["21E034", "0"]]


@pytest.mark.parametrize(
    ("gradebook", "options", "row", "column", "mark"),
    [
        (MOODLE, ["--out-of", 3], 2, 6, "0"),
        (MOODLE, ["--out-of", 3, "--keep-negative"], 2, 6, "-0.33"),
        (CANVAS, [], 4, 5, "-0.33"),
    ],
)
def test_a_negative_total_does_not_stop_moodles_import(fill, gradebook, options, row, column, mark):
    Path("key.json").write_text(Path("key.json").read_text().replace("plain", "gate"))
    assert "21E034" in fill(gradebook, *options).partition("below zero")[2]
    assert table("marks/gradebook-import.csv")[row][column] == mark


def test_a_canvas_export_with_split_names_serves_as_a_roster():
    students = read_roster(CASES / "marking" / "canvas_split_names.csv")
    assert [(x.id, x.name) for x in students] == [
        ("S001", "Mira Invento"),
        ("S002", "Tarun Madeup"),
    ]


@pytest.mark.parametrize("path", [MOODLE, CANVAS])
def test_a_gradebook_serves_as_a_roster(path):
    students = read_roster(path)
    assert [x.id for x in students] == ["007", "21E034", "21BCS012", "2021000123456789"]
    assert (students[3].name, students[3].email) == ("Dev", "dev.sample@example.edu")


@pytest.mark.parametrize(
    "text",
    [
        "Student,Roll No\nAsha Testa,007\n",
        "Roll No.,Name of Student\n007,Asha Testa\nTotal,1\n",
        "id,student,name\n1,007,Asha Testa\n",
    ],
)
def test_a_roster_as_an_office_writes_it(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text)
    assert [(x.id, x.name) for x in read_roster(tmp_path / "roster.csv")] == [("007", "Asha Testa")]


def test_the_guides_term_runs_from_roster_to_gradebook(cli):
    shutil.copytree(ROOT / "answers" / "term", ".", dirs_exist_ok=True)
    guide = (ROOT / "docs" / "instructors.md").read_text("utf-8")
    for line in guide.splitlines():
        if line.startswith("    bayesdrill "):
            cli(*shlex.split(line)[1:])
    # Worked by hand, in answers/README.md.
    marks = ["8.25", "9", "0", "7.5", "10"]
    assert [row[5] for row in table("marks/gradebook-import.csv")[1:]] == ["", *marks]
    assert [row[5] for row in table("resit/gradebook-import.csv")[1:]] == ["8", *marks]
    assert len(list(Path("take-home/students").rglob("*.pdf"))) == 7


def test_a_maximum_that_the_export_lacks_is_never_assumed(fill):
    assert "--out-of" in fill(MOODLE, ok=False) and not Path("marks").exists()


def test_marks_from_the_wrong_key_do_not_reach_the_gradebook(cli):
    shutil.copytree(ROOT / "answers" / "term", ".", dirs_exist_ok=True)
    options = ["--gradebook", "gradebook.csv", "--out-of", 10, "-o", "marks"]
    sheet = 'student,Q1a,Q1b,Q2a,Q2b,Q2c,Q3b{}\n007,"Beta(91, 93)",0.011,1.5,99,0.9,0.99{}\n'
    Path("sheet.csv").write_text(sheet.format("", ""))
    assert "paper code" in cli("grade", "issued", "sheet.csv", *options, ok=False).stderr
    assert not Path("marks").exists()
    Path("sheet.csv").write_text(sheet.format(",Q4,paper code", ",1,2ZMNE"))
    cli("grade", "issued", "sheet.csv", *options)
    assert table("marks/gradebook-import.csv")[1][5] == "1"


def test_a_roster_on_two_sheets_is_not_read_by_half(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "roster.xlsx") as book:
        book.add_worksheet("Morning").write_column(0, 0, ["student", "1"])
        book.add_worksheet("Spare").write_column(0, 0, ["student"])
        book.add_worksheet("Evening").write_column(0, 0, ["student", "2"])
    with pytest.raises(BayesdrillError, match=r"\(Morning, Evening\)"):
        read_roster(tmp_path / "roster.xlsx")


def test_a_canvas_student_with_no_login_stays_on_the_roster(tmp_path):
    (tmp_path / "roster.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID\nPoints Possible,,,\nAsha,1,007,\nDev,2,008,dev\n"
    )
    assert [x.id for x in read_roster(tmp_path / "roster.csv")] == ["007", "008"]
