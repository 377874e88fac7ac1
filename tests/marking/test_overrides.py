"""The review list, the instructor's overrides, and what `grade` writes."""

import json
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

SLIP = {"answer": "0.7", "why": "That is the *MLE*, $x/n$."}
PARTS = [
    {
        "label": "Q1a",
        "kind": "number",
        "marks": 2,
        "answer": "3",
        "slips": [SLIP],
        "solution": "Add.",
    },
    {"label": "Q1b", "kind": "choice", "marks": 1, "answer": "B"},
    {"label": "Q2", "kind": "written", "marks": 5},
]
SHEET = "student,Q1a,Q1b,Q2\n007,three,B,\n008,0.7,C,4\n009,7/10,B,5\n"


@pytest.fixture
def grade(cli):
    Path("key.json").write_text(
        json.dumps({"format": 1, "scheme": "gate", "papers": [{"parts": PARTS}]})
    )
    Path("sheet.csv").write_text(SHEET)

    def run(*options, rows=None, ok=True):
        if rows:
            Path("mine.csv").write_text(f"Student,Label,Marks,Reason\n{rows}")
            options += ("--overrides", "mine.csv")
        return cli("grade", ".", "sheet.csv", *options, ok=ok)

    return run


def totals(result):
    students = json.loads(result.stdout)["students"]
    return [(round(x["total"], 2), x["out_of"], x["provisional"]) for x in students]


def test_a_filled_review_list_applies_to_every_later_run(grade):
    grade("-o", "out")
    header, first, second = Path("out/review.csv").read_text("utf-8").splitlines()
    assert first.startswith("007,Q1a,“three”,“3”") and second.startswith("007,Q2,")
    # As a spreadsheet saves it, with 007 turned into 7.
    Path("out/review.csv").write_text(
        f"{header}\n{first[2:-1]}2,In words\n{second[:-1]}3.5,\n", "utf-8"
    )
    assert "not yet applied" in grade("-o", "out", ok=False).stderr
    shown = grade("-o", "out", "--overrides", "out/review.csv").stdout
    assert "007: from 1 out of 8 to 6.5 out of 8" in shown and "008: from" not in shown
    assert totals(grade("--json"))[0] == (6.5, 8, False)
    assert "Set by the instructor: In words" in Path("out/feedback/007.html").read_text("utf-8")


def test_dropping_a_part_returns_its_penalty_and_lowers_the_maximum(grade):
    result = grade("--json", rows="everyone,q1b,drop,Two options were right")
    assert totals(result) == [(0, 7, True), (4, 7, False), (5, 7, False)]
    assert json.loads(result.stdout)["items"][1]["facility"] is None


def test_later_overrides_win_and_earlier_ones_are_kept(grade):
    rows = "008,Q1a,0.5,Copied\nall,Q1a,full,Misprint"
    assert [x[0] for x in totals(grade("--json", rows=rows))] == [3, 4.17, 8]
    kept = Path("overrides.csv").read_bytes()
    grade("--json", rows=rows)
    assert not Path("overrides-2.csv").exists()
    assert totals(grade("--json", rows="008,Q1,drop,Ill"))[1] == (4, 5, False)
    assert totals(grade("--json"))[1] == (4, 5, False)
    assert Path("overrides.csv").read_bytes() == kept


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("070,Q2,1,", "no script for '070'"),
        ("007,Q7,1,", "no part 'Q7'"),
        ("007,Q2,6,", "out of 5"),
        ("007,Q2,3/4,", "out of 5"),
        ("007,Q2,1/2,", "a decimal"),
        ("007,Q2,1(5),", "a decimal"),
        ("007,Q1,1,", "has parts"),
        (",Q2,1,", "everyone"),
        ("007,Q2,1,\n007,Q2,2,", "contradicts"),
        ("007,Q2,1,5,Half right", "quotation marks"),
    ],
)
def test_a_faulty_override_is_refused_and_not_kept(grade, rows, cause):
    assert cause in grade(rows=rows, ok=False).stderr
    assert not Path("overrides.csv").exists()


