"""Each fault, planted in a question that is otherwise sound, must fail the audit."""

import json
from decimal import Decimal

import pytest
from msgspec.structs import replace

from bayesdrill.audit.givens import hidden_draw_faults
from bayesdrill.audit.keys import key_faults
from bayesdrill.marking.key import KeyPart, KeySlip
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions import setting
from bayesdrill.questions.number_keys import Band
from bayesdrill.questions.variants import make_variant
from bayesdrill.solver import DisagreementError
from bayesdrill.solver.symbolic.derivation import Derivation

SOUND = """
a, b = draw.integer(10, 99), draw.integer(100, 200)
slips = [Slip("b/a + 1", "Up."), Slip("b/a + 2", "Further."), Slip("a/b", "Inverted.")]
parts = [Number("Divide.", stated(b / a), by_hand="b/a", working="So.", slips=slips)]
stem = "Take << b >> and << a >>."
return Question(stem=stem, values=locals(), hint="Divide.", parts=parts)
"""
SOLVED = "theta = MODEL.posterior(a=a)\nstem = 'Take << b >>, << a >>, 7 of 10.'\nreturn"


def with_part(part):
    return SOUND.replace("return", f"parts.append({part})\nreturn")


def choice(right, *wrong):
    slips = f"[Slip(x, 'No.') for x in [{', '.join(wrong)}]]"
    return with_part(f"Choice('Which?', {right}, working='So.', slips={slips})")


def beta(a, b):
    return rf"r'$\operatorname{{Beta}}(<< {a} >>, << {b} >>)$'"


@pytest.fixture
def faults(cli, own_bank):
    def run(source, ok=False, variants=200):
        bank = own_bank(source.strip().splitlines())
        result = cli("audit", "--bank", bank, "--variants", variants, "--json", ok=ok)
        (found,) = json.loads(result.stdout)
        assert (found["id"], found["passed"]) == ("conjugate/mine", ok)
        return " ".join(found["faults"])

    return run


def test_the_sound_question_passes(faults):
    assert faults(SOUND, ok=True) == ""
    assert faults(SOUND.replace("return", SOLVED), ok=True, variants=6) == ""


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        (SOUND.replace("99", "18").replace("200", "108"), "are distinct, where 100"),
        (
            SOUND.replace("10, 99", "100000, 100500").replace("100, 200", "200000, 200100"),
            "always answering",
        ),
        (with_part("Count('How many?', stated(a % 2), working='So.')"), "The limit is 35%"),
        (choice("'Yes'", "'No'", "'Nay'", "'Not'"), "the option 'Yes'"),
        (
            choice("'$<< a >>$'", "'$<< a + 1 >>$'", "'$<< a + 2 >>$'", "'$<< a + 3 >>$'"),
            "with 0 below it",
        ),
        (
            choice(*map(beta, ["a", "a + 1", "a", "a + 2"], ["b", "b", "b + 1", "b + 2"])),
            "shares most parameters passes 100%",
        ),
        (choice("'It is << a >>, with care'", "'<< b >>'", "'No'", "'Yes'"), "longest option"),
        (
            with_part("Multi('Which?', [Statement(x, True, 'So.') for x in 'wxyz'])"),
            "always answering A;B;C;D",
        ),
    ],
)
def test_a_question_that_can_be_guessed_fails(faults, source, fault):
    assert fault in faults(source)


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        (
            with_part("Number('Add.', stated(a + b), working='So.', marks=1 + a % 2)"),
            "gives number [1], number [2], but seed 1 gives number [1], number [1]",
        ),
        (
            with_part("Count('Add.', stated(a + b), working='So.')").replace(
                "return",
                "parts += [Multi('?', true=dict.fromkeys('wxyz', 'So.'))][: a % 2]\nreturn",
            ),
            "multi [2]",
        ),
        (
            with_part(
                "Number('Gap?', stated(Fraction(1, a)), working='So.',"
                " by_hand='1000*(b/7 + 1/(1000*a) - b/7)')"
            ).replace("a, b =", "from fractions import Fraction\na, b ="),
            "since rounding moves by_hand so far",
        ),
        (SOUND.replace("b/a + 1", "b/a + 0.0001"), "would earn the marks"),
        (choice(r"r'$\frac{1}{2}$'", "'$0.5$'"), "are equal"),
        (choice("'$x + y$'", "'$y + x$'"), "are equal"),
        (SOUND.replace(" and << a >>", ""), "changes the key, but nothing that is printed"),
        (SOUND.replace("return", SOLVED.replace("7 of 10", "7")), "needs the number 10"),
        (
            with_part(
                "Number('z?', stated(z := normal_point(a/201)), by_hand='z', working='So.')"
            ).replace("parts.append", "z = normal_point(a/201)\nparts.append"),
            "needs z =",
        ),
        (
            with_part("Number('Median?', MODEL.posterior(a=a).median(), working='So.')"),
            "beyond a calculator",
        ),
        (SOUND.replace('"So."', r'r"$\frac{1}$"'), "Cannot typeset"),
        (SOUND.replace('"So."', '"中"'), "fonts cannot print"),
        (SOUND.replace('"So."', "f'It is {float(\"nan\")}.'".replace('"nan"', '"nan"')), "'nan'"),
        (SOUND.replace('"So."', '"It is {a}."'), "'{a}'"),
        (SOUND.replace("<< a >>", "<< a"), "Cannot read the placeholder"),
        (SOUND.replace('hint="Divide.", ', ""), "no hint"),
    ],
)
def test_a_question_that_is_unfair_or_misprinted_fails(faults, source, fault):
    assert fault in faults(source, variants=20)


