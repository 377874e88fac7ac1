import csv
import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

from bayesdrill.exams.candidates import versions
from bayesdrill.exams.design import Design
from bayesdrill.marking.key import Item
from bayesdrill.papers.blueprint import Blueprint, Section

QUESTION = """---
style: exam
alone: [a, b]
---
```values
n in 11..900
```
A NAME plot has << n >> plants.

## (a)
How many are in K plots?

Answer: `total = K*n`
Kind: count

- `n` One plot.
- `n + 3` Three more.
- `n - 3` Three fewer.

## (b)
How many are in twice as many plots?

Answer: `2*K*n`
Kind: count
By hand: `2*total`

- `n` One plot.
- `n + 3` Three more.
- `n - 3` Three fewer.
"""
SIZES = {"rice": 3, "maize": 4, "wheat": 5}
PLAN = """shuffle = true
[[section]]
questions = ["plots/rice", "plots/maize", "plots/wheat", "plots/single"]
[[section]]
kind = "written"
text = "Explain."
marks = 2
"""


@pytest.fixture
def exam(cli):
    Path("own/plots").mkdir(parents=True)
    for name, size in SIZES.items():
        text = QUESTION.replace("NAME", name).replace("K", str(size))
        Path(f"own/plots/{name}.md").write_text(text)
    Path("own/plots/single.md").write_text("Which?\n\n- [x] a\n- [ ] b\n- [ ] c\n- [ ] d\n")
    Path("plan.toml").write_text(PLAN)
    return lambda *options: cli("exam", "plan.toml", "--bank", "own", "-o", "exam", *options)


def crops(path):
    """Each crop and its number of plants, in the order that they are printed."""
    text = " ".join(page.extract_text() for page in PdfReader(path).pages)
    return [(name, int(n)) for name, n in re.findall(r"A (\w+) plot has (\d+)", text)]


def names(path):
    return [name for name, _ in crops(path)]


def test_marks_overrides_and_statistics_follow_the_question(cli, exam):
    assert "not shuffled: Q4" in exam("--versions", 2).stderr
    first = Path("exam/students/A.pdf").read_bytes()
    exam("--versions", 3)
    exam("--resit", "B")
    assert Path("exam/students/A.pdf").read_bytes() == first
    orders = [names(f"exam/students/{version}.pdf") for version in "ABC"]
    assert all(set(place) == set(SIZES) for place in zip(*orders, strict=True))
    assert names("exam/instructor/solutions/B.pdf") == orders[1]
    assert names("exam/students/sitting-2/B.pdf") == orders[1]

    # Each works from the printed paper, and errs in rice (a) alone. Its (b) follows through.
    rows = ["student,version,Q1a,Q1b,Q2a,Q2b,Q3a,Q3b,Q4,Q5"]
    for version in "ABC":
        totals = [
            SIZES[x] * n + 7 * (x == "rice") for x, n in crops(f"exam/students/{version}.pdf")
        ]
        rows.append(f"s{version},{version},{','.join(f'{x},{2 * x}' for x in totals)},,0")
    Path("typed.csv").write_text("\n".join(rows))
    marked = json.loads(cli("grade", "exam", "typed.csv", "--json").stdout)
    assert [one["total"] for one in marked["students"]] == [5, 5, 5]
    failed = {x["question"] for x in marked["items"] if x["facility"] < 1}
    assert failed == {"plots/rice (a)", "plots/single", "Q5"}

    Path("fix.csv").write_text("student,label,marks\neveryone,Q1a,full\n")
    fix = "grade", "exam", "typed.csv", "--overrides", "fix.csv", "-o", "marks"
    assert "not the same question on every paper" in cli(*fix, ok=False).stderr
    Path("fix.csv").write_text("student,label,marks\neveryone,plots/maize,drop\n")
    cli(*fix)
    table = csv.DictReader(Path("marks/marks.csv").read_text("utf-8-sig").splitlines())
    columns = "total", "plots/rice (a)", "plots/maize (b)", "plots/wheat (a)"
    assert [[row[x] for x in columns] for row in table] == [["3", "0", "dropped", "1"]] * 3


def papers(questions, parts, shuffle):
    section = Section(count=len(questions))
    plan = Blueprint(scheme="iss", section=(section,), shuffle=shuffle)
    ids, items = tuple(f"plots/{x}" for x in questions), tuple(map(Item, parts))
    design = Design(plan, ids, (Path("own").resolve(),), 1, items=items)
    return [design.paper(candidate).variants for candidate in versions(3)]


def test_a_linked_set_moves_whole_and_nothing_moves_unless_asked(exam):
    asked = ["rice", "rice", "maize", "single"], ["a", "b", "a", ""]
    starts = set()
    for plain, mixed in zip(papers(*asked, False), papers(*asked, True), strict=True):
        assert [x.question.id.removeprefix("plots/") for x in plain] == asked[0]
        assert [x.parts[0].label for x in mixed] == ["Q1", "Q2", "Q3", "Q4"]
        starts.add(start := [x.question.id for x in mixed].index("plots/rice"))
        assert [x.as_asked for x in mixed[start : start + 2]] == [x.as_asked for x in plain[:2]]
    assert starts == {0, 1, 2}


def test_a_question_that_is_set_twice_keeps_its_order(exam):
    for mixed in papers(["rice", "maize", "rice", "single"], ["a", "a", "b", ""], True):
        rice = [x.parts[0].prompt for x in mixed if x.question.id == "plots/rice"]
        assert ["twice" in prompt for prompt in rice] == [False, True]
