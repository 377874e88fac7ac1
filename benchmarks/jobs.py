"""What commands.py times: each command on a small and a large input, and the targets."""

from collections.abc import Callable
from typing import NamedTuple

import inputs
from inputs import chosen, given, named

NOT_RELEASED = ("import", "learn", "scan")


class Job(NamedTuple):
    name: str
    """The command, a hyphen, and a word for the input."""
    input: str
    build: Callable[..., list[str]]
    arguments: tuple
    target: float | None = None
    """How many times faster than the release it should be."""
    most_megabytes: int | None = None
    typed: str = ""

    @property
    def command(self) -> str:
        return self.name.partition("-")[0]


def with_targets(is_quick: bool) -> list[Job]:
    few, many = (60, 60) if is_quick else (150, 300)
    sheet = ("-n", "10", "-o", "sheet")
    return [
        Job("exam-items", f"10 single items, {few} students", inputs.single_items, (few,), 2, 600),
        Job(
            "exam-parts",
            f"10 whole questions, {many} students",
            inputs.whole_questions,
            (many,),
            1.5,
            600,
        ),
        Job("practice-released", "the 119 released questions", chosen, ("", "-o", "page.html"), 2),
        Job(
            "export-conjugate",
            "Moodle, the released conjugate questions",
            chosen,
            ("conjugate/", "moodle", "-o", "pool.xml"),
            2,
        ),
        Job("worksheet-ten", "the same 10 questions", chosen, (10, *sheet), 1, 300),
        Job(
            "worksheet-bank",
            "any 10, each side from its own bank",
            given,
            (*sheet, "--seed=SEED"),
            1,
            300,
        ),
        Job("grade-class", "5,000 students, 30 parts", inputs.responses, (5000,), 1, 500),
    ]


_HISTORY = ("--history", "history")
_QUERIES = [f"--find={x}" for x in ("mean", "sd", "hpd(0.95)", "P(lambda > 4)", "evidence")]

SMALL = [
    Job("audit-small", "1 question, 20 variants", named, (1, "--variants=20")),
    Job("completion-small", "the script for bash", given, ("bash",)),
    Job("diagnose-small", "3 parameters, 4,000 draws", inputs.draws, (3, 1000)),
    Job("drill-small", "the first question, then quit", chosen, (1, *_HISTORY), typed="quit\n"),
    Job("exam-small", "10 whole questions, 2 students", inputs.whole_questions, (2,)),
    Job("export-small", "Canvas, 1 question", chosen, (1, "canvas", "-o", "pool.zip")),
    Job("grade-small", "30 students, 30 parts", inputs.responses, (30,)),
    Job("import-small", "10 rows", inputs.spreadsheet, (10,)),
    Job("learn-small", "a lesson in the terminal", given, ("decision",)),
    Job("list-small", "1 topic", given, ("--topic=conjugate",)),
    Job("mock-small", "5 items", inputs.mock_items, (5,)),
    Job("new-small", "a new question", given, ("conjugate/mine",)),
    Job("practice-small", "2 questions", chosen, (2, "-o", "page.html")),
    Job("progress-small", "import 20 answers", inputs.saved_progress, (20,)),
    Job("sample-small", "a regression on 50 rows", inputs.regression, (50,)),
    Job("scan-small", "2 pages", inputs.scans, (2,)),
    Job("show-small", "1 question", named, (1, "--seed=SEED")),
    Job("solve-small", "5 counts, 1 query", inputs.counts_model, (5, _QUERIES[0])),
    Job("worksheet-small", "1 question", chosen, (1, "-o", "sheet")),
]
# `completion` and `new` have no large input.
LARGE = [
    Job("audit-large", "6 questions, 200 variants", named, (6,)),
    Job("diagnose-large", "100 parameters, 20,000 draws", inputs.draws, (100, 5000)),
    Job(
        "drill-large",
        "30 questions, each skipped",
        chosen,
        (30, "-n", "30", *_HISTORY),
        typed=30 * "skip\n",
    ),
    Job(
        "export-large",
        "Canvas, 20 questions, 20 variants",
        chosen,
        (20, "canvas", "--variants=20", "-o", "pool.zip"),
    ),
    Job(
        "grade-large",
        "5,000 personal papers, 30 parts",
        inputs.responses,
        (5000, True),
        most_megabytes=500,
    ),
    Job("import-large", "1,000 rows", inputs.spreadsheet, (1000,)),
    Job("learn-large", "a lesson as a PDF", given, ("testing", "-o", "lesson.pdf")),
    Job("list-large", "each side's whole bank", given, ()),
    Job("mock-large", "65 items", inputs.mock_items, (65,)),
    Job("progress-large", "import 20,000 answers", inputs.saved_progress, (20_000,)),
    Job("sample-large", "a regression on 10,000 rows", inputs.regression, (10_000,)),
    Job("scan-large", "40 pages", inputs.scans, (40,)),
    Job("show-large", "1 question with its solution", named, (1, "--seed=SEED", "--solution")),
    Job(
        "solve-large",
        "500 counts, 5 queries, a PDF",
        inputs.counts_model,
        (500, *_QUERIES, "-o", "working.pdf"),
    ),
    Job("worksheet-large", "100 questions", chosen, (100, "-n", "100", "-o", "sheet")),
]
ONLY_BY_NAME = [
    Job(
        "exam-huge",
        "10 whole questions, 3,000 students",
        inputs.whole_questions,
        (3000,),
        most_megabytes=600,
    ),
]
