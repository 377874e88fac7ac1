"""Images in an instructor's questions, and faults that are traced to their line."""

import base64
import gzip
import io
import json
import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import parse

import pytest
from PIL import Image
from pypdf import PdfReader

QUESTION = """Which fits? ![A curve in $\\theta$](curve.png)

- [x] ![A photograph](<pictures/my photo.JPG>)
- [ ] ![A drawing](drawing.svg "title")

It is so: ![The working](working.png)
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">{}</svg>'
OWN = ("--bank", "bank", "--question", "own/mine")


def picture(path, colour, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (60, 30), colour).save(path, **options)


@pytest.fixture
def folder(cli):
    own = Path("bank/own")
    picture(own / "curve.png", "red")
    picture(own / "working.png", "blue")
    on_its_side = Image.Exif()
    on_its_side[0x0112] = 6
    picture(own / "pictures/my photo.JPG", "green", exif=on_its_side)
    (own / "drawing.svg").write_text(SVG.format('<script>alert(1)</script><circle r="9"/>'))
    (own / "mine.md").write_text(QUESTION)
    return own


def sizes(page):
    found = re.findall(r"data:image/(?:png|jpeg);base64,([\w+/=]+)", page)
    return sorted(Image.open(io.BytesIO(base64.b64decode(x))).size for x in found)


def test_a_worksheet_shows_only_the_questions_images_and_feedback_needs_only_the_key(cli, folder):
    assert "[Image: A curve in θ]" in cli("show", "own/mine", "--bank", "bank").stdout
    cli("audit", "--bank", "bank")
    cli("worksheet", *OWN, "-o", "sheet")
    sheet = Path("sheet/worksheet.html").read_text("utf-8")
    assert sizes(sheet) == [(30, 60), (60, 30), (90, 45)]
    assert 'alt="A curve in θ"' in sheet and "curve.png" not in sheet
    for name, count in {"worksheet": 3, "solutions": 4}.items():
        assert len(PdfReader(f"sheet/{name}.pdf").pages[0].images) == count
    folder.rename("elsewhere")
    Path("class.csv").write_text("student,Q1\nme,A\nyou,B\n")
    cli("grade", "sheet", "class.csv", "-o", "marks")
    assert len(sizes(next(Path("marks").rglob("me.html")).read_text("utf-8"))) == 4


def test_an_exams_key_holds_each_image_once_and_notices_a_changed_one(cli, folder):
    Path("plan.toml").write_text('[[section]]\nquestions = ["own/mine"]\n')
    exam = ("exam", "plan.toml", "--bank", "bank", "-o", "exam", "--versions")
    cli(*exam, 2)
    cli(*exam, 3)
    text = Path("exam/instructor/key.json").read_text("utf-8")
    assert len(json.loads(text)["images"]) == 4
    assert text.count(base64.b64encode((folder / "curve.png").read_bytes()).decode()) == 1
    picture(folder / "working.png", "black")
    assert "own/mine has changed" in cli(*exam, 4, ok=False).output


@pytest.mark.parametrize("second_part", ["", "\n## And?\n\nAnswer: 3\n"])
def test_the_exports_and_pages_carry_each_image(cli, folder, second_part):
    (folder / "mine.md").write_text(f"## {QUESTION}{second_part}")
    cli("export", "moodle", *OWN, "-o", "m.xml")
    shown = set()
    for field in parse("m.xml").iter():
        names = set(re.findall(r'src="@@PLUGINFILE@@/(.*?)"', field.findtext("text") or ""))
        assert names == {file.get("name") for file in field.findall("file")}
        shown |= names
    cli("export", "canvas", *OWN, "-o", "c.zip")
    with zipfile.ZipFile("c.zip") as package:
        assert {x[7:] for x in package.namelist() if x.startswith("images/")} == shown
        text = "".join(package.read(x).decode() for x in package.namelist() if x.endswith(".xml"))
    assert set(re.findall(r"FILEBASE%24/images/([\w.]+)", text)) == shown and len(shown) == 4
    cli("practice", *OWN, "-o", "p.html")
    packed = re.search(r'id="data"[^>]*>([^<]*)', Path("p.html").read_text("utf-8"))[1]
    assert len(sizes(gzip.decompress(base64.b64decode(packed)).decode())) == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("![a](../outside.png)", "outside the question's folder"),
        ("![a](https://example.org/a.png)", "is a URL"),
        ("![a](missing.png)", "no image 'missing.png'"),
        ("![a](mine.md)", "not a PNG, JPEG or SVG"),
        ("![a](cut.png)", "damaged"),
        ("![a](large.png)", "limit of 2 MB"),
        ("![a](linked.svg)", "refers to another file"),
        (r"So $\thetta$.", "Cannot typeset"),
        ("It is $95% sure$.", "bare %"),
        ("It costs $5.", "never closed"),
    ],
)
@pytest.mark.parametrize(
    "before", ["Find $x$.\n\n", "Find $x$.\nAnswer: 1\n", "Find $x$.\n- [x] y\n- [ ] "]
)
def test_a_faulty_image_or_formula_is_refused_with_its_line(cli, folder, before, line, cause):
    picture(Path("bank/outside.png"), "red")
    (folder / "cut.png").write_bytes((folder / "curve.png").read_bytes()[:60])
    (folder / "large.png").write_bytes(bytes(2_000_001))
    (folder / "linked.svg").write_text(SVG.format('<image href="curve.png"/>'))
    after = "\n\nAnswer: 1" if before.endswith("\n\n") else ""
    (folder / "mine.md").write_text(before + line + after)
    for command in (["show", "own/mine"], ["audit"], ["worksheet", *OWN[2:]]):
        message = " ".join(cli(*command, "--bank", "bank", ok=False).output.split())
        assert "mine.md, line 3: " in message and cause in message


def test_code_and_escapes_hold_no_image_or_maths(cli, folder):
    text = "Run `df$x` and `![a](b.png)`, or \\![a](b.png).\n\n```\ny$a\n\nz\n```\n\nAnswer: 1"
    (folder / "mine.md").write_text(text)
    assert (
        "df$x and ![a](b.png), or ![a](b.png)" in cli("show", "own/mine", "--bank", "bank").stdout
    )
