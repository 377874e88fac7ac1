"""`grade`, with all its files, for 5,000 students by 30 parts, against the same for 500.

A tenth of the parts are formulas. Few answers repeat: most wrong ones are the student's own.
"""

import csv
import json
import random
import sys
import tempfile
from pathlib import Path

from processes import run

SMALL, LARGE, PARTS = 500, 5000, 30
MOST_RATIO, MOST_MEGABYTES = 15, 500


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


def grade(folder: Path, students: int, is_personal: bool, *options: str):
    rng = random.Random(1)
    papers = [
        {
            "student": f"{k:05}" if is_personal else None,
            "parts": [key_part(x, k % 500) for x in range(1, PARTS + 1)],
        }
        for k in range(students if is_personal else 1)
    ]
    (folder / "key.json").write_text(json.dumps({"format": 1, "scheme": "plain", "papers": papers}))
    with (folder / "sheet.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["student", *(part["label"] for part in papers[0]["parts"])])
        for k in range(students):
            writer.writerow([f"{k:05}", *(typed(x, rng) for x in papers[k % len(papers)]["parts"])])
    return run("-m", "bayesdrill", "grade", str(folder), str(folder / "sheet.csv"), *options)


def main() -> None:
    failed = False
    for title, is_personal in {"one paper": False, "personal papers": True}.items():
        with tempfile.TemporaryDirectory() as name:
            small, large = (
                grade(Path(name), n, is_personal, "-o", f"{name}/{n}") for n in (SMALL, LARGE)
            )
            bare = grade(Path(name), LARGE, is_personal, "--json")
        ratio = large.seconds / small.seconds
        rates = [LARGE * PARTS / one.seconds for one in (large, bare)]
        print(f"{title}: {large.seconds:.1f} s")
        print(f"  {ratio:.1f} times that of {SMALL} students; limit {MOST_RATIO}")
        print(f"  {large.megabytes:.0f} MB; limit {MOST_MEGABYTES}")
        print("  {:.0f} answers a second, or {:.0f} with --json".format(*rates))
        failed |= ratio >= MOST_RATIO or large.megabytes >= MOST_MEGABYTES
    sys.exit(failed)


if __name__ == "__main__":
    main()
