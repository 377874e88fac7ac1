import csv
import errno
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import filelock
import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook
from written_files import pdf_pages

PLAN = """title = "Quiz"
[[section]]
questions = ["conjugate/germination", "bayes-rule/likeliest-cause"]
[[section]]
kind = "written"
text = "Explain."
solution = "Because of the kernel."
marks = 2
"""
IDS = ["007", "21E034", "2024/AG/017"]


@pytest.fixture
def exam(cli):
    Path("plan.toml").write_text(PLAN)

    def run(rows=IDS, *options, ok=True):
        Path("roster.csv").write_text("\n".join(["student,name", *rows]), "utf-8")
        return cli("exam", "plan.toml", "--roster", "roster.csv", "-o", "exam", *options, ok=ok)

    return run


def key(folder="exam/instructor"):
    return json.loads(Path(folder, "key.json").read_text("utf-8"))


def contents(folder="exam"):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def issued():
    return sorted(path.name for path in Path("exam/students").iterdir())


def blank_sheet():
    with CalamineWorkbook.from_path("exam/instructor/responses.xlsx") as book:
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_each_student_has_the_same_questions_with_their_own_numbers(cli, exam):
    exam()
    papers = key()["papers"]
    assert issued() == ["007.pdf", "2024_AG_017.pdf", "21E034.pdf"]
    assert len({str([(x["label"], x["marks"]) for x in one["parts"]]) for one in papers}) == 1
    assert len({str(one["questions"]) for one in papers}) == 3
    header, *rows = blank_sheet()
    assert [row[0] for row in rows] == IDS
    for row, paper in zip(rows[:2], papers, strict=False):
        row[3:] = [part.get("answer", "2") for part in papers[0]["parts"]]
        numbers = re.findall(r"\d+", paper["questions"][0]["stem"])
        text = pdf_pages(f"exam/students/{row[0]}.pdf")[0]
        assert "Beta({},{})".format(*numbers) in text.replace(" ", "")
    with Path("filled.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    marked = json.loads(cli("grade", "exam", "filled.csv", "--json").stdout)
    own, copied = (student["total"] for student in marked["students"])
    assert own == 6 > copied
    assert marked["absent"] == ["2024/AG/017"]


def test_a_paper_works_in_a_hall(exam, monkeypatch):
    monkeypatch.setattr("bayesdrill.exams.print_run._MOST_BESIDE_THE_SOLVER", 1)
    Path("plan.toml").write_text(
        PLAN + 2 * '[[section]]\nkind = "written"\ntext = "Prove."\nmarks = 12\n'
    )
    exam(["007,Asha Testa", "8,Bruno Ficto"])
    paper, own = key()["papers"][0], pdf_pages("exam/students/007.pdf")
    assert len(own) == 3
    for page in own:
        assert all(text in page for text in ("Asha Testa", "007", paper["code"]))
    assert "no negative marks" in own[0]
    labels = blank_sheet()[0][3:]
    assert re.findall(r"Q\d+[a-z]?", own[0])[: len(labels)] == labels
    assert pdf_pages("exam/instructor/print-all.pdf") == [
        *own,
        "",
        *pdf_pages("exam/students/8.pdf"),
        "",
    ]


def test_a_students_paper_holds_no_key_seed_or_solution(exam):
    exam()
    seed, paper = key()["seed"], key()["papers"][0]
    assert int(seed).bit_length() > 90

    def everything(path):
        reader = PdfReader(path)
        assert not reader.attachments
        metadata = str(reader.metadata) + reader.xmp_metadata.stream.get_data().decode()
        return ("".join(pdf_pages(path)) + metadata).replace(" ", "")

    secrets = [paper["parts"][0]["answer"].replace(" ", ""), "Becauseofthekernel", "conjugate/germ"]
    assert [x for x in [seed, *secrets] if x in everything("exam/students/007.pdf")] == []
    solutions = everything("exam/instructor/solutions/007.pdf")
    assert [x for x in [seed, *secrets] if x in solutions] == secrets


def test_indian_scripts_print_in_their_own_fonts_and_others_are_refused(exam):
    assert "中, in 9 中村" in exam(["8,Zoë", "9,中村"], ok=False).stderr
    assert not Path("exam").exists()
    names = {"Devanagari": "प्रिया", "Tamil": "கவிதா", "Bengali": "অর্ণব"}
    names |= {"Telugu": "లక్ష్మి", "Kannada": "ಕೀರ್ತಿ", "Malayalam": "നായര്\u200d"}
    names |= {"Gujarati": "કૃષ્ણા", "Gurmukhi": "ਪ੍ਰੀਤ", "Odia": "ଶର୍ମିଳା"}
    exam([f"{script},{name}" for script, name in names.items()])
    for script in names:
        fonts = PdfReader(f"exam/students/{script}.pdf").pages[0]["/Resources"]["/Font"].values()
        assert any(script in font.get_object()["/BaseFont"] for font in fonts)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a/1", "A:1"], "a/1 and A:1 would share the file a_1.pdf"),
        (["007", "007"], "in rows 2 and 3"),
        (["2.1E+35"], "spreadsheet has shortened"),
        (["x" * 51], "at most 50"),
    ],
)
def test_a_faulty_roster_writes_nothing(exam, rows, message):
    assert message in exam(rows, ok=False).stderr
    assert not Path("exam").exists()


