"""The practice page, in real browsers."""

import json
import re
from pathlib import Path

import msgspec
import pytest
from conftest import typed_answers

from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.marking.too_few_places import has_too_few_places
from bayesdrill.marking.verdicts import mark_part
from pages.checks import check_accessible, check_fits, text_without_scripts
from pages.driver import DENY_STORAGE, only_chromium

FROZEN = Path(__file__).parents[1] / "frozen"
QUESTIONS = ["conjugate/germination", "bayes-rule/screening", "diagnostics/trace-faults"]
SEEDS = "Updating a beta prior with binomial data"
# The second part is twice the first, plus one. The last is 9/14.
FOLLOWING = '''"""Following."""
from fractions import Fraction
from bayesdrill.questions import *
@question(level=1)
def mine(draw):
    m, M = stated(0.7), 2
    then = Number("Then?", stated(2.4), by_hand="M*m + 1", decimals=3, working="So.")
    last = Number("Last?", stated(Fraction(9, 14)), decimals=3, working="Add the first column.")
    parts = [Number("First?", m, working="So."), then, last]
    return Question(stem="Take << M >>.", values=locals(), parts=parts, working="The shared table.")
'''
# Its variants differ in their wording more often than in their answers.
PARITY = '''"""Parity."""
from bayesdrill.questions import *
@question(level=2)
def parity(draw):
    n = draw.choice(range(10, 99))
    part = Number("What is its remainder by 2?", stated(n % 2), working="Divide.")
    return Question(stem="Take << n >>.", values=locals(), parts=[part])
'''
ESSAY = '''"""Essay."""
from bayesdrill.questions import *
@question(level=3, has_written_part=True)
def essay(draw):
    return Question(stem="Think.", values={}, parts=[Written("Why?", working="For this reason.")])
'''
LESSON = "---\ntitle: Sums & <shares>\n---\n\n## Doubling\n\nTwice 21 is << 2*21 >>.\n"


@pytest.fixture(scope="module")
def practice(written):
    chosen = [word for name in QUESTIONS for word in ("--question", name)]
    return written("practice", *chosen, "--variants", "2", "--title", "</title><b>Mine")


