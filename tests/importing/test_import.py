"""`bayesdrill import`, on files as instructors save them."""

import csv
import io
import json
import re
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from bs4 import BeautifulSoup
from conftest import ROOT
from pypdf import PdfReader

from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.questions.bank import load_entry
from bayesdrill.questions.setting import UnfitForSchemeError
from bayesdrill.questions.variants import make_variant
from bayesdrill.render.html import prose_html

HEADINGS = ["question", "A", "B", "C", "D", "answer", "solution"]
FAMILIES = ["Beta", "Gamma", "Normal", "Cauchy"]
ROWS = [
    ["Which prior is conjugate for a Poisson mean?", *FAMILIES, "B", "Its kernel matches."],
    ["Which of the following have support on the whole line?", *FAMILIES, "C;D", ""],
    ["Find the mean of Beta(10, 3).", "", "", "", "", "0.76 to 0.78", ""],
    ["Find the mean of Beta(1, 3).", "", "", "", "", "0.25", ""],
]


@pytest.fixture
def load(cli):
    def run(rows, *options, ok=True, name="quiz.csv", headings=HEADINGS):
        if not isinstance(rows, str):
            csv.writer(output := io.StringIO()).writerows([headings, *rows])
            rows = output.getvalue()
        Path(name).write_bytes(rows.encode())
        return json.loads(cli("import", name, "--bank", "bank", "--json", *options, ok=ok).stdout)

    return run


def part_of(name, scheme="plain", seed=0):
    return make_variant(load_entry(name, Path(f"bank/{name}.md")), SCHEMES[scheme], seed).parts[0]


def key_of(name):
    part = part_of(name)
    return part.range or sorted(part.options[ord(x) - 65] for x in part.answer.split(";"))


def printed(markdown):
    page = prose_html(parse_prose(markdown), lambda maths: f"⟦{maths.latex}⟧")
    return BeautifulSoup(str(page), "html.parser").get_text()


def test_imported_questions_are_set_by_every_command(cli, load):
    names = load(ROWS)["added"]
    keys = [["Gamma"], ["Cauchy", "Normal"], ("0.76", "0.78"), ("0.245", "0.255")]
    assert list(map(key_of, names)) == keys
    own = ("--bank", "bank", "--topic", "own")
    assert cli("audit", "--bank", "bank").stdout.count("ok   own/") == 4
    cli("worksheet", *own)
    text = PdfReader("worksheet/worksheet.pdf").pages[0].extract_text()
    assert text.count("Find the mean of") == 2
    cli("worksheet", *own, "--scheme", "iss", "--format", "html")
    Path("plan.toml").write_text('[[section]]\ntopics = ["own"]\ncount = 4\n')
    cli("exam", "plan.toml", "--bank", "bank", "--versions", 2, "-o", "exam")
    for command in (["export", "moodle"], ["export", "canvas"], ["practice"], ["mock"]):
        cli(*command, *own, "-o", command[-1])
    assert (
        "Right."
        in cli("drill", "--bank", "bank", "--question", names[2], typed="0.77\nquit\n").output
    )


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        *((x, ["Gamma"]) for x in ["b", "(B)", "B.", "Option B", " gamma ", "B) Gamma", "Ans: b"]),
        *((x, ["Beta", "Normal"]) for x in ["A and C", "a, c", "AC", "(A) & (C)", "Beta; Normal"]),
    ],
)
def test_an_answer_may_name_its_options_in_any_usual_way(load, answer, key):
    assert key_of(*load([["Which?", *FAMILIES, answer]])["added"]) == key


@pytest.mark.parametrize(
    ("question", "answer", "ends"),
    [
        *(("Find it.", x, ("0.76", "0.78")) for x in ["0.76-0.78", "0,76 – 0,78", "0.77 ± 0.01"]),
        ("Find it.", "-2.5 to -1.5", ("-2.5", "-1.5")),
        ("Find it.", "1/3", ("0.332", "0.334")),
        ("Find it.", "0.333333333333333", ("0.332", "0.334")),
        ("Find it.", "1.5E-03", ("0.00145", "0.00155")),
        ("Find it.", "25%", ("0.245", "0.255")),
        ("Find it.", "1,200", ("1200", "1200")),
        ("Find it to two decimal places.", "0.5", ("0.495", "0.505")),
    ],
)
def test_a_number_may_be_written_in_any_usual_way(load, question, answer, ends):
    assert key_of(*load([[question, "", "", "", "", answer]])["added"]) == ends


TEXTS = [
    "It costs $5 and $10, or $5-$10, or 5$ and 10$.",
    "n << N >> 1, <<x>>, a <!-- b --> c",
    "a*b*c, **d**, _e_, f_g_h, `i`, j | k, {l}, nan, TODO",
    r"<b>x</b> &amp; C:\new\table\ ![a](b.png) [c](d) df$x and df$y",
    "Look:\n# a\n## Hint\nAnswer: 5\nKind: written\nChart: x\n- [x] b\n1. c\n> d",
    "::: if\n---\n```model\n~~~\n+\n-1",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "- 5",
    "2)",
    "₹5 ≤ θ",
]


