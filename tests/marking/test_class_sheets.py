"""Forms exports, class lists, and papers that get mixed up."""

import json
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from conftest import CASES

SHEETS = CASES / "sheets"
PARTS = [
    {"label": "Q1", "kind": "number", "marks": 1, "answer": "0.333", "range": ["0.33", "0.334"]},
    {"label": "Q2", "kind": "choice", "marks": 1, "answer": "B", "options": ["Beta", "Gamma"]},
    {
        "label": "Q3",
        "kind": "multi",
        "marks": 1,
        "answer": "A;C",
        "options": ["Beta(2, 3)", "Gamma(2, 3)", "Uniform(0, 1)"],
    },
]
IDS = ["007", "21E034", "21BCS012", "2021000123456789"]


def numbers(*answers):
    return [
        {"label": f"Q{k}", "kind": "number", "marks": 1, "answer": str(x)}
        for k, x in enumerate(answers, 1)
    ]


@pytest.fixture
def grade(cli):
    def run(sheet, papers=({"parts": PARTS},), *options, ok=True):
        Path("key.json").write_text(json.dumps({"format": 1, "scheme": "plain", "papers": papers}))
        if isinstance(sheet, str):
            Path("sheet.csv").write_text(sheet, "utf-8")
        result = cli(
            "grade",
            "key.json",
            "sheet.csv" if isinstance(sheet, str) else sheet,
            "--json",
            *options,
            ok=ok,
        )
        if not ok:
            return result.stderr
        found = json.loads(result.stdout)
        assert all(notice in result.stderr for notice in found["notices"])
        return {
            **found,
            "marks": {x["student"]: x["total"] for x in found["students"]},
            "told": result.stderr,
        }

    return run


@pytest.mark.parametrize(
    "name", ["google_forms_direct.csv", "google_forms_via_sheets.csv", "microsoft_forms.xlsx"]
)
def test_a_forms_export_is_marked_with_the_resubmission_counted(grade, name):
    found = grade(SHEETS / name)
    assert found["marks"] == dict(zip(IDS, [2, 0, 1, 1], strict=True))
    assert found["notices"] == ["007 is in rows 2 and 5. Row 5 counts."]


