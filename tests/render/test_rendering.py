import io
import json
import re
import unicodedata
from collections import Counter

import pytest
import typst
from bs4 import BeautifulSoup
from conftest import CASES
from fontTools.ttLib import TTFont
from markupsafe import Markup
from pypdf import PdfReader

from bayesdrill.prose.commands import standard_latex
from bayesdrill.prose.markdown import parse_prose
from bayesdrill.prose.maths import RenderError, leaf_text, parse_maths
from bayesdrill.render.document import Sheet, SheetQuestion
from bayesdrill.render.html import prose_html
from bayesdrill.render.pdf import sheet_pdf
from bayesdrill.render.templating import TEMPLATES
from bayesdrill.render.text_maths import text_maths
from bayesdrill.render.typst_maths import typst_maths
from bayesdrill.render.widths import formula_ems

FORMULAS = (CASES / "formulas.txt").read_text("utf-8").splitlines()


def pdf_text(markdown):
    question = SheetQuestion("", parse_prose(markdown), (), (), None)
    pdf = sheet_pdf(Sheet("T", "", "", "", (), "", (question,), {}, False, "", None))
    return PdfReader(io.BytesIO(pdf)).pages[0].extract_text()


def symbols(text):
    """Letters, digits and signs, whatever their style or size. Fences and accents are drawn."""
    plain = unicodedata.normalize("NFKD", text)
    return Counter(
        letter
        for letter in plain
        if unicodedata.category(letter) in ("Lu", "Ll", "Nd", "Sm", "Sc") and letter not in "|⏟"
    )


@pytest.fixture(scope="module")
def page_furniture():
    return symbols(pdf_text(""))


@pytest.mark.parametrize("latex", FORMULAS)
def test_every_symbol_reaches_every_output(latex, page_furniture):
    written = symbols(leaf_text(parse_maths(latex, True)))
    assert written
    assert not written - symbols(text_maths(parse_maths(latex, True)))
    both = f"${latex}$ $${latex}$$"
    assert not written + written - (symbols(pdf_text(both)) - page_furniture)
    page = re.sub("<[^>]*>", "", prose_html(parse_prose(both)))
    assert not written + written - symbols(page.replace("&lt;", "<").replace("&gt;", ">"))


def test_no_formula_is_wider_than_its_bound():
    formulas = [parse_maths(latex, True) for latex in FORMULAS]
    widths = ",".join(f"measure({typst_maths(x)}).width / 10pt" for x in formulas)
    source = f"#set text(10pt)\n#context [#metadata(({widths})) <widths>]".encode()
    compiler = typst.Compiler(source, ignore_system_fonts=True)
    measured = json.loads(compiler.query("<widths>", field="value", one=True))
    rows = zip(FORMULAS, formulas, measured, strict=True)
    assert [latex for latex, formula, ems in rows if ems > formula_ems(formula)] == []


