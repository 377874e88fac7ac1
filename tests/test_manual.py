"""The manual's commands, code and links, as they are written."""

import re
import runpy
import shlex
import shutil

import pytest
from conftest import ROOT

from bayesdrill.cli.main import main

PAGES = [ROOT / "README.md", ROOT / "answers" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their examples are run, and their results checked, by other tests.
RUN_ELSEWHERE = {"instructors.md", "notation.md"}
COMMAND = re.compile(r"^(?: {4}|\$ )?(bayesdrill [a-z]+(?: [^\n`]*)?|python examples/\S+)$", re.M)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def with_commands(page):
    return page.name not in RUN_ELSEWHERE and COMMAND.search(page.read_text("utf-8"))


@pytest.mark.parametrize("page", list(filter(with_commands, PAGES)), ids=name_of)
def test_each_command_succeeds(cli, page, monkeypatch):
    for folder in ("answers", "examples"):
        shutil.copytree(ROOT / folder, folder)
    shutil.copytree(ROOT / "answers" / "term", ".", dirs_exist_ok=True)
    for line in COMMAND.findall(page.read_text("utf-8")):
        program, *arguments = shlex.split(line)
        if program == "python":
            monkeypatch.setattr("sys.argv", arguments)
            runpy.run_path(arguments[0])["main"]()
        else:
            assert cli(*arguments, typed="quit\n").output


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_somewhere_and_each_python_example_runs(page):
    text = page.read_text("utf-8")
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub(r"`.*?`", "", text)):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]
    for code in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(code, {})


def test_the_key_typed_by_hand_marks_itself(cli, tmp_path):
    key = re.search(r"```json\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "key.json").write_text(key)
    (tmp_path / "mine.csv").write_text(
        'student,Q1,Q2,Q3,Q4,Q5,Q6,Q7\nme,2/3,b,"c,a","Ga(7, scale=1/3)",(x+a)/(n+a),3p^4(1-p)^2,4'
    )
    assert "me: 13 out of 14" in cli("grade", "key.json", "mine.csv").stdout


@pytest.mark.parametrize("name", main.commands)
def test_each_commands_help_has_an_example(cli, name):
    assert re.search(rf"^ .*bayesdrill {name}\b", cli(name, "--help").stdout, re.M)
