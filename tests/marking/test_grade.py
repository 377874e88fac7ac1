import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
import xlsxwriter
from conftest import ROOT

KEY = """{"format": 1, "scheme": "gate", "papers": [{"parts": [
  {"label": "Q1", "kind": "number", "marks": 2, "answer": "0.667", "range": ["0.666", "0.668"]},
  {"label": "Q2", "kind": "choice", "marks": 1, "answer": "B"},
  {"label": "Q3", "kind": "multi", "marks": 2, "answer": "A;C"}]}]}"""
CLEAN = "student,Q1,Q2,Q3\n007,2/3,B,A;C\nZoë,0.5,C,A\n"
TOTALS = {"007": 5, "Zoë": pytest.approx(-1 / 3)}


@pytest.fixture
def grade(cli):
    def run(responses, key=KEY, *options, ok=True, name="answers.csv"):
        Path("key.json").write_text(key, "utf-8")
        if responses is not None:
            Path(name).write_bytes(responses.encode() if isinstance(responses, str) else responses)
        return cli("grade", "key.json", name, *options, ok=ok)

    return run


def totals(result):
    return {row["student"]: row["total"] for row in json.loads(result.stdout)["students"]}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        'student;Q1;Q2;Q3\n007;0,667;B;"A;C"\nZoë;0,5;C;A\n',
        "Quiz 2,,,\n\n" + CLEAN + ",,,\n",
        'Q3,Student ID,q2,Q1. Posterior mean\n"c, a",007,b,66.7%\nA,Zoë,(c),1/2',
    ],
)
def test_a_sheet_as_people_save_it_marks_like_a_clean_one(grade, saved):
    assert totals(grade(saved, KEY, "--json")) == TOTALS


def test_a_workbook_marks_like_a_csv(grade):
    with xlsxwriter.Workbook("answers.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Handed in on Friday")
        sheet = book.add_worksheet()
        rows = [["student", "Q1", "Q2", "Q3"], ["007", 2 / 3, "B", "A;C"], ["Zoë", 0.5, "C", "A"]]
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
    assert totals(grade(None, KEY, "--json", name="answers.xlsx")) == TOTALS


