"""Each model in `tests/cases/solve.jsonl`, with all its queries and its working, after imports.

The floor is one SymPy `integrate` of a beta kernel, in the same run.
"""

import json
import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path

import sympy

from bayesdrill.errors import BayesdrillError
from bayesdrill.render.solution import solution_sections
from bayesdrill.solver.solution import solve

CASES = Path(__file__).parent.parent / "tests" / "cases" / "solve.jsonl"
MOST_MEDIAN, MOST_SECONDS = 0.3, 5


def seconds_to_solve(case: dict) -> float:
    start = time.perf_counter()
    with suppress(*[BayesdrillError] * ("refuse" in case)):
        solution_sections(solve(case["model"], list(case["find"])), with_figures=False)
    return time.perf_counter() - start


def main() -> None:
    times = [seconds_to_solve(json.loads(line)) for line in CASES.read_text("utf-8").splitlines()]
    theta, start = sympy.Symbol("theta"), time.perf_counter()
    sympy.integrate(theta ** sympy.Rational(7, 2) * (1 - theta) ** 3, (theta, 0, 1))
    floor, median = time.perf_counter() - start, statistics.median(times)
    print(f"one SymPy integral  {floor:.3f} s")
    rows = {"median case": (median, MOST_MEDIAN), "slowest case": (max(times), MOST_SECONDS)}
    for name, (seconds, limit) in rows.items():
        print(f"{name:19} {seconds:.3f} s, {seconds / floor:.2f} of that; limit {limit} s")
    sys.exit(median >= MOST_MEDIAN or max(times) >= MOST_SECONDS)


if __name__ == "__main__":
    main()
