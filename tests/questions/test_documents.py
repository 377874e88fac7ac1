"""Questions that are written in Markdown."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from conftest import ROOT
from scipy import stats

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key_file import compact_json
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.questions.bank import load_entry
from bayesdrill.questions.documents.interpreter import Interpreter
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.variants import make_variant

GUIDE = (ROOT / "docs" / "authors.md").read_text("utf-8")
FIXED, FORMULA, BAYESIAN = re.findall(r"````markdown\n(.*?)````", GUIDE, re.S)[:3]
MODEL = "```model\ntheta ~ Beta(2, 3); x ~ Binomial(n, theta)\n```\n"
VALUES = "```values\nn = 10; x = 7\n```\n"


@pytest.fixture
def variant(tmp_path):
    def make(text, seed=0, scheme="plain"):
        path = tmp_path / "mine.md"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return make_variant(load_entry("own/mine", path), SCHEMES[scheme], seed)

    return make


def verdict(part, typed):
    return mark_part(part, typed, SCHEMES["plain"]).verdict


def test_the_guides_three_examples_pass_the_audit(cli):
    cli("new", "own/bayesian")
    assert Path("my-bank/own/bayesian.md").read_text("utf-8") == BAYESIAN
    Path("my-bank/own/fixed.md").write_text(FIXED, "utf-8")
    Path("my-bank/own/formula.md").write_text(FORMULA, "utf-8")
    Path("my-bank/README.md").write_text("These are my questions.")
    assert cli("audit", "--bank", "my-bank", "--variants", 20).stdout.count("ok   own/") == 3


@pytest.mark.parametrize("seed", range(3))
def test_the_guides_keys_follow_from_their_printed_words(variant, seed):
    one = variant(FORMULA, seed)
    n, sd = map(float, re.findall(r"\d[\d.]*\d|\d", one.question.stem))
    assert float(one.parts[0].answer) == pytest.approx(sd / n**0.5, abs=0.0051)
    one = variant(BAYESIAN, seed)
    a, b, y, n = map(int, re.findall(r"\d+", one.question.stem))
    assert one.parts[0].answer == f"Gamma({a + y}, rate={b + n})"
    assert one.parts[1].check.method == "quadrature" and one.parts[1].follow_through


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n").replace("lambda ~", "λ ~").encode(),
    ],
)
def test_a_file_as_editors_save_it_gives_the_same_question(variant, saved):
    assert variant(saved(BAYESIAN)) == variant(BAYESIAN)


def test_a_fixed_choice_is_shuffled_but_for_none_of_the_above(variant):
    parts = [variant(FIXED, seed).parts[0] for seed in range(12)]
    assert {part.options[-1] for part in parts} == {"None of the above"}
    assert {part.answer for part in parts} == set("ABC")
    assert {part.options["ABC".index(part.answer)] for part in parts} == {"Gamma"}
    assert parts[0].check.method == "stated"


@pytest.mark.parametrize(
    ("last", "solution"),
    [("Both A and B", ""), ("(a) and (c) only", ""), ("Cauchy", "Option B is the only one.")],
)
def test_options_that_are_named_by_letter_keep_their_order(variant, last, solution):
    text = f"Which?\n\n- [ ] Beta\n- [x] Gamma\n- [ ] Normal\n- [ ] t\n- [ ] {last}\n\n{solution}"
    orders = {variant(text, seed).parts[0].options for seed in range(5)}
    assert orders == {("Beta", "Gamma", "Normal", "t", last)}


def test_a_fixed_multi_select_sets_all_its_options(variant):
    (part,) = variant("Which?\n- [x] p\n- [ ] q\n- [x] r\n- [ ] s\n- [ ] t").parts
    ticked = {part.options["ABCDE".index(letter)] for letter in part.answer.split(";")}
    assert (part.kind, len(part.options), ticked) == ("multi", 5, {"p", "r"})


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("12", ["12"], ["12.1", "11"]),
        ("2.5", ["2.5", "2.46", "5/2"], ["2.4", "2.6"]),
        ("0.76 to 0.78", ["0.76", "0.78"], ["0.759", "0.781"]),
        ("-3 to 4", ["-3", "0.5", "4"], ["4.1"]),
    ],
)
def test_a_fixed_number_has_the_range_that_its_author_gave(variant, answer, right, wrong):
    (part,) = variant(f"How much?\n\nAnswer: {answer}").parts
    assert [verdict(part, x) for x in right + wrong] == ["right"] * len(right) + ["wrong"] * len(
        wrong
    )


EVERY_KIND = f"""{VALUES}{MODEL}
```model free
theta ~ Beta(2, 3); x ~ Binomial(n, theta); x = k
```
A stem.

