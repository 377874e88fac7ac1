"""Correcting a key after the test."""

import csv
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest


def choice(*options):
    answer = "ABCD"[options.index("mean")]
    slips = [
        {"answer": x, "why": f"That is the {y}."}
        for x, y in zip("ABCD", options, strict=False)
        if x != answer
    ]
    return {
        "kind": "choice",
        "question": "t/pick",
        "answer": answer,
        "options": options,
        "slips": slips,
    }


def multi(*options):
    answer = ";".join(x for x, y in zip("ABCD", options, strict=True) if y.startswith("true"))
    return {"kind": "multi", "question": "t/which", "answer": answer, "options": options}


def number(answer="0.50", prompt="Find the mean."):
    ends = [f"{float(answer) + step:.2f}" for step in (-0.01, 0.01)]
    return {
        "kind": "number",
        "question": "t/find",
        "prompt": prompt,
        "answer": answer,
        "range": ends,
    }


def write_key(**versions):
    papers = [
        {
            "version": name,
            "parts": [{"label": f"Q{k}", "marks": 3, **x} for k, x in enumerate(parts, 1)],
        }
        for name, parts in versions.items()
    ]
    Path("key.json").write_text(json.dumps({"format": 1, "scheme": "gate", "papers": papers}))


@pytest.fixture
def marks(cli):
    """Each student's marks, after these rows of overrides. Or the refusal."""
    write_key(
        A=[
            choice("mean", "mode", "median"),
            multi("true p", "false q", "false r", "true s"),
            number(),
        ],
        B=[
            number(),
            choice("median", "mean", "mode"),
            multi("false r", "true s", "true p", "false q"),
        ],
        C=[
            multi("true p", "false r", "false u", "false v"),
            number(),
            choice("mode", "range", "mean"),
        ],
    )
    Path("sheet.csv").write_text(
        "student,version,Q1,Q2,Q3\n"
        "a,A,C,ABD,2/3\n"  # the median; p, q and s
        "b,B,0.67,A,BCD\n"  # the same
        "c,B,0.5,C,BC\n"  # the mode; p and s
        "d,C,A,0.69,C\n"  # the key, but for the number
    )

    def run(*rows, ok=True, key=".", options=()):
        Path("mine.csv").write_text("\n".join(["student,label,marks,paper,reason", *rows]))
        more = ["--overrides", "mine.csv"] * bool(rows)
        result = cli("grade", key, "sheet.csv", "--json", "--key-is-right", *more, *options, ok=ok)
        if not ok:
            assert not list(Path().rglob("overrides*")) + list(Path().rglob("recomputed*"))
            return result.stderr
        run.last = json.loads(result.stdout)
        return [[part["marks"] for part in x["parts"]] for x in run.last["students"]]

    return run


def test_an_accepted_option_follows_its_text_and_its_question(marks):
    original = Path("key.json").read_bytes()
    assert marks() == [[-1, 0, 0], [0, -1, 0], [3, -1, 3], [3, 0, 3]]
    after = [[3, 0, 0], [0, 3, 0], [3, -1, 3], [3, 0, 3]]
    assert marks("everyone,Q2,accept A,B,The median is as good") == after
    assert [tuple(x.values()) for x in marks.last["changed"]] == [("a", -1, 3), ("b", -1, 3)]
    assert "“median”, on 2 of 3 papers" in marks.last["notices"][0]
    assert marks() == after and Path("key.json").read_bytes() == original


def test_a_replaced_option_makes_the_old_key_wrong(marks):
    assert marks("everyone,t/pick,only B,A") == [[-1, 0, 0], [0, -1, 0], [3, 3, 3], [3, 0, -1]]


@pytest.mark.parametrize(("word", "old_key"), [("accept", 3), ("only", 0)])
def test_a_multi_select_carries_over_each_statement_that_is_judged_anew(marks, word, old_key):
    a, b, c, d = marks(f"everyone,Q2,{word} A;B;D,A")
    assert (a[1], b[2], c[2], d[0]) == (3, 3, old_key, 3)


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("accept 0.67", [3, 3, 3, 0]),
        ("Accept 2/3", [3, 3, 3, 0]),
        ("only 0.67", [3, 3, 0, 0]),
        ("accept 0.67 to 0.69", [0, 3, 3, 3]),
        ("only 0.5 or 0.7", [0, 0, 3, 3]),
    ],
)
def test_a_value_gets_the_keys_margin_and_a_range_is_exact(marks, correction, expected):
    for a, b, c, d in (marks(f"everyone,t/find,{correction}"), marks()):
        assert [a[2], b[0], c[0], d[1]] == expected


def test_a_value_does_not_pass_to_a_paper_with_other_numbers(marks):
    write_key(A=[number()] * 3, B=[number("0.40", "Find the mean of 2.")] * 3)
    assert "version B has other numbers" in marks("everyone,Q1,accept 0.67,A", ok=False)
    assert [x[0] for x in marks("version B,Q1,accept 0.67")[1:]] == [3, 0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("everyone,Q1,accept B", "not the same question"),
        ("everyone,t/pick,accept B", "not the same option"),
        ("everyone,t/pick,accept D,A", "from A to C"),
        ("everyone,t/pick,only C,A", "version C does not have that option"),
        ("everyone,t/pick,accept B,F", "no paper 'F'"),
        ("everyone,t/find,accept about half", "row 2"),
        ("everyone,t/fin,accept 1", "no part"),
        ("everyone,t/find,only recomputed", "Only a bank's question"),
        ("nobody,Q1,accept B", "give that student marks"),
    ],
)
def test_a_correction_that_is_not_certain_is_refused_and_not_kept(marks, row, cause):
    assert cause in marks(row, ok=False)