def test_the_embedded_maths_font_has_every_symbol():
    with TTFont(TEMPLATES / "fonts" / "maths.woff2") as font:
        covered = set(map(chr, font.getBestCmap()))
    used = {letter for latex in FORMULAS for letter in leaf_text(parse_maths(latex, True))}
    assert used - covered == set()


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{a + x}{a + b}", "(a + x)/(a + b)"),
        (r"\frac{a}{bc}", "a/(bc)"),
        (r"\frac{1}{2} x", "(1/2)x"),
        (r"\sqrt{2} x", "(√2)x"),
        (r"\theta^{a - 1} y", "θ^(a−1) y"),
        (r"\sigma_0^2 = -3", "σ₀² = −3"),
        (r"1 - \ln x = -\ln\left(y\right)", "1 − ln x = −ln(y)"),
    ],
)
def test_terminal_maths_has_one_reading(latex, text):
    assert text_maths(parse_maths(latex, True)) == text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\widetilde{\theta}", "θ\u0303"),
        (r"\sum_{\substack{i=1\\ i<j}} x", "∑_(i=1; i<j) x"),
        (r"\frac{\cancel{n} a}{\xcancel{2}}", "(n\u0336a)/(2\u0336)"),
        (r"\Var(X) = \E[X^2] \hspace{1cm} \mbox{if $n>1$}", "Var(X) = E[X²] if n > 1"),
        (r"\P(A) = \mathbbm{1} \cdot \abs{\abs{x} - 1}", "P(A) = 𝟙 ⋅ ||x| − 1|"),
        (r"\newcommand{\E}{M} \E", "M"),
        (r"\begin{split} a &= b \\[4pt] &= c \\ \end{split}", "a = b\n  = c"),
        (r"\begin{eqnarray*} a &=& b \end{eqnarray*}", "a = b"),
        (r"\left(\begin{smallmatrix} a & b \end{smallmatrix}\right) \tag{2}", "(a, b) (2)"),
    ],
)
def test_commands_from_packages_and_preambles_print(latex, text, page_furniture):
    assert text_maths(parse_maths(latex, True)) == text
    assert symbols(text) == symbols(pdf_text(f"$${latex}$$")) - page_furniture


def test_an_export_has_only_commands_that_mathjax_knows():
    latex = standard_latex(r"\bm{x} \mathds{1} \Cov \R \\E \substack{a}")
    assert "".join(latex.split()) == (
        r"\boldsymbol{x}\mathbb{1}\operatorname{Cov}\mathbb{R}\\E\substack{a}"
    )


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [(r"$\thetta$", "Cannot typeset"), ("$95% CI$", "bare %"), ("It costs $5.", "never closed")],
)
def test_faulty_maths_is_refused_rather_than_misprinted(markdown, cause):
    with pytest.raises(RenderError, match=cause):
        parse_prose(markdown)


def test_markup_in_prose_stays_text():
    text = r'<script>alert(1)</script> #panic() @ref "x" \$5 [a](b)'
    assert "<script" not in prose_html(parse_prose(text))
    assert "<script>alert(1)</script> #panic() @ref “x” $5 [a](b)" in pdf_text(text)


def test_a_formula_may_continue_on_a_line_that_looks_like_a_list():
    page = prose_html(parse_prose("So\n\n$$a\n+ b\n- c$$\n\n- one\n- two"))
    assert page.count("<li>") == 2
    assert page.count("<math") == 1


def test_a_full_stop_stays_on_the_line_of_its_formula():
    page = BeautifulSoup(prose_html(parse_prose("Take $a$ and *$b$, then* $c$.")), "html.parser")
    assert [len(x.text) for x in page.select(".unbroken")] == [2, 2]
    assert [x.text[-1] for x in page.select(".unbroken")] == [",", "."]


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("Take 12 of *the 30*.\n\n7. Seven", '<p>Take 12 of <em>the 30</em>.</p>\n<ol start="7">'),
        ("~~~\nadd 5 and $x$\n~~~", "<pre>add 5 and $x$</pre>"),
        (
            "Add 5, \U000f0000 and `\U000f0000 6`",
            "<p>Add 5, \U000f0000 and <code>\U000f0000 6</code>",
        ),
        ("$a*b$ and $c*d$'s", "<p>[a*b] and [c*d]’s</p>"),
        ("| $P(A|B)$ | $P(A\\|C)$ |\n|-|-|\n| 1 | 2 |", "<th>[P(A|B)]</th><th>[P(A|C)]</th>"),
        (
            "So $$a\n+ b$$ then *$$c$$*",
            '<div class="wide">[a + b]</div>\n<p> then <em>[c]</em></p>',
        ),
    ],
)
def test_formulas_and_numbers_pass_through_markdown_unchanged(markdown, html):
    assert html in prose_html(parse_prose(markdown), lambda maths: Markup(f"[{maths.latex}]"))
