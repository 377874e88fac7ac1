"""An invented key, in the layouts that GATE publishes."""

import json
from pathlib import Path

import pytest
from conftest import CASES

TABLE = """Answer Key for Statistics
Q. No.,Session,Question Type,Section,Key/Range,Mark
1,3,MCQ,GA,B,1
2,3,MCQ,DA,A OR C,2
3,3,MSQ,DA,"A, D",2
4,3,NAT,DA,0.76 to 0.78,2
5,3,NAT,DA,-3 to -2.5 OR 25 to 30,1
6,3,MCQ,DA,MTA,2
"""
PASTED = TABLE.replace('"A, D"', "A;D").replace(",", " ").replace("Q. No.", "Q.\nNo.")


def grade(cli, table, answers, *options, ok=True):
    Path("key.txt").write_text(table)
    Path("mine.csv").write_text(f"student,1,2,3,4,5,6\nme,{answers}")
    return cli("grade", "key.txt", "mine.csv", *options, ok=ok)


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.replace('"A, D"', "A;D").replace(",", "\t"),
        TABLE.replace("MCQ,DA,MTA", "MTA,DA,MTA"),
        PASTED,
        PASTED.replace(" OR 25", "\nOR 25"),
        PASTED.replace("\n", " "),
        PASTED.replace(" ", "\n"),
        PASTED.replace("\n4 3", "\n\n1\nGATE 2024 Statistics (ST) 4 3") + "MTA: marks to all\n2",
    ],
)
@pytest.mark.parametrize(
    ("answers", "total", "lost"),
    [("B,C,AD,0.78,-2.5,", 10, 0), ("B,A,A;D,.76,30,A", 10, 0), ("A,B,A,0.781,0,--", 1, 1)],
)
def test_a_published_key_marks_a_past_paper(cli, table, answers, total, lost):
    (student,) = json.loads(grade(cli, table, answers, "--scheme", "gate", "--json").stdout)[
        "students"
    ]
    assert (student["total"], student["out_of"], student["lost"]) == (total, 10, lost)


def test_the_marks_lost_are_shown(cli):
    shown = grade(cli, TABLE, "A,,,,,", "--scheme", "gate").stdout
    assert "1.67 out of 10, after 0.33 lost to negative marking" in shown


def test_a_table_does_not_guess_its_scheme(cli):
    assert "--scheme" in grade(cli, TABLE, "B", ok=False).stderr


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE.replace("MSQ", "MQS"), "row 5 (MQS, A, D, 2): Its type"),
        (TABLE.replace("0.76 to 0.78", "03-Jan"), "row 6"),
        (TABLE.replace("GA,B", "GA,B;C"), "one right option"),
        (PASTED.replace(" OR 25 to 30 1", " 1\nOR 25 to 30"), "Line 9 (OR 25 to 30)"),
        (PASTED.replace("6 3 MCQ", "6 3 MQC"), "Line 9"),
        (PASTED.replace("1 3 MCQ GA B 1", "1 3 MCQ GA B"), "Line 4"),
        (PASTED.replace("DA A;D", "DA"), "Line 6"),
        (PASTED.replace("MCQ DA MTA 2", "MCQ"), "Line 9"),
        ("hello", "is not a key"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(cli, table, cause):
    assert cause in grade(cli, table, "B", "--scheme", "gate", ok=False).stderr


@pytest.mark.parametrize(
    ("key", "total"),
    [
        ("ok", 7),
        ("heading_joined", 7),
        ("mta_type", 7),
        ("negative_column", 7),
        ("rows_joined", 7),
        ("no_marks", 4),
        ("cell_a_line", 3),
    ],
)
def test_a_key_copied_from_its_pdf_loses_no_row(cli, key, total):
    files = (CASES / "marking" / name for name in (f"gate_{key}.txt", "gate_me.csv"))
    (student,) = json.loads(cli("grade", *files, "--scheme", "gate", "--json").stdout)["students"]
    assert (student["total"], student["out_of"], student["provisional"]) == (total, total, False)


@pytest.mark.parametrize("separator", [" ", ","])
def test_a_key_with_no_marks_has_gates_hundred(cli, separator):
    rows = ["Q.No Type Section Key", *(f"{k} NAT ST {k + 1}" for k in range(1, 66))]
    table = "\n".join(rows).replace(" ", separator)
    result = grade(cli, table, "2,3,4,5,6,7", "--scheme", "gate", "--json")
    (student,) = json.loads(result.stdout)["students"]
    assert (student["total"], student["out_of"]) == (7, 100)
    assert "gives no marks" in grade(cli, table, "2", "--scheme", "jam", ok=False).stderr


def test_a_candidates_response_sheet_is_not_marked_in_the_keys_order(cli):
    files = (CASES / "marking" / name for name in ("gate_ok.txt", "gate_response_table.csv"))
    assert "order" in cli("grade", *files, "--scheme", "gate", ok=False).stderr
