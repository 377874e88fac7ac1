"""Items that stand alone, linked sets, and each exam's mix."""

import re
import zipfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from pypdf import PdfReader
from written_files import paper

from bayesdrill.audit.run import audit
from bayesdrill.catalogue.files import BAYESIAN_TOPICS
from bayesdrill.catalogue.selection import Selection
from bayesdrill.marking.marks import FILLER
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.pages.mock import mock_page, mock_paper
from bayesdrill.papers.choosing import Chooser
from bayesdrill.papers.planning import plan_sheet
from bayesdrill.questions.bank import load_entry
from bayesdrill.questions.centrality import off_centre
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.glance import glance_at
from bayesdrill.questions.options import Option
from bayesdrill.questions.variants import make_variant

HEAD = "---\n{}\n---\n```values\nn in 20..400;  k in 3..9\n```\nA plot has << n >> plants.\n"
HINT = "## Hint\nMultiply.\n"
LEAD = "Consider the following for the next"


def part(prompt, answer, *lines, slips=("- 3", "- 6", "+ 3", "+ 6")):
    wrong = "".join(f"- `{answer.rpartition('=')[2]} {x}` You miscounted by {x}.\n" for x in slips)
    return "\n".join(
        [f"## {prompt}", f"Answer: `{answer}`", "Kind: count", *lines, "\nSo.\n", wrong]
    )


THREE = "".join(
    part(f"Find {x} times that.", f"{k}*n") for k, x in [(2, "two"), (3, "three"), (4, "four")]
)


