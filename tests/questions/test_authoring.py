import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from conftest import ROOT

from bayesdrill import questions
from bayesdrill.questions import (
    Draw,
    Multi,
    cells,
    chi_square_point,
    normal_point,
    phi,
    phi_agrees,
    table,
)
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.placeholders import Values

SET_UP = "a = 1; theta = MODEL.posterior(a=a); mean = theta.mean()"


def asks(*parts, stem="S"):
    return f"return Question(stem={stem!r}, values=locals(), parts=[{', '.join(parts)}])"


@pytest.fixture
def show(cli, own_bank):
    def run(*body, ok=True, options=()):
        bank = own_bank(body)
        result = cli("show", "conjugate/mine", "--bank", bank, "--json", *options, ok=ok)
        return json.loads(result.stdout)["parts"] if ok else result.stderr

    return run


def test_the_guide_names_everything_that_is_public():
    guide = (ROOT / "docs" / "python-questions.md").read_text("utf-8")
    assert [name for name in questions.__all__ if not re.search(rf"\b{name}\b", guide)] == []


def test_draws_are_the_same_in_every_version():
    # Pinned, because a change here would change every sheet made from a known seed.
    draw = Draw(1, "conjugate/germination")
    assert [draw.integer(1, 1000) for _ in range(3)] == [743, 828, 19]


def test_draws_reach_both_ends_and_are_exact():
    draw = Draw("ends")
    assert {draw.decimal(0.1, 0.3, 0.1) for _ in range(50)} == {Fraction(k, 10) for k in (1, 2, 3)}


def test_a_sign_is_either_way():
    draw = Draw("signs")
    assert {draw.sign() for _ in range(20)} == {-1, 1}


def test_cells_keep_their_zeros_and_round_halves_away_from_zero():
    row = cells([2, Fraction(-1, 8), 2.675, -0.001], 2)
    assert table(row).splitlines()[0] == "| $2.00$ | $-0.13$ | $2.68$ | $0.00$ |"


def test_the_normal_table_can_round_away_from_the_exact_area():
    # Φ(0.514) is 0.6964 and Φ(0.5051) is 0.6933, but the table gives 0.6950 for both.
    assert phi_agrees(0.514, 2) and not phi_agrees(0.5051, 2)


def test_table_constants_are_the_published_ones():
    assert phi(1.96) == Fraction("0.9750")
    assert phi(-1) == Fraction("0.1587")
    assert normal_point(0.95) == Fraction("1.645")
    assert chi_square_point(10, 0.95) == Fraction("18.307")


@pytest.mark.parametrize(
    ("text", "asked", "explained"),
    [
        ("<< third >>", r"\frac{1}{3}", "0.3333"),
        ("<< 3*third + z >>", "-0.5", "-0.5"),
        ("<< z | bracket >>", "(-1.5)", "(-1.5)"),
        ("<<= third | 2 >>", r"\approx 0.33", r"\approx 0.33"),
        ("<<= z >>", "= -1.5", "= -1.5"),
    ],
)
def test_placeholders(text, asked, explained):
    values = Values({"third": Fraction(1, 3), "z": -1.5})
    assert (values.ask(text), values.explain(text)) == (asked, explained)


def test_a_stem_never_rounds_a_number_unasked():
    with pytest.raises(QuestionError, match="Round it"):
        Values({"root": 2**0.5}).ask("<< root >>")


def test_a_range_is_one_unit_either_side_of_the_rounded_key(show):
    (part,) = show(SET_UP, asks("Number('P', mean, working='')"))
    assert (part["answer"], part["range"]) == ("0.667", ["0.666", "0.668"])
    assert "3 decimal places" in part["prompt"]


def test_a_small_key_is_asked_to_two_figures(show):
    (part,) = show(SET_UP, asks("Number('P', theta.probability('theta < 0.2'), working='')"))
    # The binomial sum for Beta(8, 4) below 0.2 is 0.000235213.
    assert part["answer"] == "0.00024"
    assert "5 decimal places" in part["prompt"]