def test_a_fraction_that_became_a_date_awaits_the_instructor(grade):
    with xlsxwriter.Workbook("answers.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["student", "s"])
        sheet.write(0, 1, "Q1")
        sheet.write_number(1, 1, 46083, book.add_format({"num_format": "d-mmm"}))
    (student,) = json.loads(grade(None, KEY, "--json", name="answers.xlsx").stdout)["students"]
    assert student["provisional"]
    assert (student["parts"][0]["verdict"], student["parts"][0]["marks"]) == ("unclear", None)


@pytest.mark.parametrize(
    ("responses", "cause"),
    [
        ("", "no header row"),
        ("student,Q1,Q2,Q3\n", "no answers under its header"),
        ("student,Q1,Q2,Q3\ns,0,667,B,A\n", "row 2 has 5 cells"),
        ('student,Q1,Q2,Q3\ns,"0.6,B,A\nt,1,B,A\n', "quotation marks"),
        ("student,Q1,Q1,Q3\ns,1,1,A\n", "two columns for Q1"),
        ("student,Q1,Q2a,Q2b\ns,1,1,A\n", "does not fit this key"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_its_cause(grade, responses, cause):
    assert cause in grade(responses, ok=False).stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"range"', '"rnage"', "rnage"),
        ('"gate"', '"gaet"', "Did you mean gate"),
        ('"0.667"', '"0.677"', "outside its own range"),
        (', "range": ["0.666", "0.668"]', "", 'needs a "range"'),
        ('"Q2"', '"q1"', "used twice"),
        ('"answer": "B"', '"answer": "B;C"', "one right option"),
        ('"format": 1', '"format": 2', "Upgrade"),
        ("]}]}", "]}", "JSON is faulty"),
    ],
)
def test_a_faulty_key_is_refused_with_its_cause(grade, old, new, cause):
    assert cause in grade(CLEAN, KEY.replace(old, new), ok=False).stderr


def test_a_key_may_have_numbers_without_quotation_marks(grade):
    key = KEY.replace('"0.667"', "0.667").replace('["0.666", "0.668"]', "[0.666, 0.668]")
    assert totals(grade(CLEAN, key, "--json")) == TOTALS


def test_a_repeated_student_and_a_stray_column_are_reported(grade):
    result = grade("student,Q1,Q2,Q3,Remarks\ns,1,B,A,\ns,2/3,B,A,late\n", KEY, "--json")
    assert totals(result) == {"s": 3}
    assert "Row 3 counts" in result.stderr
    assert "Remarks" in result.stderr


def test_rows_that_are_not_students_are_reported(grade):
    result = grade(CLEAN + "Total,1.17,,\n,2/3,,\n", KEY, "--json")
    assert totals(result) == {**TOTALS, "(row 5)": 2}
    assert "Row 4 (Total) is not a student" in result.stderr
    assert "Row 5 names no student" in result.stderr


def test_a_lone_row_needs_an_id_if_there_is_a_class_list(grade):
    Path("roster.csv").write_text("student\n007\n")
    sheet = "student,Q1,Q2,Q3\n,2/3,B,A;C\n"
    assert "provisional" not in grade(sheet).stdout
    assert "provisional" in grade(sheet, KEY, "--roster", "roster.csv").stdout


def test_typed_text_stays_text_in_the_terminal_and_the_spreadsheet(grade):
    result = grade("student,Q1\n=cmd()[red],\x1b[2J[/bold]\n", KEY, "-o", "out")
    assert "\x1b" not in result.output
    assert "=cmd()[red]" in result.output
    assert "[/bold]" in result.output
    assert "\n'=cmd()[red]," in Path("out/marks.csv").read_text("utf-8-sig")


def test_marking_again_loses_nothing_and_the_newest_marks_have_the_plain_name(grade):
    assert "another folder" in grade(CLEAN, KEY, "-o", ".", name="marks.csv", ok=False).stderr
    for responses in (CLEAN, CLEAN, CLEAN.replace("Zoë,0.5", "Max,0.667")):
        grade(responses, KEY, "-o", "out")
    assert "Max,1.6667" in Path("out/marks.csv").read_text("utf-8")
    assert {path.name for path in Path("out/feedback").iterdir()} == {"007.html", "Max.html"}
    (earlier,) = Path("out/earlier").iterdir()
    assert "Zoë,-0.3333" in (earlier / "marks.csv").read_text("utf-8")


def test_the_frozen_example_keeps_its_marks(cli):
    example = ROOT / "answers"
    shown = cli("grade", example, example / "responses.csv", "-o", "out").stdout
    assert (
        Path("out/marks.csv").read_bytes().split() == (example / "marks.csv").read_bytes().split()
    )
    assert "it ignores the prior" in " ".join(shown.split())


def test_item_analysis_matches_moodles(grade, reference):
    with (reference / "quiz00_expected_items.csv").open() as file:
        expected = list(csv.DictReader(file))
    parts = [{"label": row["item"], "kind": "written", "marks": 1} for row in expected]
    key = json.dumps({"format": 1, "scheme": "plain", "papers": [{"parts": parts}]})
    marks = (reference / "quiz00_marks.csv").read_text().replace("attempt", "student")
    found = json.loads(grade(marks, key, "--json").stdout)
    columns = ["facility", "sd", "weight", "discrimination", "efficiency"]
    for item, row in zip(found["items"], expected, strict=True):
        theirs = [float(x) / (100 if "pct" in name else 1) for name, x in list(row.items())[2:]]
        assert [item[name] for name in columns] == pytest.approx(theirs, abs=1e-6)
    _, *rows = csv.reader((reference / "quiz00_expected_test.csv").read_text().splitlines())
    theirs = [float(x) / (100 if "pct" in name else 1) for name, x in rows]
    assert list(found["totals"].values()) == pytest.approx([25, *theirs], abs=1e-6)
    assert found["alpha"] == found["totals"]["alpha"]


@pytest.mark.parametrize(
    "arguments", [["--help"], ["grade", ROOT / "answers", ROOT / "answers" / "responses.csv"]]
)
def test_help_and_grade_start_without_the_solver(arguments, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "bayesdrill", *arguments]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stderr.decode()
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"sympy", "scipy", "numpy"}