def test_a_label_that_only_one_version_has_is_not_dropped_on_that_one_alone(marks):
    def parts(*labels):
        return [
            {**number(), "label": x, "question": "t/long" if x[2:] else "t/one"} for x in labels
        ]

    write_key(A=parts("Q1a", "Q1b", "Q2"), B=parts("Q1", "Q2a", "Q2b"))
    Path("sheet.csv").write_text("student,version,Q1a,Q1b,Q2,Q1,Q2a,Q2b\na,A,1\nb,B,,,,1\n")
    assert "not the same question" in marks("everyone,Q1b,full", ok=False)
    assert marks("everyone,Q1b,full,A") == [[0, 3, 0], [0, 0, 3]]


def test_a_key_that_names_no_questions_is_settled_version_by_version(marks):
    bare = [{"kind": "choice", "answer": x} for x in "ABC"]
    write_key(A=bare, B=bare[::-1])
    for row in ("everyone,Q1,full,A", "everyone,Q1,accept C,A"):
        assert "Give each version a row" in marks(row, ok=False)
    a, b, c = marks("version A,Q1,accept C", "Version B,Q2,full")
    assert (a[0], b[1], c[1]) == (3, 3, 3)


def test_a_key_that_is_worked_from_a_replaced_one_must_be_settled_too(marks):
    rule = {"formula": "2*a", "parts": {"a": "Q1"}}
    write_key(A=[number(), {**number("1.00"), "follow_through": rule}])
    Path("sheet.csv").write_text("student,Q1,Q2\na,0.6,1.2\n")
    assert "Add a row for Q2" in marks("everyone,Q1,only 0.6", ok=False)
    assert marks("everyone,Q2,only 1.2", "everyone,Q1,only 0.6") == [[3, 3]]


QUESTION = '''"""A mean."""
from bayesdrill.questions import *
MODEL = Model("theta ~ Beta(a, 1); x ~ Binomial(10, theta); x = 7")
@question(level=1)
def mine(draw):
    a = draw.integer(2, 40)
    theta = MODEL.posterior(a=a)
    return Question(
        stem="The prior is Beta(<< a >>, 1), and 7 of 10 trials succeed.",
        values={"a": a},
        parts=[
            Number("Find the posterior mean.", theta.mode(), decimals=3, working="So."),
            Choice("Which grows?", "Neither shape", slips=[Slip("Both shapes", "No."),
                   Slip("One shape", "No.")], working="See."),
        ],
    )
'''


@pytest.fixture
def issued(cli, marks):
    """Three personal papers with two wrong keys, and answers that are truly right."""
    source = Path("own/conjugate/mine.py")
    source.parent.mkdir(parents=True)
    source.write_text(QUESTION)
    Path("quiz.toml").write_text('[[section]]\nquestions = ["conjugate/mine"]')
    Path("class.csv").write_text("student\ns1\ns2\ns3\n")
    cli("exam", "quiz.toml", "--roster", "class.csv", "--bank", "own", "-o", "quiz")
    with Path("sheet.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["student", "Q1a", "Q1b"])
        for paper in json.loads(Path("quiz/instructor/key.json").read_text("utf-8"))["papers"]:
            a = int(paper["questions"][0]["values"]["a"])
            letter = "ABC"[paper["parts"][1]["options"].index("Both shapes")]
            rows.writerow([paper["student"], Fraction(a + 7, a + 11), letter])
    mended = QUESTION.replace("mode()", "mean()").replace(
        '"Neither shape", slips=[Slip("Both shapes"', '"Both shapes", slips=[Slip("Neither shape"'
    )

    def recompute(text, ok=True):
        bank = Path(f"mended-{hash(text)}").resolve()
        (bank / "conjugate").mkdir(parents=True, exist_ok=True)
        (bank / "conjugate" / "mine.py").write_text(text)
        row = "everyone,Q1,only recomputed,,The key was the mode"
        return marks(row, key="quiz", options=["--bank", bank], ok=ok)

    return mended, recompute


def test_recomputed_keys_are_kept_and_then_need_no_solver(marks, issued):
    mended, recompute = issued
    original = Path("quiz/instructor/key.json").read_bytes()
    assert marks(key="quiz") == [[0, 0]] * 3
    assert recompute(mended) == recompute(mended) == [[1, 1]] * 3
    assert Path("quiz/instructor/key.json").read_bytes() == original
    assert len(list(Path("quiz/instructor").glob("overrides*"))) == 1
    command = [sys.executable, "-X", "importtime", "-m", "bayesdrill", "grade", "quiz", "sheet.csv"]
    later = subprocess.run([*command, "--json"], capture_output=True, text=True, check=True)
    assert [x["total"] for x in json.loads(later.stdout)["students"]] == [2, 2, 2]
    assert "marking.corrections" in later.stderr and "sympy" not in later.stderr


def test_recomputed_keys_are_refused_if_the_numbers_would_differ(issued, monkeypatch):
    mended, recompute = issued
    monkeypatch.setattr("bayesdrill.exams.recomputing.MAX_DRAWS", 5)
    assert "the same keys as before" in recompute(QUESTION, ok=False)
    refusal = recompute(mended.replace("integer(2, 40)", "integer(41, 60)"), ok=False)
    assert "s1's paper, its numbers or its wording would differ" in refusal
