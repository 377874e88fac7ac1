import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import pexpect
import pytest
from written_files import progress

from bayesdrill.history.answers import Answer
from bayesdrill.history.schedule import in_drill_order, skills_from
from bayesdrill.history.store import History
from bayesdrill.questions.draw import Draw

NOW = datetime(2027, 1, 1, 12, tzinfo=UTC)
GERMINATION = ["--question", "conjugate/germination"]
GIVENS = r"Beta\((\d+),\s+(\d+)\)\.\s+In\s+a\s+test,\s+(\d+)\s+of\s+(\d+)"


@pytest.fixture
def drill(cli):
    return lambda typed, *options: cli("drill", "--history", "h.db", *options, typed=typed).stdout


def tried(question, days_ago, verdict="right", **fields):
    time = NOW - timedelta(days=days_ago)
    return Answer(
        f"{question}{days_ago}", "Q1", question, fields.pop("parts", 1), time, verdict, **fields
    )


@pytest.mark.skipif(sys.platform == "win32", reason="pseudo-terminals need POSIX")
def test_a_drill_in_a_real_terminal(cli):
    command = ["-m", "bayesdrill", "drill", *GERMINATION, "--history", "h.db", "--seed", "1"]
    with pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60) as terminal:

        def reply(typed, *expected):
            terminal.expect_exact("> ")
            terminal.sendline(typed)
            for text in expected:
                terminal.expect_exact(text)

        terminal.expect_exact("θ")
        terminal.expect(GIVENS)
        a, b, x, n = first = list(map(int, terminal.match.groups()))
        reply("hint", "Hint.")
        reply("a bit", "Try again")
        reply(f"be({a + x},{b + n - x})", f"Read as Beta({a + x}, {b + n - x})", "Right.")
        reply(f"{x}/{n}", "Wrong.", "ignores the prior", "Answer:", "new numbers")
        terminal.expect(GIVENS)
        assert list(map(int, terminal.match.groups())) != first
        reply("skip", "Question 3 of 10")
        terminal.expect_exact("> ")
        assert progress(cli)["answers"] == 2
        terminal.sendintr()
        terminal.expect_exact("1 right of 2")
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0
    report = progress(cli)
    assert report["due"] == ["conjugate/germination"]
    assert "ignores the prior" in report["slips"][0]["slip"]


def test_a_missed_question_comes_back_later_and_is_replayed_until_it_is_right(cli, drill):
    others = ["--topic", "regression", "-n", 5]
    asked = re.findall(r"of 5: (\S+)", drill("show\n" + "skip\n" * 5, *GERMINATION, *others))
    assert [k for k, name in enumerate(asked) if name == "conjugate/germination"] == [0, 3]
    replay = drill("quit\n", "--mistakes", "--seed", 1)
    assert "Question 1 of 1: conjugate/germination" in replay
    a, b, x, n = map(int, re.search(GIVENS, replay).groups())
    typed = f"\ufeffBeta({a + x}, {b + n - x})\r\n\r\n{a + x}/{a + b + n}"
    assert "2 right of 2" in drill(typed, "--mistakes", "--seed", 1)
    assert "no mistakes" in drill("", "--mistakes")
    report = progress(cli)
    assert report["due"] == [] and "--topic" in report["next"]
    assert [x["topic"] for x in report["topics"] if x["mastery"]] == ["conjugate"]


def test_a_retry_never_displaces_a_question_that_was_named(drill):
    output = drill("show\n" * 9, *GERMINATION, "--question", "bayes-rule/screening", "-n", 2)
    assert len(set(re.findall(r"of 2: (\S+)", output))) == 2


def test_a_figure_is_written_and_its_path_given(drill):
    output = drill("", "--question", "diagnostics/trace-faults")
    assert Path(re.search(r"properly in (.*)", output)[1]).read_text("utf-8").startswith("<svg")


def test_typed_text_cannot_steer_the_terminal(drill):
    assert "\x1b" not in drill("\x1b[2J[bold]x\n", *GERMINATION)


def test_what_is_due_comes_first_and_the_weakest_of_that(bank):
    missed, faded, solid, new, fresh = entries = [x for x in bank.values() if x.topic == "priors"][
        :5
    ]
    answers = [tried(solid.id, 90), tried(solid.id, 80), tried(faded.id, 40)]
    answers += [tried(missed.id, 0, "wrong"), tried(fresh.id, 0)]
    skills = skills_from(answers, NOW, None)
    assert in_drill_order(entries[::-1], skills, NOW, Draw(1)) == [missed, faded, solid, new, fresh]


