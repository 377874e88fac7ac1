import io
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import docx
import pytest
from conftest import CASES
from PIL import Image

from bayesdrill.prose.markdown import parse_prose
from bayesdrill.prose.maths import COMBINING_ACCENTS, leaf_text, parse_maths
from bayesdrill.render.document import Sheet, SheetQuestion
from bayesdrill.render.word import sheet_docx
from bayesdrill.render.word_maths import word_maths

FORMULAS = (CASES / "formulas.txt").read_text("utf-8").splitlines()
PLAN = """title = "Quiz <2> & more"
institution = "Sample University"
department = "Department of Statistics"
course = "STAT 301"
logo = "logo.png"
instructions = ["Leave your phone outside."]
[[section]]
title = "Section A"
questions = ["conjugate/germination", "bayes-rule/likeliest-cause"]
[[section]]
kind = "written"
text = "Explain."
solution = "Because of the kernel."
marks = 2
"""
# The order of children in ECMA-376, for the elements that are written.
ORDER = {
    "pPr": "pStyle keepNext widowControl numPr pBdr shd tabs spacing ind jc outlineLvl",
    "rPr": "nor rStyle rFonts b bCs i iCs color sz szCs lang",
    "tbl": "tblPr tblGrid tr",
    "tblPr": "tblStyle tblW jc tblInd tblBorders tblLayout tblCellMar tblLook",
    "tcPr": "tcW gridSpan tcBorders vAlign",
    "style": "name basedOn qFormat pPr rPr tblPr tblStylePr",
    "numbering": "abstractNum num",
    "nary": "naryPr sub sup e",
    "naryPr": "chr limLoc subHide supHide",
    "dPr": "begChr endChr",
    "groupChrPr": "chr pos vertJc",
    "rad": "radPr deg e",
    "sSubSup": "e sub sup",
    "mcPr": "count mcJc",
}


def name(element):
    return element.tag.rpartition("}")[2]


def equation(latex):
    return fromstring(f'<x xmlns:m="m" xmlns:w="w">{word_maths(parse_maths(latex, True))}</x>')[0]


def outline(element):
    """Such as f(num(1) den(2)). Settings show only their characters."""
    if name(element) == "r":
        return "".join(element.itertext()).replace("\u200b", "_")
    if name(element).endswith("Pr"):
        return "".join(x.get("{m}val") for x in element if name(x).lower().endswith("chr"))
    inside = " ".join(filter(None, map(outline, element)))
    return inside if name(element) in ("oMath", "e") else f"{name(element)}({inside})"


def members(data):
    with ZipFile(io.BytesIO(data)) as file:
        return {member: file.read(member) for member in file.namelist()}


def text_of(path, member="word/document.xml"):
    root = fromstring(members(Path(path).read_bytes())[member])
    return "".join(x.text or "" for x in root.iterfind(".//{*}t"))


def written(markdown, **fields):
    question = SheetQuestion("Q1", parse_prose(markdown), (), (), None)
    return sheet_docx(Sheet("T", "", "", "", (), "", (question,), {}, False, "", None, **fields))


def check_structure(data):
    roots = [
        fromstring(x)
        for member, x in members(data).items()
        if member.startswith("word/") and member.endswith(".xml")
    ]
    for element in (x for root in roots for x in root.iter()):
        if order := ORDER.get(name(element), "").split():
            places = [order.index(name(child)) for child in element]
            assert places == sorted(places), name(element)
        assert name(element) != "tc" or name(element[-1]) == "p"
        assert name(element) not in ("p", "tc", "body") or not (element.text or "").strip()


def picture(size, kind="PNG"):
    file = io.BytesIO()
    Image.new("RGB", size, "navy").save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{a}{b+1}", "f(num(a) den(b + 1))"),
        (r"(1-\theta)^n", "sSup(d(() 1 − θ) sup(n))"),
        (r"x \in (0, 1]", "x ∈ d((] 0 , 1)"),
        (r"\sum_{i=1}^n x_i y + 1", "nary(∑ sub(i = 1) sup(n) sSub(x sub(i)) y) + 1"),
        (r"\int f = 1", "nary(∫ sub() sup() f) = 1"),
        (r"\sqrt[3]{x}\sqrt{y}", "rad(deg(3) x) rad(deg() y)"),
        (r"\bar x", "acc(\u0305 x)"),
        (r"\left. x \right|_0^1", "sSubSup(d(| x) sub(0) sup(1))"),
        (r"\begin{aligned} a &= 1 \\ &= 2 \end{aligned}", "m(mr(a _ = 1) mr(_ _ = 2))"),
        (r"\begin{cases} 1 & x \\ 0 \end{cases}", "d({ m(mr(1 x) mr(0 _)))"),
        (r"x = \phantom{42}", "x = \u2002\u2002"),
    ],
)
def test_an_equation_has_the_structure_of_its_formula(latex, expected):
    assert outline(equation(latex)) == expected


