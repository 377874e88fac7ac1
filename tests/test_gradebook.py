import csv
import json
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import CASES, ROOT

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
        (MOODLE, [], 6, ["4", "0", "", ""]),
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
    assert "007 (was 5)" in fill("book.csv", "--column", "quiz 2")
    assert table("marks/gradebook-import.csv")[1:] == [["007", "1", "4"], ["9", "2", "3"]]


def test_an_id_that_a_spreadsheet_changed_is_reported_and_not_filled(fill):
    Path("book.csv").write_text("ID number,Quiz (Real)\n7,-\n21E034,-\n")
    assert "has 7, which may be 007" in fill("book.csv")
    assert table("marks/gradebook-import.csv")[1:] == [["7", ""], ["21E034", "0"]]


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