def test_a_range_widens_to_hold_working_from_a_rounded_earlier_part(show):
    _, later = show(
        SET_UP,
        asks(
            "Number('P', mean, working='')",
            "Number('Q', theta.expectation('10*theta'), by_hand='10*mean', working='')",
        ),
    )
    assert later["range"] == ["6.666", "6.670"]
    assert later["follow_through"] == {"formula": "10*mean", "parts": {"mean": "Q1a"}}


def test_numbers_under_which_a_slip_would_score_are_redrawn(show):
    for seed in range(8):
        (part,) = show(
            "a = draw.choice([1, 4]); theta = MODEL.posterior(a=a)",
            asks("Number('P', theta.mode(), working='', slips=[Slip('7/10', 'MLE')])"),
            options=["--seed", seed],
        )
        assert part["answer"] == "0.769"


def test_a_multi_pools_its_listed_true_and_false_statements(show):
    pool = "[Statement('w', a > 1, 'W.')], true={'x': 'X.', 'y': 'Y.'}, false={'z': 'Z.'}"
    (part,) = show(SET_UP, asks(f"Multi('Which?', {pool})"))
    options = dict(zip("ABCD", part["options"], strict=True))
    assert sorted(options.values()) == list("wxyz")
    assert {options[letter] for letter in part["answer"].split(";")} == {"x", "y"}


def test_a_statement_cannot_be_both_true_and_false():
    with pytest.raises(QuestionError, match="'x' is given as both true and false"):
        Multi("Which?", true={"x": "So."}, false={"x": "Not so."})


def test_an_authors_own_number_is_never_called_verified(show):
    (part,) = show(asks("Number('P', stated(0.25), working='')"))
    assert part["check"] == {"method": "stated"}


@pytest.mark.parametrize(
    ("last_line", "message"),
    [
        (asks("Number('P', 8/12, working='')"), "must come from the solver"),
        (asks("Count('P', mean, working='')"), "must be whole"),
        (asks("Number('P', mean, by_hand='7/10', working='')"), "gives 0.7, but the key is 0.666"),
        (asks("Number('P', mean, working='', slips=[Slip('2/3', 'W')])"), "none of 200 draws"),
        (asks("Number('P', mean, working='')", stem="<< maen >>"), "Did you mean mean"),
        (asks("Number('P', mean, working='')", stem="<< a > 1"), "Cannot read the placeholder"),
        (asks("Number('P', mean, working=r'$\\fraq12$')"), "mine.py: Cannot typeset"),
        ("return 1/0", "mine.py, line 7: ZeroDivisionError"),
        ("return (", "mine.py, line 7: SyntaxError"),
    ],
)
def test_a_fault_in_a_question_is_named(show, last_line, message):
    assert message in show(SET_UP, last_line, ok=False)


def test_a_question_that_a_scheme_cannot_carry_is_left_out_with_a_notice(cli, own_bank):
    bank = own_bank([SET_UP, asks("Number('P', mean, working='')")])
    options = ["worksheet", "--bank", bank, "--scheme", "iss", "--format", "html", "-n", 6]
    easy = ["--topic", "conjugate", "--level", 1]
    assert "conjugate/mine cannot be set" in cli(*options, *easy).stderr
    assert "needs 3 slips" in cli(*options, "--question", "conjugate/mine", ok=False).stderr


@pytest.mark.parametrize("maths", [r"$\theta$", r"$2 \nu$"])
def test_a_backslash_that_python_ate_is_refused(cli, own_bank, maths):
    bank = own_bank([SET_UP, asks(f"Number('P', mean, working='So {maths}.')")])
    assert "backslash is lost" in cli("show", "conjugate/mine", "--bank", bank, ok=False).stderr


def test_new_writes_the_guides_example_which_passes_the_audit(cli):
    cli("new", "conjugate/weevils", "--python")
    guide = (ROOT / "docs" / "python-questions.md").read_text("utf-8")
    assert Path("my-bank/conjugate/weevils.py").read_text("utf-8") in guide
    assert "ok   conjugate/weevils" in cli("audit", "--bank", "my-bank", "--variants", 20).stdout
    assert "already in" in cli("new", "conjugate/weevils", ok=False).stderr
    assert "a topic and a name" in cli("new", "../weevils", ok=False).stderr


