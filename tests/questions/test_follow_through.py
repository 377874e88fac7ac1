"""Follow-through from and to formulas."""

import json
from pathlib import Path

import pytest

from bayesdrill.audit.working import working_faults
from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.key import KeyPaper
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.questions.bank import load_entry
from bayesdrill.questions.variants import make_variant

CHAIN = r"""```values
n = 4;  t = 9
```
```model
lambda ~ Gamma(3, rate=2);  y ~ Poisson(n*lambda);  y = t
```
The prior is $<< lambda.prior >>$, and $n$ counts have the total $t$.

## Find the posterior.
Answer: `lambda.posterior`
Symbols: `n, t`
Parameters: `A, B`

Its shape is $<< A >>$.

## Find the Bayes estimator.
Answer: `rule = mean(lambda)`
Symbols: `n, t`
By hand: `A/B`

- `A*B` You read the rate as a scale.

## Find the estimator of $10\lambda$.
Answer: `E(10*lambda)`
Symbols: `n, t`
By hand: `10*rule`

## Find the estimate when $n = << n >>$ and $t = << t >>$.
Answer: `mean(lambda)`
By hand: `rule`
"""
FROM_A_NUMBER = """## Find the weight.
Answer: `w = 1/3`

## Find the estimator.
Answer: `x/3 + 4`
Symbols: `x`
By hand: `w*x + (1 - w)*6`
"""


def parts_of(text, folder, scheme="plain"):
    (folder / "mine.md").write_text(text)
    variant = make_variant(load_entry("own/mine", folder / "mine.md"), SCHEMES[scheme], 0)
    return KeyPaper(variant.parts).parts


def verdicts(parts, typed):
    marks = {}
    for part, answer in zip(parts, typed, strict=True):
        marks[part.label] = mark_part(part, answer, SCHEMES["plain"], marks)
    return "".join("F" if "Follow" in x.note else x.verdict[0] for x in marks.values())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["Gamma(3+t, rate=2+n)", "(t+3)/(n+2)", "10(t+3)/(n+2)", "2"], "rrrr"),
        (["Gamma(3+t, rate=3)", "1 + t/3", "10 + 10t/3", "4"], "wFFF"),
        (["Gamma(3+n, scale=1/(2+t))", "(n+3)/(t+2)", "(10n+30)/(t+2)", "0.636"], "wFFF"),
        (["Gamma(3+t, rate=3)", "(t+3)/(n+2)", "10(t+3)/(n+2)", "2"], "wrrr"),
        (["Gamma(3+t, rate=3)", "t/n", "10t/n", "2.25"], "wwFF"),
        (["", "t/n", "t/n", "2.5"], "bwww"),
        (["N(t, var=n)", "t/n", "11t/n", "2"], "wwwr"),
        (["Gamma(t, rate=1)", "t", "10t", "9"], "wwFF"),
        (["Gamma(5, rate=2)", "5/2", "25", "2.5"], "wwww"),
        (["", "0", "0", "0"], "bwww"),
    ],
)
def test_right_working_from_an_earlier_formula_earns_its_marks(tmp_path, typed, expected):
    assert verdicts(parts_of(CHAIN, tmp_path), typed) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["0.25", "x/4 + 4.5"], "wF"),
        (["0.333", "0.333x + 0.667*6"], "rF"),
        (["0.25", "x/4 + 4"], "ww"),
        (["", "0.333x + 0.667*6"], "bw"),
    ],
)
def test_a_formula_follows_from_the_students_own_number(tmp_path, typed, expected):
    assert verdicts(parts_of(FROM_A_NUMBER, tmp_path), typed) == expected


def test_the_audit_works_a_number_from_earlier_formulas(tmp_path):
    (path := tmp_path / "mine.md").write_text(CHAIN.replace("By hand: `rule`", "By hand: `A/B`"))
    variant = make_variant(load_entry("own/mine", path), SCHEMES["plain"], 0)
    assert variant.parts[3].follow_through.parts == {"A": "Q1a.shape", "B": "Q1a.rate"}
    assert not list(working_faults(variant))


def test_a_formula_by_hand_must_be_the_key(tmp_path):
    with pytest.raises(BayesdrillError, match=r"line 7: By hand, w\*x gives .* but the key is"):
        parts_of(FROM_A_NUMBER.replace(" + (1 - w)*6", ""), tmp_path)


def test_a_python_question_follows_through_in_a_saved_key(cli, own_bank):
    bank = own_bank(
        [
            "rule = MODEL.symbolic_posterior().mean()",
            "first = Formula('Mean?', rule, symbols='a', working='.')",
            "second = Formula('Rest?', '4/(a + 11)', symbols='a', by_hand='1 - rule', working='.')",
            "return Question(stem='A prior.', values=locals(), parts=[first, second])",
        ]
    )
    cli("worksheet", "--bank", bank, "--question", "conjugate/mine", "-n", 1, "--format", "html")
    Path("mine.csv").write_text("student,Q1a,Q1b\nme,a/(a+1),1/(a+1)\n")
    (student,) = json.loads(cli("grade", "worksheet", "mine.csv", "--json").stdout)["students"]
    assert [part["marks"] for part in student["parts"]] == [0, 2]
    assert json.loads(Path("worksheet/key.json").read_text())["format"] == 1
