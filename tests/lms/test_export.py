import html
import re
from decimal import Decimal
from pathlib import Path

import pytest
from lms_readers import read_canvas, read_moodle

from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions.excerpts import alone_parts
from bayesdrill.questions.variants import distinct_variants

READERS = {"moodle": read_moodle, "canvas": read_canvas}
CARRIED = SCHEMES["plain"].keeping("number", "choice", "written")
SET_UP = "a = draw.integer(1, 90); mean = MODEL.posterior(a=a).mean()"


def export(cli, system, *options):
    result = cli("export", system, *options, "--seed", 1, "-o", "out")
    return READERS[system]("out"), result.stderr


def asks(*parts):
    return [SET_UP, f"return Question(stem='<< a >>', values=locals(), parts=[{', '.join(parts)}])"]


@pytest.mark.parametrize("system", READERS)
def test_keys_and_range_ends_score_and_slips_do_not(cli, bank, system):
    chosen = list(bank.values())[system == "canvas" :: 11]
    options = [word for entry in chosen for word in ("--question", entry.id)]
    pools, _ = export(cli, system, *options, "--variants", 2)
    for entry in chosen:
        own = [pool for name, pool in pools.items() if name.split()[0] == entry.id]
        for index, variant in enumerate(distinct_variants(entry, CARRIED, 1, 2)):
            gaps = [(gap, pool[index]) for pool in own for gap in pool[index].gaps]
            parts = variant.parts
            if len(parts) > 1 and (system == "canvas" or entry.has_written_part):
                parts = [parts[k] for k in alone_parts(entry, variant)]
            for part, (gap, item) in zip(parts, gaps, strict=True):
                check_part(part, gap, item)


def check_part(part, gap, item):
    assert gap.marks == part.marks
    assert "$" not in item.text + item.solution
    if part.kind == "choice":
        letters = dict(zip("ABCD", gap.options, strict=False))
        assert len(letters) == len(part.options)
        assert [name for name, (_, score, _) in letters.items() if score] == [part.answer]
        for option, (text, score, why) in zip(part.options, gap.options, strict=True):
            assert re.findall(r"\d+", option) == re.findall(r"\d+", html.unescape(text))
            assert text.count("{") == text.count("}") and text.count(r"\(") == text.count(r"\)")
            assert score or why
    elif part.kind == "number":
        assert "z scores to two decimal places" in item.text
        factor = int((re.findall(r"Then multiply by (\d+)", item.text) or [1])[0])
        low, high = (Decimal(end) * factor for end in part.range)
        step = Decimal(factor).scaleb(-part.places)
        inside = [low, Decimal(part.answer) * factor, high]
        assert [gap.respond(x)[0] for x in [low - step, *inside, high + step]] == [
            0,
            100,
            100,
            100,
            0,
        ]
        for slip in part.slips:
            score, why = gap.respond(typed := Decimal(slip.answer) * factor)
            assert score == 0
            assert why or f"If you got {typed.normalize():f}" in item.solution


@pytest.mark.parametrize("system", READERS)
def test_figures_travel_and_conversions_are_named(cli, system):
    options = ["--question", "diagnostics/trace-faults", "--question", "conjugate/germination"]
    pools, notices = export(cli, system, *options, "--variants", 1)
    first, *_, last = pools.values()
    assert "<img" in first[0].solution and "<img" in last[0].text
    assert "set as a choice: conjugate/germination" in notices


def test_canvas_is_asked_for_a_small_answer_scaled_up(cli, own_bank):
    bank = own_bank(asks("Number('Find it.', stated(a/7000000), working='w', slips=[])"))
    pools, notices = export(cli, "canvas", "--bank", bank, "--question", "conjugate/mine")
    assert "scaled up" in notices
    for item in pools["conjugate/mine"]:
        a, factor = map(int, re.search(r"<p>(\d+)<.*multiply by (\d+)", item.text, re.S).groups())
        assert item.gaps[0].respond(Decimal(a) / 7000000 * factor)[0] == 100
        assert item.gaps[0].respond(0)[0] == 0


def test_clozes_own_signs_stay_text(cli, own_bank):
    awkward = r"a } # ~ & <b>it</b> $x < \{1\}$"
    choice = f"Choice('Which?', r'{awkward}', working='w', slips=[Slip('=no', r'{awkward}')])"
    bank = own_bank(asks(choice, "Number('Mean?', mean, working='w')"))
    pools, _ = export(cli, "moodle", "--bank", bank, "--question", "conjugate/mine")
    (right, *_), (wrong, _, why) = sorted(
        pools["conjugate/mine"][0].gaps[0].options, key=lambda x: -x[1]
    )
    assert right == r"a } # ∼ &amp; &lt;b&gt;it&lt;/b&gt; \(x \lt \{1\}\)"
    assert why == "a } # ∼ &amp; &lt;b&gt;it&lt;/b&gt; x &lt; {1}"
    assert wrong == "=no"


def test_moodle_shows_no_raw_latex_in_a_gap_and_loses_no_space(cli):
    pools, _ = export(cli, "moodle", "--topic", "intervals", "--level", 1, "--variants", 1)
    gaps = [gap for (item,) in pools.values() for gap in item.gaps if item.gaps[1:]]
    slips = " ".join(why for gap in gaps for *_, why in [*gap.ranges, *gap.options])
    assert "\\" not in slips and re.search("[α-ω√²]", slips)
    assert "&gt; &lt;" not in Path("out").read_text("utf-8")
    assert all("<p><em>Type a decimal" in x.text for (x,) in pools.values() if x.gaps[0].ranges)


def test_a_cloze_keeps_the_proportions_of_fractional_marks(cli, own_bank):
    bank = own_bank(
        asks(*(f"Number('Mean?', mean, working='w', marks={x})" for x in (0.5, 1, 2.5)))
    )
    pools, _ = export(cli, "moodle", "--bank", bank, "--question", "conjugate/mine")
    assert [gap.marks for gap in pools["conjugate/mine"][0].gaps] == [1, 2, 5]


def test_a_question_that_cannot_be_carried_is_named(cli, own_bank):
    bank = own_bank(asks("Distribution('Which?', 'Beta(a, 2)', working='w')"))
    options = ["--bank", bank, "--question", "conjugate/mine", "--question", "bayes-rule/screening"]
    pools, notices = export(cli, "moodle", *options, "--variants", 1)
    assert list(pools) == ["bayes-rule/screening"]
    assert re.search("Left out.*conjugate/mine", notices)


def test_an_export_overwrites_nothing(cli):
    Path("out").write_text("mine")
    assert "already there" in cli("export", "moodle", "-o", "out", ok=False).stderr
    assert Path("out").read_text() == "mine"
