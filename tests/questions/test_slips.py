"""The slips of a distribution or a formula, and the wrong options that are made from them."""

import pytest

from bayesdrill.notation.law_parser import parse_law
from bayesdrill.questions import Draw
from bayesdrill.questions.law_distractors import law_distractors


@pytest.mark.parametrize(
    ("is_wrong", "expected"),
    [(True, ["(4, 5)", "(3, 7)", "(4, 7)"]), (False, ["(4, 5)", "(3, 7)", "(9, 7)"])],
)
def test_a_cross_of_two_slips_is_an_option_only_if_it_is_marked_wrong(is_wrong, expected):
    key, *wrong = (parse_law(f"Beta{x}", "") for x in ["(3, 5)", "(4, 5)", "(3, 7)", "(9, 7)"])
    slips = dict.fromkeys(wrong[:2] if is_wrong else wrong, ("No.",))
    options = law_distractors(key, slips, lambda _: is_wrong, Draw(1))
    assert [option.text[-7:-1] for option in options] == expected


@pytest.mark.parametrize(
    ("slip", "reason"),
    [("2*k/(2*n)", "would be marked right"), ("sqrt(-n)", "cannot be marked")],
)
def test_a_slip_that_is_not_marked_wrong_refuses_the_draw(cli, own_bank, slip, reason):
    part = f"Formula('F', 'k/n', symbols='n k', working='w', slips=[Slip({slip!r}, 'No.')])"
    bank = own_bank([f"return Question(stem='S', values={{}}, parts=[{part}])"])
    message = " ".join(cli("show", "conjugate/mine", "--bank", bank, ok=False).stderr.split())
    assert "draws was usable" in message and f"the slip 'No.' {reason}" in message
