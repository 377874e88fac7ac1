import json
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from conftest import ROOT
from written_files import paper

from bayesdrill.papers.blueprint import blueprint_text, read_blueprint

SECTION = '[[section]]\ntopics = ["conjugate"]\ncount = 2\n'


@pytest.fixture
def sheet(cli):
    def make(blueprint, *options, folder="sheet"):
        Path("plan.toml").write_text(blueprint, "utf-8")
        cli("worksheet", "--blueprint", "plan.toml", "--format", "html", *options, "-o", folder)
        return paper(folder)

    return make


def ids(one):
    return [question["id"] for question in one["questions"]]


@pytest.mark.parametrize(
    ("blueprint", "message"),
    [
        ('titel = "Quiz"\n' + SECTION, "Did you mean title?"),
        (
            SECTION + SECTION + "mraks = 2",
            "section 2: There is no field 'mraks'. Did you mean marks?",
        ),
        (SECTION + "minutes = 30", "Move minutes up"),
        (SECTION + 'kind = "numerical"', "section 1, kind: numerical is not among"),
        (SECTION.replace("conjugate", "conjugat"), "Section 1: There is no topic 'conjugat'"),
        (SECTION.replace("2", "40"), "Section 1 needs 40 questions, and the bank has only"),
        (SECTION.replace("2", "12") * 2, "Section 2 needs 12 questions"),
        ('scheme = "iss"\n' + SECTION + 'kind = "number"', "iss scheme has no number items"),
        ('[[section]]\nquestions = ["conjugate/germination"]\nkind = "multi"', "no multi part"),
        ('[[section]]\nkind = "written"\ntext = "Prove it."', "and marks"),
        ('[[section]]\nkind = "written"\nmarks = 1\ntext = "$\\theta$"', "a backslash is lost"),
        ('[[section]]\nkind = "written"\nmarks = 1\ntext = "$\\lambda$"', "single quotation"),
        ('[[section]]\nkind = "written"\nmarks = 1\ntext = "Costs $5"', "Q1: A $ is never closed"),
        ('instructions = "A bag is $5, and a sack $10."\n' + SECTION, "for money"),
        ('minutes = "45 min"\n' + SECTION, "minutes: It needs a whole number"),
        ("title = “Quiz”\n" + SECTION, "not curly"),
        (SECTION.replace("[[section]]", "[section]"), "Write [[section]]"),
        (SECTION + "marks = 0", "marks must be above 0"),
        ("[marking]\nwrong_choice = 2\n" + SECTION, "from 0 to 1"),
        ('title = "Quiz"', "needs [[section]]"),
    ],
)
def test_a_fault_is_named_before_anything_is_written(cli, blueprint, message):
    Path("plan.toml").write_text(blueprint, "utf-8")
    assert message in cli("exam", "plan.toml", "--versions", 2, "-o", "exam", ok=False).stderr
    assert not Path("exam").exists()


@pytest.mark.parametrize("kind", ["number", "choice", "multi"])
def test_a_kind_gives_one_such_item_a_question(sheet, kind):
    parts = sheet(f'scheme = "gate"\n[[section]]\ncount = 5\nmarks = 2\nkind = "{kind}"')["parts"]
    assert [(x["label"], x["kind"], x["marks"]) for x in parts] == [
        (f"Q{number}", kind, 2) for number in range(1, 6)
    ]


def test_a_later_part_is_set_with_only_the_stem(sheet):
    one = sheet('[[section]]\nquestions = ["conjugate/germination"]\nkind = "number"')
    stem = one["questions"][0]["stem"]
    a, b, x, n = map(int, re.findall(r"\d+", stem))
    assert "posterior" not in stem
    assert float(one["parts"][0]["answer"]) == pytest.approx((a + x) / (a + b + n), abs=5.01e-4)


@pytest.mark.parametrize("marks", ["0.5", "1", "2", "2.25", "7"])
def test_each_question_is_worth_its_sections_marks(sheet, marks):
    totals = Counter()
    for part in sheet(f'[[section]]\ntopics = ["conjugate"]\ncount = 4\nmarks = {marks}')["parts"]:
        totals[part["question"]] += Fraction(str(part["marks"]))
    assert list(totals.values()) == [Fraction(marks)] * 4