@pytest.fixture(scope="module")
def own(written, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    files = {
        "sums/mine.py": FOLLOWING,
        "sums/parity.py": PARITY,
        "sums/_lesson.md": LESSON,
        "words/essay.py": ESSAY,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return written("practice", "--bank", str(folder), "--topic", "sums", "--topic", "words")


def follow(page, link, heading=None):
    page.press(link)
    page.wait("x => document.querySelector('h2').textContent === x", heading or link)


def go_home(page):
    follow(page, "Home", "What to do next")


def opened(visit, path, title="Following", **options):
    page = visit(path, **options)
    follow(page, title)
    return page


def check(page, index, typed):
    page.fill(".typed input", typed, index)
    page.keys("Enter")


def forms(page):
    return page.texts("#question form")


def recorded(page):
    return [(x["label"], x["verdict"], x["typed"]) for x in page.run("pastAnswers()")]


def givens(page):
    return list(map(int, re.findall(r"\d+", page.texts("#question > div")[0])))


def load(page, path):
    page.run("byId('loaded').textContent = ''")
    page.upload("#file", path)
    return page.wait("byId('loaded').textContent")


def as_file(content):
    Path("given.json").write_text(content if isinstance(content, str) else json.dumps(content))
    return "given.json"


def test_a_finished_question_reopens_and_only_new_numbers_replaces_it(visit, practice, cli):
    page = visit(practice)
    assert page.text("h1") == "</title><b>Mine"
    assert "holds its own answers" in page.text()
    follow(page, SEEDS)
    a, b, x, n = givens(page)
    page.press("Hint")
    options = [text.replace(" ", "") for text in page.texts(".option")]
    page.click(".option", index=[f"({a + x},{b + n - x})" in text for text in options].index(True))
    page.press("Check")
    check(page, 0, "<b>0.5")
    assert "found “<”. Try again" in forms(page)[1]
    check(page, 0, f"{x}/{n}")
    finished = forms(page)
    assert "Right." in finished[0] and "ignores the prior" in finished[1]
    go_home(page)
    page.reload()
    assert page.texts("#next h3") == ["Try again", "New questions"]
    assert page.texts("#next a")[0] == SEEDS
    follow(page, SEEDS)
    assert (forms(page), page.values(".typed input")) == (finished, [f"{x}/{n}"])

    page.press("New numbers")
    page.reload()
    assert givens(page) != [a, b, x, n] and not page.shows(".feedback")
    page.press("Your other tries (1)")
    assert "ignores the prior" in page.text("#earlier")
    page.press("Open this try")
    page.wait("probe.shown('.feedback').length")
    assert forms(page) == finished
    go_home(page)
    assert page.text("#tally") == "0 right, 1 to try again, 2 new."

    options = ["progress", "--history", "mine.db", "--import", page.saved("Save progress")]
    for added in (2, 0):
        result = cli(*options, "--json")
        assert f"Added {added} new" in result.stderr
    report = json.loads(result.stdout)
    assert (report["right"], report["due"]) == (1, ["conjugate/germination"])
    assert "ignores the prior" in report["slips"][0]["slip"]


@pytest.mark.parametrize("before", ["", DENY_STORAGE], ids=["stored", "denied"])
def test_typed_text_and_a_hint_outlive_leaving_and_reloading(visit, own, before):
    page = opened(visit, own, before=before)
    page.click(".typed input", index=2)
    page.keys(*"9/14")
    page.press("Hint")
    go_home(page)
    page.reload()
    assert (page.texts("#next h3")[0], page.shows("#no-storage")) == ("Finish", bool(before))
    follow(page, "Following")
    page.reload()
    assert page.values(".typed input") == ["", "", "9/14"] and page.shows("#question details p")
    page.press("Check", index=2)
    assert [(x["verdict"], x["hinted"]) for x in page.run("pastAnswers()")] == [("right", True)]
    assert page.shows("#save") == bool(before)


@only_chromium
def test_a_retry_keeps_the_last_result_until_it_has_one_of_its_own(visit, own):
    page = opened(visit, own)
    for _ in range(3):
        page.press("Solution")
    page.press("Start again")
    for index, typed in enumerate(["0.7", "2.4", "9/14"]):
        go_home(page)
        assert page.text("#tally") == "0 right, 1 to try again, 2 new."
        follow(page, "Following")
        check(page, index, typed)
    go_home(page)
    assert page.text("#tally") == "1 right, 0 to try again, 2 new."


@only_chromium
def test_new_numbers_always_has_another_answer_and_shows_every_variant(visit, own):
    page, seen = opened(visit, own, "Parity"), []
    for _ in range(9):
        seen += givens(page)
        page.press("New numbers")
    assert [(n - seen[0]) % 2 for n in seen] == [0, 1] * 4 + [0]
    assert len(set(seen)) == 5


def test_a_double_tap_takes_one_step(visit, own):
    page = opened(visit, own, "Parity")
    (first,) = givens(page)
    page.press("New numbers", times=2)
    assert (givens(page)[0] - first) % 2 == 1


@only_chromium
def test_next_goes_through_what_is_left_and_keeps_to_a_topic(visit, own):
    page = opened(visit, own, "Essay")
    page.press("Solution")
    assert "For this reason." in page.text() and "lesson" not in page.text()
    for title in ("Following", "Parity", "Following"):
        follow(page, "Next", title)
    go_home(page)
    assert page.texts("#topics .tally") == [
        "0 right, 0 to try again, 2 new.",
        "0 right, 1 read, 0 to try again, 0 new.",
    ]
    follow(page, "Words")
    follow(page, "Essay")
    assert "Next" not in page.texts("button")


def test_too_few_places_cost_nothing_and_solution_keeps_what_was_typed(visit, own):
    page = opened(visit, own)
    check(page, 2, ".64")
    assert "rounded too far. Give 3 decimal places" in forms(page)[2]
    assert "643" not in page.text() and recorded(page) == []
    for index, typed in enumerate(["0.7", "two or so", "0.643"]):
        page.fill(".typed input", typed, index)
        page.press("Solution")
    page.reload()
    assert page.values(".typed input") == ["0.7", "two or so", "0.643"]
    assert [verdict for _, verdict, _ in recorded(page)] == ["right", "blank", "right"]


@only_chromium
@pytest.mark.parametrize(
    ("first", "second", "order", "verdict"),
    [
        ("0.25", "1.5", (0, 1), "right"),
        ("1/4", "1.501", (0, 1), "right"),
        ("0.25", "1.5", (1, 0), "wrong"),
        ("0.25", "1.502", (0, 1), "wrong"),
        ("0", "1", (0, 1), "wrong"),
        ("-1", "-1", (0, 1), "wrong"),
    ],
)
def test_follow_through_uses_only_checked_answers(visit, own, first, second, order, verdict):
    page = opened(visit, own)
    for index, typed in enumerate((first, second)):
        page.fill(".typed input", typed, index)
    for index in order:
        check(page, index, (first, second)[index])
    for _ in range(2):
        assert "Wrong." in forms(page)[0] and f"{verdict.title()}." in forms(page)[1]
        page.reload()
    assert sorted(recorded(page)) == [("Q1a", "wrong", first), ("Q1b", verdict, second)]


@only_chromium
def test_the_page_and_the_drill_agree_on_too_few_places(visit, own):
    key = {"kind": "number", "answer": "0.643", "range": ["0.642", "0.644"]}
    short, others = [".64", "0.6", "64%", "Ans: 0.64"], ["0.65", "0.640", "16/25", "0", "0.643"]
    rows = [(key, typed) for typed in short + others]
    rows += [(key, typed) for key, typed, _ in typed_answers() if key["kind"] == "number"]
    in_page = visit(own).run("all => all.map((x) => !!markPart(...x).hasTooFewPlaces)", rows)
    assert in_page[:9] == [True] * 4 + [False] * 5
    for (key, typed), is_short in zip(rows, in_page, strict=True):
        part = msgspec.convert({"label": "Q1", "marks": 1, **key}, KeyPart)
        assert is_short == has_too_few_places(mark_part(part, typed, SCHEMES["plain"]), {}), typed


@only_chromium
def test_a_followed_value_with_too_few_places_is_asked_again(visit, own):
    page = opened(visit, own)
    check(page, 0, "1/3")
    check(page, 1, "1.67")
    assert "rounded too far" in forms(page)[1]
    check(page, 1, "1.667")
    assert recorded(page) == [("Q1a", "wrong", "1/3"), ("Q1b", "right", "1.667")]


@only_chromium
@pytest.mark.parametrize("steps", [["Check", "Show the working"], ["Solution"]])
def test_a_solution_is_never_shown_without_the_working_that_it_cites(visit, own, steps):
    page = opened(visit, own)
    page.fill(".typed input", "9/14", 2)
    for step in steps:
        assert "first column" not in page.text() and "shared table" not in page.text()
        page.press(step, index=-1)
    page.reload()
    assert "The shared table. Add the first column." in forms(page)[2]
    check(page, 0, "0.7")
    assert [x["hinted"] for x in page.run("pastAnswers()")] == [False, True]


def test_a_miss_leads_to_the_lesson_and_back(visit, own):
    page, title = visit(own), "Sums & <shares>"
    assert page.names("#topics a") == [title, f"Lesson: {title}", "Words"]
    follow(page, f"Lesson: {title}", title)
    assert page.text("#lesson") == "Doubling Twice 21 is 42."
    go_home(page)
    follow(page, "Following")
    check(page, 0, "0.7")
    assert "lesson" not in page.text()
    page.fill(".typed input", "1/", 2)
    check(page, 1, "77")
    follow(page, f"Read the lesson: {title}", title)
    assert "Twice 21 is 42." in page.text()
    page.run("history.back()")
    page.wait("probe.shown('#question').length")
    assert page.values(".typed input") == ["0.7", "77", "1/"]


@only_chromium
def test_a_second_tab_neither_loses_nor_repeats_an_answer(visit, own):
    page = opened(visit, own)
    page.fill(".typed input", "0.7")
    with page.browser.tab.context.new_page() as other:
        # The file without the driver's script, which would empty the storage.
        other.goto(f"{own.as_uri()}#question=sums/mine")
        other.get_by_label("Answer").nth(2).fill("9/14")
        other.keyboard.press("Enter")
    page.wait("probe.shown('.feedback').length")
    page.press("Check")
    assert recorded(page) == [("Q1c", "right", "9/14"), ("Q1a", "right", "0.7")]


def test_the_first_release_s_storage_opens_whole(visit, own, cli):
    kept = json.loads((FROZEN / "browser-1.json").read_text("utf-8"))
    page = visit(own)
    page.run("x => void Object.assign(localStorage, x)", kept)
    page.reload()
    assert page.texts("#next h3") == ["Finish", "Try again", "New questions"]
    follow(page, "Following")
    assert page.values(".typed input") == ["0.25", "1.5", "9/1"]
    # That release followed through from a box that was not yet checked, and its verdict stands.
    assert [x.split(".")[0] for x in page.texts(".feedback")] == ["Right"]
    assert page.shows("#question details p")
    go_home(page)
    exported = json.loads(Path(page.saved("Save progress")).read_text("utf-8"))
    assert exported["answers"] == json.loads(kept["bayesdrill-answers"])


def test_the_first_release_s_file_opens_whole(visit, practice):
    page, path = visit(practice), FROZEN / "progress-1.json"
    assert [load(page, path) for _ in range(2)] == [
        f"Added {count} new answers, of 2 saved." for count in (2, 0)
    ]
    assert page.run("pastAnswers()") == json.loads(path.read_text("utf-8"))["answers"]
    assert page.text("#tally") == "0 right, 1 to try again, 2 new."
    follow(page, SEEDS)
    page.press("Your other tries (1)")
    assert "wrong. Your answer was A. That uses a flat prior" in page.text("#earlier")


@only_chromium
def test_a_file_with_tries_opens_in_the_page_and_in_progress(visit, own, cli):
    page, path = visit(own), FROZEN / "progress-1-tries.json"
    assert load(page, path) == "Added 1 new answer, of 1 saved."
    follow(page, "Following")
    assert page.values(".typed input") == ["0.25", "", "9/1"] and "Wrong." in forms(page)[0]
    assert "Added 1 new answer" in cli("progress", "--history", "h.db", "--import", path).stderr


@only_chromium
def test_loading_keeps_the_answers_of_both_devices(visit, own, cli):
    path = FROZEN / "progress-1-tries.json"
    for second, draft in (("1.5", ""), ("77", "2/3")):
        page = visit(own)
        load(page, path)
        follow(page, "Following")
        page.fill(".typed input", draft, 2)
        check(page, 1, second)
        go_home(page)
        Path(page.saved("Save progress")).replace(f"{second}.json")
    assert "Added 1 new answer, of 2" in load(page, "1.5.json")
    assert "Added 0 new answers" in load(page, "1.5.json")
    assert "2 answers to questions that are not on this page" in load(
        page, FROZEN / "progress-1.json"
    )
    assert sorted(typed for *_, typed in recorded(page)) == ["0.25", "1.5", "4/5", "77", "A"]
    imported = cli("progress", "--history", "h.db", "--import", page.saved("Save progress"))
    assert "Added 5 new answers" in imported.stderr
    follow(page, "Following")
    assert page.values(".typed input") == ["0.25", "77", "2/3"]


@only_chromium
def test_a_wrong_file_is_named_and_changes_nothing(visit, own, cli):
    page, text = visit(own), (FROZEN / "progress-1-tries.json").read_text("utf-8")
    load(page, FROZEN / "progress-1.json")
    before, good = page.run("({ ...localStorage })"), json.loads(text)

    def altered(name, **fields):
        return good | {name: [*good[name], good[name][0] | fields]}

    others = ["", "null", text[:-9], "label,answer\nQ1,2\n", {"format": 1, "papers": []}]
    for content, cause in [
        *((x, "was not made by Save progress") for x in others),
        (good | {"format": 2}, "from a later release"),
        (altered("answers", verdict="good"), "answer 2 has no valid “verdict”"),
        (altered("answers", time="2026-02-30T10:00:00Z"), "answer 2 has no valid “time”"),
        (altered("answers", time="2026-02-03T10:00:00"), "answer 2 has no valid “time”"),
        (altered("answers", parts=0), "answer 2 has no valid “parts”"),
        (altered("tries", drafts={"Q1a": 5}), "try 2 has no valid “drafts”"),
    ]:
        message = load(page, as_file(content))
        assert "Nothing was loaded" in message and "given.json" in message and cause in message
        assert page.run("({ ...localStorage })") == before


def every_screen(page):
    yield
    for topic in page.texts("#topics .spread > :first-child"):
        follow(page, topic)
        yield
        page.press("Practise")
        yield
        for _ in forms(page):
            page.press("Solution")
        yield
        go_home(page)
    yield
    follow(page, SEEDS)
    page.press("New numbers")
    page.press("Your other tries (1)")
    yield
    page.run("goTo({ lesson: 'conjugate' })")
    assert page.shows("#lesson")
    yield


def test_every_screen_of_practice_fits_a_phone(visit, practice):
    page = visit(practice)
    for _ in every_screen(page):
        check_fits(page)


@only_chromium
def test_every_screen_of_practice_is_accessible(visit, written):
    page = visit(written("practice", "--question", QUESTIONS[0], "--variants", "2"))
    for _ in every_screen(page):
        check_accessible(page)


@only_chromium
def test_practice_says_so_when_scripts_are_off(browser, practice):
    assert "needs JavaScript" in text_without_scripts(browser, practice)
