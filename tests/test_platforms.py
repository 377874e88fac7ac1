"""What a Windows laptop does differently, as far as it can be played here."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from click.shell_completion import BashComplete
from conftest import ROOT

from bayesdrill.cli.main import main

# No UTF-8 anywhere, and any file opened in the locale's encoding is an error.
LEGACY = {
    "LC_ALL": "C",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONUTF8": "0",
    "PYTHONIOENCODING": "cp1252",
    "PYTHONWARNDEFAULTENCODING": "1",
}
WITHOUT_FORK = """
import os, warnings
del os.fork
warnings.filterwarnings("error", category=EncodingWarning, module="bayesdrill")
from bayesdrill.cli.main import run
run()
"""


def test_a_legacy_locale_spaces_in_paths_and_no_fork(tmp_path):
    folder = shutil.copytree(ROOT / "answers" / "term", tmp_path / "My Documents")

    def run(*arguments, typed=""):
        command = [sys.executable, "-c", WITHOUT_FORK, *arguments]
        options = {"cwd": folder, "env": os.environ | LEGACY, "capture_output": True}
        result = subprocess.run(command, input=typed.encode(), **options)
        assert result.returncode == 0, result.stderr
        return result.stdout.decode()

    with (folder / "roster.csv").open("a", encoding="utf-8") as roster:
        roster.writelines(f"{number},Sample,\n" for number in range(100, 108))
    run("new", "conjugate/weevils", "--bank", "my bank")
    (folder / "own plan.toml").write_text('[[section]]\nquestions = ["conjugate/weevils"]')
    closing = run(
        "exam", "own plan.toml", "--roster", "roster.csv", "--bank", "my bank", "-o", "a b"
    )
    assert "13 papers" in closing and 'grade "a b"' in closing
    assert "प्रिया" in Path(folder, "a b/instructor/mail-merge.csv").read_text("utf-8")
    assert "8.25 out of 10" in run("grade", "issued", "responses.csv", "-o", "my marks")
    options = ["--question", "conjugate/germination", "--history", "my history"]
    assert "Read as Beta(1, 1)" in run("drill", *options, typed="θ ~ Beta(1, 1)\n")
    assert "█" not in run("progress", "--history", "my history")
    run("mock", "-n", "2", "-o", "my mock.html")


def test_the_shell_completes_topics_and_ids(cli):
    def offered(*words):
        shell = BashComplete(main, {}, "bayesdrill", "_BAYESDRILL_COMPLETE")
        return [item.value for item in shell.get_completions(list(words[:-1]), words[-1])]

    assert offered("drill", "--topic", "con") == ["conjugate"]
    assert offered("show", "conjugate/ger") == ["conjugate/germination"]
    assert "_BAYESDRILL_COMPLETE=zsh_complete" in cli("completion", "zsh").stdout
