"""`exam` for 300 students, against one process that only compiles the same Typst sources.

With `--large`, 3,000 papers are set too, which takes several minutes more.
"""

import sys
import tempfile
from pathlib import Path

from processes import run

from bayesdrill.exams.design import Design
from bayesdrill.exams.sittings import Sitting
from bayesdrill.papers.blueprint import read_blueprint
from bayesdrill.render.document import build_sheet
from bayesdrill.render.pdf import typst_source
from bayesdrill.render.templating import TEMPLATES

MOST_RATIO, MOST_GROWTH, MOST_MEGABYTES = 1.5, 11, 600
BLUEPRINT = Path(__file__).with_name("ten_questions.toml")
FLOOR = """
import pathlib, sys, typst
sources, templates = map(pathlib.Path, sys.argv[1:])
fonts = typst.Fonts(include_system_fonts=False, font_paths=[str(templates / "fonts")])
compiler = typst.Compiler(root=templates / "typst", font_paths=fonts, ignore_system_fonts=True)
for path in sorted(sources.iterdir()):
    compiler.compile(path.read_bytes(), timestamp=0, pdf_standards=["a-2b"])
"""


def set_papers(folder: Path, count: int):
    roster = folder / "roster.csv"
    roster.write_text("student,name\n" + "".join(f"{k:05},Sample {k}\n" for k in range(count)))
    options = ["--roster", str(roster), "-o", str(folder / str(count))]
    return run("-m", "bayesdrill", "exam", str(BLUEPRINT), *options)


def write_sources(exam: Path, folder: Path) -> None:
    issued = Sitting(exam).issued()
    design = Design(
        read_blueprint(BLUEPRINT),
        issued.origin.questions,
        (),
        int(issued.seed),
        items=issued.origin.items,
    )
    folder.mkdir()
    for candidate in issued.candidates:
        paper = design.paper(candidate)
        for solved in (False, True):
            source = typst_source("sheet", sheet=build_sheet(paper, solved=solved))
            (folder / f"{candidate.id}-{solved}.typ").write_bytes(source)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # First, since a child's peak memory counts this process's as it then stands.
        large = set_papers(folder, 3000) if "--large" in sys.argv else None
        whole = set_papers(folder, 300)
        write_sources(folder / "300", folder / "sources")
        floor = run("-c", FLOOR, str(folder / "sources"), str(TEMPLATES))
    ratio = whole.seconds / floor.seconds
    print(f"Typst alone   {floor.seconds:.1f} s")
    print(f"300 papers    {whole.seconds:.1f} s, {whole.megabytes:.0f} MB")
    print(f"ratio         {ratio:.2f}; limit {MOST_RATIO}")
    missed = ratio > MOST_RATIO
    if large:
        growth = large.seconds / whole.seconds
        print(f"3,000 papers  {large.seconds:.0f} s: {growth:.1f} times; limit {MOST_GROWTH}")
        print(f"peak memory   {large.megabytes:.0f} MB; limit {MOST_MEGABYTES}")
        missed |= growth > MOST_GROWTH or large.megabytes >= MOST_MEGABYTES
    sys.exit(missed)


if __name__ == "__main__":
    main()