Chart: `bar_chart("Heights", [1, 3, 2])`

## Formula
Answer: `free.mean(theta)`
Symbols: `n, k`
Written as: `(2 + k)/(5 + n)`

## Kernel
Kind: kernel
Answer: `theta^(x + 1)*(1 - theta)^5`
Symbols: `0 < theta < 1`

## Own formula
Answer: `sqrt(n)*x`
Symbols: `n`

## Prediction
Answer: `none_at_all = given(x = none).P(x = 0)`

## Follower
Answer: `given(x = none).P(x > 0)`
By hand: `1 - none_at_all`

## Choice
- [x] $<< theta.posterior >>$
- [ ] $<< theta.like(9, 13) >>$

## Pool
- [if mean(theta) > 1/2] The mean is above one half.
- [if x > n] There are more successes than trials.

## Written
Kind: written
Marks: 4.5

## Figure
Shade: `[0, 0.5]`

A caption.
"""


def test_every_kind_of_part_can_be_written(variant):
    one = variant(EVERY_KIND)
    formula, kernel, own, prediction, follower, choice, pool, written = one.parts
    assert verdict(formula, "(k+2)/(n+5)") == verdict(kernel, "3theta^8(1-theta)^5") == "right"
    assert verdict(own, "7sqrt(n)") == "right" and own.check.method == "stated"
    # B(2, 13)/B(2, 3) = 12/182.
    assert (prediction.answer, follower.answer) == ("0.066", "0.934") and follower.follow_through
    assert "Beta}(9, 6)" in choice.options["AB".index(choice.answer)]
    assert str(choice.check).startswith("verified")
    assert pool.options["AB".index(pool.answer)].startswith("The mean")
    assert (written.kind, written.marks) == ("written", 4.5)
    assert one.figure.caption == "A caption." and one.question.charts[0].title == "Heights"


def test_conditions_and_settings_can_change_the_model_and_the_text(variant):
    text = """```settings
| law | family | story |
|---|---|---|
| Poisson(theta) | 1 | << y >> moths |
| Exponential(rate=theta) | 2 | << y >> hours |
```
```values
y = 4
```
```model
theta ~ Gamma(2, rate=1); y ~ << law >>
```
<< story >>
::: if family = 1
were counted.
::: else
went by.
:::

