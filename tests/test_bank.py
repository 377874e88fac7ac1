"""Every built-in question, over a few variants."""

import re
from collections import Counter

import pytest

from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.verdicts import mark_part
from bayesdrill.questions.bank import load_bank
from bayesdrill.questions.variants import make_variant
from bayesdrill.render.document import build_question

BANK = load_bank()
SEEDS = range(15)


@pytest.mark.parametrize("scheme", ["plain", "iss"])
@pytest.mark.parametrize("question_id", BANK)
def test_each_variant_marks_its_own_key_right_and_its_slips_wrong(question_id, scheme):
    variants = [make_variant(BANK[question_id], SCHEMES[scheme], seed) for seed in SEEDS]
    assert len({variant.as_asked for variant in variants}) > 0.7 * len(SEEDS)
    for variant in variants:
        assert build_question(variant, solved=True).solution
        assert not re.search(r"\b(nan|None)\b", " ".join([*variant.as_asked, variant.solution]))
        for part in variant.parts:
            for typed in (part.answer, *(part.range or ())):
                assert mark_part(part, typed, SCHEMES[scheme]).verdict == "right"
            assert len(set(part.options)) == len(part.options) == (part.kind != "number") * 4
            assert len(part.slips) >= 3
            for slip in part.slips if part.kind != "multi" else ():
                mark = mark_part(part, slip.answer, SCHEMES[scheme])
                assert (mark.verdict, slip in mark.slips) == ("wrong", True)


def test_every_number_in_the_bank_has_a_second_route():
    for entry in BANK.values():
        for part in make_variant(entry, SCHEMES["plain"], 0).parts:
            if part.kind == "number":
                assert str(part.check).startswith("verified"), entry.id
                assert part.check.second == pytest.approx(part.check.derived, rel=1e-7)


def test_the_right_option_has_no_favourite_letter():
    entry = BANK["diagnostics/run-length"]
    variants = (make_variant(entry, SCHEMES["iss"], seed) for seed in range(100))
    letters = Counter(part.answer for variant in variants for part in variant.parts)
    assert sorted(letters) == list("ABCD")
    assert max(letters.values()) < 70


@pytest.mark.parametrize("seed", range(5))
def test_a_key_follows_from_the_printed_words(seed):
    variant = make_variant(BANK["conjugate/germination"], SCHEMES["plain"], seed)
    a, b, x, n = map(int, re.findall(r"\d+", variant.question.stem))
    posterior, estimate = variant.parts
    assert posterior.options["ABCD".index(posterior.answer)].endswith(f"({a + x}, {b + n - x})$")
    assert float(estimate.answer) == pytest.approx((a + x) / (a + b + n), abs=5.01e-4)


def test_a_variant_whose_numbers_put_two_scan_points_a_rounding_apart():
    variant = make_variant(BANK["conjugate/pest-counts"], SCHEMES["plain"], 1437)
    shape, rate, mean = variant.parts
    assert f"{(int(shape.answer) - 1) / int(rate.answer):.3f}" in [x.answer for x in mean.slips]