def test_items_and_overrides_follow_a_question_wherever_it_stands(grade):
    def paper(version, *questions):
        parts = [{**PARTS[1], "label": f"Q{k}", "question": x} for k, x in enumerate(questions, 1)]
        return {"version": version, "parts": parts}

    papers = [paper("A", "t/easy", "t/hard"), paper("B", "t/hard", "t/easy")]
    Path("key.json").write_text(json.dumps({"format": 1, "scheme": "plain", "papers": papers}))
    Path("sheet.csv").write_text("student,version,Q1,Q2\ns,A,B,C\nt,B,C,B\n")
    items = json.loads(grade("--json").stdout)["items"]
    assert {x["question"]: x["facility"] for x in items} == {"t/easy": 1, "t/hard": 0}
    assert "not the same question" in grade(rows="everyone,Q2,drop,", ok=False).stderr
    assert totals(grade("--json", rows="everyone,t/hard,drop,")) == [(1, 1, False)] * 2


def test_the_workbook_the_feedback_and_the_report_say_the_same(grade):
    grade("-o", "out")
    with CalamineWorkbook.from_path("out/marks.xlsx") as book:
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1:3] == [
        ["007", 1, 8, "provisional", 0, "", 1, ""],
        ["008", 3.6667, 8, "final", 0.3333, 0, -0.3333, 4],
    ]
    page = Path("out/feedback/008.html").read_text("utf-8").partition("<body>")[2]
    for text in ("3.67 out of 8", "cost you 0.33", "<code>0.7</code>", "<em>MLE</em>", "Add."):
        assert text in page
    assert "007" not in page and "009" not in page
    assert "<dt>2</dt><dd><p>That is the" in Path("out/report.html").read_text("utf-8")


def test_typed_text_stays_text_in_every_file(grade):
    names = ["=1+1", "<img src=x>", "../../up", "CON", "a/b", "A:B"]
    Path("sheet.csv").write_text("student,Q1a,<b>\n" + "".join(f"{x},=<script>,1\n" for x in names))
    grade("-o", "out")
    pages = list(Path("out").rglob("*.html"))
    assert {x.stem for x in pages} == {"report", "=1+1", "img_src=x", "up", "_CON", "a_b", "A_B~2"}
    assert not any(
        tag in x.read_text("utf-8") for x in pages for tag in ("<script", "<img", "<li><b>")
    )
    for name in ("marks.csv", "review.csv"):
        text = Path("out", name).read_text("utf-8")
        assert "\n'=1+1," in text and ",=" not in text
    with CalamineWorkbook.from_path("out/marks.xlsx") as book:
        assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1][0] == "=1+1"


def test_a_reviewed_mark_gives_way_when_the_sheet_is_corrected(cli, grade):
    cli("grade", "key.json", "sheet.csv", "-o", "marks")
    review = Path("marks/review.csv")
    review.write_text(review.read_text("utf-8").replace(",,\n", ",1,\n"), "utf-8")

    def first(*options):
        marked = json.loads(cli("grade", "key.json", "sheet.csv", "--json", *options).stdout)
        return [part["marks"] for part in marked["students"][0]["parts"]], marked["notices"]

    assert first("--overrides", review) == ([1, 1, 1], [])
    Path("sheet.csv").write_text(SHEET.replace("three,B,", "3,B,4"))
    marks, notices = first()
    assert marks == [2, 1, 4] and "for another answer than 007 now has in Q1a" in notices[0]


@pytest.mark.parametrize("cells", ["AB,AB,AB", "absent,,", "Abs.,abs,"])
def test_a_row_that_says_absent_gets_no_mark(cli, grade, cells):
    Path("sheet.csv").write_text(f"{SHEET}010,{cells}\n011,,AB,\n")
    marked = json.loads(cli("grade", "key.json", "sheet.csv", "--json").stdout)
    assert marked["absent"] == ["010"]
    assert [x["student"] for x in marked["students"]] == ["007", "008", "009", "011"]


