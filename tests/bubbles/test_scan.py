"""From `exam --bubbles` through simulated scans to marks."""

import csv
import json
import shutil
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from conftest import ROOT
from PIL import Image, ImageDraw
from pypdf import PdfReader
from scipy.spatial.distance import pdist
from sheet_simulator import PIXELS_IN_A_MM, Hand, blank_page, captured, places

from bayesdrill.bubbles.arranging import SheetEntry, arrange, grid_width
from bayesdrill.bubbles.collating import collate
from bayesdrill.bubbles.deciding import ScannedCell
from bayesdrill.bubbles.drawing import draw_sheets
from bayesdrill.bubbles.images import ScannedPage
from bayesdrill.bubbles.layout import PrintedSheets, SheetOwner
from bayesdrill.bubbles.reading import PageReading
from bayesdrill.cli.main import main
from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.key_file import compact_json

FROZEN = ROOT / "tests" / "frozen" / "bubbles-1"
BLUEPRINT = """
[[section]]
questions = ["conjugate/germination"]
kind = "choice"
[[section]]
topics = ["distributions"]
count = 1
kind = "multi"
[[section]]
questions = ["bayes-rule/screening"]
kind = "number"
[[section]]
questions = ["conjugate/pest-counts"]
kind = "distribution"
[[section]]
kind = "written"
text = "State Bayes' theorem."
marks = 2
"""


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bubbles")
    (folder / "plan.toml").write_text(BLUEPRINT)
    arguments = ["exam", f"{folder}/plan.toml", "--versions=2", "--bubbles", f"-o{folder}/quiz"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbits", lambda _: 1)
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder / "quiz"


def hand_for(instructor, paper="A", index=0, page=1):
    bubbles = places(instructor, paper, page)
    return Hand(blank_page(instructor, index), bubbles, np.random.default_rng(0))


def filled(instructor, answers, *where):
    hand = hand_for(instructor, *where)
    for field, text in answers.items():
        hand.answer(field, text)
    return hand.image()


def rows_of(name="r.csv"):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def verdicts(cli, exam):
    students = json.loads(cli("grade", exam, "r.csv", "--json").stdout)["students"]
    return {x["student"]: [part["verdict"] for part in x["parts"]] for x in students}


def test_a_photo_and_a_scan_are_read_and_marked(cli, quiz):
    instructor = quiz / "instructor"
    key = json.loads((instructor / "key.json").read_text("utf-8"))["papers"][1]["parts"]
    right = {part["label"]: part["answer"] for part in key[:3]}
    photo = filled(instructor, {"student": "007", **right}, "B", 1)
    Path("photo.jpg").write_bytes(captured(photo, np.random.default_rng(1), "phone"))
    scan = filled(instructor, {"student": "123456789012", "Q2": "A;B;C;D", "Q3": "-12.5"})
    ImageDraw.Draw(scan).rectangle((0, 0, 250, 240), 255)
    scan.rotate(180).save("scan.pdf")
    cli("scan", quiz, "scan.pdf", "photo.jpg", "-o", "r.csv")
    first, second = ([*row.values()] for row in rows_of())
    assert first[:2] + first[3:6] == ["007", "B", *right.values()]
    assert second[:2] + second[3:6] == ["123456789012", "A", "", "A;B;C;D", "-12.5"]
    marked = json.loads(cli("grade", quiz, "r.csv", "--json").stdout)["students"][0]["parts"]
    assert [x["verdict"] for x in marked[:3]] == ["right"] * 3
    # The handwritten distribution and the written work both await the instructor.
    assert [x["marks"] for x in marked[3:]] == [None, None]


def test_each_doubt_is_held_and_shown(cli, quiz):
    hand = hand_for(quiz / "instructor").answer("student", "41").answer("Q1", "A;C")
    hand.answer("Q2", "B").answer("Q2", "D", darkness=0.25).answer("Q3", "0.2 5")
    hand.image().save("a.jpg")
    hand = hand_for(quiz / "instructor").answer("student", "42").answer("Q1", "B", "ring")
    hand.answer("Q2", "C", "tick").answer("Q3", "0.2").write("Q3", 3, "8")
    hand.image().save("b.jpg")
    cli("scan", quiz, "a.jpg", "b.jpg", "-o", "r.csv")
    held = ["unclear"] * 4 + ["blank"]
    assert verdicts(cli, quiz) == {"41": held, "42": held}
    assert Path("r-review.html").read_text("utf-8").count("data:image/jpeg") == 8


def test_a_doubtful_or_repeated_roll_number_holds_the_script(cli, quiz):
    instructor = quiz / "instructor"
    filled(instructor, {"student": "15", "Q1": "A"}).save("a.jpg")
    filled(instructor, {"student": "15", "Q1": "B"}).save("b.jpg")
    hand_for(instructor).answer("student", "16").answer("student", " 7").image().save("c.jpg")
    told = cli("scan", quiz, "a.jpg", "b.jpg", "c.jpg", "a.jpg", "-o", "r.csv").stderr
    assert [(x["student"], x["Q1"]) for x in rows_of()] == [("15", "A"), ("15", "B"), ("", "")]
    assert "15 is repeated, in rows 2, 3" in told and "scanned twice" in told
    assert "Row 4 (c.jpg) has no certain roll number" in told
    students = json.loads(cli("grade", quiz, "r.csv", "--json").stdout)
    assert "no times that show which row came last" in str(students["notices"])
    assert "Row 4 names no student" in str(students["notices"])


def test_a_lone_sheet_without_a_roll_number_gets_no_final_mark(cli, quiz):
    filled(quiz / "instructor", {"Q1": "A"}).save("a.jpg")
    cli("scan", quiz, "a.jpg", "-o", "r.csv")
    assert "Row 2 names no student" in cli("grade", quiz, "r.csv", "-o", "marks").stderr
    assert [x["status"] for x in rows_of("marks/marks.csv")] == ["provisional"]


def test_bad_files_are_named_and_stop_nothing(cli, quiz):
    good = filled(quiz / "instructor", {"student": "9"})
    good.save("good.jpg")
    Path("cut.jpg").write_bytes(Path("good.jpg").read_bytes()[:3000])
    Path("broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    Path("notes.txt").write_text("Not a scan")
    Image.new("1", (9000, 9000)).save("vast.png")
    good.crop((0, 0, good.width, 1200)).save("half.jpg")
    ImageDraw.Draw(good).rectangle((100, 400, 400, 600), 255)
    good.save("covered.jpg")
    shutil.copy(FROZEN / "sheet.jpg", "other.jpg")
    faults = {
        "cut.jpg": "It cannot be opened",
        "broken.pdf": "The PDF is damaged",
        "notes.txt": "It is not a PDF, PNG or JPEG",
        "vast.png": "It is over the limit of 80 million pixels",
        "half.jpg": "Fewer than three corner codes",
        "covered.jpg": "Its bubbles are not all in place",
        "other.jpg": "It is a sheet of another exam",
        "absent.png": "There is no such file",
    }
    told = cli("scan", quiz, *faults, "good.jpg", "-o", "r.csv").stderr
    for name, fault in faults.items():
        assert f"{name} was not read. {fault}" in told
    assert [row["student"] for row in rows_of()] == ["9"]
    assert "No answer sheet" in cli("scan", quiz, "notes.txt", "-o", "s.csv", ok=False).stderr
    assert not Path("s.csv").exists()


def test_a_table_is_never_overwritten(cli, quiz):
    Path("r.csv").write_text("corrected")
    assert "left alone" in cli("scan", quiz, "any.pdf", "-o", "r.csv", ok=False).stderr
    assert Path("r.csv").read_text() == "corrected"


def test_the_paper_refers_to_the_sheet(quiz):
    text = " ".join(PdfReader(quiz / "students" / "A.pdf").pages[0].extract_text().split())
    assert "on the separate answer sheet" in text and "grid below" not in text


def test_late_students_and_resits_leave_printed_sheets_readable(cli):
    Path("plan.toml").write_text('[[section]]\nquestions = ["bayes-rule/screening"]\nkind="number"')
    Path("class.csv").write_text("student,name\nAG-01,First\n")
    cli("exam", "plan.toml", "--roster", "class.csv", "--bubbles", "-o", "quiz")
    instructor = Path("quiz/instructor")
    filled(instructor, {"Q1": "0.5"}, "AG-01").save("early.jpg")
    Path("class.csv").write_text("student,name\nAG-00,Late\nAG-01,First\nAG-02,Away\n")
    cli("exam", "plan.toml", "--roster", "class.csv", "-o", "quiz")
    filled(instructor, {"Q1": "7"}, "AG-00", 1).save("late.jpg")
    filled(instructor, {"Q1": "8"}, "AG-00", 1).save("late-again.jpg")
    cli("exam", "plan.toml", "--resit", "AG-01", "-o", "quiz")
    filled(instructor / "sitting-2", {"Q1": ".25"}, "AG-01").save("resit.jpg")
    told = cli("scan", "quiz", *sorted(Path().glob("*.jpg")), "-o", "r.csv").stderr
    assert [(x["student"], x["Q1"]) for x in rows_of()] == [
        ("AG-00", "CHECK: two scans of this page differ (8 or 7)"),
        ("AG-01", "0.5"),
    ]
    assert "sheet of sitting 2" in told and "absent: AG-02" in told
    cli("scan", instructor / "sitting-2", "resit.jpg", "-o", "resit.csv")
    assert rows_of("resit.csv")[0]["Q1"] == ".25"


def long_sheet():
    layout = arrange([SheetEntry(f"Q{k}", "number", 0) for k in range(1, 10)], 8, False)
    layout.papers.append("A")
    return PrintedSheets(1, {"AAAA01AAAAAAA": SheetOwner("A", "CODE2", False)}, [layout])


def test_pages_join_by_roll_number_and_a_missing_page_is_held(cli, tmp_path):
    (tmp_path / "bubbles.json").write_bytes(compact_json(long_sheet()))
    with (tmp_path / "answer-sheets.pdf").open("wb") as file:
        draw_sheets(long_sheet(), "Long", {}, file)
    filled(tmp_path, {"student": "1", "Q9": "9"}, "A", 1, 2).save("a.jpg")
    filled(tmp_path, {"student": "2", "Q1": "2"}).save("b.jpg")
    filled(tmp_path, {"student": "1", "Q1": "1"}).save("c.jpg")
    told = cli("scan", ".", "a.jpg", "b.jpg", "c.jpg", "-o", "r.csv").stderr
    assert [(x["student"], x["Q1"], x["Q9"]) for x in rows_of()] == [
        ("1", "1", "9"),
        ("2", "2", "CHECK: page 2 is missing or unread"),
    ]
    assert "Row 3 (2) is missing page 2" in told


def test_pages_under_a_repeated_roll_number_are_not_paired_by_guessing():
    def page(number, label, text):
        cells = {"student": ScannedCell("5"), label: ScannedCell(text)}
        return PageReading(ScannedPage(Path(text)), "AAAA01AAAAAAA", number, cells)

    pages = [page(1, "Q1", "1"), page(2, "Q9", "3"), page(1, "Q1", "2"), page(2, "Q9", "4")]
    assert [len(x.pages) for x in collate(long_sheet(), pages).scripts] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("answers", "width"), [(["1"], 8), (["-1234.56"], 8), (["2", "-0.000123"], 11), (["2/3"], 0)]
)
def test_a_grid_holds_any_key_and_has_one_width_for_usual_ones(answers, width):
    assert grid_width(KeyPart("Q1", "number", Decimal(1), x, (x, x)) for x in answers) == width


@pytest.mark.parametrize("width", [0, 8, 11, 16, 34])
def test_nothing_overlaps_or_leaves_the_page(width):
    kinds = ["choice", "number", "multi", "formula"] * 8
    entries = [SheetEntry(f"Q{k}", kind, 8) for k, kind in enumerate(kinds)]
    layout = arrange(entries, width, False)
    assert layout.pages_by_field().keys() == {"student", *(x.label for x in entries)}
    for page in layout.pages:
        centres = np.array([(x.x, x.y) for x in layout.bubbles if x.page == page])
        assert pdist(centres).min() > 5 and (centres < (197, 265)).all()


def test_a_sheet_that_was_printed_in_format_1(cli):
    cli("scan", FROZEN, FROZEN / "sheet.jpg", "-o", "r.csv")
    (row,) = rows_of()
    assert [row[x] for x in ("student", "Q1", "Q2", "Q3")] == ["0427", "C", "A;D", "-0.75"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"format":1', '"format":2', "Upgrade"), ('"papers":["A"]', '"papers":[]', "is damaged")],
)
def test_a_layout_that_cannot_be_trusted_is_refused(cli, old, new, message):
    Path("bubbles.json").write_text((FROZEN / "bubbles.json").read_text().replace(old, new))
    assert message in cli("scan", ".", FROZEN / "sheet.jpg", "-o", "r.csv", ok=False).stderr


def test_a_row_is_not_blank_if_a_shadow_could_hide_this_students_mark(cli, quiz):
    hand = hand_for(quiz / "instructor")
    hand.darkness = 0.3
    levels = np.asarray(hand.answer("student", "12").image())
    x = np.arange(levels.shape[1]) / PIXELS_IN_A_MM
    across, _ = hand.bubbles["Q1"][0, "A"]
    light = np.interp(x - across, (-2, 2), (0.5, 1))
    Image.fromarray((levels * light).astype(np.uint8)).save("a.jpg")
    cli("scan", quiz, "a.jpg", "-o", "r.csv")
    assert rows_of()[0]["Q1"].startswith("CHECK: the edge of a shadow")
