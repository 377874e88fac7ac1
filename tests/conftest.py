import importlib.util
import inspect
import json
import random
from functools import reduce
from pathlib import Path

import pytest
from click.testing import CliRunner

from bayesdrill.cli.main import main
from bayesdrill.questions.bank import load_bank

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"


def read_cases(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


def typed_answers():
    """Each key with a typed answer, and the verdicts that it may get."""
    either = {"not_wrong": ["right", "unclear"], "no_marks": ["wrong", "unclear"]}
    return [
        (case["key"], typed, either.get(verdict, [verdict]))
        for name in ("answers.jsonl", "typed.jsonl", "phone.jsonl")
        for case in read_cases(name)
        for verdict in case
        if verdict != "key"
        for typed in case[verdict]
    ]


def wrapped(typed, rng):
    """The same answer, with some of what people put round one."""
    before = ["", "Ans: ", "Ans:- ", "ans = ", "The answer is ", "approx ", "≈ ", "So, "]
    after = ["", " approx", " (approx.)", " (3 d.p.)", " (Ans)", " correct to 2 decimal places"]
    inner = rng.choice(["{}", "${}$", '"{}"', "“{}”"]).format(typed)
    return rng.choice(before) + inner + rng.choice(after) + rng.choice(["", "."])


@pytest.fixture(scope="session")
def bank():
    return load_bank()


@pytest.fixture
def reference():
    """Other people's data, which cannot be kept in this repository."""
    folder = ROOT.parent / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the third-party reference data are not beside this checkout")
    return folder


@pytest.fixture
def plant(monkeypatch):
    """Edits one function's source, as a typo would, until the test ends."""

    def edit(place, old, new):
        module_name, _, name = place.partition(":")
        module = importlib.import_module(f"bayesdrill.solver.{module_name}")
        source = Path(module.__file__).read_text("utf-8")
        assert source.count(old) == 1
        mutant = importlib.util.module_from_spec(module.__spec__)
        exec(compile(source.replace(old, new), module.__file__, "exec"), vars(mutant))
        sound, faulty = (
            inspect.unwrap(reduce(getattr, name.split("."), one)) for one in (module, mutant)
        )
        assert sound.__code__ != faulty.__code__
        monkeypatch.setattr(sound, "__code__", faulty.__code__)

    return edit


@pytest.fixture
def user_folders(tmp_path, monkeypatch):
    """So that no test touches the real history of whoever runs it."""
    for name in ("user_data_path", "user_cache_path"):
        monkeypatch.setattr(f"platformdirs.{name}", lambda *_: tmp_path / "user")
    return tmp_path / "user"


@pytest.fixture
def cli(tmp_path, monkeypatch, user_folders):
    """Runs a command in an empty folder. An exception that would be a traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)

    def run(*arguments, ok=True, typed=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), typed, catch_exceptions=False)
        assert (result.exit_code == 0) == ok, result.output
        return result

    return run


@pytest.fixture
def own_bank(tmp_path):
    """Writes conjugate/mine.py, whose function has this body, and returns the bank's folder."""

    def write(body):
        path = tmp_path / "own" / "conjugate" / "mine.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            '"""My question."""\n'
            "from bayesdrill.questions import *\n"
            'MODEL = Model("theta ~ Beta(a, 1); x ~ Binomial(10, theta); x = 7")\n'
            "@question(level=1)\n"
            "def mine(draw):\n" + "".join(f"    {line}\n" for line in body),
            "utf-8",
        )
        return path.parent.parent

    return write