def test_a_second_overrides_file_does_not_silence_the_first(grade):
    Path("first.csv").write_text("student,label,marks\n008,Q2,5\n")
    refused = grade("--overrides", "first.csv", rows="007,Q2,1,", ok=False)
    assert "one file" in refused.stderr and not Path("overrides.csv").exists()


def test_a_reviewed_mark_gives_way_when_only_brackets_are_corrected(grade):
    Path("mine.csv").write_text("student,label,marks,typed\n007,Q1a,0,“6/1+1”\n", "utf-8")
    Path("sheet.csv").write_text(SHEET.replace("three", "6/(1+1)"))
    marked = json.loads(grade("--json", "--overrides", "mine.csv").stdout)
    assert marked["students"][0]["parts"][0]["marks"] == 2


def changes(result):
    return [tuple(change.values()) for change in json.loads(result.stdout)["changed"]]


@pytest.mark.parametrize("options", [[], ["-o", "out"]])
def test_a_second_regrade_lists_only_what_it_changes(grade, options):
    assert changes(grade("--json", *options, rows="009,Q2,4,\n007,Q2,2,")) == [
        ("007", 1, 3),
        ("009", 6, 5),
    ]
    assert changes(grade("--json", *options, rows="009,Q2,3,")) == [("009", 5, 4)]
    assert changes(grade("--json", *options)) == []


def test_a_corrected_sheet_or_key_is_compared_with_the_last_marks_of_that_paper(cli, grade):
    grade()
    Path("sheet.csv").write_text(SHEET.replace("B,5", "B,2"))
    assert "009: from 6 out of 8 to 3 out of 8" in grade().stdout
    Path("key.json").write_text(Path("key.json").read_text().replace('"3"', '"4"'))
    Path("sheet.csv").write_text(SHEET.replace("7/10,B,5", "4,B,2"))
    assert changes(grade("--json")) == [("009", 3, 5)]
    Path("key.json").rename("another.json")
    assert changes(cli("grade", "another.json", "sheet.csv", "--json")) == []


@pytest.mark.parametrize(
    ("marks", "total"),
    [("1·3", 2.3), ("2 1/2", 3.5), ("3/5", 4), ("3 marks", 4), ("⅓", 1.33), ("-1/3", 0.67)],
)
def test_a_mark_as_an_instructor_writes_it_keeps_its_value_in_later_runs(grade, marks, total):
    Path("mine.csv").write_text(f"student,label,marks\n007,Q2,{marks}", "utf-8")
    assert totals(grade("--json", "--overrides", "mine.csv"))[0][0] == total
    assert totals(grade("--json"))[0][0] == total


def test_two_slips_that_give_one_number_are_offered_as_alternatives(grade):
    first = {**PARTS[0], "slips": [{"answer": "0.7", "why": x} for x in ("One.", "Two.")]}
    multi = {"label": "Q1b", "kind": "multi", "marks": 1, "answer": "B"}
    multi["slips"] = [{"answer": x, "why": f"{x} is misjudged."} for x in "BC"]
    papers = [{"parts": [first, multi, PARTS[2]]}]
    Path("key.json").write_text(json.dumps({"format": 1, "scheme": "gate", "papers": papers}))
    either = "More than one mistake gives this answer. One possibility: One."
    other = "Another possibility: Two."
    number, options, _ = json.loads(grade("--json").stdout)["students"][1]["parts"]
    assert number["slip"] == f"{either} {other}"
    assert options["slip"] == "B is misjudged. C is misjudged."
    for shown in (grade("-o", "out").stdout, Path("out/feedback/008.html").read_text("utf-8")):
        assert "More than one" in shown and "Another" in shown
