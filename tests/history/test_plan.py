"""What `progress` advises: lessons to read, and questions a day."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from written_files import progress

from bayesdrill.history.answers import Answer
from bayesdrill.history.plan import study_plan
from bayesdrill.history.schedule import in_drill_order, skills_from
from bayesdrill.history.store import History
from bayesdrill.questions.draw import Draw

NOW = datetime(2027, 1, 1, 12).astimezone(UTC)
TWO = ["--question", "conjugate/germination", "--question", "bayes-rule/screening"]


def answer(question, time, verdict="right"):
    return Answer(f"{question}{time}", "Q1", question, 1, time, verdict)


def in_days(days, start=None):
    return (start or date.today()) + timedelta(days)


def covered(entries, answers, size, days):
    """How many questions have been got right after daily drills of this size."""
    answers, exam = list(answers), in_days(days, date(2027, 1, 1))
    for now in (NOW + timedelta(day) for day in range(days)):
        order = in_drill_order(entries, skills_from(answers, now, exam), now, Draw(1))
        answers += [answer(entry.id, now) for entry in order[:size]]
    return len({x.question for x in answers if x.verdict == "right"})


@pytest.mark.parametrize(("days", "tried"), [(1, 0), (2, 10), (10, 0), (10, 25), (30, 10)])
def test_the_planned_drills_cover_the_syllabus_and_smaller_ones_do_not(bank, days, tried):
    entries = list(bank.values())[:50]
    verdicts = ["wrong", "right"] * tried
    answers = [answer(x.id, NOW - timedelta(9), verdicts.pop()) for x in entries[:tried]]
    exam = in_days(days, date(2027, 1, 1))
    plan = study_plan([x.id for x in entries], skills_from(answers, NOW, exam), NOW, exam)
    assert (plan.days, plan.left) == (days, 50 - (tried + 1) // 2)
    assert covered(entries, answers, plan.a_day, days) == 50
    assert covered(entries, answers, plan.a_day - 1, days) < 50


def test_the_plan_keeps_to_the_chosen_syllabus_and_its_command_runs(cli):
    History(Path("h.db")).add([answer("priors/prior-strength", datetime.now(UTC), "wrong")])
    report = progress(cli, *TWO, "--until", in_days(2))
    # At one a day, tomorrow's drill would be taken up by the review of today's question.
    assert report["plan"] == {"days": 2, "questions": 2, "left": 2, "left_a_day": 1, "a_day": 2}
    assert report["due"] == [] and progress(cli)["plan"] is None
    assert "Question 1 of 2: " in cli(*report["next"].split()[1:], typed="quit\n").stdout
    assert progress(cli, *TWO)["plan"] == report["plan"]


def test_an_exam_today_and_one_that_has_passed(cli):
    output = " ".join(cli("progress", *TWO, "--until", in_days(0)).stdout.split())
    assert "Your exam is today" in output and "2 questions today" in output
    assert "has passed" in cli("progress", "--until", in_days(-1), ok=False).stderr
    History(Path("h.db")).set_exam_date(in_days(-1))
    assert progress(cli)["plan"] is None


def test_a_finished_syllabus_leaves_only_reviews(cli):
    History(Path("h.db")).add(answer(x, datetime.now(UTC) - timedelta(30)) for x in TWO[1::2])
    output = cli("progress", "--history", "h.db", *TWO, "--until", in_days(2)).stdout
    assert "You have covered this syllabus" in output
    assert "do 1 question a day" in " ".join(output.split())


def test_a_lesson_is_advised_until_its_miss_is_mended(cli):
    history, name, now = History(Path("h.db")), "conjugate/germination", datetime.now(UTC)
    history.add([answer(name, now - timedelta(1), "wrong"), answer("bayes-rule/screening", now)])
    output = cli("progress", "--history", "h.db").stdout
    assert "Conjugate updating: bayesdrill learn conjugate" in output
    assert "bayes-rule" not in output and progress(cli)["lessons"] == ["conjugate"]
    history.add([answer(name, now)])
    assert progress(cli)["lessons"] == []
