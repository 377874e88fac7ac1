import base64
import io
import re
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader

PLAN = """title = "Quiz"
institution = "Sample <University>"
department = "Department of Statistics"
course = "STAT 301"
logo = "crest.png"
[[section]]
questions = ["conjugate/germination"]
"""
RED = (200, 0, 0)


@pytest.fixture(autouse=True)
def plan(cli):
    Path("plan.toml").write_text(PLAN)
    Image.new("RGB", (900, 900), RED).save("crest.png")


def has_logo(path):
    with pypdfium2.PdfDocument(Path(path).read_bytes()) as pdf:
        page = pdf[0].render(scale=25.4 / 72).to_pil().convert("RGB")
    # One pixel is a millimetre, and this is the middle of the logo.
    return page.getpixel((30, 29)) == RED


def test_late_papers_and_resits_keep_the_logo_after_its_file_has_gone(cli):
    cli("exam", "plan.toml", "--versions", "1", "-o", "exam")
    lines = PdfReader("exam/students/A.pdf").pages[0].extract_text().splitlines()
    assert lines[:4] == ["Sample <University>", "Department of Statistics", "Quiz", "STAT 301"]
    Image.new("RGB", (900, 900), "blue").save("crest.png")
    late = "--versions", "2", "-o", "exam"
    assert "its logo has changed" in cli("exam", "plan.toml", *late, ok=False).stderr
    cli("exam", "exam/instructor/blueprint.toml", *late)
    Path("crest.png").unlink()
    cli("exam", "plan.toml", "--resit", "A", "-o", "exam")
    assert all(has_logo(f"exam/students/{name}.pdf") for name in ("A", "B", "sitting-2/A"))


def test_a_worksheet_holds_its_logo_and_can_be_set_again(cli):
    cli("worksheet", "--blueprint", "plan.toml", "--format", "html", "-o", "one")
    Path("crest.png").unlink()
    cli("worksheet", "--blueprint", "one/blueprint.toml", "--format", "html", "-o", "two")
    page = Path("two/worksheet.html").read_text("utf-8")
    logo = Image.open(io.BytesIO(base64.b64decode(re.search('png;base64,(.*?)"', page)[1])))
    assert (logo.size, logo.getpixel((9, 9))) == ((320, 320), RED)
    assert "Sample &lt;University&gt;" in page


@pytest.mark.parametrize(
    ("logo", "message"),
    [
        ('"lost.png"', "There is no logo 'lost.png'"),
        ('"plan.toml"', "is not a PNG, JPEG or SVG"),
        ("true", "needs the name of a file"),
    ],
)
def test_a_faulty_logo_writes_nothing(cli, logo, message):
    Path("plan.toml").write_text(PLAN.replace('"crest.png"', logo))
    assert message in cli("exam", "plan.toml", "--versions", "1", "-o", "exam", ok=False).stderr
    assert not Path("exam").exists()