EVERY_KIND = [
    "a = 3",
    "theta = MODEL.posterior(a=a)",
    'free = Model("theta ~ Beta(3, 1); x ~ Binomial(n, theta); x = k").symbolic_posterior()',
    'root = Model("m ~ Jeffreys; y ~ Poisson(m); y = 2").posterior()',
    "def slips(*texts): return [Slip(text, 'No.') for text in texts]",
    "parts = [",
    "  Distribution('D', theta.distribution, names='A B', working='$<< answer >>$',",
    "    slips=slips('Beta(a, 1)', 'Beta(4, 10)', theta.like(9, 3))),",
    "  Distribution('E', Model('theta ~ Beta(3, 1); x ~ Binomial(11, theta); x = 8').posterior()",
    "    .distribution, by_hand='Beta(A + 1, B)', working='w',",
    "    slips=slips('Beta(A, B + 1)', 'Beta(A, B)', 'Beta(2, 1)')),",
    "  Formula('F', free.mean(), symbols='n k', written='(a + k)/(a + 1 + n)', working='w',",
    "    slips=slips('k/n', '(a + k)/n', '1*k/(n + 1)')),",
    "  Kernel('K', theta, 'theta^(a + 6)*(1 - theta)^3', between=(0, 1), working='w',",
    "    slips=slips('theta^7*(1 - theta)^3', 'theta^a', 'theta^10*(1 - theta)^4')),",
    "  Kernel('J', root, 'm^(-1/2)', between=(0, None), of_prior=True, working='w',",
    "    slips=slips('1/m', '1', 'sqrt(m)'))]",
    "charts = [line_chart('Trace', [[1, 3, 2]]), bar_chart('Counts', [4, 0, 2])]",
    "return Question(stem='S', values=locals(), parts=parts, charts=charts)",
]


def test_every_kind_is_set_printed_and_marked(cli, own_bank):
    chosen = ["--bank", own_bank(EVERY_KIND), "--question", "conjugate/mine", "-n", 1]
    cli("worksheet", *chosen, "-o", "sheet")
    parts = json.loads(Path("sheet/key.json").read_text("utf-8"))["papers"][0]["parts"]
    answers = ["Beta(10, 4)", "Beta(11, 4)", "(3 + k)/(4 + n)", "theta^9*(1 - theta)^3", "m^(-0.5)"]
    assert [part["answer"] for part in parts] == answers
    assert "Counts" in Path("sheet/worksheet.html").read_text("utf-8")
    typed = "Be(9,3);Be(10,3);k/n;θ⁹(1−θ)³/2;1/√m"
    Path("a.csv").write_text(f"student;Q1a;Q1b;Q1c;Q1d;Q1e\ns;{typed}", "utf-8")
    marks = json.loads(cli("grade", "sheet", "a.csv", "--json").stdout)["students"][0]["parts"]
    assert [(x["marks"], x["slip"]) for x in marks] == [
        (0, "No."),
        (1, None),
        (0, "No."),
        (1, None),
        (1, None),
    ]
    cli("worksheet", *chosen, "--scheme", "gate", "-o", "gate")
    parts = json.loads(Path("gate/key.json").read_text("utf-8"))["papers"][0]["parts"]
    assert {(part["kind"], len(part["options"])) for part in parts} == {("choice", 4)}


@pytest.mark.parametrize(
    ("old", "new"),
    [("(a + 1 + n)", "(a + n)"), ("(a + 6)", "(a + 7)"), ("(-1/2)", "(-1/3)"), ("A + 1", "A + 2")],
)
def test_a_formula_or_kernel_that_the_author_miswrote_stops_the_run(cli, own_bank, old, new):
    bank = own_bank([line.replace(old, new) for line in EVERY_KIND])
    assert "conjugate/mine" in cli("show", "conjugate/mine", "--bank", bank, ok=False).stderr
