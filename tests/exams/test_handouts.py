"""No command writes answers or marks into the folder that is handed to students."""

import shutil
from pathlib import Path

import pytest
from conftest import ROOT

from bayesdrill.cli.main import main

MODEL = "theta ~ Beta(1, 1); x ~ Binomial(10, theta); x = 7"
ONE = ("--question", "conjugate/germination")
# Each ends with the option that says where to write, and then what to add to the folder's name.
WRITERS = {
    "worksheet": (*ONE, "-n", 1, "-o", ""),
    "grade": ("issued", "responses.csv", "--overrides", "review.csv", "-o", ""),
    "exam": ("quiz.toml", "--versions", 1, "-o", ""),
    "export": ("moodle", *ONE, "-o", "pools.xml"),
    "practice": (*ONE, "-o", "practice.html"),
    "mock": ("-n", 1, "-o", "mock.html"),
    "scan": ("issued", "scans.pdf", "-o", "responses.csv"),
    "solve": (MODEL, "-o", "worked.html"),
    "sample": (MODEL, "-o", ""),
    "diagnose": ("responses.csv", "-o", ""),
    "new": ("conjugate/mine", "--bank", ""),
    "import": ("responses.csv", "--bank", ""),
}


@pytest.fixture
def term(cli):
    shutil.copytree(ROOT / "answers" / "term", ".", dirs_exist_ok=True)
    Path("issued/students/sitting-2").mkdir(parents=True, exist_ok=True)


def is_refused(cli, command, folder):
    *arguments, name = WRITERS[command]
    before = sorted(Path().rglob("*"))
    result = cli(command, *arguments, Path(folder, name), ok=False)
    return "is handed out to students" in result.output and sorted(Path().rglob("*")) == before


@pytest.mark.parametrize("command", WRITERS)
def test_each_command_refuses_the_students_folder(cli, term, command):
    for folder in ("issued/students", "issued/students/new/deeper", "issued/students/sitting-2"):
        assert is_refused(cli, command, folder)


def test_only_a_lesson_may_be_written_there():
    writers = {name for name, x in main.commands.items() if any("-o" in y.opts for y in x.params)}
    assert writers - WRITERS.keys() == {"learn"}


def test_another_spelling_of_the_folder_is_refused(cli, term):
    for folder in (
        "issued/instructor/../students",
        "issued/Students",
        Path.cwd() / "issued/students",
    ):
        assert is_refused(cli, "grade", folder)


def test_a_link_to_or_from_the_folder_is_refused(cli, term):
    Path("issued/students").rename("drive")
    try:
        Path("issued/students").symlink_to(Path("drive").resolve(), target_is_directory=True)
    except OSError:
        pytest.skip("this system makes no links")
    assert is_refused(cli, "grade", "issued/students")
    Path("issued/students").unlink()
    Path("drive").rename("issued/students")
    Path("drive").symlink_to(Path("issued/students").resolve(), target_is_directory=True)
    assert is_refused(cli, "grade", "drive/marks")


def test_the_default_folder_is_not_made_there(cli, term, monkeypatch):
    monkeypatch.chdir("issued/students")
    assert "is handed out" in cli("grade", "..", "../../responses.csv", ok=False).output
    assert not Path("marks").exists()
    assert cli("grade", "..", "../../responses.csv", "--json").stdout


@pytest.mark.parametrize("folder", ["students", "issued/instructor/marks", "issued/students-marks"])
def test_any_other_folder_is_taken(cli, term, folder):
    cli("grade", "issued", "responses.csv", "-o", folder)
    assert Path(folder, "marks.csv").is_file()
