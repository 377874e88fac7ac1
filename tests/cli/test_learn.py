"""Lessons, as a student reads them and as an instructor writes them."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT
from PIL import Image
from pypdf import PdfReader

from bayesdrill.catalogue.files import TOPICS

LESSON = """---
title: "Growers' seeds"
---
A lesson on seeds.

## 1. The mean of $\\theta$ after << n >> seeds

Take a flat prior.

```values
n = 10;  x = 7
```

```model seeds
theta ~ Beta(1, 1);  x ~ Binomial(n, theta)
```

The mean is $<< seeds.mean(theta) | 3 >>$.
"""
OWN = ["--bank", "own"]


def write_lesson(text=LESSON, topic="seeds", bank="own"):
    Path(bank, topic).mkdir(parents=True)
    Path(bank, topic, "_lesson.md").write_text(text, "utf-8")


@pytest.mark.parametrize("topic", TOPICS)
def test_each_topic_has_a_lesson_of_two_to_four_pages(cli, topic):
    cli("learn", topic, "-o", "lesson.pdf")
    assert 2 <= len(PdfReader("lesson.pdf").pages) <= 4


def test_a_bank_of_only_lessons_serves_the_other_commands(cli):
    write_lesson(topic="conjugate")
    assert "Growers" in cli("list", "--topic", "conjugate", *OWN).stdout
    assert "Growers" in cli("progress", "--topic", "conjugate", *OWN).stdout
    drill = cli("drill", "--question", "conjugate/germination", *OWN, typed="learn\nquit\n")
    assert "A lesson on seeds." in drill.stdout
    assert "drill --topic conjugate --bank own" in cli("learn", "conjugate", *OWN).stderr
    assert "holds only lessons" in cli("audit", *OWN, ok=False).stderr
    Path("empty").mkdir()
    assert "holds no question files" in cli("list", "--bank", "empty", ok=False).stderr


def test_the_package_data_include_each_lesson():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    patterns = settings["package-data"]["bayesdrill.question_bank"]
    shipped = {path for x in patterns for path in (ROOT / "question_bank").glob(x)}
    assert {ROOT / "question_bank" / x / "_lesson.md" for x in TOPICS} <= shipped


def test_listing_the_lessons_imports_no_solver():
    command = [sys.executable, "-X", "importtime", "-m", "bayesdrill", "learn"]
    run = subprocess.run(command, capture_output=True, check=True, encoding="utf-8")
    assert [line.split()[0] for line in run.stdout.splitlines()] == list(TOPICS)
    assert not {line.split("|")[-1].strip() for line in run.stderr.split("\n")} & {"sympy", "numpy"}


@pytest.mark.parametrize("typed", ["seeds", "SEEDS/any-question", "growers' Seeds"])
def test_an_instructors_lesson_takes_its_numbers_from_the_solver(cli, typed):
    write_lesson()
    result = cli("learn", typed, *OWN)
    assert result.stdout.startswith("Growers' seeds\n") and "drill" not in result.stderr
    assert "1. The mean of θ after 10 seeds" in result.stdout
    assert f"The mean is {8 / 12:.3f}." in result.stdout


def test_an_instructors_lesson_replaces_the_built_in_one_but_may_keep_its_title(cli):
    write_lesson("My own words.", "conjugate")
    assert json.loads(cli("learn", "conjugate", *OWN, "--json").stdout) == {
        "topic": "conjugate",
        "title": "Conjugate updating",
        "sections": [{"title": "", "text": "My own words."}],
    }
    write_lesson("Other words.", "conjugate", "other")
    assert "Keep only one" in cli("learn", *OWN, "--bank", "other", ok=False).stderr


def test_the_list_of_questions_shows_titles_and_keeps_names_in_json(cli):
    write_lesson()
    Path("own/seeds/count.md").write_text("How many?\n\nAnswer: 3\n")
    assert cli("list", *OWN, "--topic", "seeds").stdout.startswith("Growers' seeds\nseeds/count ")
    (row,) = json.loads(cli("list", *OWN, "--topic", "seeds", "--json").stdout)
    assert (row["topic"], row["topic_title"]) == ("seeds", "Growers' seeds")
    assert "drill --topic seeds --bank own" in cli("learn", "seeds", *OWN).stderr


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("title:", "titel:", 2, "Did you mean title"),
        ("A lesson on", "# A lesson on", 4, "##"),
        ("<< n >> seeds", "<< m >> seeds", 6, "'m'"),
        ("n = 10", "n in 8..12", 11, "nothing at random"),
        ("n = 10", "n = 10;  k = shuffle([1, 2])", 11, "nothing at random"),
        ("Beta(1, 1)", "Beta(1, 1", 15, ""),
        ("seeds.mean(theta) | 3", "e + a", 18, "'a'"),
        ("| 3 >>", "| 3", 18, "placeholder"),
        ("is $<<", "is $\\nosuch <<", 18, "nosuch"),
        ("The mean is", "![A plot](gone.png)", 18, "gone.png"),
    ],
)
def test_a_fault_names_its_file_and_line(cli, old, new, line, message):
    write_lesson(LESSON.replace(old, new))
    error = cli("learn", "seeds", *OWN, "-o", "lesson.pdf", ok=False).stderr
    assert f"{Path('seeds', '_lesson.md')}, line {line}: " in error and message in error
    assert not Path("lesson.pdf").exists()


@pytest.mark.parametrize("name", ["lesson.html", "lesson.pdf"])
def test_learn_replaces_only_its_own_output(cli, name):
    write_lesson(LESSON + "\n![A plot](plot.png)")
    Image.new("RGB", (8, 8)).save("own/seeds/plot.png")
    for _ in range(2):
        cli("learn", "seeds", *OWN, "-o", name)
    assert re.search(rb"data:image/|/Subtype ?/Image", Path(name).read_bytes())
    Path(name).write_text(notes := "My notes on bayesdrill learn.")
    assert "something else" in cli("learn", "seeds", *OWN, "-o", name, ok=False).stderr
    assert Path(name).read_text() == notes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["conjugat"], "Did you mean conjugate"),
        (["-o", "all.pdf"], "Name the topic"),
        (["conjugate", "-o", "lesson.txt"], ".pdf or .html"),
        (["seeds", *OWN], "has no text"),
    ],
)
def test_bad_input_is_named(cli, arguments, message):
    write_lesson("")
    assert message in cli("learn", *arguments, ok=False).stderr


def test_the_manuals_lesson_is_solved(cli):
    manual = (ROOT / "docs" / "authors.md").read_text("utf-8").split("## A lesson")[1]
    write_lesson(manual.split("````")[1].removeprefix("markdown"))
    assert f"{(2 + 14) / (1 + 5):.2f}" in cli("learn", "seeds", *OWN).stdout