def test_ids_and_names_stay_text_and_inside_the_folder(exam):
    exam(['../up,"#panic(""x"") $"', "CON,=1+1"])
    assert issued() == ["_CON.pdf", "up.pdf"]
    assert '#panic("x") $' in pdf_pages("exam/students/up.pdf")[0]
    assert "CON,'=1+1," in Path("exam/instructor/mail-merge.csv").read_text("utf-8")


def test_a_longer_roster_adds_papers_and_changes_no_other(exam):
    exam()
    papers, keys = contents("exam/students"), key()["papers"]
    exam(["late", *IDS])
    assert papers.items() < contents("exam/students").items()
    assert key()["papers"][:3] == keys
    assert [row[0] for row in blank_sheet()[1:]] == [*IDS, "late"]
    assert "late" in "".join(pdf_pages("exam/instructor/print-all.pdf"))
    Path("exam/instructor/responses.xlsx").write_bytes(b"filled in")
    assert "was edited" in exam(["later", "late", *IDS]).stderr
    assert Path("exam/instructor/responses.xlsx").read_bytes() == b"filled in"
    assert "where it had 007" in exam(["7", *IDS[1:]], ok=False).stderr


def test_after_an_id_is_corrected_only_the_later_paper_is_mailed(cli, exam):
    for student in ("21E034", "21E043"):
        Path("class.csv").write_text(f"student,name,email\n{student},Bruno,b@example.edu")
        cli("exam", "plan.toml", "--roster", "class.csv", "-o", "exam")
    _, row = Path("exam/instructor/mail-merge.csv").read_text("utf-8").splitlines()
    assert row.endswith("21E043.pdf")


def test_a_deleted_paper_comes_back_byte_for_byte(exam):
    exam()
    before = contents()
    Path("exam/students/21E034.pdf").unlink()
    exam()
    assert contents() == before


def test_a_resit_has_new_numbers_beside_the_old_key(cli, exam):
    exam()
    before = contents()
    cli("exam", "plan.toml", "--resit", "007", "-o", "exam")
    assert before.items() < contents().items()
    old, (new,) = key()["papers"][0], key("exam/instructor/sitting-2")["papers"]
    assert [x["id"] for x in old["questions"]] == [x["id"] for x in new["questions"]]
    assert old["questions"] != new["questions"]
    Path("resit.csv").write_text(
        f"student,paper code,Q1a,Q1b,Q2a,Q2b,Q3\n007,{new['code']},,1,,,\n"
    )
    assert "another paper" in cli("grade", "exam", "resit.csv", ok=False).stderr
    cli("grade", "exam/instructor/sitting-2", "resit.csv")
    assert "no paper for" in cli("exam", "plan.toml", "--resit", "9", "-o", "exam", ok=False).stderr


def test_versions_can_be_added_but_not_mixed_with_a_roster(cli, exam):
    for count in (2, 3):
        cli("exam", "plan.toml", "--versions", count, "-o", "exam")
    assert [paper["version"] for paper in key()["papers"]] == ["A", "B", "C"]
    assert blank_sheet()[0][:2] == ["student", "version"]
    assert "issued with --versions" in exam(ok=False).stderr


def test_a_changed_blueprint_or_bank_is_refused(exam, own_bank):
    body = ["return Question(stem='<< a >>', values=locals(),"]
    body += ["    parts=[Number('Mean?', MODEL.posterior(a=a).mean(), working='w')])"]
    bank = own_bank(["a = draw.integer(1, 9)", *body])
    Path("plan.toml").write_text(plan := '[[section]]\nquestions = ["conjugate/mine"]\n')
    exam(IDS, "--bank", bank)
    before, longer = contents(), [*IDS, "late"]
    Path("plan.toml").write_text(plan + "marks = 3")
    assert "blueprint has changed" in exam(longer, "--bank", bank, ok=False).stderr
    Path("plan.toml").write_text("# Only a comment\n" + plan)
    assert "needs its --bank" in exam(longer, ok=False).stderr
    own_bank(["a = draw.integer(1, 8)", *body])
    assert "conjugate/mine has changed" in exam(longer, "--bank", bank, ok=False).stderr
    assert contents() == before


