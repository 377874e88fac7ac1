"""Marks from another paper's key are held back, and a weak class's are not."""

import json
import random
from decimal import Decimal
from pathlib import Path

import pytest

from bayesdrill.marking.grading import grade_class
from bayesdrill.marking.key import Key, KeyPaper, KeyPart
from bayesdrill.marking.responses import ResponseSheet, Submission


def test_perfect_scripts_for_another_seed_get_no_final_mark(cli):
    for seed in (11, 12):
        options = ["--scheme", "icar", "-n", 20, "--format", "html", "--topic", "conjugate"]
        cli("worksheet", *options, "--seed", seed, "-o", seed)
    parts = json.loads(Path("11/key.json").read_text("utf-8"))["papers"][0]["parts"]
    labels, answers = (",".join(x[name] for x in parts) for name in ("label", "answer"))
    rows = "".join(f"{k},{answers}\n" for k in range(10))
    Path("sheet.csv").write_text(f"student,{labels}\n{rows}")
    Path("book.csv").write_text("ID number,Quiz (Real)\n1,-\n")

    def statuses(key, *options):
        cli("grade", key, "sheet.csv", "-o", "out", *options)
        return {x.split(",")[3] for x in Path("out/marks.csv").read_text("utf-8").split()[1:]}

    gradebook = ["--gradebook", "book.csv", "--out-of", 80]
    assert "another paper" in cli("grade", 12, "sheet.csv", *gradebook, ok=False).stderr
    assert statuses(12) == {"provisional"} and not Path("out/feedback").exists()
    assert statuses(12, "--key-is-right") == statuses(11, *gradebook) == {"final"}


def share_held(students, items, ability, is_same_paper):
    """A student knows each answer with this chance, and otherwise guesses among four options."""
    draw, held = random.Random(1), 0
    for _ in range(60):
        right = {f"Q{k}": draw.choice("ABCD") for k in range(items)}
        keyed = right if is_same_paper else {label: draw.choice("ABCD") for label in right}
        parts = tuple(KeyPart(label, "choice", Decimal(1), x) for label, x in keyed.items())
        rows = [
            Submission(
                row,
                {
                    k: x if draw.random() < ability else draw.choice("ABCD")
                    for k, x in right.items()
                },
                str(row),
            )
            for row in range(students)
        ]
        sheet = ResponseSheet(rows, (), "", ())
        held += bool(grade_class(Key(1, "plain", (KeyPaper(parts),)), sheet).key_doubt)
    return held / 60


@pytest.mark.parametrize(("students", "ability"), [(10, 1), (10, 0.6), (30, 0.3)])
def test_a_class_of_any_ability_is_told_from_another_papers(students, ability):
    assert share_held(students, 20, ability, is_same_paper=False) > 0.95
    assert share_held(students, 20, ability, is_same_paper=True) == 0


def test_one_student_who_guesses_still_gets_a_mark():
    assert share_held(1, 20, 0, is_same_paper=True) == 0
