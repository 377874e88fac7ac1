"""A model that has been asked before answers from formulas. No one must be able to tell."""

import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions.bank import load_bank
from bayesdrill.questions.variants import make_variant
from bayesdrill.solver import DisagreementError, Model, ModelError, Summary, formulas, recall
from bayesdrill.solver.numeric import humps, log_densities
from bayesdrill.solver.symbolic.derivation import Derivation

BINOMIAL = "t ~ Beta(a, b); x ~ Binomial(n, t)"
QUERIES = [
    *(lambda t, name=name: getattr(t, name)() for name in ("mean", "var", "sd", "mode", "median")),
    lambda t: t.quantile(0.9),
    lambda t: t.evidence(),
    lambda t: t.probability("t > c", c=0.5),
    lambda t: t.probability("t = c", c=0.5),
    lambda t: t.bayes_factor("t > c", c=0.5),
    lambda t: t.expectation("1/t"),
    lambda t: t.of("k*t", k=-3).mean(),
    lambda t: t.estimate("(t - d)^2"),
    lambda t: t.estimate("abs(t - d)"),
    lambda t: t.distribution,
]
# Few values each, so that ties, zeros, ends and impossible numbers all come up.
HALVES, SHARES = [0, 0.5, 1, 1, 2, 3.5, 7], [0, 0.25, 0.5, 0.5, 0.75, 1]
MODELS = {
    BINOMIAL: {"a": HALVES, "b": HALVES, "n": [0, 2, 4, 4, 9], "x": [0, 1, 2, 2, 4]},
    "t ~ Gamma(a, rate=b); y ~ Poisson(t)": {"a": HALVES, "b": HALVES, "y": [0, 3, [0, 0], [2, 5]]},
    "t ~ Normal(m, var=v); y ~ Normal(t, sd=2)": {
        "m": [-3, 0, 0.5, 40, 10**6],
        "v": [0, 0.5, 4, 4, 4],
        "y": [-2, 0.5, Summary(n=8, mean=0.5)],
    },
    "t ~ Uniform(0.5, h); y ~ Normal(t, var=v)": {"h": [1, 9], "v": [1, 7], "y": [-1, 0.75]},
    "t ~ Discrete(u: w, v: 1 - w); x ~ Binomial(3, t)": {
        "u": SHARES,
        "v": SHARES,
        "w": SHARES,
        "x": [0, 1, 3],
    },
}


def outcome(model, given, query):
    try:
        found = query(model.posterior(**given))
    except BayesdrillError as error:
        return type(error), str(error)
    if hasattr(found, "latex"):
        return found
    # A short fraction must be the very same, since a stem may print it.
    exact = found.as_fraction()
    is_short = max(abs(exact.numerator), exact.denominator) < 10**9
    return exact if is_short else pytest.approx(found.value, rel=1e-12), found.check.method


@pytest.fixture
def derivations(monkeypatch):
    """The problems that have been derived."""
    seen, derive = [], Derivation.__init__

    def noting(self, problem, *others):
        seen.append(problem)
        derive(self, problem, *others)

    monkeypatch.setattr(Derivation, "__init__", noting)
    return seen


@pytest.fixture
def practised():
    model = Model(BINOMIAL)
    for x in range(2, 8):
        theta = model.posterior(a=2, b=3, n=10, x=x)
        _ = theta.mean(), theta.sd(), theta.mode(), theta.distribution
    return model


@pytest.mark.parametrize("text", MODELS)
def test_answers_and_refusals_are_those_of_a_model_never_asked(text):
    draw, practised = random.Random(1), Model(text)
    for _ in range(30):
        given = {name: draw.choice(values) for name, values in MODELS[text].items()}
        for query in QUERIES:
            assert outcome(practised, given, query) == outcome(Model(text), given, query), given


def test_a_repeated_query_is_checked_but_not_derived(practised, derivations):
    theta = practised.posterior(a=4, b=1, n=30, x=11)
    mean, sd = theta.mean(), theta.sd()
    assert mean.as_fraction() == Fraction(15, 35)
    assert sd.check.second == pytest.approx(stats.beta(15, 20).std())
    assert theta.distribution.text == "Beta(15, 20)"
    assert not derivations
    assert sd.exact**2 == Fraction(15 * 20, 35**2 * 36)


def test_a_fault_in_the_check_stops_a_repeated_query(practised, monkeypatch):
    densities = log_densities._LOG_DENSITIES
    sound = densities["Binomial", "p"]
    monkeypatch.setitem(densities, ("Binomial", "p"), lambda x, n, p: sound(x, n + 1, p))
    theta = practised.posterior(a=4, b=1, n=30, x=11)
    for query in (theta.mean, theta.mode, lambda: theta.distribution):
        with pytest.raises(DisagreementError):
            query()


def test_a_wrong_formula_never_reaches_an_answer(practised, monkeypatch):
    sound = formulas._value
    monkeypatch.setattr(formulas, "_value", lambda *x: (sound(*x)[0] * Fraction("1.00001"), True))
    theta = practised.posterior(a=4, b=1, n=30, x=11)
    assert theta.mean().as_fraction() == Fraction(15, 35)
    assert theta.distribution.text == "Beta(15, 20)"


def test_senseless_numbers_are_still_refused(practised):
    with pytest.raises(ModelError, match="cannot be 11"):
        practised.posterior(a=2, b=3, n=10, x=11)


def test_a_name_given_to_a_query_need_not_match_the_models(practised):
    for n in range(1, 8):
        found = practised.posterior(a=1, b=1, n=2, x=1).expectation("n*t", n=n)
        assert found.as_fraction() == Fraction(n, 2)


def test_a_variant_does_not_depend_on_those_before_it(monkeypatch):
    names = ["conjugate/germination", "bayes-rule/screening", "intervals/normal-limits"]

    def variants():
        bank = load_bank()
        made = (make_variant(bank[x], SCHEMES["plain"], seed) for x in names for seed in range(8))
        return [(variant.question, variant.parts) for variant in made]

    recalled = variants()
    monkeypatch.setattr(recall.GeneralModel, "recall", lambda _, __, ___, afresh, ____: afresh())
    assert recalled == variants()


@pytest.mark.parametrize(
    "law",
    [stats.beta(40, 2), stats.gamma(1, scale=1e4), stats.norm(-5e4, 0.02), stats.t(6, 3, 2)],
    ids=lambda law: law.dist.name,
)
def test_a_hump_agrees_with_scipy(law):
    with np.errstate(all="ignore"):
        hump = humps.Hump(law.logpdf, *law.support())
    assert float(hump.integral(None).value) == pytest.approx(1, rel=1e-9)
    assert hump.total(hump.points)[0] / hump.mass == pytest.approx(law.mean(), rel=1e-10)
    for level in (0.01, 0.6):
        assert hump.quantile(level) == pytest.approx(law.ppf(level), rel=1e-9)
        assert hump.share_beyond(law.ppf(level), -1) == pytest.approx(level, rel=1e-8)


@pytest.mark.parametrize("law", [stats.cauchy(), stats.laplace(0.3)], ids=["tails", "corner"])
def test_a_hump_does_not_vouch_for_what_it_cannot_resolve(law):
    with pytest.raises(humps.UnsureError):
        humps.Hump(law.logpdf, *law.support())
