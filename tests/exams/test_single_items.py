"""An exam solves only the parts that it prints, and what those parts use."""

import json
import re
from pathlib import Path

import pytest

from bayesdrill.catalogue.files import question_paths
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions.authoring import Unasked
from bayesdrill.questions.bank import load_entry
from bayesdrill.questions.excerpts import excerpt
from bayesdrill.questions.variants import draw_attempt, make_variant

PLAIN = SCHEMES["plain"]
QUESTION = """---
alone: [a, b, c, d]
---
```values
a in 3..9;  n in 20..90;  x in 5..15
```
```model
theta ~ Beta(a, 2);  x ~ Binomial(n, theta)
```
The prior is $<< theta.prior >>$, and << x >> of << n >> seeds germinate.

## Find the posterior.
Answer: `theta.posterior`
Parameters: `A, B`

Add the counts.

## Find the posterior mean.
Answer: `m = mean(theta)`

Divide.

## Find the posterior mode.
Answer: `mode(theta)`

WORKING

## Is the prior flat?
- [ ] Yes
- [x] No

## Hint
Multiply.
"""


def solved(tmp_path, text, asked):
    (path := tmp_path / "mine.md").write_text(text, "utf-8")
    parts = make_variant(load_entry("own/mine", path, asked), PLAIN, 1).source.parts
    return "".join(x for x, part in zip("abcd", parts, strict=True) if part != Unasked())


@pytest.mark.parametrize(
    ("old", "new", "asked", "expected"),
    [
        ("", "", "c", "c"),
        ("", "", "ac", "ac"),
        ("", "", "", "abcd"),
        ("", "", "d", "abcd"),
        ("[a, b, c, d]", "[a, b]", "c", "abcd"),
        ("WORKING", "A mode, m, is a peak.", "c", "c"),
        ("WORKING", "The mean is << m >>.", "c", "bc"),
        ("WORKING", "Subtract.\n\n- `(A + 9)/B` No.", "c", "ac"),
        ("Divide.", "Divide << A >>.", "b", "ab"),
        ("## Hint", "## Working\nThe mean is << m >>.\n\n## Hint", "a", "ab"),
    ],
)
def test_a_part_is_solved_if_it_is_asked_or_named(tmp_path, old, new, asked, expected):
    assert solved(tmp_path, QUESTION.replace(old, new), asked) == expected


def test_a_number_in_the_bank_has_the_same_key_and_working_when_solved_alone():
    compared = 0
    for name, path in list(question_paths([]).items())[::3]:
        if path.suffix != ".md" or not (whole := load_entry(name, path)).alone:
            continue
        variant = make_variant(whole, PLAIN, 1)
        for letter in whole.alone:
            index, cut = "abcdef".index(letter), load_entry(name, path, letter)
            alone = draw_attempt(cut, PLAIN, 1, "Q1", 0, variant.attempt)
            one, other = excerpt(variant, index), excerpt(alone, index)
            assert (one.question.stem, one.solution) == (other.question.stem, other.solution)
            assert one.parts == other.parts
            compared += Unasked() in alone.source.parts
    assert compared > 30


def test_the_audit_tries_a_part_alone_on_the_draws_that_other_parts_refuse(cli, tmp_path):
    # With x = 5, the slip of (b) is its key, and the slip of (c) divides by zero.
    text = QUESTION.replace("Divide.", "Divide.\n\n- `mean(theta) + x - 5` No.")
    text = text.replace("WORKING", "Subtract.\n\n- `20/(x - 5)` No.")
    (tmp_path / "bank" / "own").mkdir(parents=True)
    (tmp_path / "bank" / "own" / "mine.md").write_text(text, "utf-8")
    result = cli("audit", "--bank", tmp_path / "bank", "--variants", 30, "--json", ok=False)
    assert any("With (c) set alone" in x for x in json.loads(result.stdout)[0]["faults"])


def test_a_key_is_recomputed_on_a_draw_that_only_its_own_part_allows(cli):
    # The slip of (b) is always its key, so no draw suits the whole question when n is 50 or less.
    text = QUESTION.replace("Divide.", "Divide.\n\n- `mean(theta) + max(n - 50, 0)` No.")
    (path := Path("bank/own/mine.md")).parent.mkdir(parents=True)
    path.write_text(text.replace("`mode(theta)`", "`sd(theta)`"), "utf-8")
    Path("plan.toml").write_text('[[section]]\nquestions = ["own/mine:c"]\n')
    Path("roster.csv").write_text("\n".join(["student", *map(str, range(1, 8))]))
    cli("exam", "plan.toml", "--roster", "roster.csv", "--bank", "bank", "-o", "exam")
    path.write_text(text, "utf-8")
    rows = ["student,Q1"]
    for paper in json.loads(Path("exam/instructor/key.json").read_bytes())["papers"]:
        a, b, x, n = map(int, re.findall(r"\d+", paper["questions"][0]["stem"]))
        rows.append(f"{paper['student']},{(a + x - 1) / (a + b + n - 2):.4f}")
    Path("sheet.csv").write_text("\n".join(rows))
    Path("fix.csv").write_text("student,label,marks\neveryone,Q1,only recomputed\n")
    options = "--overrides", "fix.csv", "--bank", "bank", "--key-is-right", "--json"
    students = json.loads(cli("grade", "exam", "sheet.csv", *options).stdout)["students"]
    assert [student["total"] for student in students] == [1] * 7
