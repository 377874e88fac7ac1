"""The inputs of commands.py. Each builder writes its files, and returns the command's arguments."""

import csv
import json
import random
import tomllib
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from processes import run

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
PARTS = 30


class Setting(NamedTuple):
    folder: Path
    """For the input files."""
    seed: int
    release: Path
    released: list[str]
    """The IDs of the release's questions, which both sides have."""

    @property
    def rng(self) -> random.Random:
        return random.Random(self.seed)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, "utf-8")
        return str(self.folder / name)

    def table(self, name: str, header: list[str], rows: Iterable[list]) -> str:
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return str(self.folder / name)


def given(setting: Setting, *arguments: str) -> list[str]:
    return [x.replace("SEED", str(setting.seed)) for x in arguments]


def chosen(setting: Setting, which: int | str, *arguments: str) -> list[str]:
    """`which` is a number of released questions to draw, or the start of their IDs."""
    if isinstance(which, int):
        names = setting.rng.sample(setting.released, which)
    else:
        names = [x for x in setting.released if x.startswith(which)]
    return [
        *given(setting, *arguments),
        *(f"--question={x}" for x in names),
        f"--seed={setting.seed}",
    ]


def named(setting: Setting, count: int, *arguments: str) -> list[str]:
    return [*given(setting, *arguments), *setting.rng.sample(setting.released, count)]


def _roster(setting: Setting, students: int) -> list[str]:
    rows = ([f"{k:05}", f"Sample {k}"] for k in range(students))
    return ["--roster", setting.table("roster.csv", ["student", "name"], rows), "-o", "exam"]


def _items_blueprint(setting: Setting, count: int) -> str:
    """Not every question can be set as a single item, so the release chooses them."""
    sheet = setting.folder / "sheet"
    options = ["--scheme=gate", "--format=html", f"--seed={setting.seed}", "-o", str(sheet)]
    run("-m", "bayesdrill", "worksheet", "-n", str(count), *options, source=setting.release)
    return (sheet / "blueprint.toml").read_text("utf-8")


def single_items(setting: Setting, students: int) -> list[str]:
    return [setting.write("plan.toml", _items_blueprint(setting, 10)), *_roster(setting, students)]


def mock_items(setting: Setting, count: int) -> list[str]:
    sections = tomllib.loads(_items_blueprint(setting, count))["section"]
    names = [f"--question={x}" for section in sections for x in section["questions"]]
    return [*names, "-n", str(count), f"--seed={setting.seed}", "-o", "mock.html"]


def whole_questions(setting: Setting, students: int) -> list[str]:
    names = json.dumps(setting.rng.sample(setting.released, 10))
    plan = setting.write("plan.toml", f"[[section]]\nquestions = {names}\n")
    return [plan, *_roster(setting, students)]


def key_part(number: int, offset: int) -> dict:
    part = {"label": f"Q{number}", "marks": 1}
    if number % 10 == 0:
        answer = f"({number + offset} + x)/({2 * number} + n)"
        return part | {"kind": "formula", "answer": answer, "symbols": ["n", "x"]}
    if number % 5 == 1:
        return part | {"kind": "choice", "answer": "ABCD"[(number + offset) % 4]}
    low, answer, high = (f"{(31 * number + offset + step) / 1000:.3f}" for step in (-1, 0, 1))
    return part | {"kind": "number", "answer": answer, "range": [low, high]}


def typed(part: dict, rng: random.Random) -> str:
    is_right = rng.random() < 0.6
    if part["kind"] == "formula":
        factor = rng.randint(1, 40)
        return f"{factor}{part['answer']}/{factor + (not is_right) * rng.randint(1, 40)}"
    if part["kind"] == "choice":
        return part["answer"] if is_right else rng.choice("ABCD")
    wrong = [f"{rng.random():.3f}", f"{rng.randint(1, 99)}/{rng.randint(2, 99)}", "", "about half"]
    return part["answer"] if is_right else rng.choices(wrong, [70, 20, 9, 1])[0]


def responses(setting: Setting, students: int, is_personal: bool = False) -> list[str]:
    """A tenth of the parts are formulas. Most wrong answers are the student's own."""
    rng = setting.rng
    papers = [
        {
            "student": f"{k:05}" if is_personal else None,
            "parts": [key_part(x, k % 500) for x in range(1, PARTS + 1)],
        }
        for k in range(students if is_personal else 1)
    ]
    key = setting.write("key.json", json.dumps({"format": 1, "scheme": "plain", "papers": papers}))
    header = ["student", *(part["label"] for part in papers[0]["parts"])]
    rows = (
        [f"{k:05}", *(typed(x, rng) for x in papers[k % len(papers)]["parts"])]
        for k in range(students)
    )
    return [key, setting.table("sheet.csv", header, rows), "-o", "marks"]


def saved_progress(setting: Setting, count: int) -> list[str]:
    rng, now = setting.rng, datetime.now(UTC)
    answers = [
        {
            "attempt": str(k),
            "label": "Q1",
            "question": rng.choice(setting.released),
            "parts": 1,
            "time": (now - timedelta(days=rng.uniform(0, 365))).isoformat(),
            "verdict": rng.choices(["right", "wrong", "blank"], [6, 3, 1])[0],
        }
        for k in range(count)
    ]
    saved = setting.write("progress.json", json.dumps({"format": 1, "answers": answers}))
    return ["--import", saved, "--history", "history"]


def counts_model(setting: Setting, size: int, *arguments: str) -> list[str]:
    rng = setting.rng
    data = [rng.randint(0, 9) for _ in range(size)]
    prior = f"lambda ~ Gamma({rng.randint(2, 9)}, rate={rng.randint(1, 5)})"
    return [setting.write("model.txt", f"{prior}; y ~ Poisson(lambda); y = {data}"), *arguments]


def regression(setting: Setting, children: int) -> list[str]:
    rng = setting.rng
    mothers = [(int(rng.random() < 0.8), round(rng.gauss(100, 15))) for _ in range(children)]
    rows = ([round(rng.gauss(26 + 6 * x + 0.56 * iq, 18)), x, iq] for x, iq in mothers)
    data = setting.table("children.csv", ["kid_score", "mom_hs", "mom_iq"], rows)
    return [str(EXAMPLES / "kidiq.txt"), "--data", data, f"--seed={setting.seed}", "-o", "fit"]


def draws(setting: Setting, parameters: int, length: int) -> list[str]:
    rng, header = setting.rng, ["chain", *(f"b{k}" for k in range(parameters))]
    rows = ([1 + k // length, *(rng.gauss() for _ in header[1:])] for k in range(4 * length))
    return [setting.table("draws.csv", header, rows), "-o", "report"]


def spreadsheet(setting: Setting, count: int) -> list[str]:
    rng = setting.rng
    rows = (
        [f"What is the mean of $Y$, if $Y/2$ has mean {k}?", 2 * k, k, 4 * k, 3 * k, "A"]
        for k in rng.sample(range(1, 10_000), count)
    )
    return [setting.table("questions.csv", ["question", *"ABCD", "answer"], rows)]


def scans(setting: Setting, pages: int) -> list[str]:
    import numpy as np
    from scanning import blank_sheet, simulator, write_exam

    write_exam(setting.folder)
    sheet, rng = blank_sheet(setting.folder), np.random.default_rng(setting.seed)
    files = [setting.folder / f"sheet-{k}.jpg" for k in range(pages)]
    for path in files:
        image, _ = simulator.fill_at_random(*sheet, rng, "pen")
        path.write_bytes(simulator.captured(image, rng, "scanner"))
    return [*map(str, [setting.folder / "exam", *files]), "-o", "responses.csv"]
