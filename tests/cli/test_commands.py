"""What `solve` and `sample` do with their options, apart from their statistics."""

from pathlib import Path

import pytest

MODEL = "p ~ Beta(1, 1); x ~ Binomial(10, p); x = 7"


def test_notes_that_mention_solve_are_not_taken_for_its_output(cli):
    Path("notes.html").write_text(notes := "<p>Run <code>bayesdrill solve</code>.</p>")
    assert "something else" in cli("solve", MODEL, "-o", "notes.html", ok=False).stderr
    assert Path("notes.html").read_text() == notes


@pytest.mark.parametrize("name", ["worked.html", "worked.pdf"])
def test_solve_replaces_its_own_output(cli, name):
    cli("solve", MODEL, "--find", "mean", "-o", name)
    first = Path(name).read_bytes()
    cli("solve", MODEL, "--find", "mode", "-o", name)
    assert Path(name).read_bytes() != first


def test_another_samplers_option_is_refused(cli):
    options = ["--sampler", "gibbs", "--acceptance", 0.8, "--draws", 10, "--warmup", 0]
    assert "--sampler nuts" in cli("sample", MODEL, *options, ok=False).stderr


def test_the_list_of_commands_cuts_no_summary_short(cli):
    assert "..." not in cli("--help").stdout.partition("Commands:")[2]