@pytest.mark.parametrize("text", TEXTS)
def test_text_prints_as_it_was_typed(cli, load, text):
    (name,) = load([[text, text, "other", "", "", "A", text]])["added"]
    part = part_of(name)
    assert printed(part.prompt) == printed(part.solution) == text
    assert printed(part.options["AB".index(part.answer)]) == " ".join(text.split())
    cli("audit", "--bank", "bank")


def test_real_maths_is_typeset(load):
    text = r"Pay $5 if $\theta_1 > 2x$, \(n << N\), $ x $, $2 + 2$ or $95%$: \[a^2\]"
    (name,) = load([[text, "a", "b", "", "", "A"]])["added"]
    expected = "Pay $5 if ⟦\\theta_1 > 2x⟧, ⟦n < < N⟧, ⟦x⟧, ⟦2 + 2⟧ or ⟦95\\%⟧: \n⟦a^2⟧"
    assert printed(part_of(name).prompt) == expected


def test_each_bad_row_is_named_and_the_good_ones_are_imported(load):
    bad = {
        "options end at D": ["One?", *FAMILIES, "E"],
        "no answer": ["Two?", *FAMILIES, ""],
        "no question": ["", *FAMILIES, "A"],
        "Option B is empty": ["Three?", "x", "", "y", "", "A"],
        "A and B are the same": ["Four?", "x", "x", "y", "", "A"],
        "made from a fraction": ["Five?", "", "", "", "", "03-Jan"],
        "Cannot typeset": [r"$\thetta$?", *FAMILIES, "A"],
        "fonts cannot print": ["Six 😀?", *FAMILIES, "A"],
        "neither a number": ["Seven?", "", "", "", "", "B"],
        "may mean option A": ["Eight?", "b", "a", "", "", "a"],
        "more cells": ["Nine", "or ten?", *FAMILIES, "A", "Why."],
        "repeats row 2": [*ROWS[0][:5], "A"],
    }
    report = load([ROWS[0], *bad.values(), ROWS[1]], ok=False)
    assert len(report["added"]) == len(list(Path("bank").rglob("*.md"))) == 2
    for number, (reason, fault) in enumerate(zip(bad, report["faults"], strict=True), 3):
        assert fault.startswith(f"row {number}") and reason in fault


def test_ids_outlast_new_rows_a_new_order_and_corrections(load):
    names = load(ROWS)["added"]
    assert load(ROWS[::-1], name="renamed.csv")["unchanged"] == names[::-1]
    rows = [list(row) for row in ROWS]
    rows[0][0], rows[1][5] = "Which prior is conjugate to a Poisson rate?", "C"
    report = load([["Find the mean of Beta(4, 4).", "", "", "", "", "0.5"], *rows])
    assert (report["updated"], report["unchanged"]) == (names[:2], names[2:])
    assert key_of(names[1]) == ["Normal"] and len(list(Path("bank").rglob("*.md"))) == 5


def test_a_row_that_returns_does_not_replace_its_own_correction(load):
    corrected = ["Find the mean of Beta(1, 4).", "", "", "", "", "0.2"]
    load(ROWS)
    (name,) = load([*ROWS[:3], corrected])["updated"]
    (returned,) = load([*ROWS, corrected])["added"]
    assert (key_of(name), key_of(returned)) == (("0.15", "0.25"), ("0.245", "0.255"))


def test_next_weeks_file_of_the_same_name_replaces_nothing(load):
    load(ROWS)
    report = load([["Find the mean of Beta(3, 1).", "", "", "", "", "0.75"]])
    assert len(report["added"]) == 1 and not report["updated"]


def test_an_edited_file_is_never_overwritten(load):
    name, moved, *_ = load(ROWS)["added"]
    path = Path(f"bank/{name}.md")
    path.write_text(mine := "Mine?\n\nAnswer: 3\n")
    Path(f"bank/{moved}.md").rename("bank/own/support.md")
    report = load(ROWS)
    assert report["edited"] == [name] and report["unchanged"][0] == "own/support"
    assert "left alone" in load([[*ROWS[0][:5], "A"], *ROWS[1:]], ok=False)["faults"][0]
    Path("bank/_imported.json").unlink()
    load(ROWS[:1], ok=False)
    assert path.read_text() == mine and len(list(Path("bank").rglob("*.md"))) == 4


def test_a_windows_file_with_a_title_and_its_own_headings(cli):
    Path("quiz.csv").write_bytes(
        "Quiz 1;;\r\n\r\nS.No;QUESTION;Option A;option (b);Correct answer;Marks;Topic\r\n"
        '1;"Is it naïve?\r\nSay.";Yes;No;a;1,5;Bayes’ Rule\r\n2;Is it?;Yes;No;No;;\r\n'.encode(
            "cp1252"
        )
    )
    result = cli("import", "quiz.csv", "--bank", "bank", "--topic", "Week 1", "--json")
    first, second = json.loads(result.stdout)["added"]
    assert first.startswith("bayes-rule/") and second.startswith("week-1/")
    assert (part_of(first).prompt, part_of(first).marks) == ("Is it naïve?\n\nSay.", 1.5)
    assert key_of(second) == ["No"]