def test_no_symbol_of_a_formula_is_lost_or_added():
    def symbols(text):
        accents = {*COMBINING_ACCENTS, *COMBINING_ACCENTS.values(), "\u0305", "\u200b"}
        return Counter(x for x in text if not x.isspace() and x not in accents)

    for latex in FORMULAS:
        made = equation(latex)
        drawn = (x.get("{m}val", "") for x in made.iter() if name(x).lower().endswith("chr"))
        found = symbols("".join([*made.itertext(), *drawn]))
        assert found == symbols(leaf_text(parse_maths(latex, True))), latex
    check_structure(written("\n\n".join(f"$${latex}$$" for latex in FORMULAS)))


def test_tables_lists_and_images_are_words_own():
    image, unused = "a" * 20 + ".jpeg", "b" * 20 + ".png"
    data = written(
        f"| x | y |\n|-|-|\n| **1** | |\n\n3. one\n   - inner\n4. two\n\n![A plot]({image})\n\n"
        "```\na < b\n  c\n```\n\n</w:t> & \x01 *stays*",
        images={image: picture((2000, 500), "JPEG"), unused: picture((9, 9))},
    )
    check_structure(data)
    document = docx.Document(io.BytesIO(data))
    assert [[x.text for x in row.cells] for row in document.tables[0].rows] == [
        ["x", "y"],
        ["1", ""],
    ]
    listed = {
        x.text: x._p.pPr.numPr.numId.val for x in document.paragraphs if x._p.pPr.numPr is not None
    }
    assert listed == {"one": 1, "inner": 2, "two": 1}
    assert re.findall(rb'(?:start|numFmt) w:val="(\w+)"', members(data)["word/numbering.xml"]) == [
        b"3", b"decimal", b"1", b"bullet",
    ]  # fmt: skip
    (shape,) = document.inline_shapes
    assert (round(shape.width.mm), round(shape.height.mm)) == (120, 30)
    assert sum("media" in member for member in members(data)) == 1
    assert [x.text for x in document.paragraphs[-2:]] == ["a < b\n  c", "</w:t> &  stays"]


def test_a_worksheet_holds_no_answer_and_its_solutions_hold_each(cli):
    options = ("--question", "conjugate/germination", "-n", 1, "--seed", 987654321)
    cli("worksheet", *options, "--format", "docx", "-o", "one")
    assert not list(Path("one").glob("*.pdf"))
    (paper,) = json.loads(Path("one/key.json").read_text("utf-8"))["papers"]
    secrets = ["987654321", "conjugate/germination", *(part["answer"] for part in paper["parts"])]
    everything = b"".join(members(Path("one/worksheet.docx").read_bytes()).values()).decode()
    for secret in secrets:
        assert secret in text_of("one/solutions.docx")
        assert secret not in everything + text_of("one/worksheet.docx")
    assert f"Sheet {paper['code']}" in text_of("one/worksheet.docx", "word/footer.xml")
    with ZipFile("one/worksheet.docx") as file:
        assert {member.date_time[0] for member in file.infolist()} == {1980}
    assert docx.Document("one/worksheet.docx").core_properties.modified.year == 1980


def test_an_issued_exam_gains_word_files_and_keeps_edited_ones(cli):
    Path("plan.toml").write_text(PLAN)
    Path("logo.png").write_bytes(picture((300, 300)))
    Path("roster.csv").write_text("student,name\nB.Sc.7,अ & आ", "utf-8")
    command = ("exam", "plan.toml", "--roster", "roster.csv", "-o", "exam")
    cli(*command)
    assert not list(Path("exam").rglob("*.docx"))
    key = Path("exam/instructor/key.json").read_bytes()
    cli(*command, "--format", "docx")
    (paper,), (solutions,) = (
        list(Path("exam").glob(f"{x}/*.docx")) for x in ("students", "*/solutions")
    )
    assert paper.with_suffix(".pdf").exists()
    assert Path("exam/instructor/key.json").read_bytes() == key
    code = json.loads(key)["papers"][0]["code"]
    for words in ("Quiz <2> & more", "Sample University", "Department of Statistics", "STAT 301"):
        assert words in text_of(paper) and words in text_of(solutions)
    for words in ("अ & आ", code, "Leave your phone", "Section A", "(A)", "Q3: examiner's mark"):
        assert words in text_of(paper)
    assert "B.Sc.7" in text_of(paper, "word/footer.xml")
    assert "of the kernel" in text_of(solutions) and "of the kernel" not in text_of(paper)
    pictures = [x for member, x in members(paper.read_bytes()).items() if "media" in member]
    assert [Image.open(io.BytesIO(x)).size for x in pictures] == [(300, 300)]
    for path in (paper, solutions):
        check_structure(path.read_bytes())
    before = solutions.read_bytes()
    paper.write_bytes(b"edited")
    solutions.unlink()
    cli(*command, "--format", "docx")
    assert (paper.read_bytes(), solutions.read_bytes()) == (b"edited", before)


def test_other_formats_do_not_load_the_word_library():
    code = "import sys, bayesdrill.exams.issuing; sys.exit('docx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_paper_with_a_bubble_sheet_has_no_grid_of_its_own(cli):
    Path("plan.toml").write_text('[[section]]\nquestions = ["bayes-rule/likeliest-cause"]\n')
    cli("exam", "plan.toml", "--versions", 1, "--bubbles", "--format", "docx", "-o", "exam")
    text = text_of("exam/students/A.docx")
    assert "on the separate answer sheet" in text
    assert "grid" not in text and "Q1a" not in text
