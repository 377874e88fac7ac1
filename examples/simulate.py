"""Writes invented data for the example models: `python examples/simulate.py FOLDER`."""

import csv
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

Rows = Iterator[tuple[object, ...]]


def schools(rng: np.random.Generator) -> Rows:
    yield "school", "y", "sigma"
    for school in "ABCDEFGH":
        sigma = rng.integers(9, 19)
        yield school, round(rng.normal(rng.normal(5, 4), sigma)), sigma


def plants(rng: np.random.Generator) -> Rows:
    yield "root", "fruit", "grazing"
    for grazing, intercept, typical in [("Ungrazed", -90, 6), ("Grazed", -125, 8.3)]:
        for root in rng.normal(typical, 0.9, 20).round(2):
            yield root, round(rng.normal(intercept + 23 * root, 7), 1), grazing


def corn(rng: np.random.Generator) -> Rows:
    yield "site", "weather", "block", "nrate_kgha", "yield_kgha"
    for site, weather in product("AB", ["dry", "normal", "wet"]):
        base, slope, optimum = rng.normal([6000, 65, 200], [1500, 15, 35])
        for block in range(1, 5):
            effect = rng.normal(0, 200)
            for rate in (0, 60, 90, 120, 180, 240, 300):
                used = min(rate, optimum)
                expected = base + slope * (used - used**2 / (2 * optimum)) + effect
                yield site, weather, block, rate, round(rng.normal(expected, 800))


def rats(rng: np.random.Generator) -> Rows:
    yield "rat", "x", "y"
    for rat in range(1, 31):
        weight, growth = rng.normal([240, 6], [15, 0.5])
        for age in (8, 15, 22, 29, 36):
            yield rat, age, round(rng.normal(weight + growth * (age - 22), 6))


def children(rng: np.random.Generator) -> Rows:
    yield "kid_score", "mom_hs", "mom_iq"
    for iq in rng.normal(100, 15, 400).round():
        finished = int(rng.random() < 0.8)
        yield round(rng.normal(26 + 6 * finished + 0.56 * iq, 18)), finished, iq


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "data")
    folder.mkdir(parents=True, exist_ok=True)
    for make in (schools, plants, corn, rats, children):
        path = folder / f"{make.__name__}.csv"
        if path.exists():
            print(f"Kept {path}, which is already there")
            continue
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(make(np.random.default_rng(1)))
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
