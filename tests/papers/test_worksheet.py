import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook
from written_files import paper, pdf_pages

from bayesdrill.catalogue.files import BAYESIAN_TOPICS
from bayesdrill.folders import create_file

FILES = {
    "worksheet.pdf", "worksheet.html", "solutions.pdf", "solutions.html", "key.json",
    "responses.xlsx", "blueprint.toml",
}  # fmt: skip
QUICK = ("--format", "html", "--seed", 1)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("scheme", ["plain", "gate", "iss", "icar"])
def test_the_key_typed_back_earns_full_marks(cli, scheme):
    cli("worksheet", *QUICK, "--scheme", scheme, "-o", "sheet")
    parts = paper("sheet")["parts"]
    with CalamineWorkbook.from_path("sheet/responses.xlsx") as book:
        (header,) = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    with Path("mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, ["me", *(part["answer"] for part in parts)]])
    (student,) = json.loads(cli("grade", "sheet", "mine.csv", "--json").stdout)["students"]
    assert len(paper("sheet")["questions"]) == 10
    assert student["total"] == sum(part["marks"] for part in parts)


def test_the_same_seed_gives_the_same_bytes_in_any_process(tmp_path):
    for name in "12":
        command = [sys.executable, "-m", "bayesdrill", "worksheet", "--seed", "1", "-o", name]
        environment = {**os.environ, "PYTHONHASHSEED": name, "TZ": f"UTC+{name}"}
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert contents(tmp_path / "1").keys() == FILES
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_worksheet_holds_no_answer_and_no_seed(cli):
    seed = "918273645546372819"
    cli("worksheet", "-n", 26, "--seed", seed, "-o", "sheet")

    def texts(name):
        page = re.sub(r"base64,[^)]*", "", Path(f"sheet/{name}.html").read_text("utf-8"))
        reader = PdfReader(f"sheet/{name}.pdf")
        return page, " ".join(pdf_pages(f"sheet/{name}.pdf")) + str(reader.metadata)

    # A round answer, such as 0.500, may also be one of another question's givens.
    answers = [part["answer"] for part in paper("sheet")["parts"]]
    secrets = [seed, "verified", *(a for a in answers if re.fullmatch(r"\d+\.\d{2,}[1-9]", a))]
    assert len(secrets) > 20
    for worksheet, solutions in zip(texts("worksheet"), texts("solutions"), strict=True):
        assert [secret for secret in secrets if secret in worksheet] == []
        assert [secret for secret in secrets if secret not in solutions] == []


@pytest.mark.parametrize("scheme", ["plain", "iss"])
def test_pages_are_numbered_and_no_short_question_is_split(cli, scheme):
    cli("worksheet", "-n", 26, "--seed", 2, "--scheme", scheme, "-o", "sheet")
    pages = pdf_pages("sheet/worksheet.pdf")
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page
    labels = [part["label"] for part in paper("sheet")["parts"]]
    for label in labels:
        (page,) = [page for page in pages if re.search(rf"{label} [\d.]+ mark", page)]
        heading = re.match(r"Q\d+", label)[0]
        # Only a question of three or more parts may run on, and never before its first part.
        if f"{heading}c" not in labels or label == f"{heading}a":
            assert re.search(rf"{heading} [A-Z]", page)


def test_the_html_fetches_nothing(cli):
    cli("worksheet", *QUICK, "--topic", "diagnostics", "-o", "sheet")
    page = Path("sheet/solutions.html").read_text("utf-8")
    assert "<math" in page
    assert "<svg" in page
    assert not re.search(r"<script|<link|src=|href=\"[^#]|url\((?!data:)", page)


def test_a_title_stays_text(cli):
    title = '<b>#panic("x") $5 & *up* \\ << 1 >> // ]'
    cli("worksheet", "-n", 1, "--title", title, "-o", "sheet")
    assert title.replace(" ", "") in pdf_pages("sheet/worksheet.pdf")[0].replace(" ", "")
    assert "<h1>&lt;b&gt;#panic(" in Path("sheet/worksheet.html").read_text("utf-8")


@pytest.mark.parametrize("word", ["ก", "中"])
def test_a_script_that_the_pdf_cannot_print_is_named_and_nothing_is_written(cli, word):
    result = cli("worksheet", "-n", 1, "--title", f"Quiz {word}", "-o", "sheet", ok=False)
    assert f"fonts cannot print {word}" in result.stderr
    assert not Path("sheet").exists()


def test_a_second_run_destroys_nothing(cli):
    cli("worksheet", "-n", 2, *QUICK, "-o", "sheet")
    Path("sheet/responses.xlsx").write_bytes(b"filled in")
    before = contents("sheet")
    refused = cli("worksheet", "-n", 2, "--seed", 2, "-o", "sheet", ok=False)
    assert "new folder" in refused.stderr
    assert contents("sheet") == before
    cli("worksheet", "-n", 2, "--seed", 1, "-o", "sheet")
    assert contents("sheet").keys() == FILES
    assert before.items() <= contents("sheet").items()


def test_a_filled_sheet_without_its_key_is_not_adopted(cli):
    Path("responses.xlsx").write_bytes(b"filled in")
    cli("worksheet", "-n", 1, *QUICK, "-o", ".", ok=False)
    assert contents(".") == {"responses.xlsx": b"filled in"}


def test_a_file_made_by_another_run_meanwhile_is_kept(tmp_path):
    create_file(tmp_path / "key.json", b"first")
    with pytest.raises(FileExistsError):
        create_file(tmp_path / "key.json", b"second")
    assert contents(tmp_path) == {"key.json": b"first"}


def test_without_a_folder_or_seed_each_run_is_new(cli):
    cli("worksheet", "-n", 3, "--format", "html")
    assert "worksheet-2" in cli("worksheet", "-n", 3, "--format", "html").stdout
    assert paper("worksheet")["questions"] != paper("worksheet-2")["questions"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["worksheet", "--topic", "conjugat"], "Did you mean conjugate?"),
        (["worksheet", "--scheme", "gat"], "Did you mean gate?"),
        (["worksheet", "--question", "germination"], "conjugate/germination"),
        (["worksheet", "--exclude", "conjugate/germinaton"], "conjugate/germination"),
        (["worksheet", "--topic", "regression", "--seen-in", "gate"], "No question fits"),
        (["worksheet", "-n", "0"], "1<=x<=200"),
        (["list", "--topic", "shrink"], "shrinkage"),
        (["show", "conjugate/germ"], "conjugate/germination"),
        (["grade", ".", __file__], "key.json: No such file"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(cli, arguments, message):
    assert message in cli(*arguments, ok=False).stderr
    assert contents(".") == {}


def test_a_question_keeps_its_numbers_whatever_else_is_on_the_sheet(cli):
    cli("worksheet", *QUICK, "-n", 5, "--question", "conjugate/plot-yield", "--topic", "decision")
    shown = json.loads(cli("show", "conjugate/plot-yield", "--seed", 1, "--json").stdout)
    assert paper("worksheet")["questions"][0]["stem"] == shown["stem"]
    assert paper("worksheet")["parts"][:3] == shown["parts"]


def test_a_small_selection_repeats_with_other_numbers(cli):
    result = cli("worksheet", *QUICK, "-n", 6, "--question", "bayes-rule/screening", "-o", "sheet")
    assert len({question["stem"] for question in paper("sheet")["questions"]}) == 6
    assert "repeats it" in result.stderr


def test_a_sheet_spreads_over_the_bayesian_topics_coursework(cli, bank):
    cli("worksheet", *QUICK, "-n", len(BAYESIAN_TOPICS), "-o", "sheet")
    entries = [bank[question["id"]] for question in paper("sheet")["questions"]]
    assert {entry.topic for entry in entries} == set(BAYESIAN_TOPICS)
    assert not any(entry.is_exam_item for entry in entries)
    assert "<h1>Bayesian statistics worksheet" in Path("sheet/worksheet.html").read_text("utf-8")


def test_list_narrows_by_every_option(cli, bank):
    def ids(*options):
        return [row["id"] for row in json.loads(cli("list", "--json", *options).stdout)]

    easy = ids("--topic", "Conjugate", "--level", 1, "--exclude", "conjugate/plot-yield")
    assert "conjugate/germination" in easy and "conjugate/plot-yield" not in easy
    assert {(bank[x].topic, bank[x].level) for x in easy} == {("conjugate", 1)}
    assert "sampling/gibbs-normal" in ids("--search", "GIBBS")
    gate = ids("--seen-in", "gate")
    assert "bayes-rule/screening" in gate and "bayes-rule/seed-lot" not in gate
    assert ids("--search", "no such word") == []


def test_show_keeps_the_solution_back_until_asked(cli):
    arguments = ["show", "conjugate/plot-yield", "--seed", 1]
    answer = json.loads(cli(*arguments, "--json").stdout)["parts"][1]["answer"]
    assert answer not in cli(*arguments).output
    assert f"Answer: {answer}" in cli(*arguments, "--solution").output


def test_another_blueprint_in_a_sheets_folder_does_not_reuse_its_seed(cli):
    cli("worksheet", "-n", 1, *QUICK, "--question", "conjugate/germination", "-o", ".")
    Path("quiz.toml").write_text('[[section]]\nquestions = ["conjugate/germination"]')
    cli("worksheet", "--blueprint", "quiz.toml", "--format", "html", "-o", "quiz")
    assert paper("quiz")["questions"] != paper(".")["questions"]


@pytest.mark.parametrize("scheme", ["iss", "icar"])
def test_no_parts_options_stand_beside_anothers(cli, scheme):
    options = ["--question", "conjugate/germination", "-n", 2, "--format", "html"]
    cli("worksheet", *options, "--scheme", scheme, "-o", "sheet")
    (paper,) = json.loads(Path("sheet/key.json").read_text("utf-8"))["papers"]
    assert [part["label"] for part in paper["parts"]] == ["Q1", "Q2"]


def test_a_run_that_is_killed_leaves_no_empty_file(cli, monkeypatch):
    link, sizes = os.link, []

    def look_then_link(draft, path):
        link(draft, path)
        sizes.extend(file.stat().st_size for file in Path("sheet").iterdir())

    monkeypatch.setattr(os, "link", look_then_link)
    cli("worksheet", "-n", 1, *QUICK, "-o", "sheet")
    assert sizes and all(sizes)


@pytest.mark.parametrize("name", ["key.json", "solutions.html"])
def test_an_empty_file_is_written_again(cli, name):
    cli("worksheet", "-n", 1, *QUICK, "-o", "whole")
    shutil.copytree("whole", "sheet", ignore=lambda _, names: names if name == "key.json" else [])
    Path("sheet", name).write_bytes(b"")
    cli("worksheet", "-n", 1, *QUICK, "-o", "sheet")
    assert contents("sheet") == contents("whole")


def test_a_drive_with_no_links_is_written_to_but_not_overwritten(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    create_file(tmp_path / "key", b"first")
    with pytest.raises(FileExistsError):
        create_file(tmp_path / "key", b"second")
    assert contents(tmp_path) == {"key": b"first"}
