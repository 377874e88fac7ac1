"""The pages that have no script, and the pieces that all pages share, on a phone's screen."""

from pathlib import Path

import pytest
from conftest import ROOT

from bayesdrill.prose.markdown import parse_prose
from bayesdrill.render.html import html_page
from pages.checks import check_fits
from pages.driver import only_chromium

QUESTIONS = ["conjugate/normal-inverse-gamma", "conjugate/germination", "diagnostics/trace-faults"]
CHOSEN = [word for name in QUESTIONS for word in ("--question", name)]
SUM = " + ".join(f"\\frac{{x_{k}}}{{{k}}}" for k in range(1, 10))
HARD = f"""$$f(x) = {SUM} + {SUM} \\approx 0.1234, \\qquad g(x) = {SUM}$$

$$\\frac{{{SUM} + {SUM}}}{{2}}$$

|{"z|" * 9}
|{"-|" * 9}
|{"0.1234|" * 9}
"""


def test_a_long_formula_wraps_and_what_cannot_wrap_scrolls_with_a_sign(visit, tmp_path):
    sections = [{"title": "", "figure": "", "text": parse_prose(HARD)}]
    text = html_page("solution", heading="Wide", footer="", mark="", sections=sections)
    (tmp_path / "wide.html").write_text(text, "utf-8")
    *pieces, fraction, table = check_fits(visit(tmp_path / "wide.html"))
    assert {x["state"] for x in pieces} == {"fits"}
    assert "".join(x["text"] for x in pieces).count("+") == 25
    assert fraction["state"] == table["state"] == "scrolls"


def test_sheets_lessons_and_marks_can_be_read(visit, cli):
    cli("worksheet", *CHOSEN, "--seed", "1", "--format", "html", "-o", "sheet")
    cli("learn", "conjugate", "-o", "lesson.html")
    cli("grade", str(ROOT / "answers"), str(ROOT / "answers" / "responses.csv"), "-o", "marks")
    marks = {x.parent: x for x in Path("marks").rglob("*.html")}.values()
    pages = ["sheet/worksheet.html", "sheet/solutions.html", "lesson.html", *marks]
    kinds = {x["kind"] for name in pages for x in check_fits(visit(Path(name)))}
    assert marks and kinds >= {"math", "table", "svg"}


@only_chromium
@pytest.mark.parametrize(("digits", "size"), [(3, "16px"), (36, "14.08px"), (99, "14.08px")])
def test_options_are_all_of_one_size_and_never_tiny(visit, written, digits, size):
    page = visit(written("mock", "--scheme", "iss", "-n", "6"))
    page.press("Start")
    widen = "x => { probe.shown('.option p')[0].innerHTML = x; reachWideParts() }"
    page.run(widen, f"<math><mn>{'9' * digits}</mn></math>")
    sizes = page.run("probe.shown('.option p').map((x) => getComputedStyle(x).fontSize)")
    assert sizes == [size] * 4