def test_a_workbooks_numbers_are_taken_as_they_are_shown(cli):
    with xlsxwriter.Workbook("quiz.xlsx") as book:
        formats = [book.add_format({"num_format": x}) for x in ("0%", "0.00", "# ?/?", '"$"0', 16)]
        for name in ("Choices", "Numbers"):
            book.add_worksheet(name).write_row(0, 0, HEADINGS)
        choices, numbers = book.worksheets()
        choices.write_row(1, 0, ["Which?", None, None, None, None, "A;B;C;D"])
        for column, value in enumerate([0.95, 0.5, 1 / 3, 5]):
            choices.write(1, column + 1, value, formats[column])
        for row, (value, shown) in enumerate([(0.5, 1), (date(2026, 1, 3), 4)], 1):
            numbers.write(row, 0, f"Find number {row}.")
            numbers.write(row, 5, value, formats[shown])
    report = json.loads(cli("import", "quiz.xlsx", "--bank", "bank", "--json", ok=False).stdout)
    assert list(map(key_of, report["added"])) == [
        ["0.50", "1/3", "95%", r"\$5"],
        ("0.495", "0.505"),
    ]
    assert report["faults"][0].startswith("sheet Numbers, row 3")


def test_an_ods_workbook(cli):
    def cell(text, value=""):
        kind = f'office:value-type="percentage" office:value="{value}"'
        kind = kind if value else 'office:value-type="string"'
        return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        map(cell, ["Question", "A", "B", "Answer"]),
        [cell("Which?"), cell("5%", 0.05), cell("x"), cell("A")],
    ]
    spaces = (
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    with zipfile.ZipFile("quiz.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    report = json.loads(cli("import", "quiz.ods", "--bank", "bank", "--json").stdout)
    assert key_of(*report["added"]) == ["5%"]


AIKEN = """Quiz one

1. Which prior is conjugate
for a Poisson mean?
A) Beta
B) Gamma
ANSWER: B
2. This one has lost its answer.
A. Yes
B. No
3. Who wrote this?
A. N. Kolmogorov is one guess.

A. Bayes
B. Laplace, who came
later
Answer:b
Explanation: He did.

4. Which hold?
A. It is proper.
B. It is flat.
(a) A only
(b) B only
(c) Both A and B
ANSWER: C

5. And the last?
A) x
B) y
D) z
ANSWER: A
"""


def test_the_guides_examples_are_imported(load):
    guide = (ROOT / "docs" / "authors.md").read_text("utf-8")
    table, text = re.findall(r"```(?:csv|text)\n(.*?)```", guide, re.S)
    names = load(table)["added"] + load(text, name="quiz.txt")["added"]
    assert list(map(key_of, names)) == [["Gamma"], ["Beta", "Uniform"], ("0.76", "0.78"), ["Gamma"]]


def test_aiken_text(load):
    report = load(AIKEN, name="quiz.txt", ok=False)
    keys = [["Gamma"], ["Laplace, who came later"], ["Both A and B"]]
    assert list(map(key_of, report["added"])) == keys
    first, second, third = map(part_of, report["added"])
    assert first.prompt == "Which prior is conjugate\n\nfor a Poisson mean?"
    assert "Kolmogorov" in second.prompt and second.solution == "He did."
    assert "It is flat" in third.prompt
    assert [fault.partition(" (")[0] for fault in report["faults"]] == ["line 8", "line 28"]


@pytest.mark.parametrize(
    ("last", "solution", "orders"),
    [
        *((x, "", 6) for x in ["None of these", "All the above", "None of the mentioned"]),
        ("None of the above statements is true of a proper prior", "", 6),
        *((x, "", 1) for x in ["Both (a) and (b)", "A and C only", "1 and 2 only", "I and II"]),
        *((x, "", 1) for x in ["(a) is true but (b) is not", "Same as B", "Both $A$ and $B$"]),
        *(("Cauchy", x, 1) for x in ["Hence (b).", "So B.", "A is bounded."]),
        ("Cauchy", "A gamma prior gives $E(X) = B$.", 24),
    ],
)
def test_options_keep_their_meaning_when_shuffled(load, last, solution, orders):
    (name,) = load([["Which?", *FAMILIES[:3], last, "B", solution]])["added"]
    found = {part_of(name, seed=seed).options for seed in range(120)}
    assert len(found) == orders
    assert orders == 24 or {options[-1] for options in found} == {last}


def test_a_scheme_of_four_options_drops_a_fifth_if_no_text_names_one(load):
    rows = [["Which?", *FAMILIES, last, "B"] for last in ("None of these", "Both A and B")]
    plain, named = load(rows, headings=[*HEADINGS[:5], "E", "answer"])["added"]
    assert len(part_of(plain, "gate").options) == 5
    assert set(part_of(plain, "iss").options) == {*FAMILIES[:3], "None of these"}
    with pytest.raises(UnfitForSchemeError, match="name one another"):
        part_of(named, "icar")