def test_a_change_outside_the_questions_file_is_refused_too(exam, own_bank, monkeypatch):
    bank = own_bank(
        [
            "import os; a = int(os.environ['SHAPE'])",
            "return Question(stem='<< a >>', values=locals(),",
            "    parts=[Number('Mean?', MODEL.posterior(a=a).mean(), working='w')])",
        ]
    )
    Path("plan.toml").write_text('[[section]]\nquestions = ["conjugate/mine"]\n')
    monkeypatch.setenv("SHAPE", "2")
    exam(IDS, "--bank", bank)
    monkeypatch.setenv("SHAPE", "3")
    assert "no longer comes out" in exam([*IDS, "late"], "--bank", bank, ok=False).stderr


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_failure_at_any_write_leaves_the_key_whole_and_a_rerun_finishes(exam, monkeypatch, fault):
    exam(IDS[:1])
    first, roster, real = key()["papers"][0], IDS[:1], os.fsync
    for survived in range(99):
        roster = [*roster, f"late{survived}"]
        calls = iter([real] * survived)

        def fsync(descriptor, calls=calls):
            if not next(calls, None):
                raise fault

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            exam(roster, ok=False)
        holders = [f"{paper['student']}.pdf" for paper in key()["papers"]]
        assert key()["papers"][0] == first and set(issued()) <= set(holders)
        was_the_last_write = Path("exam/instructor/mail-merge.csv").exists() and survived > 3
        exam(roster)
        assert len(issued()) == len(blank_sheet()) - 1 == len(roster)
        assert roster[-1] in "".join(pdf_pages("exam/instructor/print-all.pdf")[-2:])
        if was_the_last_write:
            break
    assert survived == 5


def test_a_killed_run_on_several_cores_is_finished_by_the_next(exam):
    exam()
    before, roster = contents(), [*IDS, *(f"s{number}" for number in range(24))]
    Path("roster.csv").write_text("\n".join(["student", *roster]))
    command = ["-m", "bayesdrill", "exam", "plan.toml", "--roster", "roster.csv", "-o", "exam"]
    with subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not Path("exam/instructor/.unfinished/0.json").exists():
            time.sleep(0.005)
        process.kill()
        # The pipe closes only when the workers have gone too.
        process.communicate(timeout=60)
    assert before.items() <= contents().items()
    exam(roster)
    assert [paper["student"] for paper in key()["papers"]] == roster
    assert not Path("exam/instructor/.unfinished").exists()


def test_a_file_held_open_or_a_second_run_gets_a_plain_message(exam, monkeypatch):
    exam()
    before = contents()
    with filelock.FileLock("exam/instructor/.lock"):
        assert "Another run" in exam([*IDS, "late"], ok=False).stderr
    unlink = Path.unlink

    def held(path, **options):
        if path.name == "responses.xlsx":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", held)
    assert "responses.xlsx. If it is open in Excel" in exam([*IDS, "late"], ok=False).stderr
    assert contents() == before


def test_a_folder_whose_key_is_damaged_or_gone_is_left_alone(exam):
    exam()
    Path("exam/instructor/key.json").write_text("{")
    assert "left as it is" in exam(ok=False).stderr
    Path("exam/instructor/key.json").unlink()
    before = contents()
    assert "has no key" in exam(ok=False).stderr
    assert contents() == before


def test_a_question_longer_than_a_page_is_printed_whole(exam):
    rows = "".join(f"| row{number}x | {number} |\n" for number in range(70))
    text = "".join(f"Line{number}x.\n\n" for number in range(70)) + f"| a | b |\n|-|-|\n{rows}"
    Path("plan.toml").write_text(PLAN.replace('"Explain."', f'"""{text}"""'))
    exam(["007"])
    for path in ("exam/students/007.pdf", "exam/instructor/solutions/007.pdf"):
        most = max(len(re.findall(r"(Line|row)\d+x", page)) for page in pdf_pages(path))
        assert len(re.findall(r"(Line|row)\d+x", " ".join(pdf_pages(path)))) == 140 and most < 55


def test_no_paper_is_issued_whose_key_would_be_too_large_to_mark(exam, monkeypatch):
    monkeypatch.setattr("bayesdrill.exams.issuing.MAX_BYTES", 10_000)
    assert "Split the roster" in exam(ok=False).stderr
    assert not Path("exam/students").exists()


@pytest.mark.parametrize("option", [["--roster", "roster.csv"], ["--versions", 2]])
def test_a_resit_does_not_pass_over_a_roster(cli, exam, option):
    exam(IDS[:1])
    refused = cli("exam", "plan.toml", *option, "--resit", "007", "-o", "exam", ok=False)
    assert "one of --roster" in refused.stderr and issued() == ["007.pdf"]


