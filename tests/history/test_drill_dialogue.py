"""What a drill says after an answer: places, working, lessons and pace."""

from itertools import count
from pathlib import Path

import pytest

from bayesdrill.history.store import History

QUESTION = """---
alone: [a, c]
---
```values
x = 9;  n = 14
```
Of << n >> seeds, << x >> germinate.

## Find the share that germinate.
Answer: `p = x/n`
Decimals: 3

Divide the first column.

## Find a third of it.
Answer: `p/3`
Decimals: 3
By hand: `p/3`

Take a third of that quotient.

## How many fail?
Answer: `n - x`
Kind: count

Subtract the first column.

## Working
Tabulate the seeds.
"""
LESSON = "---\ntitle: Seed lots\n---\nA share is a count over a total.\n"


@pytest.fixture
def drill(cli):
    Path("own/seeds").mkdir(parents=True)
    Path("own/seeds/share.md").write_text(QUESTION)
    Path("own/seeds/_lesson.md").write_text(LESSON)

    def run(lines, *options):
        chosen = ["--bank", "own", "--question", "seeds/share", "-n", 1, *options]
        result = cli("drill", "--history", "h.db", *chosen, typed="\n".join(lines) + "\n")
        return " ".join(result.stdout.split())

    return run


def saved(*fields):
    return [tuple(getattr(x, name) for name in fields) for x in History(Path("h.db")).answers()]


@pytest.mark.parametrize("short", [".64", "0.6", "Ans: 0.64"])
def test_too_few_places_are_asked_again_at_no_cost(drill, short):
    output = drill([short, "0.643", "0.214", "5"])
    assert "Give 3 decimal places" in output and "Answer:" not in output
    assert saved("verdict", "hinted") == [("right", False)] * 3


def test_a_distribution_with_too_few_places_is_asked_again(drill):
    law = "```values\nm = 9/14\n```\nState its law.\n\n"
    Path("own/seeds/share.md").write_text(law + "Answer: `Normal(m, var=1)`\n\nIt is as given.\n")
    assert "rounded too far" in drill(["Normal(0.64, var=1)", "Normal(0.643, var=1)"])
    assert saved("verdict") == [("right",)]


def test_a_short_wrong_value_is_wrong_and_a_short_follow_through_is_asked_again(drill):
    assert drill(["0.5", ".17", "0.167"]).count("rounded too far") == 1
    assert saved("typed", "verdict") == [("0.5", "wrong"), ("0.167", "right")]


def test_show_keeps_an_unchecked_answer_but_nothing_follows_from_it(drill):
    assert "You typed 0.6." in drill(["0.6", "show", "0.200"])
    assert saved("typed", "verdict") == [("0.6", "blank"), ("0.200", "wrong")]


def test_an_answer_before_show_is_marked_and_then_explained(drill):
    output = drill(["9/14 show"])
    assert "Right." in output and "Divide the first column" in output
    assert saved("typed", "verdict") == [("9/14", "right")]


def test_a_working_comes_with_what_it_builds_on_once(drill):
    before, after = drill(["9/14", "0.9", "1"]).split("How many fail?")
    assert 0 < before.index("Tabulate") < before.index("Divide the") < before.index("Take a third")
    assert "Subtract the" in after and "Subtract the" not in before and "Tabulate" not in after


def test_a_part_that_stands_alone_needs_only_the_shared_working(drill):
    output = drill(["9/14", "3/14", "1"])
    assert output.index("Tabulate") < output.index("Subtract the") and "Divide the" not in output


def test_a_miss_leads_to_its_lesson_which_is_read_there(drill):
    lines = ["show", "skip", "learn seeds", "", "quit"]
    output = drill(lines, "--topic", "conjugate", "-n", 2)
    assert "“Seed lots” now, type: learn seeds" in output
    assert "Of 14 seeds, 9 germinate. (a) Find the share" in output.split("A share is a count")[1]
    assert "bayesdrill learn seeds --bank own" in output and "learn conjugate" not in output


def test_reading_this_topics_lesson_counts_as_a_hint(drill):
    assert "A share is a count" in drill(["learn", "9/14"])
    assert saved("verdict", "hinted") == [("right", True)]


def test_a_faulty_lesson_does_not_end_the_drill(drill):
    Path("own/seeds/_lesson.md").write_text(LESSON + "<< gone >>")
    output = drill(["learn", "learn zzz", "9/14"])
    assert "line 5" in output and "no lesson" in output and "Right." in output
    assert saved("hinted") == [(False,)]


@pytest.mark.parametrize(
    ("options", "pace"),
    [([], "GATE allows 3 min 36 s."), (["--seen-in", "iss"], "ISS allows 3 min, so you were 30 s")],
)
def test_time_on_answers_is_set_against_the_exams_pace(drill, monkeypatch, options, pace):
    # Each of the three lines that leads to a marked answer takes 70 seconds.
    monkeypatch.setattr("bayesdrill.cli.drill_attempt.monotonic", count(step=70).__next__)
    output = drill(["learn", "", "9/14", "0.9", "show"], *options)
    assert output.count(f"3 min 30 s. The pace of {pace}") == 2