@pytest.mark.parametrize("seed", range(3))
def test_a_broad_section_leaves_a_narrow_one_its_questions(sheet, bank, seed):
    own = [x.id for x in bank.values() if x.topic == "prediction"]
    easy = [x for x in own if bank[x].level == 1]
    section = '[[section]]\ntopics = ["prediction"]\ncount = {}\n'
    text = section.format(len(own) - len(easy)) + section.format(len(easy)) + "levels = [1]"
    chosen = ids(sheet(text, "--seed", seed))
    assert sorted(chosen) == sorted(own) and chosen[-len(easy) :] == easy


def test_swapping_one_question_leaves_the_others_numbers(cli):
    cli("worksheet", "--topic", "conjugate", "-n", 3, "--format", "html", "-o", "first")
    before, plan = paper("first"), Path("first/blueprint.toml")
    plan.write_text(plan.read_text().replace(ids(before)[1], "bayes-rule/screening"))
    cli("worksheet", "--blueprint", plan, "--format", "html", "-o", "second")
    assert ids(paper("second"))[1] == "bayes-rule/screening"
    assert paper("second")["questions"][::2] == before["questions"][::2]
    assert "Change them there" in cli("worksheet", "--blueprint", plan, "-n", 2, ok=False).stderr


def test_a_question_that_is_swapped_in_cannot_be_rebuilt_from_the_old_solutions(cli):
    def set_again(old, new, *questions):
        Path(old, "blueprint.toml").write_text(f"[[section]]\nquestions = {list(questions)}")
        cli("worksheet", "--blueprint", f"{old}/blueprint.toml", "--format", "html", "-o", new)
        return [question["stem"] for question in paper(new)["questions"]]

    kept, added = "conjugate/germination", "bayes-rule/screening"
    options = ["--question", kept, "--format", "html", "--seed", 7]
    cli("worksheet", *options, "-n", 1, "-o", "first")
    cli("worksheet", *options, "--question", added, "-n", 3, "-o", "rebuilt")
    rebuilt = [question["stem"] for question in paper("rebuilt")["questions"]]
    second = set_again("first", "second", kept, added, kept)
    assert [stem in rebuilt for stem in second] == [True, False, False]
    assert set_again("second", "third", kept, added, kept, added)[:3] == second
    for name in ("second", "third"):
        assert "Seed 7." not in Path(name, "solutions.html").read_text("utf-8")


def test_a_question_whose_draws_have_changed_does_not_keep_the_printed_seed(cli, own_bank):
    def seed_with(low, *options):
        part = "Number('Mean?', MODEL.posterior(a=a).mean(), working='w')"
        body = f"return Question(stem='<< a >>', values=locals(), parts=[{part}])"
        bank = own_bank([f"a = draw.integer({low}, {low} + 50)", body])
        cli("worksheet", *options, "--bank", bank, "--format", "html", "-o", f"from-{low}")
        return json.loads(Path(f"from-{low}/key.json").read_text("utf-8"))["seed"]

    assert seed_with(1, "--question", "conjugate/mine", "-n", 1, "--seed", 7) == "7"
    assert seed_with(100, "--blueprint", "from-1/blueprint.toml") != "7"


def test_an_earlier_sheets_questions_are_avoided(cli, sheet):
    options = ["worksheet", "--topic", "prediction", "-n", 2, "--format", "html"]
    cli(*options, "-o", "first")
    cli(*options, "--avoid", "first", "-o", "second")
    third = sheet(
        SECTION.replace("conjugate", "prediction"), "--avoid", "first", "--avoid", "second"
    )
    assert len({*ids(paper("first")), *ids(paper("second")), *ids(third)}) == 6


def test_a_blueprints_own_rule_is_printed_kept_and_applied(cli, sheet):
    rule = '[marking]\nwrong_number = "1/2"\n'
    sheet(rule + '[[section]]\nquestions = ["bayes-rule/screening"]\nkind = "number"\nmarks = 3')
    assert "numerical item loses half" in Path("sheet/worksheet.html").read_text("utf-8")
    Path("mine.csv").write_text("student,Q1\nwrong,77\nblank,\n")
    marked = json.loads(cli("grade", "sheet", "mine.csv", "--json").stdout)["students"]
    assert [student["total"] for student in marked] == [-1.5, 0]


def test_the_manuals_blueprint_is_read_and_written_back_whole(tmp_path):
    text = re.search("```toml\n(.*?)```", (ROOT / "docs/exams.md").read_text("utf-8"), re.S)[1]
    (path := tmp_path / "plan.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    blueprint = read_blueprint(path)
    assert (blueprint.date, blueprint.section[1].marks) == ("15 February 2027", 5)
    path.write_text(blueprint_text(blueprint, "A comment"), "utf-8")
    assert read_blueprint(path) == blueprint