def test_avoid_is_not_passed_over_once_the_questions_are_chosen(cli, exam):
    Path("plan.toml").write_text('[[section]]\ntopics = ["bayes-rule"]\ncount = 1\n')
    exam(IDS[:1])
    (drawn,) = key()["origin"]["questions"]
    for name, folder in {drawn: "seen", "conjugate/germination": "other"}.items():
        cli("worksheet", "--question", name, "-n", 1, "--format", "html", "-o", folder)
    assert f"already issued with {drawn}" in exam(IDS, "--avoid", "seen", ok=False).stderr
    assert "3 papers" in exam(IDS, "--avoid", "other").stdout


def test_after_a_question_changes_late_students_and_resits_get_their_own_sitting(
    cli, exam, own_bank
):
    def bank(stem, marks=1):
        return own_bank(
            [
                f"a = draw.integer(1, 9); return Question(stem='{stem} << a >>', values=locals(),",
                "    parts=[Number('Mean?', MODEL.posterior(a=a).mean(), working='w',",
                f"    marks={marks})])",
            ]
        )

    def run(*options, ok=True):
        # In a process of its own, as a question's file is loaded once in each.
        command = ["-m", "bayesdrill", "exam", "plan.toml", "--bank", "own", "-o", "exam"]
        result = subprocess.run([sys.executable, *command, *options], capture_output=True)
        assert (result.returncode == 0) == ok, result.stderr
        return result.stderr.decode()

    Path("plan.toml").write_text('[[section]]\nquestions = ["conjugate/mine"]\n')
    exam(["007"], "--bank", bank("Before"))
    before = contents()
    refused = exam(["007", "late"], "--bank", bank("After"), ok=False).stderr
    advice = re.search(r"--sitting \d", refused)[0].split()
    assert "conjugate/mine has changed" in run("--roster", "roster.csv", *advice)
    run("--resit", "007")
    run("--resit", "late", "--sitting", "3")
    papers = key("exam/instructor/sitting-2")["papers"]
    assert [(x["student"], x["questions"][0]["stem"][:5]) for x in papers] == [
        ("late", "After"),
        ("007", "After"),
    ]
    bank("After", marks=2)
    assert "parts and marks" in run("--resit", "007", "--sitting", "4", ok=False)
    assert before.items() < contents().items() and not Path("exam/instructor/sitting-4").exists()


def test_a_student_of_a_later_sitting_gets_no_second_paper_in_the_first(exam):
    exam(["007"])
    assert "already has a paper" in exam(["007"], "--sitting", 2, ok=False).stderr
    exam(["007", "late"], "--sitting", 2)
    exam(["007", "late", "8"])
    assert issued() == ["007.pdf", "8.pdf", "sitting-2"]
    assert [x["student"] for x in key("exam/instructor/sitting-2")["papers"]] == ["late"]


def test_a_corrected_email_gets_the_paper_and_the_marks(cli, exam):
    for first, second in ("ba", "ab"):
        Path("class.csv").write_text(f"student,email\n1,{first}@x.edu\n2,{second}@x.edu\n")
        cli("exam", "plan.toml", "--roster", "class.csv", "-o", "exam")
    assert "\n1,,a@x.edu," in Path("exam/instructor/mail-merge.csv").read_text("utf-8")
    Path("form.csv").write_text("email,Q3\na@x.edu,2\n")
    assert json.loads(cli("grade", "exam", "form.csv", "--json").stdout)["absent"] == ["2"]


def test_a_folder_with_two_keys_is_not_marked_by_a_guess(cli, exam):
    exam(IDS[:1])
    cli("worksheet", "-n", 1, "--format", "html", "-o", "exam")
    Path("mine.csv").write_text("student,Q1a\n007,1\n")
    assert "two keys" in cli("grade", "exam", "mine.csv", ok=False).stderr


def test_a_resit_repeats_no_numbers_while_there_are_others(cli, exam, own_bank):
    body = ["a = draw.integer(1, 3); return Question(stem='<< a >>', values=locals(),"]
    body += ["    parts=[Number('Mean?', MODEL.posterior(a=a).mean(), working='w')])"]
    bank = own_bank(body)
    (path,) = Path(bank).rglob("*.py")
    name = f"{path.parent.name}/{path.stem}"
    Path("plan.toml").write_text(f'[[section]]\nquestions = ["{name}"]\n')
    exam(IDS, "--bank", bank)
    resits = [word for student in IDS for word in ("--resit", student)]
    for number in (2, 3, 4):
        cli("exam", "plan.toml", *resits, "--sitting", number, "--bank", bank, "-o", "exam")
    keys = [key(), *(key(f"exam/instructor/sitting-{number}") for number in (2, 3))]
    for papers in zip(*(one["papers"] for one in keys), strict=True):
        assert sorted(paper["questions"][0]["stem"] for paper in papers) == ["1", "2", "3"]