Answer: `theta.posterior`
"""
    found = {
        (x.parts[0].prompt[:16], x.parts[0].answer) for x in (variant(text, k) for k in range(8))
    }
    assert found == {
        ("4 moths\nwere cou", "Gamma(6, rate=2)"),
        ("4 hours\nwent by.", "Gamma(3, rate=5)"),
    }


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("11^2/38", Fraction(121, 38)),
        ("-2^2 + 3!", 2),
        ("sum([1, 2]*[3, 4] + 1)", 13),
        ("[k^2 for k in 1..4 if k != 3]", [1, 4, 16]),
        ("[x*y for x, y in transpose([[1, 2], [3, 4]])]", [3, 8]),
        ("[[1, 2], [3, 4]][2, 1]", 3),
        ("(0.1..0.5 by 0.2)[2..3]", [Fraction(3, 10), Fraction(1, 2)]),
        ('if(1 < 2 <= 2 and not 3 in [1, 2], "yes", 1/0)', "yes"),
        ("sum([1, 5, 9] > 4)", 2),
        ("round(2.5) + floor(-0.5) + sample_var([1, 2, 6])", 9),
        ('listed(["a << 1 + 1 >>", "b", "c"])', "a 2, b and c"),
        ("bayes_actions([[0, 20], [100, 30]], [0.5, 0.5])", [1]),
    ],
)
def test_a_formula_means_what_it_does_in_r(formula, expected):
    assert Interpreter(Draw(0)).read(formula, {}) == expected


@pytest.mark.parametrize(
    "formula",
    [
        '"text".upper',
        '"{0.__class__}".format(1)',
        "__import__(1)",
        'open("x")',
        "normal_for_beta(3, 4).mode.exact",
        "normal_for_beta(3, 4)._asdict()",
        "9^9^9",
        "1..10^9",
        "[[[0 for a in 1..5000] for b in 1..5000] for c in 1..5000]",
        "(" * 200 + "1" + ")" * 200,
    ],
)
def test_a_formula_reaches_no_python_and_cannot_run_for_long(formula):
    with pytest.raises(BayesdrillError):
        Interpreter(Draw(0)).read(formula, {})


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("level: 1", "level: 7", 3, "A level is"),
        ("level: 1", "levle: 1", 3, "Did you mean level"),
        ("```values", "```value", 6, "```values"),
        ("n in 3..8;", "n in 3..8 +;", 8, "Expected a number"),
        ("y in 5..30", "y in 5..30; y = 2n", 8, "write *"),
        ("y in 5..30", "y in 5..30; y = 3", 8, "defined twice"),
        ("y in 5..30", "y in 5..30; require y < 0", 8, "requirement failed"),
        ("y in 5..30", "y ~ Poisson(3)", 8, "model block"),
        ("Poisson(n*lambda)", "Poison(n*lambda)", 12, "Poisson"),
        ("<< y >> weevils", "<< yy >> weevils", 16, "no value called 'yy'"),
        ("<< y >> weevils", "\n<< s >> weevils", 17, "no value called 's'"),
        ("<< y >> weevils", "<< y > weevils", 16, "placeholder"),
        ("Decimals: 2", "Decimal: 2", 32, "Did you mean Decimals"),
        ("`mean(lambda)`", "`maen(lambda)`", 31, "Did you mean mean"),
        ("`mean(lambda)`", "`interval(lambda, 0.9)`", 31, "is a list"),
        ("Answer: `mean(lambda)`\n", "", 29, "no answer"),
        ("`A/B`", "`B/A`", 33, "but the key is"),
        ("`A*B`", "`A*C`", 39, "no value called 'C'"),
        ("`A*B`", "`A/B`", 39, "would earn the marks"),
        ("## Hint", "::: if n > 1\n## Hint", 42, "never closed"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(variant, old, new, line, message):
    with pytest.raises(BayesdrillError) as caught:
        variant(BAYESIAN.replace(old, new))
    assert f"mine.md, line {line}: " in str(caught.value) and message in str(caught.value)


def test_a_reworded_copy_replaces_the_built_in_question(cli):
    assert "--copy" in cli("new", "conjugate/germination", ok=False).stderr
    cli("new", "conjugate/germination", "--copy")
    path = Path("my-bank/conjugate/germination.md")
    path.write_text(path.read_text("utf-8").replace("In a test", "In our shed"), "utf-8")
    assert "In our shed" in cli("show", "conjugate/germination", "--bank", "my-bank").stdout
    assert "In our shed" not in cli("show", "conjugate/germination").stdout
    assert cli("audit", "--bank", "my-bank", "--variants", 1).stdout.count("ok ") == 1


def test_a_named_question_is_set_whatever_its_level(cli):
    options = ["--level", 1, "--question", "intervals/interpretation", "--topic", "conjugate"]
    levels = {x["id"]: x["level"] for x in json.loads(cli("list", *options, "--json").stdout)}
    assert levels.pop("intervals/interpretation") == 2 and set(levels.values()) == {1}


def test_a_misspelt_observation_is_refused_and_never_gives_the_prior(variant):
    text = VALUES.replace("x =", "y =") + MODEL + "In $x$ trials?\n\nAnswer: `mean(theta)`\n"
    with pytest.raises(BayesdrillError, match=r"line 5.*x has a distribution, but it has no value"):
        variant(text)


def test_a_variance_may_not_be_named_as_a_standard_deviation(variant):
    text = "Which?\n\nAnswer: `Normal(3, var=2)`\nParameters: `m, s`\n"
    with pytest.raises(BayesdrillError, match="s is the variance"):
        variant(text)


def test_a_value_that_is_an_answer_gives_follow_through(variant):
    text = "```values\nxs = [1, 2, 7]; m = mean(xs)\n```\n## Mean?\n\nAnswer: `m`\n"
    one = variant(text + "## More?\n\nAnswer: `m + median(xs)`\nBy hand: `m + 2`\n")
    assert [part.answer for part in one.parts] == ["3.333", "5.333"]
    assert one.parts[1].follow_through.parts == {"m": "Q1a"}


def test_a_distribution_that_follows_through_can_be_saved(variant):
    text = "## First?\n\nAnswer: `Beta(2, 3)`\nParameters: `A, B`\n"
    one = variant(text + "## Next?\n\nAnswer: `Beta(3, 7)`\nBy hand: `Beta(A + 1, B + 4)`\n")
    assert b"Beta(A + 1, B + 4)" in compact_json(one.parts[1])


def test_the_formats_normal_probability_agrees_with_scipy(variant):
    reference = (ROOT / "docs" / "question-format.md").read_text("utf-8")
    one = variant(re.search(r"A normal probability.*?````markdown\n(.*?)````", reference, re.S)[1])
    m, s, cutoff = (float(one.source.values[name]) for name in ("m", "s", "cutoff"))
    assert float(one.parts[0].answer) == pytest.approx(stats.norm.sf(cutoff, m, s), abs=0.0051)


def test_the_guides_exam_item_has_the_power_of_its_test(variant):
    one = variant(
        re.search(r"## A short item.*?````markdown\n(.*?)````", GUIDE, re.S)[1], 0, "gate"
    )
    m0, m1, alpha = (float(one.source.values[name]) for name in ("m0", "m1", "alpha"))
    power = stats.expon.sf(stats.expon.isf(alpha, scale=m0), scale=m1)
    assert float(one.parts[0].answer) == pytest.approx(power, abs=0.0051)


@pytest.mark.parametrize(("call", "advice"), [("seq(1, 9)", "by 5"), ("qexp(0.9)", "quantile")])
def test_a_function_of_r_is_translated(call, advice):
    with pytest.raises(BayesdrillError, match=advice):
        Interpreter(Draw(1)).read(call, {})


def test_normal_draws_have_the_mean_and_spread_that_were_asked_for():
    xs = list(map(float, Interpreter(Draw(1)).read("normal_draws(2000, 50, 4)", {})))
    assert stats.kstest(xs, "norm", args=(50, 4)).pvalue > 0.01


def test_without_a_model_bayes_risk_is_the_named_result(variant):
    risk = "bayes_risk([[0, 1], [1, 0]], [[0.8, 0.2], [0.3, 0.7]], [0.5, 0.5])"
    assert variant(f"Risk?\n\nAnswer: `{risk}`\n").parts[0].answer == "0.250"


def test_a_count_follows_through_only_exactly(cli):
    Path("my-bank/own").mkdir(parents=True)
    Path("my-bank/own/count.md").write_text(
        "## First?\n\nAnswer: `k = 7`\nKind: count\n"
        "## Next?\n\nAnswer: `3*k`\nKind: count\nBy hand: `3*k`\n"
    )
    cli("worksheet", "--bank", "my-bank", "--question", "own/count", "--format", "html", "-o", "s")
    Path("answers.csv").write_text("student,Q1a,Q1b\nexact,10,30\nnear,10,31\n")
    students = json.loads(cli("grade", "s", "answers.csv", "--json").stdout)["students"]
    assert [student["total"] for student in students] == [1, 0]


@pytest.mark.parametrize(
    ("values", "model", "query", "key"),
    [
        ("p = 0.2; s = 0.9", "P(D) = p; P(T | D) = s; P(T | not D) = 1 - s", "P(D | T)", 9 / 13),
        ("x = [1, 3]; y = [2, 5]", "t ~ Gamma(2, rate=1); y | t ~ Poisson(x*t)", "mean(t)", 1.8),
        ("c = 2", "X ~ Exponential(rate=1)", "E(X | X > c)", 3),
        ("a = 3; y = 2", "1/s^2 ~ Gamma(a, rate=1); y ~ N(0, s^2)", "mode(s^2)", 3 / 4.5),
    ],
)
def test_a_question_takes_the_textbook_notation(variant, values, model, query, key):
    blocks = f"```values\n{values}\n```\n```model\n{model}\n```\n"
    (part,) = variant(
        f"---\ntitle: T\n---\n{blocks}A story.\n\n## Find it.\nAnswer: `{query}`\n\nBecause.\n"
    ).parts
    assert float(part.answer) == pytest.approx(key, abs=0.005)
    assert part.check.is_verified


@pytest.mark.parametrize(
    ("formula", "printed"),
    [
        ("k*x^(k - 1)/6", r"\frac{x^{2}}{2}"),
        ("-k + 0.25*x", r"\frac{x}{4}-3"),
        ("x + (1 - k)*y", "x-2y"),
        ("2*(1 - exp(-k*x))/5", r"\frac{2}{5}\left(1-e^{-3x}\right)"),
        ("exp(-x/k)/k", r"\frac{1}{3}e^{-x/3}"),
    ],
)
def test_a_printed_formula_has_its_easy_arithmetic_done(formula, printed):
    latex = Interpreter(Draw(0)).read(f'latex("{formula}")', {"k": Fraction(3)})
    assert re.sub(r"\\[,;]| ", "", latex) == printed


def test_a_short_decimal_can_be_printed_as_a_fraction(variant):
    text = BAYESIAN.replace("<< y >> weevils", "<< y >> weevils, or $<< 0.375 | fraction >>$,")
    assert r"$\frac{3}{8}$" in variant(text).question.stem