def test_a_weak_topics_new_questions_come_before_others(bank):
    answers = [tried("decision/own", day, "wrong") for day in range(5)]
    first, *_ = in_drill_order(list(bank.values()), skills_from(answers, NOW, None), NOW, Draw(1))
    assert (first.topic, first.level) == ("decision", 1)


def test_gaps_grow_but_never_pass_the_exam():
    answers = [tried("a/b", days) for days in (60, 57, 45, 1)]
    gaps = [
        skills_from(answers[:k], NOW, None)["a/b"].due - answers[k - 1].time for k in (1, 2, 3, 4)
    ]
    assert gaps == sorted(gaps) and gaps[-1] > timedelta(days=60)
    exam = (NOW + timedelta(days=20)).date()
    assert NOW < skills_from(answers, NOW, exam)["a/b"].due < NOW + timedelta(days=19)


def test_a_hint_or_an_unfinished_try_counts_for_less():
    answers = [tried("a/alone", 1), tried("a/hinted", 1, hinted=True), tried("a/half", 1, parts=2)]
    skills = skills_from(answers, NOW, None)
    assert skills["a/hinted"].due < skills["a/alone"].due and "a/half" not in skills


def test_the_exam_date_is_remembered(cli, drill):
    drill("", "--until", "2099-02-07", *GERMINATION)
    assert progress(cli)["until"] == "2099-02-07"
    assert "has passed" in cli("drill", "--until", "2020-01-01", ok=False).stderr


def test_two_drills_at_once_lose_nothing(cli):
    command = [sys.executable, "-m", "bayesdrill", "drill", *GERMINATION, "--history", "h.db"]
    Path("typed").write_text("show\n" * 20)
    with Path("typed").open() as one, Path("typed").open() as two:
        drills = [subprocess.Popen(command, stdin=x, stdout=subprocess.DEVNULL) for x in (one, two)]
        assert [process.wait(120) for process in drills] == [0, 0]
    assert progress(cli)["answers"] == 40


def run_sql(statement):
    with closing(sqlite3.connect("h.db")) as file, file:
        file.execute(statement)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_text("My notes on priors. " * 99), "damaged"),
        (lambda path: path.write_text("x"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size)),
            "damaged",
        ),
        (lambda _: run_sql("UPDATE answers SET time = 'noon'"), "damaged"),
        (lambda _: run_sql("PRAGMA application_id = 5"), "not a history"),
        (lambda _: run_sql("PRAGMA user_version = 2"), "Upgrade bayesdrill"),
    ],
)
def test_a_damaged_history_is_reported_and_left_alone(cli, damage, message):
    History(path := Path("h.db")).add(tried("a/b", day) for day in range(200))
    damage(path)
    before = path.read_bytes()
    for command in ("drill", "progress"):
        assert message in cli(command, "--history", path, ok=False).stderr
    assert path.read_bytes() == before


def test_one_slip_is_counted_together_whatever_its_numbers(cli):
    slips = ["That adds all 38 trials.", "That is the mode.", "That adds all 12 trials."]
    answers = [tried("conjugate/gone", 99 - k, "wrong", slip=x) for k, x in enumerate(slips)]
    Path("saved.json").write_bytes(msgspec.json.encode({"format": 1, "answers": answers}))
    counted = progress(cli, "--import", "saved.json")["slips"]
    assert [(x["count"], x["slip"]) for x in counted] == [(2, slips[2]), (1, slips[1])]
    assert "2 × That adds all 12" in cli("progress", "--history", "h.db").stdout


@pytest.mark.parametrize("text", ["", "<html>", '{"format": 1, "answers": [{"label": "Q1"}]}'])
def test_a_faulty_import_changes_nothing(cli, text):
    Path("saved.json").write_text(text)
    result = cli("progress", "--history", "h.db", "--import", "saved.json", ok=False)
    assert "Save progress" in result.stderr and not Path("h.db").exists()


def test_the_history_lives_in_the_users_data_folder(cli, user_folders):
    assert json.loads(cli("progress", "--json").stdout)["answers"] == 0
    assert not user_folders.exists()
    cli("drill", *GERMINATION, typed="show\n")
    assert len(History(user_folders / "history.sqlite").answers()) == 1


def test_a_note_names_an_earlier_part_as_the_screen_does(drill):
    output = " ".join(drill("Beta(1, 99)\n0.01\n", *GERMINATION, "-n", 1).split())
    assert "from the answer to (a)." in output and "Q1" not in output