def test_an_ods_file_is_marked(grade):
    rows = [["Student", "q1", "Q2", "Q3"], ["007", "1/3", "b", "A;C"]]
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, x))}</table:table-row>" for x in rows
    )
    with zipfile.ZipFile("sheet.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<doc><table:table table:name="S">{body}</table:table></doc>')
    assert grade(Path("sheet.ods"))["marks"] == {"007": 3}


@pytest.mark.parametrize(
    "heading",
    [
        "Q3a. Posterior mean",
        "q3 (a)",
        "3a",
        "Q3.a",
        "Question 3(a): mean",
        "Q3a - mean",
        "3a) Mean",
    ],
)
def test_a_heading_may_go_on_after_its_label(grade, heading):
    parts = [
        {**one, "label": label} for one, label in zip(numbers(1, 2), ["Q3a", "Q31"], strict=True)
    ]
    assert grade(f"Roll No.,{heading},Q31. A farmer\ns,1,2", [{"parts": parts}])["marks"] == {
        "s": 2
    }


@pytest.mark.parametrize("sheet", ["question,answer\n1,1/3\n2,B\n3,AC", "Q1,1/3\nQ2,B\nQ3,AC"])
def test_one_students_answers_may_run_down_the_page(grade, sheet):
    assert list(grade(sheet)["marks"].values()) == [3]


def test_a_part_whose_heading_was_mistyped_waits_and_is_not_zero(grade):
    (student,) = grade("student,Q1,Q2,Third\ns,1/3,B,AC")["students"]
    assert (student["provisional"], student["parts"][2]["marks"]) == (True, None)


@pytest.mark.parametrize(
    "typed",
    [
        ["7", "2.1E+35", "21bcs012", "2021000123456780"],
        ["'007", "2.10E+35", "21BCS012@example.edu", "2.021E+15"],
    ],
)
def test_an_id_that_a_spreadsheet_changed_finds_its_own_paper(grade, typed):
    papers = [{"student": x, "parts": numbers(k)} for k, x in enumerate(IDS)]
    sheet = "student,Q1\n" + "".join(f"{x},{k}\n" for k, x in enumerate(typed))
    assert grade(sheet, papers)["marks"] == dict.fromkeys(IDS, 1)


def test_an_id_that_fits_two_students_is_given_to_neither(grade):
    papers = [{"student": x, "parts": numbers(1)} for x in ["007", "07", "8"]]
    found = grade("student,Q1\n7,1\n8,1\n9,1", papers, "-o", "out")
    assert (found["marks"], found["absent"]) == ({"8": 1}, ["007", "07"])
    assert [x["row"] for x in found["unmarked"]] == [2, 4]
    assert "7 could be any of 007, 07" in found["told"]
    rows = Path("out/marks.csv").read_text("utf-8").splitlines()
    assert {"007,,,absent,", "9,,,not marked,"} <= set(rows)


def test_a_roster_names_students_by_email_and_finds_the_absent(grade):
    Path("roster.csv").write_text(
        "Student,Name,Email\n007,Asha Testa,asha@example.edu\n008,Dev,dev@example.edu\n"
    )
    found = grade(
        "Email Address,Q1\nASHA@example.edu,1/3\nnew@example.edu,0",
        [{"parts": PARTS}],
        "--roster",
        "roster.csv",
    )
    assert (found["marks"], found["absent"]) == ({"007": 1, "new@example.edu": 0}, ["008"])
    assert "Not on the class list: new@example.edu" in found["told"]


def test_typing_a_classmates_id_does_not_replace_their_marks(grade):
    found = grade("Roll number,Email,Q1\n007,a@example.edu,1/3\n007,b@example.edu,0")
    assert found["marks"] == {"007 (a@example.edu)": 1, "007 (b@example.edu)": 0}


@pytest.mark.parametrize(
    "rows",
    [
        "2026/03/04 1:00:00 PM GMT+5:30,s,1/3\n2026/03/04 11:00:00 AM GMT+5:30,s,0",
        "13/03/2026 09:00:00,s,1/3\n12/03/2026 10:00:00,s,0",
        "3/4/2026 09:00:00,s,1/3\n3/4/2026 10:00:00,s,",
    ],
)
def test_the_latest_filled_submission_counts_however_the_sheet_is_sorted(grade, rows):
    found = grade(f"Timestamp,student,Q1\n{rows}")
    assert found["marks"] == {"s": 1} and "Row 2 counts" in found["told"]


def test_answers_to_another_version_or_paper_are_noticed(grade):
    papers = [
        {"version": "A", "parts": numbers(1, 2, 3)},
        {"version": "B", "parts": numbers(4, 5, 6)},
    ]
    header = "student,version,Q1,Q2,Q3\n"
    assert not grade(header + "s,a,1,2,9\nt,B,4,9,9", papers)["notices"]
    found = grade(header + "s,A,4,5,6\nt,B,4,5,6\nu,C,1,2,3", papers)
    assert "s has 0 right, but would have 3 on version B" in found["told"]
    assert "Row 4 (u) was not marked" in found["told"]
    assert "another paper" in grade(header + "s,A,7,7,7\nt,B,8,8,8", papers)["told"]
    personal = [{"student": x["version"], "parts": x["parts"]} for x in papers]
    assert "on B's paper" in grade("student,Q1,Q2,Q3\nA,4,5,6", personal)["told"]


def test_a_blank_sheet_knows_its_own_paper(grade):
    with xlsxwriter.Workbook("sheet.xlsx") as book:
        sheet = book.add_worksheet("Sheet 7KQ2M")
        sheet.write_column(0, 0, ["Q1", "1/3"])
    assert "another paper" in grade(
        Path("sheet.xlsx"), [{"code": "AAAAA", "parts": PARTS}], ok=False
    )
    assert (
        grade(Path("sheet.xlsx"), [{"code": "7KQ2M", "parts": PARTS}])["students"][0]["total"] == 1
    )


def test_one_bad_cell_never_stops_the_class(grade):
    cells = ["9" * 200_000, "(" * 400, "9^9^9^9", "1e999999", "\0", "99999!"]
    found = grade("student,Q1\ngood,1/3\n" + "".join(f"s{k},{x}\n" for k, x in enumerate(cells)))
    assert [x["parts"][0]["verdict"] for x in found["students"]] == ["right", *["unclear"] * 6]


def test_a_cell_that_a_spreadsheet_ran_as_a_formula_is_unclear_and_not_blank(grade):
    with xlsxwriter.Workbook("sheet.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Q1")
        sheet.write_formula(1, 0, "=a/b", None, "#NAME?")
    assert grade(Path("sheet.xlsx"))["students"][0]["parts"][0]["verdict"] == "unclear"


def test_a_workbook_with_a_far_stray_cell_is_refused_before_it_fills_the_memory(grade):
    with xlsxwriter.Workbook("sheet.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Q1")
        sheet.write("XFD1048576", "x")
    assert "column XFD and row 1048576" in grade(Path("sheet.xlsx"), ok=False)


def test_answers_that_fit_another_version_wait_for_the_instructor(grade):
    papers = [
        {"version": "A", "parts": numbers(1, 2, 3, 7)},
        {"version": "B", "parts": numbers(4, 5, 6, 8)},
    ]
    sheet = "student,version,Q1,Q2,Q3,Q4\ns,A,4,5,6,9\n"
    (student,) = grade(sheet, papers, "-o", "out")["students"]
    assert [x["marks"] for x in student["parts"]] == [None, None, None, 0]
    review = Path("out/review.csv")
    review.write_text(review.read_text("utf-8").replace(",,\n", ",0,\n"), "utf-8")
    (student,) = grade(sheet, papers, "--overrides", review)["students"]
    assert (student["total"], student["provisional"]) == (0, False)


def test_a_class_is_not_given_zero_for_a_column_that_is_missing(grade):
    sheet = "student,Q1,Q2\ns,1/3,B\n"
    assert grade(sheet)["students"][0]["parts"][2]["marks"] == 0
    assert [x["parts"][2]["marks"] for x in grade(sheet + "t,0,A")["students"]] == [None, None]


@pytest.mark.parametrize(
    ("roster", "rows", "marks"),
    [
        ("007,,", "007,,a@x.edu,1/3\n007,,b@x.edu,0", {"007 (a@x.edu)": 1, "007 (b@x.edu)": 0}),
        ("007,,a@x.edu", "007,,a@x.edu,1/3\n007,,b@x.edu,0", {"007": 1, "007 (b@x.edu)": 0}),
        ("007,Asha Rao,", "007,Asha,,1/3\n007,Dev Rao,,0", {"007": 1, "007 (Dev Rao)": 0}),
        ("007,Asha Rao,", "007,Asha,,0\n007,rao asha,,1/3", {"007": 1}),
    ],
)
def test_a_listed_students_row_is_not_replaced_by_someone_elses(grade, roster, rows, marks):
    Path("roster.csv").write_text(f"student,name,email\n{roster}")
    sheet = f"student,name,email,Q1\n{rows}"
    assert grade(sheet, [{"parts": PARTS[:1]}], "--roster", "roster.csv")["marks"] == marks


def test_one_students_id_beside_anothers_name_is_given_to_neither(grade):
    Path("roster.csv").write_text("student,name\n1,Asha\n2,Dev\n")
    found = grade("student,name,Q1\n1,Dev,1/3", [{"parts": PARTS}], "--roster", "roster.csv")
    assert found["absent"] == ["1", "2"] and "could be any of 1, 2" in found["told"]


def test_an_id_is_read_as_its_workbook_shows_it(grade):
    cells = [(7, "000"), (7, "0"), (12, r'"AG/"000'), (202417, r"0000\-00"), (1234, "00")]
    with xlsxwriter.Workbook("sheet.xlsx") as book:
        book.add_worksheet("Notes")
        sheet = book.add_worksheet("R&D")
        sheet.write_row("AA3", ["student", "Q1"])
        for row, (number, code) in enumerate(cells, 3):
            sheet.write(row, 26, number, book.add_format({"num_format": code}))
            sheet.write(row, 27, 0.333, book.add_format({"num_format": "00"}))
    marks = grade(Path("sheet.xlsx"), [{"parts": PARTS[:1]}])["marks"]
    assert marks == dict.fromkeys(["007", "7", "AG/012", "2024-17", "1234"], 1)


def test_an_id_is_read_as_its_ods_file_shows_it(grade):
    spaces = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="{}" {}><text:p>{}</text:p></table:table-cell>'
    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        "".join(cell.format("string", "", x) for x in ("student", "Q1")),
        cell.format("float", 'office:value="7"', "007")
        + cell.format("float", 'office:value="0.333"', "00"),
    ]
    body = f'<table:table-row table:number-rows-repeated="3">{gap}</table:table-row>'
    body += "".join(f"<table:table-row>{gap}{x}</table:table-row>" for x in rows)
    with zipfile.ZipFile("sheet.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        table = f'<table:table table:name="S">{body}</table:table>'
        book.writestr("content.xml", f"<doc {spaces}>{table}</doc>")
    assert grade(Path("sheet.ods"))["marks"] == {"007": 1}
