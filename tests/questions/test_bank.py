"""Every built-in question, over a few variants. `bayesdrill audit` tries 200."""

import re
import runpy
import subprocess
import sys
from collections import Counter
from typing import get_args

import pytest
from conftest import ROOT

from bayesdrill.audit.run import audit
from bayesdrill.catalogue.files import BAYESIAN_TOPICS, question_paths
from bayesdrill.marking.schemes import SCHEMES, Kind
from bayesdrill.questions.bank import run_python
from bayesdrill.questions.variants import make_variant

# How many skills the syllabus has in each topic.
SKILLS = dict(zip(BAYESIAN_TOPICS, [14, 13, 9, 8, 6, 7, 13, 6, 7, 11, 7, 6, 8], strict=True))


@pytest.fixture(scope="module")
def variants(bank):
    return [make_variant(entry, SCHEMES["plain"], 1) for entry in bank.values()]


@pytest.fixture(scope="module")
def parts(variants):
    return [part for variant in variants for part in variant.parts]


@pytest.mark.parametrize("question_id", question_paths([]))
def test_each_question_passes_the_audit(bank, question_id):
    entry = bank[question_id]
    assert audit(entry, 3 if entry.is_exam_item else 5).faults == []


def test_the_bank_covers_the_syllabus_with_every_kind_and_named_slips(bank, parts):
    assert Counter(entry.topic for entry in bank.values()) >= Counter(SKILLS)
    assert {part.kind for part in parts} == set(get_args(Kind))
    assert [x.question for x in parts if len(x.slips) < 3 and x.kind != "written"] == []


def test_no_question_has_a_shortcut_by_design(variants):
    assert [(x.question.id, x.shortcuts) for x in variants if x.shortcuts] == []


def test_every_family_of_an_experts_prior_is_asked_for_in_the_same_way(bank):
    drawn = [make_variant(bank["priors/expert-prior"], SCHEMES["plain"], k) for k in range(8)]
    assert {x.parts[0].answer.partition("(")[0] for x in drawn} == {"Beta", "Gamma", "Normal"}
    assert {(part.kind, part.marks) for x in drawn for part in x.parts} == {("distribution", 1)}


def test_nearly_every_number_has_a_second_route(parts):
    checks = [part.check for part in parts if part.kind == "number"]
    verified = [check for check in checks if str(check).startswith("verified")]
    assert len(verified) >= 0.85 * len(checks)
    for check in (x for x in verified if x.derived is not None):
        assert check.second == pytest.approx(check.derived, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_a_key_follows_from_the_printed_words(bank, seed):
    variant = make_variant(bank["conjugate/germination"], SCHEMES["plain"], seed)
    a, b, x, n = map(int, re.findall(r"\d+", variant.question.stem))
    posterior, estimate = variant.parts
    assert posterior.answer == f"Beta({a + x}, {b + n - x})"
    assert float(estimate.answer) == pytest.approx((a + x) / (a + b + n), abs=5.01e-4)


@pytest.mark.parametrize("name", ["intervals/beating-the-check", "regression/site-year-curves"])
def test_questions_that_solve_for_two_unknowns_are_seldom_redrawn(bank, name):
    assert sum(make_variant(bank[name], SCHEMES["plain"], seed).attempt for seed in range(10)) <= 5


def test_loading_the_bank_derives_nothing_and_leaves_the_sampler_alone():
    script = (
        "import sys; from bayesdrill.solver.symbolic.derivation import Derivation;"
        "Derivation.__init__ = None; from bayesdrill.questions.bank import load_bank; load_bank();"
        "print(sorted({'scipy.stats', 'arviz_stats', 'bayesdrill.mcmc'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_plain_query_loads_no_solver_for_samples_estimation_or_tests():
    script = (
        "import sys; from bayesdrill.solver.solution import solve;"
        "solve('p ~ Beta(1, 1); x ~ Binomial(5, p); x = 2', ['mean']);"
        "print([x for x in sys.modules if x.startswith('bayesdrill.solver') and 'queries' in x])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_catalogue_is_up_to_date():
    made = runpy.run_path(str(ROOT / "docs" / "make_catalogue.py"))["catalogue"]()
    assert (ROOT / "docs" / "catalogue.md").read_text("utf-8") == made


def test_a_listed_question_is_described_as_its_file_describes_it(bank):
    for name, entry in bank.items():
        assert entry.path.suffix == ".md" or entry == run_python(name, entry.path)


def test_listing_the_bank_imports_no_solver():
    command = [sys.executable, "-X", "importtime", "-m", "bayesdrill", "list"]
    run = subprocess.run(command, capture_output=True, check=True, text=True)
    assert "conjugate/germination" in run.stdout
    assert not {line.split("|")[-1].strip() for line in run.stderr.split("\n")} & {"sympy", "numpy"}