@pytest.fixture
def write(cli):
    def written(front_matter, body=THREE, name="mine"):
        (path := Path("own", "plots", f"{name}.md")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(HEAD.format(front_matter) + body + HINT, "utf-8")
        return load_entry(f"plots/{name}", path)

    return written


@pytest.fixture
def sheet(cli):
    def made(*options, folder="sheet"):
        cli("worksheet", "--bank", "own", "--format", "html", *options, "-o", folder)
        return paper(folder)

    return made


def asked(one):
    return [part["prompt"].split()[1] for part in one["parts"]]


def blueprint(text):
    Path("plan.toml").write_text(text, "utf-8")
    return "plan.toml"


@pytest.mark.parametrize(
    ("front_matter", "offered"),
    [
        ("level: 1", ["two"]),
        ("alone: [b, c]", ["three", "four"]),
        ("style: exam", ["two", "three", "four"]),
    ],
)
def test_only_a_part_that_can_stand_alone_is_an_item(cli, write, sheet, front_matter, offered):
    write(front_matter)
    one = sheet("--question", "plots/mine", "--scheme", "gate", "-n", 1)
    assert asked(one)[0] in offered and not one["questions"][0].get("hint")
    assert re.fullmatch(r"A plot has \d+ plants\.", one["questions"][0]["stem"])
    cli("export", "canvas", "--bank", "own", "--topic", "plots", "--variants", 1, "-o", "quiz.zip")
    with zipfile.ZipFile("quiz.zip") as package:
        text = "".join(package.read(name).decode() for name in package.namelist())
    assert re.findall(r"Find (\w+) times", text) == offered


def test_a_question_with_no_such_part_is_left_out_or_refused(cli, write):
    write("alone: none")
    write("level: 1", name="other")
    options = ["worksheet", "--bank", "own", "--scheme", "iss", "--format", "html", "-n", 2]
    assert "stand alone. It was left out" in cli(*options, "--topic", "plots").stderr
    assert "can stand alone" in cli(*options, "--question", "plots/mine", ok=False).stderr
    plan = blueprint('[[section]]\nquestions = ["plots/other:b"]')
    refused = cli("worksheet", "--bank", "own", "--blueprint", plan, ok=False)
    assert "no part (b) that can stand alone" in refused.stderr


@pytest.mark.parametrize(("alone", "kept"), [("a", ["two", "three"]), ("c", ["four"])])
def test_too_few_marks_leave_no_unused_stem(write, sheet, alone, kept):
    write(f"alone: {alone}")
    one = sheet("--blueprint", blueprint('[[section]]\nquestions = ["plots/mine"]\nmarks = 1'))
    assert asked(one) == kept and sum(x["marks"] for x in one["parts"]) == 1


def test_a_linked_set_shares_one_stem_and_never_overshoots(cli, write, sheet):
    write("style: exam")
    one = sheet("--topic", "plots", "--scheme", "iss", "-n", 5, "--format", "pdf")
    assert asked(one) == ["two", "three", "four", "two", "three"]
    assert [(x["label"], x["marks"]) for x in one["parts"]] == [(f"Q{k}", 2.5) for k in range(1, 6)]
    sizes = [int(re.search(r"\d+", x["stem"])[0]) for x in one["questions"]]
    keys = [x["options"]["ABCD".index(x["answer"])] for x in one["parts"]]
    assert keys == [f"${k * n}$" for k, n in zip([2, 3, 4, 2, 3], sizes, strict=True)]
    assert sizes == sizes[:1] * 3 + sizes[3:4] * 2 and sizes[0] != sizes[3]
    pdf = PdfReader("sheet/worksheet.pdf").pages[0].extract_text()
    for text in (pdf, Path("sheet/worksheet.html").read_text("utf-8")):
        assert re.findall(rf"{LEAD} (\w+) items", text) == ["three", "two"]
        assert text.count("A plot has") == 2
    assert sheet("--blueprint", "sheet/blueprint.toml", folder="again") == one
    sheet("--topic", "plots", "--scheme", "iss", "-n", 1, folder="single")
    assert LEAD not in Path("single/worksheet.html").read_text("utf-8")


def test_a_resit_has_the_same_linked_set(cli, write):
    write("style: exam")
    plan = blueprint('scheme = "iss"\n[[section]]\ntopics = ["plots"]\ncount = 2')
    for options in (["--versions", 1], ["--resit", "A"]):
        cli("exam", plan, "--bank", "own", *options, "-o", "exam")
    first, second = paper("exam/instructor"), paper("exam/instructor/sitting-2")
    assert asked(first) == asked(second) == ["two", "three"]
    assert second["questions"][0]["stem"] == second["questions"][1]["stem"]
    assert second["questions"][0]["stem"] != first["questions"][0]["stem"]


def test_a_resit_is_given_the_results_that_its_item_has_come_to_need(cli, write):
    plan = blueprint('scheme = "gate"\n[[section]]\nquestions = ["plots/mine:b"]')
    for alone, options in [("b", ["--versions", 1]), ("a", ["--resit", "A"])]:
        write(f"alone: {alone}")
        cli("exam", plan, "--bank", "own", *options, "-o", "exam")
    resit = paper("exam/instructor/sitting-2")
    n, given = map(int, re.findall(r"\d+", resit["questions"][0]["stem"]))
    assert (given, resit["parts"][0]["answer"]) == (2 * n, str(3 * n))


@pytest.mark.parametrize(
    ("alone", "prompt", "fault"),
    [
        ("[a, d]", "Double it.", "`alone` lists (d)"),
        ("[b]", "Double the answer to part (a).", "its prompt says 'part (a)'"),
        ("[b]", "Double it.", "only an earlier part prints its k"),
    ],
)
def test_the_audit_checks_the_parts_that_are_offered_alone(write, alone, prompt, fault):
    body = part("Each has << k >> pods. Count them.", "pods = k*n", "By hand: `k*n`")
    body += part(prompt, "2*k*n", "By hand: `2*pods`")
    assert fault in " ".join(audit(write(f"alone: {alone}", body), 3).faults)


def test_how_to_answer_is_printed_after_a_table(write, sheet):
    write("level: 1", part("(a)\nDouble it.\n\n| x | y |\n|---|---|\n| 1 | 2 |\n", "2*n"))
    sheet("--topic", "plots", "-n", 1)
    assert "Answer as an integer" in Path("sheet/worksheet.html").read_text("utf-8")


def choices(entry):
    return [make_variant(entry, SCHEMES["iss"], seed).parts[0] for seed in range(60)]


@pytest.mark.parametrize(
    ("slips", "most"),
    [(("- 3", "- 6", "+ 3", "+ 6", "+ 9"), 0), (("- 3", "+ 3", "+ 6", "+ 9"), 27)],
)
def test_fillers_serve_only_to_give_a_third_rank(write, slips, most):
    parts = choices(write("level: 1", part("Double it.", "2*n", slips=slips)))
    assert sum(FILLER in [x.why for x in one.slips] for one in parts) <= most
    assert len({one.answer for one in parts}) >= 3


ESTIMATE = """## Estimate the probability.
Answer: `1/2 + n/10000`

So.

- `1/4` This is the prior mean, which ignores the data.
- `3/4` This is the MLE, which ignores the prior.
- `1/8` Too low.
- `7/8` Too high.
- `3/2` Above 1.
"""


@pytest.mark.parametrize("style", ["coursework", "exam"])
def test_no_option_is_ruled_out_at_a_glance(write, style):
    between = "- `5/8` You swapped the weights.\n" * (style == "exam")
    for one in choices(write(f"style: {style}", ESTIMATE + between)):
        texts = [re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", x.strip("$")) for x in one.options]
        values = list(map(Fraction, texts))
        assert values == sorted(values) and values[-1] < 1
        assert sum(1 / 4 < x < 3 / 4 for x in values) >= 2


def test_the_audit_finds_a_key_that_is_alone_between_its_bounds(write):
    assert "the only option between" in " ".join(audit(write("style: exam", ESTIMATE), 20).faults)


def test_the_key_is_the_central_formula_one_time_in_four():
    right, near = Option("$a/(n+1)$"), ["$b/(n+1)$", "$a/(n-1)$", "$a/(n+2)$"]
    wrong = [Option(text) for text in (*near, "$b/(n-1)$", "$b/(n+2)$")]
    sets = [{x.text for x in off_centre(right, wrong, Draw(seed))} for seed in range(400)]
    assert all(len(chosen) == 3 for chosen in sets)
    # Each of the near options differs from the key in one place, and from the others in two.
    assert sets.count(set(near)) / 400 == pytest.approx(1 / 4, abs=0.065)


def test_a_full_gate_paper_has_the_exams_mix(bank):
    slots = plan_sheet(Chooser(bank, SCHEMES["gate"], 1), Selection(), 55)
    assert [slot.marks for slot in slots] == [1] * 25 + [2] * 30
    assert len({slot.id for slot in slots}) == 55 and all(x.entry.is_exam_item for x in slots)
    kinds, topics = Counter(x.kind for x in slots), Counter(x.entry.topic for x in slots)
    assert kinds == pytest.approx({"choice": 28, "number": 22, "multi": 5}, abs=1)
    assert {slot.marks for slot in slots if slot.kind == "multi"} == {2}
    assert [topics["distributions"], topics["estimation"]] == pytest.approx([19.4, 6], abs=1.5)
    assert 1 <= sum(topics[name] for name in BAYESIAN_TOPICS) <= 2


def test_a_full_iss_mock_has_the_exams_mix_and_no_calculator(bank):
    mock, notices = mock_paper(Chooser(bank, SCHEMES["iss"], 1), Selection(), 80, None)
    ids = [x.question.id for x in mock.variants if x.place_in_set[0] == 0]
    assert (len(mock.variants), len(set(ids)), mock.blueprint.minutes) == (80, len(ids), 120)
    linked = sum(x.place_in_set[1] > 1 for x in mock.variants)
    coded = sum("1 only" in x.parts[0].options for x in mock.variants)
    assert [linked, coded] == pytest.approx([21.6, 17.6], abs=3)
    assert notices == [] and b"<details hidden>" in mock_page(mock, bank)


def test_what_is_stated_outranks_the_mix(bank):
    selection = Selection(topics=("conjugate", "regression"), levels=(1, 2))
    slots = plan_sheet(Chooser(bank, SCHEMES["gate"], 1), selection, 4)
    assert Counter(slot.entry.topic for slot in slots) == {"conjugate": 2, "regression": 2}
    assert {slot.entry.level for slot in slots} <= {1, 2}


@pytest.mark.parametrize(
    ("prompt", "can_exceed_one"),
    [
        ("Find the fractional Bayes factor.", True),
        ("The prior probability is 0.2. What are the posterior odds?", True),
        ("The Bayes factor is 2. Find the posterior probability.", False),
        ("What fraction of the draws is accepted?", False),
    ],
)
def test_only_a_probability_is_known_to_be_at_most_one(prompt, can_exceed_one):
    assert glance_at("0.5", [], "", prompt, None).is_possible(Fraction(2)) == can_exceed_one
