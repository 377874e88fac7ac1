"""Files that a release stored. They are never regenerated: each later version must open them."""

import json
import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT
from pypdf import PdfReader

FROZEN = ROOT / "tests" / "frozen"


def test_a_history_and_a_pages_saved_progress(cli):
    shutil.copy(FROZEN / "history-1.sqlite", "mine.db")
    options = ["--history", "mine.db", "--import", FROZEN / "progress-1.json", "--json"]
    report = json.loads(cli("progress", *options).stdout)
    counts = {x["topic"]: (x["right"], x["answers"]) for x in report["topics"] if x["answers"]}
    assert counts == {"bayes-rule": (0, 3), "conjugate": (1, 2)}
    assert report["slips"][0]["slip"] == "That uses a flat prior, not the one given."


def test_overrides_kept_beside_a_key(cli):
    def student():
        result = cli("grade", ".", ROOT / "answers" / "responses.csv", "--json")
        return json.loads(result.stdout)["students"][2]

    shutil.copy(ROOT / "answers" / "key.json", ".")
    before = student()
    shutil.copy(ROOT / "answers" / "review.csv", "overrides.csv")
    assert before["provisional"] and not student()["provisional"]
    assert student()["total"] == before["total"] + 1


def test_corrected_and_recomputed_keys(cli):
    folder = FROZEN / "corrected"
    marked = json.loads(cli("grade", folder, folder / "responses.csv", "--json").stdout)
    verdicts = [[part["verdict"] for part in one["parts"]] for one in marked["students"]]
    assert verdicts == [["right", "right"], ["right", "right"], ["wrong", "wrong"]]


def test_an_exam_folder(cli):
    term = ROOT / "answers" / "term"
    marked = json.loads(cli("grade", term / "issued", term / "responses.csv", "--json").stdout)
    assert [student["total"] for student in marked["students"]] == [8.25, 9, 0, 7, 10]


def test_a_shuffled_exam_with_a_logo_and_a_tolerance(cli):
    shutil.copytree(FROZEN / "shuffled-1", "quiz")
    marked = json.loads(cli("grade", "quiz", "quiz/responses.csv", "--json").stdout)
    # On paper A, 1.31 and 4.27 are within 2% of 4/3 and 21/5, while 1.30 and 4.30 are not.
    assert [student["total"] for student in marked["students"]] == [4, 1, 4]
    options = ["--resit", "B", "--bank", FROZEN / "bank-1", "-o", "quiz"]
    cli("exam", "quiz/instructor/blueprint.toml", *options)
    (page, *_) = PdfReader("quiz/students/sitting-2/B.pdf").pages
    assert len(page.images) == 1
    assert page.extract_text().index("weevils") < page.extract_text().index("yields")


def shown(cli, name):
    options = ["--bank", FROZEN / "bank-1", "--seed", 1, "--json"]
    return json.loads(cli("show", f"weevils/{name}", *options).stdout)


def test_markdown_questions(cli):
    (part,) = shown(cli, "family")["parts"]
    assert part["options"]["ABCD".index(part["answer"])] == "Gamma"

    question = shown(cli, "standard-error")
    n, sd = map(float, re.findall(r"\d+(?:\.\d+)?", question["stem"]))
    assert float(question["parts"][0]["answer"]) == pytest.approx(sd / n**0.5, abs=0.005)

    question = shown(cli, "sacks")
    a, b, y, n = map(int, re.findall(r"\d+", question["stem"]))
    assert question["parts"][0]["answer"] == f"Gamma({a + y}, rate={b + n})"


def test_a_lesson(cli):
    lesson = cli("learn", "weevils", "--bank", FROZEN / "bank-1", "--json").stdout
    assert json.loads(lesson)["title"] == "Counting weevils"
    assert "whose mean is 2.67" in lesson  # (2 + 14)/(1 + 5)


def test_the_record_of_an_import(cli):
    shutil.copytree(FROZEN / "bank-1", "bank")
    rows = (FROZEN / "imported-1.csv").read_text("utf-8")
    Path("imported-1.csv").write_text(rows.replace("Find the mean", "Give the mean"), "utf-8")
    report = json.loads(cli("import", "imported-1.csv", "--bank", "bank", "--json").stdout)
    assert "conjugate/find-the-mean-of-beta-a6732e" in report["updated"]
    assert report["added"] == report["edited"] == []
