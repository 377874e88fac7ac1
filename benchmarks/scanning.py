"""Simulated bubble sheets, read and compared with what each student meant.

The thresholds were tuned on seeds below 2,000. Usage: scanning.py [SHEETS [FIRST_SEED]]
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from processes import run

from bayesdrill.bubbles.images import ScannedPage
from bayesdrill.bubbles.layout import load_sheets
from bayesdrill.bubbles.reading import read_page

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import sheet_simulator as simulator

BLUEPRINT = 'scheme = "gate"\n' + "".join(
    f'[[section]]\nkind = "{kind}"\ncount = {count}\n'
    for kind, count in (("choice", 20), ("multi", 6), ("number", 6))
)
MOST_CPU_SECONDS, MOST_PEN_REVIEWS, MOST_GROWTH = 0.3, 0.01, 1.15


def write_exam(folder: Path) -> None:
    (folder / "plan.toml").write_text(BLUEPRINT)
    options = ["--versions", "1", "--bubbles", "-o", str(folder / "exam")]
    run("-m", "bayesdrill", "exam", str(folder / "plan.toml"), *options)


def blank_sheet(folder: Path) -> tuple:
    """Its image, the places of its bubbles, and its multiple-select fields."""
    instructor = folder / "exam" / "instructor"
    blank, bubbles = simulator.blank_page(instructor, 0), simulator.places(instructor, "A")
    kinds = load_sheets(instructor / "bubbles.json").layouts[0].kinds
    multis = {label for label, kind in kinds.items() if kind == "multi"}
    return blank, bubbles, multis


def main(sheets: int = 200, first_seed: int = 2000) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_exam(folder)
        # A child's peak memory starts at its parent's, so the simulator has its own process.
        with ProcessPoolExecutor(1) as pool:
            seeds = range(first_seed, first_seed + sheets)
            is_accurate = pool.submit(read_all, folder, seeds).result()
        files = sorted(map(str, folder.glob("sheet-*.jpg")))
        few, many = (
            run(
                "-m",
                "bayesdrill",
                "scan",
                str(folder / "exam"),
                *files[:k],
                "-o",
                f"{name}/{k}.csv",
            )
            for k in (sheets // 5, sheets)
        )
    print(f"Peak memory: {few.megabytes:.0f} MB for {sheets // 5} pages, ", end="")
    print(f"{many.megabytes:.0f} MB for {sheets}")
    sys.exit(not is_accurate or many.megabytes > MOST_GROWTH * few.megabytes)


def read_all(folder: Path, seeds: range) -> bool:
    instructor = folder / "exam" / "instructor"
    blank, bubbles, multis = blank_sheet(folder)
    totals, held, wrong = Counter(), Counter(), Counter()
    seconds, unread = 0.0, 0
    for seed in seeds:
        rng = np.random.default_rng(seed)
        tool = str(rng.choice(list(simulator.TOOLS), p=[0.55, 0.35, 0.1]))
        device = str(rng.choice(["scanner", "phone"]))
        image, meant = simulator.fill_at_random(blank, bubbles, multis, rng, tool)
        path = folder / f"sheet-{seed}.jpg"
        path.write_bytes(simulator.captured(image, rng, device))
        start = time.process_time()
        reading = read_page(instructor / "bubbles.json", folder, ScannedPage(path))
        seconds += time.process_time() - start
        if reading.fault:
            unread += 1
            print(f"Seed {seed}, {device}: {reading.fault}")
        for field, cell in reading.cells.items():
            text, style = meant[field]
            group = f"{tool} fill" if style == "fill" else style
            totals[group] += 1
            held[group] += bool(cell.doubt)
            if not cell.doubt and cell.text != text:
                wrong[group] += 1
                print(f"Seed {seed}, {device}, {tool} {style}: {field} is {text}, not {cell.text}")
    print(f"{'':20}{'Answers':>8}{'Held':>8}{'Wrong':>8}")
    for group in sorted(totals):
        print(f"{group:20}{totals[group]:8}{held[group]:8}{wrong[group]:8}")
    print(f"Pages not read: {unread} of {len(seeds)}. CPU a page: {seconds / len(seeds):.2f} s")
    return (
        not wrong
        and held["pen fill"] < MOST_PEN_REVIEWS * totals["pen fill"]
        and seconds < MOST_CPU_SECONDS * len(seeds)
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
