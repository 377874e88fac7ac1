"""A wrong formula on either route must stop the run."""

import importlib.util
from pathlib import Path

import pytest

from bayesdrill.solver.numeric import log_densities
from bayesdrill.solver.symbolic import closed_forms, conjugate, densities


def forget_derivations():
    for module in (densities, conjugate):
        for value in vars(module).values():
            getattr(value, "cache_clear", int)()


@pytest.fixture
def plant(monkeypatch):
    """Edits one function's source, as a typo would, until the test ends."""

    def edit(module, name, old, new):
        source = Path(module.__file__).read_text("utf-8")
        assert source.count(old) == 1
        mutant = importlib.util.module_from_spec(module.__spec__)
        exec(compile(source.replace(old, new), module.__file__, "exec"), vars(mutant))
        sound, faulty = module, mutant
        for attribute in name.split("."):
            sound, faulty = getattr(sound, attribute), getattr(faulty, attribute)
        sound, faulty = (getattr(one, "__wrapped__", one) for one in (sound, faulty))
        monkeypatch.setattr(sound, "__code__", faulty.__code__)
        forget_derivations()

    yield edit
    forget_derivations()


@pytest.mark.parametrize(
    ("question", "module", "function", "old", "new"),
    [
        ("conjugate/germination", densities, "density_of", "(1 - p) ** (n - X)", "(1 - p) ** n"),
        ("bayes-rule/seed-lot", densities, "density_of", "(1 - p) ** (n - X)", "(1 - p) ** n"),
        (
            "conjugate/pest-counts",
            densities,
            "_rate",
            'return given["rate"]',
            'return 1/given["rate"]',
        ),
        ("conjugate/plot-yield", densities, "_precision", 'given["sd"] ** 2', 'given["sd"]'),
        ("decision/three-losses", closed_forms, "Gamma.mode", "(self.shape - 1) /", "self.shape /"),
        ("conjugate/germination", log_densities, "_binomial", "(n - x, 1 - p)", "(n, 1 - p)"),
    ],
)
def test_a_planted_fault_stops_the_run(cli, plant, question, module, function, old, new):
    arguments = ["worksheet", "--question", question, "-n", 1, "--seed", 5, "--format", "html"]
    cli(*arguments, "-o", "sound")
    plant(module, function, old, new)
    message = cli(*arguments, "-o", "faulty", ok=False).stderr
    assert f"{question} with seed 5" in message
    assert "disagree" in message
    assert not Path("faulty").exists()
