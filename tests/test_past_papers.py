"""An invented key, in the layouts that GATE publishes."""

import json
from pathlib import Path

import pytest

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
    "table", [TABLE, TABLE.replace('"A, D"', "A;D").replace(",", "\t"), PASTED]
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
        (PASTED.replace(" OR 25", "\nOR 25"), "one line"),
        ("hello", "is not a key"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(cli, table, cause):
    assert cause in grade(cli, table, "B", "--scheme", "gate", ok=False).stderr