def test_a_disagreement_between_the_routes_fails(faults, monkeypatch):
    source = with_part("Number('Mean?', MODEL.posterior(a=a).mean(), working='So.')")
    true = Derivation.expectation
    monkeypatch.setattr(Derivation, "expectation", lambda *given: true(*given) * 1001 / 1000)
    assert "routes disagree" in faults(source, variants=2)


def test_a_disagreement_in_a_nudged_draw_is_not_taken_for_an_unsuitable_draw(bank, plant):
    entry = bank["conjugate/germination"]
    variant = make_variant(entry, SCHEMES["plain"], 0)
    plant("symbolic.densities:_formula", "(1 - p, n - x)", "(1 - p, n)")
    with pytest.raises(DisagreementError):
        list(hidden_draw_faults(entry, variant, 0))


def test_a_range_that_misses_the_sheets_rounding_fails(faults, monkeypatch):
    part = "Number('Height?', stated(10*z), decimals=2, by_hand='10*z', working='So.')"
    source = with_part(part).replace("slips = [", "z = b / a\nslips = [")
    assert "by_hand" not in faults(source.replace("10*z", "z + 50"), ok=True, variants=10)
    monkeypatch.setattr(Band, "holding", lambda band, _: band)
    assert "Q1b: by_hand, rounded as the sheet allows, gives" in faults(source, variants=10)


def test_an_answer_that_is_always_a_printed_number_passes(faults):
    source = with_part("Count('Which is larger?', stated(b), working='So.')")
    assert faults(source, ok=True, variants=6) == ""


def test_a_favourite_letter_fails(faults, monkeypatch):
    single = setting.single_choice
    monkeypatch.setattr(
        setting,
        "single_choice",
        lambda x, blank: single(sorted(x, key=lambda o: bool(o.slips)), blank),
    )
    assert "always picking option A" in faults(SOUND)


def test_without_fillers_the_keys_rank_would_fail(faults, monkeypatch):
    def slips_alone(key, *_):
        options = sorted({**key.distractors, key.band: ()}.items())
        return [setting.Option(f"${x.text}$", why) for x, why in options]

    monkeypatch.setattr(setting, "rounded_options", slips_alone)
    assert "with 1 below it" in faults(SOUND)


def test_a_key_that_its_marker_rejects_and_a_slip_that_scores_fail():
    sound = KeyPart("Q1", "number", Decimal(1), "0.5", ("0.4", "0.6"))
    swapped = KeyPart("Q1", "choice", Decimal(1), "A", options=("B", "A"))
    scoring = replace(sound, slips=(KeySlip("0.6", "Near."),))
    found = [" ".join(key_faults(x, SCHEMES["plain"])) for x in (sound, swapped, scoring)]
    assert not found[0] and "rejects its own key" in found[1] and "marked right" in found[2]
